"""Paints a chart's lines, dots, areas, guides and texts."""

from collections.abc import Iterable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.charts.chart import Area, Dots, Guide, Layer, Line, Text
from engine.charts.look import Look
from engine.core.arrays import Floats
from gui.core.theme import magnification, translucent
from gui.plot.bulk import as_c_array
from gui.plot.mapping import Mapping
from gui.plot.markers import Marker, stamp, thinned

# Qt strokes a wide path in time that grows with its square, and separate segments in linear time.
_LONGEST_PATH = 60
# Smoothing makes a wide segment three times as costly, and a hairline is cheaper than either.
_MOST_SMOOTH, _MOST_WIDE = 6_000, 20_000
# In widths of the line.
_DASH, _GAP = 4, 3


def pen(colour: str, width: float, dashed: bool, look: Look) -> QPen:
    result = QPen(QColor(look.colour(colour)), width * magnification())
    result.setCapStyle(Qt.PenCapStyle.FlatCap if dashed else Qt.PenCapStyle.RoundCap)
    result.setJoinStyle(Qt.PenJoinStyle.BevelJoin if dashed else Qt.PenJoinStyle.RoundJoin)
    if dashed:
        result.setDashPattern([_DASH, _GAP])
    return result


def draw_layers(painter: QPainter, mapping: Mapping, layers: Iterable[Layer], look: Look) -> None:
    """A `Scene` is left out: its picture is made on the worker."""
    for layer in layers:
        match layer:
            case Line():
                _draw_line(painter, mapping, layer, look)
            case Dots():
                rows = thinned(np.flatnonzero(np.isfinite(layer.x) & np.isfinite(layer.y)))
                x, y = mapping.x(layer.x[rows]), mapping.y(layer.y[rows])
                stamp(
                    painter,
                    x,
                    y,
                    Marker(layer.marker, layer.colour, layer.hollow),
                    layer.radius,
                    look,
                )
            case Area():
                path = pg.arrayToQPath(mapping.x(layer.x), mapping.y(layer.y), "finite")
                # Smoothing the edge of an intricate area would take longer than a frame.
                painter.save()
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(layer.x) <= 500)
                painter.fillPath(path, translucent(look.colour(layer.colour), layer.opacity))
                painter.restore()
            case Guide():
                _draw_guide(painter, mapping, layer, look)
            case Text():
                _draw_text(painter, mapping, layer, look)


def _draw_line(painter: QPainter, mapping: Mapping, line: Line, look: Look) -> None:
    x, y = mapping.x(line.x), mapping.y(line.y)
    stroke = pen(line.colour, line.width, line.dashed, look)
    stroke.setColor(translucent(look.colour(line.colour), line.opacity))
    dashes = _dashes(x, y, stroke.widthF()) if line.dashed and len(x) > _LONGEST_PATH else None
    if dashes is None and (line.dashed or len(x) <= _LONGEST_PATH):
        painter.strokePath(pg.arrayToQPath(x, y, "finite"), stroke)
        return
    stroke.setStyle(Qt.PenStyle.SolidLine)
    ends = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]]) if dashes is None else dashes
    ends = np.ascontiguousarray(ends[np.isfinite(ends).all(1)], float)
    if len(ends):
        # Caps overlap, which would show as beads on a translucent line.
        caps = Qt.PenCapStyle
        stroke.setCapStyle(
            caps.SquareCap if line.opacity == 1 and not line.dashed else caps.FlatCap
        )
        painter.save()
        if len(ends) > _MOST_WIDE:
            stroke.setWidth(0)
        elif len(ends) > _MOST_SMOOTH:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(stroke)
        painter.drawLines(*as_c_array(ends, QLineF))
        painter.restore()


def _dashes(x: Floats, y: Floats, width: float) -> Floats | None:
    """The ends of a curve's dashes, which are quicker to draw than a path. None if too many."""
    steps = np.hypot(np.diff(x), np.diff(y))
    is_break = np.isnan(steps)
    along = np.concatenate([[0], np.where(is_break, width, steps).cumsum()])
    if not along[-1] < _MOST_SMOOTH * width * (_DASH + _GAP):
        return None
    starts = np.arange(0, along[-1], width * (_DASH + _GAP))
    stops = starts + width * _DASH
    # A dash ends where the line breaks off.
    breaks = along[:-1][is_break]
    stops = np.minimum(stops, np.append(breaks, np.inf)[breaks.searchsorted(starts)])
    return np.column_stack([np.interp(at, along, of) for at in (starts, stops) for of in (x, y)])


def _draw_guide(painter: QPainter, mapping: Mapping, guide: Guide, look: Look) -> None:
    area, at = mapping.area, mapping.pixel(guide.position, guide.position)
    if np.isfinite(guide.position):
        painter.setPen(pen(guide.colour, 1.2, True, look))
        if guide.axis == "x":
            painter.drawLine(QLineF(at.x(), area.top(), at.x(), area.bottom()))
        else:
            painter.drawLine(QLineF(area.left(), at.y(), area.right(), at.y()))


def _draw_text(painter: QPainter, mapping: Mapping, text: Text, look: Look) -> None:
    at, area = mapping.pixel(text.x, text.y), mapping.area
    if not area.adjusted(-1, -1, 1, 1).contains(at):
        return
    size = painter.fontMetrics().size(0, text.text)
    box = QRectF(0, 0, size.width() + 6, size.height() + 2)
    # Text near an edge is nudged inside rather than cut off.
    left = min(at.x() - text.anchor[0] * box.width(), area.right() - box.width())
    top = min(at.y() - text.anchor[1] * box.height(), area.bottom() - box.height())
    box.moveTo(max(left, area.left()), max(top, area.top()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(look.background, 0.7))
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QColor(look.colour(text.colour)))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text.text)
