"""Rows of text, as every kind of source hands them over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import InputError
from engine.limits import MAX_ROWS

Row = list[str]


class Chunk(NamedTuple):
    """A few milliseconds' worth of rows, each with the line of the source on which it starts."""

    lines: Sequence[int]
    rows: list[Row]


class Stored(str):
    """A number that a workbook holds as a number, so that its point is not in doubt."""


@dataclass(frozen=True)
class RawTable:
    chunks: Iterator[Chunk]
    separator: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    # What the format itself declares.
    names: tuple[str, ...] | None = None
    categorical: frozenset[int] = frozenset()
    # Written by `write_table`: nothing needs guessing or tidying.
    verbatim: bool = False

    @property
    def line_word(self) -> str:
        return "row" if self.sheets else "line"


def too_many_rows() -> InputError:
    return InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
