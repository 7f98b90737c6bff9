"""A legend that takes room beside or above the plot, and so never hides a point."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.charts.chart import Key
from engine.charts.figure.lettering import LINE_HEIGHT, Ruler
from engine.charts.figure.pen import Pen, hatch_lines, polygon, rectangle
from engine.charts.look import HATCHES, MARKER_RADIUS, REGION_OPACITY
from engine.core.polygons import with_gaps
from engine.features.plane import Bounds

# In units of the text size.
_SYMBOL = 1.7
_COLUMN_GAP = 1.1
_ROW_GAP = 0.3
# The shares of the room that a legend may take.
_WIDEST = 0.3
_HIGHEST = 0.24


class _Entry(NamedTuple):
    key: Key
    lines: list[str]
    width: float
    height: float


@dataclass(frozen=True)
class Legend:
    """Entries, each with its distance across and down from the top left corner."""

    placed: list[tuple[_Entry, float, float]]
    size: float
    is_beside: bool

    @property
    def width(self) -> float:
        return max(across + entry.width for entry, across, _ in self.placed)

    @property
    def height(self) -> float:
        return max(down + entry.height for entry, _, down in self.placed)

    def taken_from(self, room: Bounds) -> Bounds:
        """What is left of the room."""
        if self.is_beside:
            return room._replace(right=room.right - self.width - self.size)
        return room._replace(top=room.top - self.height)

    def draw(self, pen: Pen, left: float, top: float) -> None:
        for entry, across, down in self.placed:
            x, y = left + across, top - down
            _draw_symbol(pen, entry.key, x + 0.7 * self.size, y - 0.65 * self.size, self.size)
            pen.paragraph(x + _SYMBOL * self.size, y, entry.lines, self.size)


def place_legend(
    keys: Sequence[Key], ruler: Ruler, size: float, room: Bounds, aspect: float
) -> Legend:
    """The legend that leaves most room for a plot of this aspect, in smaller text if need be."""

    def entries(width: float) -> list[_Entry]:
        labels = [ruler.wrap(key.label, size, width - _SYMBOL * size) for key in keys]
        return [
            _Entry(
                key,
                lines,
                ruler.widest(lines, size) + _SYMBOL * size,
                (max(1, len(lines)) * LINE_HEIGHT + _ROW_GAP) * size,
            )
            for key, lines in zip(keys, labels, strict=True)
        ]

    def merit(legend: Legend) -> tuple[int, float]:
        """Whole names come first. Other things being equal, it goes above, as on the screen."""
        lines = max(len(entry.lines) for entry, _, _ in legend.placed)
        left = legend.taken_from(room)
        return -lines, min(left.width / aspect, left.height) * (0.95 if legend.is_beside else 1)

    while True:
        above = _in_rows(entries(room.width), size, room.width)
        beside = _in_columns(entries(_WIDEST * room.width), size, room.height)
        choices = [above] if above.height <= _HIGHEST * room.height else []
        if beside.width <= _WIDEST * room.width and beside.height <= room.height:
            choices.append(beside)
        if choices:
            return max(choices, key=merit)
        size *= 0.92


def _in_rows(entries: list[_Entry], size: float, width: float) -> Legend:
    placed, across, down, bottom = [], 0.0, 0.0, 0.0
    for entry in entries:
        if across and across + entry.width > width:
            across, down = 0.0, bottom
        placed.append((entry, across, down))
        across, bottom = across + entry.width + _COLUMN_GAP * size, max(bottom, down + entry.height)
    return Legend(placed, size, is_beside=False)


def _in_columns(entries: list[_Entry], size: float, height: float) -> Legend:
    total = sum(entry.height for entry in entries)
    even = min(height, total / math.ceil(total / height) + 1.5 * size)
    placed, across, down, right = [], 0.0, 0.0, 0.0
    for entry in entries:
        if down and down + entry.height > even:
            across, down = right + _COLUMN_GAP * size, 0.0
        placed.append((entry, across, down))
        down, right = down + entry.height, max(right, across + entry.width)
    return Legend(placed, size, is_beside=True)


def _draw_symbol(pen: Pen, key: Key, x: float, y: float, size: float) -> None:
    width, height = 1.3 * size, 0.9 * size
    box = rectangle(x - width / 2, y - height / 2, width, height)
    if key.symbol in ("line", "dashed"):
        pen.line(box[:2, 0], np.full(2, y), key.colour, 1.5, key.symbol == "dashed")
    elif key.symbol == "area":
        pen.fill(polygon([box]), key.colour, REGION_OPACITY)
    elif key.symbol in HATCHES.values():
        lines = [box[0] + line for line in hatch_lines(key.symbol, width, height, size / 2)]
        xs, ys = with_gaps([box, *lines])
        pen.line(xs, ys, key.colour, 0.7, alpha=0.7)
    else:
        radius = min(MARKER_RADIUS, 0.38 * size / pen.unit) * (1.35 if key.symbol == "ring" else 1)
        pen.dots(np.array([x]), np.array([y]), key.colour, key.symbol, radius, key.hollow)
