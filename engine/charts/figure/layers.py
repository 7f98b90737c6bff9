"""A chart's layers, drawn inside its axes."""

import numpy as np

from engine.charts.chart import Area, Dots, Guide, Layer, Line, Scene, Text
from engine.charts.figure.lettering import LINE_HEIGHT, writable
from engine.charts.figure.pen import polygon, rectangle
from engine.charts.figure.scenery import draw_scene
from engine.charts.figure.surface import Surface
from engine.charts.options import MAX_VECTOR_POINTS


def draw_layer(layer: Layer, surface: Surface) -> None:
    pen = surface.pen
    match layer:
        case Scene():
            draw_scene(layer, surface)
        case Line():
            pen.line(layer.x, layer.y, layer.colour, layer.width, layer.dashed)
        case Dots():
            many = len(layer.x) > MAX_VECTOR_POINTS
            pen.dots(layer.x, layer.y, layer.colour, layer.marker, layer.radius, layer.hollow, many)
        case Area():
            ring = np.column_stack([layer.x, layer.y])
            ring = ring[np.isfinite(ring).all(1)]
            if len(ring):
                pen.fill(polygon([np.vstack([ring, ring[:1]])]), layer.colour, layer.opacity)
        case Guide():
            _draw_guide(layer, surface)
        case Text():
            _draw_text(layer, surface)


def _draw_guide(guide: Guide, surface: Surface) -> None:
    left, right, bottom, top = surface.bounds
    at = np.full(2, guide.position)
    x, y = (at, np.array([bottom, top])) if guide.axis == "x" else (np.array([left, right]), at)
    surface.pen.line(x, y, guide.colour, 1.2, dashed=True)


def _draw_text(text: Text, surface: Surface) -> None:
    """As on the screen, text has a pale backing, and near an edge it is nudged inside."""
    size, pen = surface.text_size, surface.pen_in_points
    x, y = (surface.pen.transform - pen.transform).transform((text.x, text.y))
    if not (-1 <= x <= surface.width + 1 and -1 <= y <= surface.height + 1):
        return
    lines = [writable(line) for line in text.text.splitlines()]
    width = surface.ruler.widest(lines, size) + size / 2
    height = len(lines) * LINE_HEIGHT * size
    left = max(0, min(x - text.anchor[0] * width, surface.width - width))
    top = min(surface.height, max(y + text.anchor[1] * height, height))
    pen.fill(polygon([rectangle(left, top - height, width, height)]), "background", 0.7)
    pen.paragraph(left + width / 2, top, lines, size, text.colour, ha="center")
