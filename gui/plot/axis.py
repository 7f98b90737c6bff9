"""A plot's two axes, with numbers that can be told apart at any zoom."""

import math

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from engine.charts.chart import Chart
from engine.charts.digits import Ticks, number
from engine.charts.look import Look
from gui.plot.mapping import Mapping

_TICK, _GAP = 4, 3
_MOST_STEPS = 12


def widest_number(low: float, high: float) -> int:
    """About how many characters the longest number on this axis has."""
    return max(len(number(end, (high - low) / 10)) for end in (low, high, low + (high - low) / 3))


def draw_axes(painter: QPainter, mapping: Mapping, chart: Chart, look: Look) -> None:
    """In the painter's font. An axis of categories is left out."""
    area, (left, right, bottom, top) = mapping.area, mapping.bounds
    metrics, em = QFontMetricsF(painter.font()), painter.font().pointSizeF() * 4 / 3
    x, y, lines = area.left() - 1, area.bottom() + 1, []
    painter.setPen(QColor(look.faint))
    if chart.named_bands[0] is None:
        lines.append(QLineF(x, y, area.right(), y))
        for at, text in ticks_across(chart, left, right, area.width() / em).items():
            place = area.left() + (at - left) / (right - left) * area.width()
            lines.append(QLineF(place, y, place, y + _TICK))
            width = metrics.horizontalAdvance(text)
            start = min(max(place - width / 2, 0), area.right() + metrics.height() - width)
            painter.drawText(QPointF(start, y + _TICK + 1 + metrics.ascent()), text)
    if chart.named_bands[1] is None:
        lines.append(QLineF(x, area.top(), x, y))
        low, high = sorted((bottom, top))
        for at, text in ticks_up(chart, low, high, area.height() / em).items():
            place = area.top() + (top - at) / (top - bottom) * area.height()
            lines.append(QLineF(x - _TICK, place, x, place))
            start = x - _TICK - _GAP - metrics.horizontalAdvance(text)
            painter.drawText(QPointF(start, place + metrics.capHeight() / 2), text)
    painter.drawLines(lines)


def ticks_across(chart: Chart, low: float, high: float, ems: float) -> Ticks:
    if chart.x_ticks:
        return {at: text for at, text in chart.x_ticks if low <= at <= high}
    widest = widest_number(10**low, 10**high) if chart.decades_x and high - low < 0.8 else 0
    room = ems / (0.7 * (max(widest, widest_number(low, high)) + 4))
    return (_decade_ticks if chart.decades_x else _linear_ticks)(low, high, room)


def ticks_up(chart: Chart, low: float, high: float, ems: float) -> Ticks:
    ticks = (_decade_ticks if chart.log_y else _linear_ticks)(low, high, ems / 2.6)
    if chart.shares_y:
        return {at: text if abs(at - 0.5) < 0.501 else "" for at, text in ticks.items()}
    return ticks


def _round_step(span: float, room: float) -> float:
    """The finest of 1, 2 or 5 times a power of ten that takes no more steps than have room."""
    least = span / min(_MOST_STEPS, max(2, room))
    unit: float = 10.0 ** math.floor(math.log10(least))
    return next(unit * step for step in (1, 2, 5, 10) if unit * step >= least)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _linear_ticks(low: float, high: float, room: float) -> Ticks:
    step = _round_step(high - low, room)
    return {at: number(at, step) for at in _multiples(step, low, high)}


def _decade_ticks(low: float, high: float, room: float) -> Ticks:
    """For base-ten logarithms: whole powers if several are in view, and otherwise round numbers."""
    if high - low < 0.8:
        ticks = _linear_ticks(10**low, 10**high, 0.7 * room)
        return {math.log10(at): text for at, text in ticks.items()}
    if high - low < 2:
        powers = range(math.floor(low), math.ceil(high))
        places = [power + math.log10(digit) for power in powers for digit in (1, 3)]
    else:
        places = _multiples(max(1, _round_step(high - low, room)), low, high)
    return {at: number(10**at, 10**at) for at in places if low <= at <= high}
