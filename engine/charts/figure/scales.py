"""What an axis spans, and the numbers along it."""

import math

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from engine.charts.chart import Chart
from engine.charts.digits import Ticks, number
from engine.charts.figure.text import SMALL, extent, wrapped, writable
from engine.core.arrays import Floats
from engine.features.bands import Bands
from engine.features.plane import Bounds

_MARGIN = 0.05
# In units of the text size: the room for a category's name beside a plot, and the least under it.
_NAME_BESIDE, _NAME_UNDER = 9, 3.5


def view_of(chart: Chart) -> Bounds:
    """The chart's own bounds, or else a view around its layers."""
    if chart.bounds is not None:
        return chart.bounds
    x, y = chart.coordinates()
    if chart.log_y:
        bottom, top = np.clip(_span(np.log10(y[y > 0])), -150, 150)
        return Bounds(*_span(x), 10**bottom, 10**top)
    return Bounds(*_span(x), *_span(y))


def _span(values: Floats) -> tuple[float, float]:
    values = values[np.isfinite(values)].clip(-1e150, 1e150)
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    margin = max((high - low) * _MARGIN, abs(high) * 1e-11) if high > low else abs(high) / 10 or 1.0
    return low - margin, high + margin


def ticks_up(chart: Chart, view: Bounds, height: float, size: float) -> Ticks:
    if bands := chart.named_bands[1]:
        ticks = bands.ticks(
            view.bottom, view.top, math.inf if chart.is_matrix else height / (1.1 * size)
        )
        return _fitted(ticks, size, _NAME_BESIDE * size, 1)
    most = min(10, max(2, int(height / (2.2 * size))))
    is_share = chart.shares_y and view.bottom < 0 and view.top > 1
    span = (0.0, 1.0) if is_share else view[2:]
    return (_log_ticks if chart.log_y else _linear_ticks)(*span, most)


def ticks_across(chart: Chart, view: Bounds, width: float, size: float) -> Ticks:
    """As many as have room. matplotlib would choose without measuring the labels."""
    if bands := chart.named_bands[0]:
        return _names_across(bands, view, width, size)
    if chart.x_ticks:
        return dict(chart.x_ticks)
    for most in range(10, 0, -1):
        ticks = (_decade_ticks if chart.decades_x else _linear_ticks)(*view[:2], most)
        if (extent("\n".join(ticks.values()), SMALL * size)[0] + 1.6 * size) * len(ticks) <= width:
            break
    return ticks


def _names_across(bands: Bands, view: Bounds, width: float, size: float) -> Ticks:
    least = min(extent("\n".join(map(writable, bands.names)), SMALL * size)[0], _NAME_UNDER * size)
    ticks = bands.ticks(view.left, view.right, width / (least + size / 2))
    return _fitted(ticks, size, max(least, width / max(len(ticks), 1) - size / 2), 2)


def _fitted(names: Ticks, size: float, width: float, lines: int) -> Ticks:
    return {at: wrapped(name, SMALL * size, width, lines) for at, name in names.items()}


def _linear_ticks(low: float, high: float, most: int) -> Ticks:
    """Round numbers, each written out in full: no offset or factor hides at the axis's end."""
    found = np.array(MaxNLocator(most, steps=[1, 2, 5, 10], min_n_ticks=1).tick_values(low, high))
    step = float(found[1] - found[0]) if len(found) > 1 else high - low
    return {at: number(at, step * (1 + 1e-3)) for at in found.tolist() if low <= at <= high}


def _decade_ticks(low: float, high: float, most: int) -> Ticks:
    """For an axis whose positions are base-ten logarithms."""
    return {math.log10(at): label for at, label in _log_ticks(10**low, 10**high, most).items()}


def _log_ticks(low: float, high: float, most: int) -> Ticks:
    if high < 10 * low:
        return _linear_ticks(low, high, most)
    multiples = (1.0, 2.0, 5.0) if 3 * math.log10(high / low) <= most else (1.0,)
    found = LogLocator(subs=multiples, numticks=most + 2).tick_values(low, high)
    return {at: number(at, at) for at in map(float, found) if low <= at <= high}
