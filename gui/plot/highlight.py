"""Paints a scene's highlight into its picture. This runs on the worker."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from engine.charts.chart import Area
from engine.charts.look import Look
from engine.features.plane import Bounds
from gui.core.theme import translucent
from gui.plot.mapping import Mapping


def draw_highlight(image: QImage, area: Area, bounds: Bounds, look: Look, ratio: float) -> None:
    mapping, colour = Mapping(bounds, QRectF(image.rect())), look.colour(area.colour)
    path = pg.arrayToQPath(mapping.x(area.x), mapping.y(area.y), "finite")
    with QPainter(image) as painter:
        painter.fillPath(path, QColor(look.background))
        painter.fillPath(path, translucent(colour, area.opacity))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(path, QPen(QColor(colour), ratio))
