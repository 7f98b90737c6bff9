"""One pass over the rows, which gathers the table's columns and leaves out notes and totals."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from engine.core.arrays import Ints
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.core.limits import MAX_COLUMNS, MAX_ROWS
from engine.core.typed_numbers import parse_number
from engine.files.tables.cells import is_number, is_word, tidied, unescaped
from engine.files.tables.formats.delimited import SPACES, WIDE_GAPS
from engine.files.tables.formats.raw import TOO_MANY_ROWS, Chunk, Declared, RawTable, Row, in_chunks
from engine.files.tables.options import OptionError, TableOptions
from engine.files.tables.structure.columns import Column
from engine.files.tables.structure.header import Layout, find_layout, is_comment
from engine.files.tables.vocabulary import TOTALS, words

_TOP_ROWS = 2000
_TOP_CELLS = 100_000
_PREVIEW_ROWS = 50
# A first cell that may belong to an empty row or a comment.
_SUSPECT = re.compile(r"\n[\s#%/\x1a\0]")
_MOST_FOOTER_ROWS = 20


class Scan:
    """Knows the column names once made; `read` then fills `columns`, which is keyed by index.

    With `every_row`, rows of units, totals and empty cells keep their places among the data.
    """

    def __init__(
        self,
        raw: RawTable,
        options: TableOptions,
        features: Sequence[str] = (),
        every_row: bool = False,
    ) -> None:
        if options.decimal not in (None, ".", ","):
            raise OptionError("decimal", 'The decimal mark must be "." or ",".')
        self.raw, self.options, self._every_row = raw, options, every_row
        self.line_word = "row" if raw.sheets else "line"
        # How many of the latest rows have only empty cells.
        self._empty_tail = 0
        lines, rows = self._top()
        width = len(raw.names or rows[0])
        if raw.names:
            layout = Layout(0, width, width, raw.names, declared=raw.declared)
        elif raw.verbatim and options.header is not False:
            layout = Layout(1, width, width, rows[0], 0, declared=Declared(label=width - 1))
        else:
            layout = find_layout(rows[:_TOP_ROWS], raw.separator, options, features)
        self.layout = layout
        if layout.width > MAX_COLUMNS:
            limit = f"{MAX_COLUMNS:,}"
            raise InputError(f"The table has {layout.width:,} columns, and the limit is {limit}.")
        start = layout.start - (layout.unit_rows if every_row else 0)
        self._first = in_chunks(zip(lines[start:], rows[start:], strict=True), layout.width)
        cells = [*(layout.header or ()), *[""] * layout.width][: layout.width]
        self._headings = [self.as_name(cell) for cell in cells]
        self.names = _distinct_names(self._headings)
        self.columns: dict[int, Column] = {}
        self.lines: Ints = np.empty(0, np.int64)
        self.first_rows: list[Row] = []
        self.complete = True
        # Rows whose cells cannot be matched to the columns, with the number of their cells.
        self.misshapen: dict[int, int] = {}
        # The lines of titles, units, comments and totals.
        self.passed_over = [
            lines[i] for i in range(start) if i != layout.header_at and not _is_blank(rows[i])
        ]

    def as_name(self, cell: str) -> str:
        return unescaped(cell if self.raw.verbatim else tidied(cell))

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.lines[row]}"

    def _top(self) -> tuple[list[int], list[Row]]:
        lines: list[int] = []
        rows: list[Row] = []
        cells = 0
        for more_lines, more in self.raw.chunks:
            if rows or not all(map(_is_blank, more)):
                lines += more_lines
                rows += more
                cells += sum(map(len, more))
            if len(rows) >= _TOP_ROWS or (cells >= _TOP_CELLS and len(rows) > 5):
                break
        if not rows:
            raise InputError("The table has no rows.")
        return lines, rows

    def read(
        self,
        wanted: Iterable[int] | None = None,
        most_cells: int | None = None,
        check: Callable[[], None] = checkpoint,
        keep: Callable[[Sequence[Row]], None] = lambda rows: None,
    ) -> None:
        """Gather the `wanted` columns (all by default), calling `check` after each chunk.

        `keep` is handed the rows as they were typed.
        """
        for index in range(len(self.names)) if wanted is None else wanted:
            name, heading = self.names[index], self._headings[index]
            self.columns[index] = Column(name, heading, self.options.decimal, bool(self.raw.sheets))
            declared = self.layout.declared.categorical.get(index, ())
            self.columns[index].declared = [tidied(text) for text in declared if text != "?"]
        parts: list[Ints] = []
        last: list[Row] = []
        size = 0
        for chunk in chain(self._first, self.raw.chunks):
            if most_cells is not None and size * len(self.names) > most_cells:
                self.complete = False
                break
            lines, rows = self._regular(chunk, size)
            keep(rows)
            size += len(rows)
            if size > MAX_ROWS + _MOST_FOOTER_ROWS:
                raise InputError(TOO_MANY_ROWS)
            for index, cells in enumerate(zip(*rows, strict=True)):
                if index in self.columns:
                    checkpoint()
                    self.columns[index].add(cells)
            parts.append(np.fromiter(lines, np.int64, len(rows)))
            self.first_rows += rows[: _PREVIEW_ROWS - len(self.first_rows)]
            last = [*last, *rows[-_MOST_FOOTER_ROWS:]][-_MOST_FOOTER_ROWS:]
            check()
        self._close(np.concatenate([self.lines, *parts]), last)

    def _close(self, lines: Ints, last: list[Row]) -> None:
        lines = lines[: len(lines) - self._empty_tail]
        size = len(lines)
        for column in self.columns.values():
            checkpoint()
            column.close(size)
        if self.complete and not (self._every_row or self.raw.verbatim or self.raw.names):
            size -= _footer_length(last, lines, self.columns)
        if size < len(lines):
            self.passed_over += lines[size:].tolist()
            self.misshapen = {row: n for row, n in self.misshapen.items() if row < size}
            for column in self.columns.values():
                column.close(size)
        if size > MAX_ROWS:
            raise InputError(TOO_MANY_ROWS)
        if not size:
            raise InputError("The table has no rows of data.")
        self.lines, self.first_rows = lines[:size], self.first_rows[:size]

    def _regular(self, chunk: Chunk, offset: int) -> Chunk:
        """The rows of data in a chunk, each with one cell per column."""
        width, header = self.layout.width, self.layout.header
        if set(map(len, chunk[1])) == {width} and width:
            firsts = [row[0] for row in chunk[1]]
            repeats_header = header and header[0] in firsts
            if not repeats_header and not _SUSPECT.search("\n".join(["", *firsts, ""])):
                self._empty_tail = 0
                return chunk
        lines: list[int] = []
        rows: list[Row] = []
        for line, row in zip(*chunk, strict=True):
            blank = _is_blank(row)
            if blank and not (self._every_row and len(row) == width):
                continue
            # Files that were joined end to end repeat their header.
            is_header = row == header and not all(map(is_number, row))
            if not self.raw.verbatim and (is_header or is_comment(row, width)):
                self.passed_over.append(line)
                continue
            self._empty_tail = self._empty_tail + 1 if blank else 0
            if len(row) != width:
                row = self._fitted(row, offset + len(rows))
            lines.append(line)
            rows.append(row)
        return lines, rows

    def _fitted(self, row: Row, index: int) -> Row:
        width, filled, separator = self.layout.width, self.layout.filled, self.raw.separator
        if len(row) > width and any(map(str.strip, row[filled:])):
            cells = [cell for cell in row if cell.strip()]
            if separator == "\t" and len(cells) == filled:
                # Tabs were doubled to line the columns up.
                row = cells
            elif separator == SPACES and is_word(row[width - 1]) and is_word(row[width]):
                row = [*row[: width - 1], " ".join(row[width - 1 :])]
            else:
                self.misshapen[index] = len(row)
        elif len(row) < width and separator in (SPACES, WIDE_GAPS):
            # Nothing shows which of the cells is missing.
            self.misshapen[index] = len(row)
        return row[:width] + [""] * (width - len(row))


def _is_blank(row: Row) -> bool:
    return not tidied("".join(row))


def _distinct_names(headings: Sequence[str]) -> tuple[str, ...]:
    given = set(headings)
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        name = heading or f"column {position}"
        while name in names or (name != heading and name in given):
            name = f"{name} ({position})"
        names[name] = None
    return tuple(names)


def _footer_length(last: list[Row], lines: Ints, columns: Mapping[int, Column]) -> int:
    """How many of the `last` rows are not data. `lines` has an entry for every row."""
    length = 0
    # How many rows at the end are notes, or have a caption such as Mean.
    captioned = 0
    for back, row in enumerate(reversed(last), 1):
        index = len(lines) - back
        filled = [(place, cell) for place, cell in enumerate(row) if cell.strip()]
        texts = [(place, cell) for place, cell in filled if is_word(cell)]
        if not index or not texts or any(_recurs(columns.get(p), c, index) for p, c in texts):
            break
        is_note = len(filled) == 1 < len(row)
        if is_note or TOTALS.intersection(words(texts[0][1])):
            captioned = back if max(captioned, length) == back - 1 else captioned
            # One row that sums up the table shows the captions under it to be no classes either.
            if captioned == back and (is_note or _sums_up(row, index, columns)):
                length = back
            elif not is_note:
                continue
        elif any(map(is_number, row)) and 2 * len(filled) > len(row):
            break
        # Whatever stands apart under the table and is not shaped like it is a note.
        if lines[index] - lines[index - 1] > 1:
            length = back
    return length


def _recurs(column: Column | None, cell: str, row: int) -> bool:
    """Whether the cell is also found higher up, as a class would be."""
    return bool(column and column.texts and (column.codes[:row] == column.texts[cell]).any())


def _sums_up(row: Row, index: int, columns: Mapping[int, Column]) -> bool:
    """A class may be called Average, so a row with no gaps must also add up."""
    if not all(cell.strip() for cell in row):
        return True
    agree = []
    for place, column in columns.items():
        above = column.values[:index]
        above = above[~np.isnan(above)]
        if (number := parse_number(row[place])) and len(above) > 1:
            gap = np.abs(np.array([above.sum(), above.mean()]) - number.value).min()
            # A spreadsheet saves a mean as it shows it, which may be with one decimal.
            rounding = 0.05 if number.mark and round(number.value, 1) == number.value else 0
            agree.append(gap <= max(rounding, 0.005 * abs(number.value), 0.005 * above.std()))
    return 2 * sum(agree) > len(agree)
