"""Point markers, each drawn once and then stamped wherever it is needed."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from engine.charts.look import (
    HOLLOW_CONTRAST,
    MOST_MARKERS,
    RING_WIDTH,
    Look,
    marker_outline,
    marker_radius,
    ring_radius,
    shrinkage,
)
from engine.core.arrays import Bools, Floats, Ints
from engine.data.styles import ClassStyle
from gui.core.theme import magnification, marker_polygon, translucent
from gui.plot.bulk import as_c_array
from gui.plot.mapping import Mapping


@dataclass(frozen=True, eq=False)
class Marks:
    """Points to draw. `positions` is a row of u above a row of v."""

    positions: Floats
    labels: Ints
    classes: tuple[ClassStyle, ...]
    hollow: Bools | None = None
    ringed: Bools | None = None

    def only(self, rows: Ints) -> "Marks":
        rows = thinned(rows)
        hollow, ringed = (None if of is None else of[rows] for of in (self.hollow, self.ringed))
        return Marks(self.positions[:, rows], self.labels[rows], self.classes, hollow, ringed)


def thinned(rows: Ints) -> Ints:
    """An even sample that is small enough to stamp."""
    return rows[:: max(1, math.ceil(len(rows) / MOST_MARKERS))]


class Marker(NamedTuple):
    """Beside the classes' shapes: a "ring", "halo" or "frame" to go around one, and a "speck"."""

    shape: str
    colour: str
    hollow: bool = False


def draw_marker(
    painter: QPainter, centre: QPointF, marker: Marker, radius: float, look: Look
) -> None:
    shape, colour, hollow = marker
    paint, background = QColor(look.colour(colour)), QColor(look.background)
    if shape in ("ring", "halo"):
        painter.setPen(QPen(paint, radius * RING_WIDTH))
        painter.setBrush(translucent(paint, 0.25 if shape == "halo" else 0.0))
        painter.drawEllipse(centre, radius, radius)
        return
    if shape == "speck":
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(paint)
        painter.drawEllipse(centre, radius, radius)
        return
    if shape == "frame":
        painter.setPen(QPen(paint, radius * RING_WIDTH))
        painter.setBrush(background)
        painter.drawRect(QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius))
        return
    radius, rim = marker_outline(radius, hollow)
    if hollow and look.is_dark:
        # A dark edge keeps the thin rim apart from a region of its own colour.
        paint, rim = QColor(look.colour(colour, HOLLOW_CONTRAST)), 1.3 * rim
        painter.setPen(QPen(background, 1.55 * rim, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolygon(marker_polygon(shape, centre, radius))
    pen = QPen(paint if hollow else QColor(look.rim), rim)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.setBrush(background if hollow else paint)
    painter.drawPolygon(marker_polygon(shape, centre, radius))


@lru_cache(maxsize=512)
def _sprite(marker: Marker, radius: float, look: Look) -> QPixmap:
    reach = math.ceil(radius * (1.25 if marker.shape in ("ring", "halo", "circle") else 1.65) + 1)
    pixmap = QPixmap(2 * reach, 2 * reach)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, QPointF(reach, reach), marker, radius, look)
    return pixmap


def stamp(
    painter: QPainter, x: Floats, y: Floats, marker: Marker, radius: float, look: Look
) -> None:
    """Stamp one marker at these screen positions."""
    _stamp(painter, _fragments(painter, x, y), marker, radius, look)


def _fragments(painter: QPainter, x: Floats, y: Floats) -> Floats:
    """A row for each position: centre, source rectangle, scale, rotation and opacity."""
    ratio, fields = painter.device().devicePixelRatio(), np.empty((len(x), 10))
    fields[:] = (0, 0, 0, 0, 0, 0, 1 / ratio, 1 / ratio, 0, 1)
    fields[:, 0], fields[:, 1] = np.rint(x * ratio) / ratio, np.rint(y * ratio) / ratio
    return fields


def _stamp(painter: QPainter, fields: Floats, marker: Marker, radius: float, look: Look) -> None:
    # Qt crashes on a position that is not a number.
    if np.isnan(fields[:, :2].sum()):
        fields = fields[~np.isnan(fields).any(1)]
    if len(fields):
        sprite = _sprite(
            marker, radius * painter.device().devicePixelRatio() * magnification(), look
        )
        fields[:, 4:6] = sprite.width()
        painter.drawPixmapFragments(*as_c_array(fields, QPainter.PixmapFragment), sprite)


def radius_in(mapping: Mapping, points: int) -> float:
    """Markers are smaller in a crowd, and in a small plot."""
    side = min(mapping.area.width(), mapping.area.height())
    return marker_radius(points) * shrinkage(side)


def draw_marks(
    painter: QPainter, mapping: Mapping, marks: Marks, radius: float, look: Look
) -> None:
    fields = _fragments(painter, mapping.x(marks.positions[0]), mapping.y(marks.positions[1]))
    kinds = marks.labels * 2 + (0 if marks.hollow is None else marks.hollow)
    for kind in np.bincount(kinds).nonzero()[0].tolist():
        style = marks.classes[kind // 2]
        marker = Marker(style.marker, style.colour, kind % 2 == 1)
        _stamp(painter, fields.compress(kinds == kind, 0), marker, radius, look)
    if marks.ringed is not None:
        ringed = fields.compress(marks.ringed, 0)
        _stamp(painter, ringed, Marker("ring", "ink"), ring_radius(radius), look)
