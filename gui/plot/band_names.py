"""The names of a category's bands: beside a plot or, if it has no axes, just inside it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from engine.charts.look import Look
from engine.features.bands import AxisBands, Bands
from gui.core.theme import translucent
from gui.plot.header import shortened
from gui.plot.mapping import Mapping

_GAP = 6
# Across, names are left out rather than cut to fewer letters than this.
_FEWEST_LETTERS = 5


def widest_name(bands: Bands, metrics: QFontMetrics) -> int:
    return max(map(metrics.horizontalAdvance, bands.names)) + 1


def draw_band_names(
    painter: QPainter, mapping: Mapping, bands: AxisBands, look: Look, margin: float | None = None
) -> None:
    """`margin` is the room on the left of the plot. Without it, the names go inside."""
    area, view, metrics = mapping.area, mapping.bounds, painter.fontMetrics()
    line, (across, up) = metrics.height(), bands
    boxes = []
    if across is not None:
        least = min(widest_name(across, metrics), _FEWEST_LETTERS * metrics.averageCharWidth())
        ticks = across.ticks(view.left, view.right, area.width() / (least + _GAP))
        room = area.width() / max(len(ticks), min(view.width, len(ticks) + 1), 1) - _GAP
        top = area.bottom() + (-line - 1 if margin is None else 4)
        for at, name in ticks.items():
            text = shortened(name, painter.font(), max(room, least))
            width = metrics.horizontalAdvance(text) + 4
            boxes.append((text, QRectF(float(mapping.x(at)) - width / 2, top, width, line)))
    if up is not None:
        for at, name in up.ticks(view.bottom, view.top, area.height() / line).items():
            text = shortened(name, painter.font(), area.width() / 3 if margin is None else margin)
            width = metrics.horizontalAdvance(text) + 4
            left = area.left() + (1 if margin is None else -width - _GAP / 2)
            boxes.append((text, QRectF(left, float(mapping.y(at)) - line / 2, width, line)))
    painter.setPen(QColor(look.ink if margin is None else look.faint))
    for text, box in boxes:
        if margin is None:
            painter.fillRect(box, translucent(look.background, 0.8))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
