"""Columns that a file holds as numbers or as texts, turned into rows of text."""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.jobs import progress
from engine.core.limits import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_CELLS
from engine.files.tables.formats.raw import TOO_MANY_ROWS, Chunk, Row, rows_per_chunk


class TypedColumn(msgspec.Struct, frozen=True):
    """`values` are float64, with NaN for a gap. If there are `texts`, they are places in those."""

    name: str
    values: bytes
    texts: list[str] | None = None
    is_declared: bool = False


class TypedTable(msgspec.Struct, frozen=True):
    columns: list[TypedColumn]
    sheets: tuple[str, ...] = ()
    sheet: str | None = None


def number_column(name: str, values: Floats) -> TypedColumn:
    if values.dtype == np.float32:
        # The 3.26 that was typed, and not 3.259999990463257.
        distinct, places = np.unique(values, return_inverse=True)
        values = distinct.astype(str).astype(float)[places]
    return TypedColumn(name, values.astype(float).tobytes())


def text_column(name: str, cells: Sequence[str]) -> TypedColumn:
    places = {text: place for place, text in enumerate(dict.fromkeys(cells))}
    return TypedColumn(name, np.fromiter(map(places.get, cells), float).tobytes(), list(places))


def check_size(rows: int, columns: int) -> None:
    """A few bytes can describe a huge table, so this comes before any room is made for one."""
    if rows > MAX_ROWS:
        raise InputError(TOO_MANY_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if rows * columns > MAX_UNPACKED_CELLS:
        raise InputError(
            f"The table has {rows:,} rows of {columns:,} columns, and the limit for this format "
            f"is {MAX_UNPACKED_CELLS:,} cells. Save fewer rows or columns."
        )


def number_texts(values: Floats, decimal: str | None = None) -> Row:
    """Exact, and many times quicker than `repr`. They take the `decimal` mark that is expected."""
    text = msgspec.json.encode((values + 0.0).tolist())[1:-1].decode() + ","
    cells = text.replace(".0,", ",").replace("null", "").split(",")[: len(values)]
    return [cell.replace(".", ",") for cell in cells] if decimal == "," else cells


def spans(count: int, width: int) -> Iterator[range]:
    """The rows of each chunk, with progress."""
    size = rows_per_chunk(width)
    for start in range(0, count, size):
        progress("Reading the table", start / count)
        yield range(start, min(start + size, count))


def typed_chunks(columns: Sequence[TypedColumn], decimal: str | None) -> Iterator[Chunk]:
    arrays = [np.frombuffer(column.values) for column in columns]
    texts = [None if c.texts is None else np.array([*c.texts, ""], object) for c in columns]
    for rows in spans(len(arrays[0]), len(columns)):
        parts = (array[rows.start : rows.stop] for array in arrays)
        cells = [
            number_texts(part, decimal)
            if names is None
            else names[np.nan_to_num(part, nan=-1).astype(int)].tolist()
            for part, names in zip(parts, texts, strict=True)
        ]
        yield range(rows.start + 1, rows.stop + 1), list(map(list, zip(*cells, strict=True)))
