"""Labelled horizontal bars, and other shapes that several charts share."""

from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from engine.charts.chart import Area, Chart, Layer, Line, Text
from engine.core.arrays import Floats
from engine.core.polygons import box, with_gaps
from engine.data.styles import ClassStyle
from engine.features.plane import Bounds
from engine.insight.sheet import Sheet, as_cell, chance

MOST_BARS = 6
_MOST_ROWS = 16
_LETTERS_IN_HALF_A_PAGE = 74


class Bar(NamedTuple):
    name: str
    length: float
    text: str
    colour: str = "faint"


def breadth(text: str) -> int:
    """About how many letters wide it is. A Chinese character is as wide as two."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def short(name: str, most: int = 12) -> str:
    line = " ".join(name.split())
    if breadth(line) <= most:
        return line
    line = line[: most - 1]
    while breadth(line) >= most:
        line = line[:-1]
    return line + "…"


def as_one_line(lines: Sequence[Floats], colour: str, width: float, dashed: bool = False) -> Line:
    """N × 2 polylines as one layer."""
    x, y = with_gaps(lines)
    return Line(x, y, colour, width, dashed)


def error_range(errors: Floats, spread: Floats) -> tuple[Floats, Floats]:
    """One spread below and above errors in percent, as far as an error can go."""
    return (errors - spread).clip(0, 100), (errors + spread).clip(0, 100)


def band(x: Floats, low: Floats, high: Floats, colour: str) -> Area:
    return Area(np.r_[x, x[::-1]], np.r_[low, high[::-1]], colour, 0.15)


def bar_chart(title: str, bars: Sequence[Bar], longest: float | None = None) -> Chart:
    """Each bar has its name on the left and its number on the right."""
    longest = longest or max(bar.length for bar in bars) or 1.0
    layers: list[Layer] = []
    for row, bar in enumerate(bars):
        length = bar.length / longest
        layers += [
            Area(*box(0, 1, -row - 0.3, -row + 0.3), "faint", 0.12),
            Area(*box(0, length, -row - 0.3, -row + 0.3), bar.colour, 0.9),
            Text(-0.02, -row, short(bar.name), anchor=(1, 0.5)),
            Text(1.02, -row, bar.text, anchor=(0, 0.5)),
        ]
    letters = max(breadth(short(bar.name)) for bar in bars)
    spare = max(0, 4 - len(bars)) / 2
    bounds = Bounds(
        -0.12 - 0.075 * letters, 1.55 + 0.02 * letters, 0.4 - len(bars) - spare, 0.6 + spare
    )
    return Chart(tuple(layers), title, bounds=bounds, show_axes=False)


def sheet_chart(title: str, sheet: Sheet, caption: str) -> Chart:
    """A table as a panel of a figure. Of a long one, the strong rows and the first others."""
    kept = sorted(sorted(range(len(sheet.rows)), key=lambda r: r not in sheet.strong)[:_MOST_ROWS])
    rows = [sheet.headers, *(sheet.rows[row] for row in kept)]
    texts = [[short(c.text, 20 if c.style else 60) for c in map(as_cell, row)] for row in rows]
    edges = np.r_[
        0, np.cumsum([max(map(breadth, column)) + 3 for column in zip(*texts, strict=True)])
    ]
    layers: list[Layer] = [Line(edges[[0, -1]], np.full(2, -0.5), "faint", 1)]
    for line, (row, cells) in enumerate(zip([-1, *kept], texts, strict=True)):
        for column, text in enumerate(cells):
            side = int(column not in sheet.words)
            colour = "accent" if row in sheet.strong else "ink"
            layers.append(
                Text(edges[column + side] + 1 - 2 * side, -line, text, colour, (side, 0.5))
            )
    if len(kept) < len(sheet.rows):
        caption += f" {len(kept)} of {len(sheet.rows)} rows are shown."
    bounds = Bounds(-1, float(edges[-1]) + 1, 0.3 - len(rows), 0.7)
    return Chart(tuple(layers), title, bounds=bounds, show_axes=False, caption=caption)


def with_room_for(table: Chart, beside: Chart) -> list[Chart]:
    """A table that half a page cannot hold stands alone."""
    assert table.bounds is not None
    return [table, beside] if table.bounds.width <= _LETTERS_IN_HALF_A_PAGE else [table]


def share_chart(
    title: str, classes: Sequence[ClassStyle], shares: Floats, texts: Sequence[str] = ()
) -> Chart:
    """A bar per class. Of many classes, only those with the largest shares get one."""
    shown = np.argsort(-shares, kind="stable")[:MOST_BARS]
    if len(classes) <= MOST_BARS:
        shown.sort()
    else:
        shown = shown[shares[shown] > 0]
    texts = texts or [chance(share) for share in shares]
    bars = [Bar(classes[i].name, shares[i], texts[i], classes[i].colour) for i in shown]
    return bar_chart(title, bars, 1.0)
