"""The Bell curves tab: each feature's fitted curves, over the histograms that they stand for."""

from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Guide, Layer, Line
from engine.core.arrays import Floats, Ints, sample_rows
from engine.data.styles import ClassStyle
from engine.families.gaussian.units import has_own_units, means_and_deviations, units
from engine.families.naive_bayes.bell import curves, log_density, tallest
from engine.features.plane import Bounds
from engine.insight.bars import short
from engine.insight.panel import Choice, Panel, Plot, Question, Remark, with_class_keys
from engine.model.coefficients import feature_names
from engine.model.model import Model

_PER_PAGE = 4
_MOST_POINTS = 5_000
# More histograms than this would hide one another.
_MOST_HISTOGRAMS = 6


def panel(question: Question) -> Panel:
    model, data = question.fit.model, question.fit.training
    names, styles = feature_names(model), model.trained_classes
    pages = {
        page: f"From {start + 1}: {short(names[start], 14)}"
        for page, start in enumerate(range(0, len(names), _PER_PAGE))
    }
    page = min(question.options.page, len(pages) - 1)

    rows = sample_rows(len(data), _MOST_POINTS)
    values = question.remembered("values", lambda: _as_shown(model, data.points[rows]))
    labels, here = model.present.searchsorted(data.labels[rows]), None
    if question.position is not None:
        here = _as_shown(model, question.outcome.plane.point_at(question.position))[:, 0]
    means, deviations = (each[: len(styles)].T for each in means_and_deviations(model))
    plots, scaled = [], "" if has_own_units(model) else " (scaled)"
    for j in range(len(names))[page * _PER_PAGE :][:_PER_PAGE]:
        name, at = short(names[j], 28) + scaled, None if here is None else float(here[j])
        chart = Chart((), f"{name} is constant, and left out", show_axes=False)
        if deviations[j].all():
            chart = _chart(name, styles, means[j], deviations[j], values[j], labels, at)
        plots.append(Plot(f"Curves of {name}", chart))

    text = "A class's score multiplies its prior by one height from each feature."
    if len(rows) < len(data) and len(styles) <= _MOST_HISTOGRAMS:
        text += f" The histograms are of {len(rows):,} of the points."
    choice = Choice("page", "Features", "Which features' curves to show.", pages, page)
    return Panel([choice, Remark(text)], plots, figure=lambda: with_class_keys(plots, styles))


def _as_shown(model: Model, points: Floats) -> Floats:
    unit = units(model)
    return unit.centre[:, None] + unit.spread[:, None] * model.transform(points)


def _chart(
    name: str,
    styles: Sequence[ClassStyle],
    means: Floats,
    deviations: Floats,
    values: Floats,
    labels: Ints,
    at: float | None,
) -> Chart:
    along, densities = curves(means, deviations)
    margin = 0.02 * np.ptp(along)
    left, right = float(along.min() - margin), float(along.max() + margin)
    peak = tallest(densities, deviations)
    top = 1.1 * peak
    layers: list[Layer] = []
    if len(styles) <= _MOST_HISTOGRAMS:
        edges = np.linspace(left, right, 1 + int(np.clip(2 * np.sqrt(len(values)), 16, 48)))
        for label, style in enumerate(styles):
            own = values[labels == label]
            share = np.histogram(own, edges)[0] / max(len(own), 1)
            heights = np.minimum(share * (len(edges) - 1) / (right - left), 3 * peak)
            top = max(top, float(heights.max()))
            layers.append(Area(edges.repeat(2), np.r_[0, heights.repeat(2), 0], style.colour, 0.2))
    for style, x, y in zip(styles, along, densities, strict=True):
        layers.append(Line(x, np.minimum(y, top), style.colour, 1.8))
    if at is not None and left <= at <= right:
        layers.append(Guide("x", at, "accent"))
        heights = np.minimum(np.exp(log_density(np.array(at), means, deviations)), top)
        for style, height in zip(styles, heights, strict=True):
            layers.append(Dots(np.array([at]), np.array([height]), style.colour, style.marker))
    bounds = Bounds(left, right, -0.04 * top, top)
    return Chart(tuple(layers), x_label=name, y_label="density", bounds=bounds)
