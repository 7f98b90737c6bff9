"""A small table as plain text, and the ways that numbers are written in one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from engine.charts.digits import tidied
from engine.core.arrays import ROUNDING
from engine.core.wording import percent
from engine.data.styles import ClassStyle

NOTHING = "–"


@dataclass(frozen=True)
class Cell:
    """With a `style`, that class's marker stands before the text. `help` is a tooltip."""

    text: str
    style: ClassStyle | None = None
    help: str = ""


@dataclass(frozen=True)
class Sheet:
    """`words` are the columns that hold words, not numbers. The `strong` rows stand out."""

    headers: Sequence[str | Cell] = ()
    rows: Sequence[Sequence[str | Cell]] = ()
    words: tuple[int, ...] = (0,)
    strong: tuple[int, ...] = ()


def as_cell(entry: str | Cell) -> Cell:
    return Cell(entry) if isinstance(entry, str) else entry


def class_cell(style: ClassStyle) -> Cell:
    return Cell(style.name, style)


def rate(value: float) -> str:
    return NOTHING if math.isnan(value) else f"{value:.3f}"


def chance(share: float) -> str:
    """For a probability, which may be a great deal nearer to 0 or 1 than `percent` shows."""
    return ("<" if 0 < share < 0.0005 else ">" if 0.9995 < share < 1 else "") + percent(share)


def figure(value: float, digits: int = 3, beside: float = 0.0) -> str:
    """A number to so many significant digits, with a true minus sign.

    It is 0 if it could be rounding alone, left over from numbers of the size `beside`.
    """
    value = 0.0 if abs(value) < ROUNDING * abs(beside) else value
    whole = 10 ** (digits - 1) <= abs(value) < 1e7
    text = f"{value:,.0f}" if whole else f"{value + 0.0:.{digits}g}"
    return tidied(text).replace("inf", "∞")


def unitless(value: float, digits: int = 3) -> str:
    """For a score, a logarithm or a ratio, which is of size 1 whatever the data's units."""
    return figure(value, digits, beside=1)


def duration(seconds: float) -> str:
    return f"{figure(seconds, 2)} s" if seconds >= 1 else f"{figure(seconds * 1000, 2)} ms"
