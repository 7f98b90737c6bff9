"""The error against a setting, and in each fold."""

import math
from collections.abc import Mapping

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Guide, Layer, Line, Text
from engine.core.arrays import Floats
from engine.core.polygons import box, with_gaps
from engine.core.wording import percent
from engine.features.plane import Bounds
from engine.insight.bars import band, error_range
from engine.insight.validation.setting_axis import SettingAxis
from engine.pipeline.evaluation import FEW_FOLDS
from engine.pipeline.sweep import Errors, Value

_MOST_DOTS = 30


def _top(highest: float) -> float:
    """In large steps, so that the axis seldom moves as values arrive."""
    return 1.2 * 10 * max(1, math.ceil(highest / 10))


def curve_chart(
    axis: SettingAxis,
    found: Mapping[Value, Errors],
    current: Value,
    best: Value | None,
    has_small_folds: bool,
) -> Chart:
    def columns(values: list[Value]) -> list[Floats]:
        rows = [found.get(value, (np.nan,) * 3) for value in values]
        training, crossed, spread = 100 * np.reshape(rows, (-1, 3)).T
        low, high = error_range(crossed, spread)
        return [np.array([axis.places[value] for value in values]), training, crossed, low, high]

    x, training, crossed, low, high = columns([*axis.on_scale])
    known, spread = np.isfinite(crossed), "standard error" if has_small_folds else "sd"
    layers: list[Layer] = [
        *[band(x[known], low[known], high[known], "accent")] * bool(known.any()),
        Line(x, training, "ink", label="training"),
        Line(x, crossed, "accent", 2.2, label=f"cross-validated ± 1 {spread}"),
        Guide("x", axis.places[current], "ink", "in use"),
    ]
    # A value with no neighbour on the line carries its own spread.
    for value in found.keys() - set(axis.on_scale):
        x, _, _, low, high = columns([value])
        layers.append(Line(x.repeat(2), np.r_[low, high], "accent", 1.2))
    dotted = [v for v in found if len(axis.places) <= _MOST_DOTS or v not in axis.on_scale]
    x, training, crossed, *_ = columns([*dotted, current])
    layers += [Dots(x, training, "ink", radius=2.2), Dots(x, crossed, "accent", radius=2.8)]
    top = _top(
        100 * max((max(e.training, e.crossed + e.spread) for e in found.values()), default=0)
    )
    if best is not None:
        x, _, crossed, *_ = columns([best])
        words = f"best: {axis.named(best)}, {percent(found[best].crossed)}"
        left, right = axis.span
        anchor = round(2 * (x[0] - left) / (right - left)) / 2
        layers.append(Dots(x, crossed, "accent", "star", 7))
        layers.append(Text(x[0], 0.98 * top, words, "accent", (anchor, 0)))
    return Chart(
        tuple(layers),
        x_label=axis.setting.label + " (logarithmic)" * axis.is_log,
        y_label="error, %",
        bounds=Bounds(*axis.span, -0.04 * top, top),
        decades_x=axis.is_log,
        x_ticks=axis.ticks,
    )


def fold_chart(by_fold: Floats, errors: Errors | None, shown: int) -> Chart:
    """A bar for each fold, at 1, 2, 3 and so on. `shown` counts from 0."""
    layers: list[Layer] = []
    heights, count = 100 * np.nan_to_num(by_fold), len(by_fold)
    bars = {f: box(f + 0.6, f + 1.4, 0, heights[f]) for f in np.flatnonzero(heights).tolist()}
    if bars:
        x, y = with_gaps([np.column_stack(bar) for bar in bars.values()])
        layers.append(Area(x, y, "accent", 0.45))
    top = _top(heights.max())
    if shown < count:
        layers.append(Area(*box(shown + 0.5, shown + 1.5, -top, top), "faint", 0.25))
    if shown in bars:
        layers.append(Area(*bars[shown], "accent", 1))
    if errors is not None:
        layers.append(Guide("y", 100 * errors.crossed, "accent"))
    numbers = range(1, count + 1) if count <= FEW_FOLDS else (1, count)
    return Chart(
        tuple(layers),
        "Error in each fold, %",
        "fold",
        bounds=Bounds(0.4, count + 0.6, -0.04 * top, top),
        x_ticks=tuple((each, f"{each:,}") for each in numbers),
    )
