"""Rows of text, as every format hands them over."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from engine.core.limits import MAX_ROWS

Row = list[str]
# A few milliseconds' worth of rows, and the line of the file on which each starts.
Chunk = tuple[Sequence[int], Sequence[Row]]
_CELLS_PER_CHUNK = 30_000
TOO_MANY_ROWS = f"The table has more than {MAX_ROWS:,} rows, which is the limit."


class WorkbookNumber(str):
    """A number that a workbook holds as a number, so that its point is not in doubt."""


@dataclass(frozen=True)
class Declared:
    """What a file says of its columns. Each of the `categorical` ones may list its values."""

    label: int | None = None
    categorical: Mapping[int, Row] = field(default_factory=dict)
    ignored: frozenset[int] = frozenset()


class RawTable(NamedTuple):
    """A `verbatim` one was written by `write_table`, and needs no guessing or tidying."""

    chunks: Iterator[Chunk]
    separator: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    names: Row | None = None
    declared: Declared = Declared()
    verbatim: bool = False


def rows_per_chunk(width: int) -> int:
    return max(20, _CELLS_PER_CHUNK // max(1, width))


def in_chunks(numbered: Iterable[tuple[int, Row]], width: int) -> Iterator[Chunk]:
    rows = iter(numbered)
    while run := list(islice(rows, rows_per_chunk(width))):
        yield [line for line, _ in run], [row for _, row in run]
