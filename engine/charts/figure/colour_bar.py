"""The key to a chart's shades: a label beside or above a bar. Lengths are in points."""

import numpy as np
from matplotlib.offsetbox import DrawingArea
from matplotlib.text import Text

from engine.charts.chart import ColourScale
from engine.charts.figure.pen import Pen, polygon, rectangle
from engine.charts.figure.text import extent, wrapped

# In units of the text size.
_LENGTH, _THICKNESS, _NUMBERS, _GAP = 11, 0.9, 1.4, 0.9


def colour_bar(scale: ColourScale, size: float, width: float) -> DrawingArea:
    """No wider than `width`. matplotlib's own colour bar has one stripe, and must have axes."""
    length = min(_LENGTH * size, 0.8 * width) * bool(scale.stripes)
    thickness, below, gap = np.multiply((_THICKNESS, _NUMBERS, _GAP), size * bool(scale.stripes))
    thickness *= max(1, len(scale.stripes) / 2)
    label = wrapped(scale.label, size, width, 2)
    wide, high = extent(label, size)
    if wide + length + 2 * gap <= width:
        left, centre = wide + gap, (wide / 2, max(below + thickness / 2, high / 2))
        area = DrawingArea(left + length + gap, centre[1] + max(thickness, high) / 2)
    else:
        area = DrawingArea(max(wide, length + 2 * gap), below + thickness + high + gap / 4)
        left, centre = (area.width - length) / 2, (area.width / 2, area.height - high / 2)
    pen = Pen(area.add_artist, area.get_transform())
    pen.put(Text(*centre, label, size=size, ha="center", va="center"))
    if scale.stripes:
        _draw_stripes(pen, scale, left, below, length, thickness)
    taken: list[tuple[float, float]] = []
    for place, number in scale.ticks:
        x, reach = left + place * length, (extent(number, size)[0] + size / 3) / 2
        # Where numbers would touch, the first stays.
        if all(abs(x - other) > reach + room for other, room in taken):
            taken.append((x, reach))
            pen.line(np.full(2, x), np.array([below - size / 5, below + thickness]), "ink", 0.8)
            pen.put(Text(x, below - size / 3, number, size=size, ha="center", va="top"))
    return area


def _draw_stripes(
    pen: Pen, scale: ColourScale, left: float, bottom: float, length: float, thickness: float
) -> None:
    height = thickness / len(scale.stripes)
    for row, stripe in enumerate(reversed(scale.stripes)):
        for start, end, colour, opacity in stripe:
            shape = rectangle(
                left + start * length, bottom + row * height, (end - start) * length, height
            )
            # Edges between pixels would show as seams.
            pen.fill(polygon([shape]), colour, opacity).set_snap(True)
    x, y = rectangle(left, bottom, length, thickness).T
    pen.line(x, y, "faint", 0.7)
