"""A chart's layers, drawn inside its axes."""

import matplotlib.text
import numpy as np

from engine.charts.chart import Area, Dots, Guide, Layer, Line, Scene, Text
from engine.charts.figure.pen import PlotArea, polygon, rectangle
from engine.charts.figure.scenery import draw_scene
from engine.charts.figure.text import extent, writable
from engine.charts.look import LIGHT
from engine.charts.options import MAX_VECTOR_POINTS


def draw_layer(layer: Layer, plot: PlotArea) -> None:
    pen = plot.pen
    match layer:
        case Scene():
            draw_scene(layer, plot)
        case Line():
            pen.line(layer.x, layer.y, layer.colour, layer.width, layer.dashed, alpha=layer.opacity)
        case Dots():
            many = len(layer.x) > MAX_VECTOR_POINTS
            pen.dots(layer.x, layer.y, layer.colour, layer.marker, layer.radius, layer.hollow, many)
        case Area():
            pen.area(layer.x, layer.y, layer.colour, layer.opacity)
        case Guide():
            at, span = np.full(2, layer.position), np.array(plot.bounds)
            x, y = (at, span[2:]) if layer.axis == "x" else (span[:2], at)
            pen.line(x, y, layer.colour, 1.2, dashed=True)
        case Text():
            _draw_text(layer, plot)


def _draw_text(text: Text, plot: PlotArea) -> None:
    """As on the screen, text has a pale backing, and near an edge it is nudged inside."""
    size, pen = matplotlib.rcParams["legend.fontsize"], plot.pen_in_points
    x, y = pen.transform.inverted().transform(plot.pen.transform.transform((text.x, text.y)))
    if not (-1 <= x <= plot.width + 1 and -1 <= y <= plot.height + 1):
        return
    words = "\n".join(map(writable, text.text.splitlines()))
    if text.room is not None:
        room = text.room * plot.width / plot.bounds.width
        size *= min(1.3, room / max(extent(words, size)))
    width, height = np.add(extent(words, size), (size / 2 * (text.room is None), 0))
    left = max(0, min(x - text.anchor[0] * width, plot.width - width))
    top = min(plot.height, max(y + text.anchor[1] * height, height))
    if text.room is None:
        pen.fill(polygon([rectangle(left, top - height, width, height)]), "background", 0.7)
    label = matplotlib.text.Text(left + width / 2, top - height / 2, words, size=size)
    label.set(color=LIGHT.colour(text.colour), ha="center", va="center")
    pen.put(label)
