"""What an axis spans, and the numbers along it."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from engine.charts.chart import Chart
from engine.charts.digits import number
from engine.core.arrays import Floats
from engine.features.plane import Bounds

_MARGIN = 0.05


class Ticks(NamedTuple):
    values: list[float]
    labels: list[str]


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


def linear_ticks(low: float, high: float, most: int) -> Ticks:
    """Round numbers, each written out in full: no offset or factor hides at the axis's end."""
    found = np.array(MaxNLocator(most, steps=[1, 2, 5, 10], min_n_ticks=1).tick_values(low, high))
    step = float(found[1] - found[0]) if len(found) > 1 else high - low
    values = [float(value) for value in found if low <= value <= high]
    return Ticks(values, [number(value, step * (1 + 1e-3)) for value in values])


def decade_ticks(low: float, high: float, most: int) -> Ticks:
    """For an axis whose positions are base-ten logarithms."""
    values, labels = log_ticks(10**low, 10**high, most)
    return Ticks([math.log10(value) for value in values], labels)


def log_ticks(low: float, high: float, most: int) -> Ticks:
    if high < 10 * low:
        return linear_ticks(low, high, most)
    multiples = (1.0, 2.0, 5.0) if 3 * math.log10(high / low) <= most else (1.0,)
    found = LogLocator(subs=multiples, numticks=most + 2).tick_values(low, high)
    values = [float(value) for value in found if low <= value <= high]
    return Ticks(values, [number(value, value) for value in values])
