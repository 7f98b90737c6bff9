"""A legend that takes room beside or above the plot, and so never hides a point."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend

from engine.charts.chart import Key
from engine.charts.figure.pen import Pen, hatch_lines, polygon, rectangle
from engine.charts.figure.text import extent, wrapped
from engine.charts.look import HATCHES, KEY_SIZES, MARKER_RADIUS, REGION_OPACITY
from engine.core.arrays import Floats
from engine.core.polygons import with_gaps

# In units of the text size: how much wider and higher than its label an entry is.
_AROUND_LABEL = np.array([2.7, 0.25])
# The shares of the room that a legend may take.
_WIDEST = 0.3
_HIGHEST = 0.24
_ABOVE = {"loc": "lower center", "bbox_to_anchor": (0.5, 1)}
_BESIDE = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}


class _Plan(NamedTuple):
    """`entries` run down each column in turn. The plot gives up the width or height `taken`."""

    entries: list[tuple[Key, str]]
    columns: int
    taken: Floats


def add_legend(
    axes: Axes, keys: Sequence[Key], size: float, room: Floats, aspect: float
) -> tuple[Legend, Floats]:
    """The legend that leaves most room for a plot of this aspect, and what it takes of the room."""

    def merit(plan: _Plan) -> tuple[int, float]:
        """Whole names come first. Other things being equal, it goes above, as on the screen."""
        breaks = max(label.count("\n") for _, label in plan.entries)
        return -breaks, min((room - plan.taken) / (aspect, 1)) * (0.95 if plan.taken[0] else 1)

    gap = 0.6 * size
    while not (plans := list(_plans(keys, size, *room))):
        size *= 0.95
    entries, columns, taken = max(plans, key=merit)
    style: dict[str, Any] = {"ncols": columns, "fontsize": size, "borderaxespad": gap / size}
    style |= _BESIDE if taken[0] else _ABOVE
    return axes.legend(*zip(*entries, strict=True), handler_map={Key: _Symbols()}, **style), taken


def _plans(keys: Sequence[Key], size: float, width: float, height: float) -> Iterator[_Plan]:
    """The fewest rows that fit above, and the fewest columns that fit beside.

    matplotlib has to be told how many columns to make, and trying out real legends is slow.
    """
    around, order = _AROUND_LABEL * size, np.arange(len(keys))
    places = (True, width, _HIGHEST * height), (False, _WIDEST * width, height)
    for above, widest, highest in places:
        labels = [wrapped(key.label, size, widest - around[0] + size) for key in keys]
        extents = np.array([extent(label or " ", size) for label in labels]) + around
        for lines in range(1, len(keys) + 1):
            count = math.ceil(len(keys) / lines) if above else lines
            in_rows = [order[column::count] for column in range(count)]
            columns = in_rows if above else np.array_split(order, count)
            across = sum(extents[column, 0].max() for column in columns)
            down = max(extents[column, 1].sum() for column in columns)
            if across <= widest + size and down <= highest:
                entries = [(keys[index], labels[index]) for index in np.concatenate(columns)]
                taken = (0, down + size / 2) if above else (across, 0)
                yield _Plan(entries, count, np.array(taken))
                break


class _Symbols:
    """Draws a key's symbol for matplotlib, whose own hatching viewers turn into a bitmap."""

    def legend_artist(self, _: Legend, key: Key, size: float, slot: Any) -> Any:
        pen, middle = Pen(slot.add_artist, slot.get_transform()), np.full(1, slot.height / 2)
        width, height = slot.width, 0.9 * size
        box = rectangle(0, middle[0] - height / 2, width, height)
        if key.symbol in ("line", "dashed"):
            pen.line(box[:2, 0], middle, key.colour, 1.5, key.symbol == "dashed")
        elif key.symbol == "area":
            pen.fill(polygon([box]), key.colour, REGION_OPACITY)
        elif key.symbol in HATCHES.values():
            lines = [box[0] + line for line in hatch_lines(key.symbol, width, height, size / 2)]
            x, y = with_gaps([box, *lines])
            pen.line(x, y, key.colour, 0.7, alpha=0.7)
        else:
            radius = min(MARKER_RADIUS, 0.38 * size / pen.unit)
            radius *= KEY_SIZES.get(key.symbol, 1)
            pen.dots(np.full(1, width / 2), middle, key.colour, key.symbol, radius, key.hollow)
        return slot
