"""Writing a data set as CSV, or as tab-separated text for the clipboard."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from engine.core.arrays import blocks
from engine.core.atomic import atomic_write
from engine.core.jobs import progress
from engine.data.dataset import Dataset
from engine.data.encoding import Encoding
from engine.files.tables.cells import escaped, is_number, spreadsheet_safe

# Spreadsheets need the byte-order mark to know that the text is UTF-8.
_BOM = "\ufeff"
_QUOTED = r'"(?:[^"]|"")*+"'
_FLOAT = r"-?\d+(?:\.\d+|(?:\.\d+)?e[+-]\d+)"
_OUR_FORM = re.compile(rf"{_BOM}{_QUOTED}(?:,{_QUOTED})+\r\n(?:{_FLOAT},)+{_QUOTED}\r\n")
# One string to a row takes a fifth of the memory of one to a cell.
_UNIT = "\x1f"
_NEEDS_CARE = re.compile(r"""[",;\t\r\n]|\x1f['\s]*(?:[=+@]|-(?!\d+(?:\.\d+)?\x1f))""")


def write_csv(path: Path, pieces: Iterable[str]) -> None:
    with atomic_write(path) as file:
        file.write(_BOM.encode())
        file.writelines(piece.encode(errors="replace") for piece in pieces)


def write_table(path: Path, data: Dataset) -> None:
    write_csv(path, _pieces(data, ",", "\r\n", _in_quotes))


def table_text(data: Dataset) -> str:
    return "".join(_pieces(data, "\t", "\n", _quoted_if_needed))


def write_cells(path: Path, rows: Iterable[Sequence[str | float | None]]) -> None:
    """A table of results as CSV, with None for an empty cell."""
    write_csv(path, (csv_line(map(_cell, row)) + "\r\n" for row in rows))


def cells_text(rows: Iterable[Sequence[str | float | None]]) -> str:
    return "".join("\t".join(_quoted_if_needed(_cell(c)) for c in row) + "\n" for row in rows)


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return spreadsheet_safe(value)
    return "" if value is None else repr(value)


def csv_cell(text: str) -> str:
    """Where commas are decimal marks, a spreadsheet splits at semicolons too."""
    return _quoted_if_needed(text, ",;")


def csv_line(cells: Iterable[str]) -> str:
    return ",".join(map(csv_cell, cells))


def pack_row(cells: Sequence[str]) -> str:
    packed = _UNIT.join(cells)
    if packed.count(_UNIT) < len(cells):
        return packed
    return _UNIT.join(cell.replace(_UNIT, " ") for cell in cells)


def unpack_row(packed: str) -> list[str]:
    return packed.split(_UNIT)


def packed_as_csv(packed: str) -> str:
    """The cells as they were typed, but none that a spreadsheet would run as a formula."""
    if not _NEEDS_CARE.search(f"{_UNIT}{packed}{_UNIT}"):
        return packed.replace(_UNIT, ",")
    return csv_line(map(_unless_formula, unpack_row(packed)))


def _unless_formula(cell: str) -> str:
    """Numbers such as -1,5 stay numbers, and what has its apostrophe gets no second one."""
    safe = cell if cell.startswith("'") else spreadsheet_safe(cell)
    return cell if safe == cell or is_number(cell) else safe


def is_our_own(lines: Sequence[str]) -> bool:
    """Whether a file starts as `write_table` starts one: quoted names, floats, a quoted class."""
    return lines[0].startswith(_BOM) and bool(_OUR_FORM.match("".join(lines)))


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _quoted_if_needed(text: str, separators: str = "") -> str:
    return _in_quotes(text) if any(mark in text for mark in f'"\t\r\n{separators}') else text


def feature_lines(
    data: Dataset, rows: slice, separator: str = ",", cell: Callable[[str], str] = csv_cell
) -> list[str]:
    """The features of each of these rows, with categories by name."""
    encoding = data.encoding
    safe = [
        replace(v, categories=tuple(map(cell, map(escaped, v.categories))))
        for v in encoding.variables
    ]
    return list(
        map(separator.join, zip(*Encoding(tuple(safe)).texts(data.points[rows]), strict=True))
    )


def _pieces(data: Dataset, separator: str, end: str, cell: Callable[[str], str]) -> Iterator[str]:
    names = (*data.encoding.names, data.label_name)
    yield separator.join(cell(escaped(name)) for name in names) + end
    endings = [separator + cell(escaped(name)) + end for name in data.class_names]
    # Formatting a float takes far longer than the arithmetic that blocks are sized for.
    for rows in blocks(len(data), 16 * len(data.features)):
        progress("Writing the table", rows.start / len(data))
        pairs = zip(
            feature_lines(data, rows, separator, cell), data.labels[rows].tolist(), strict=True
        )
        yield "".join(line + endings[label] for line, label in pairs)
