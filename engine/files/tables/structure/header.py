"""Finding the header and the first row of data among titles, comments and units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import engine.files.tables.vocabulary as vocabulary
from engine.core.typed_numbers import parse_number
from engine.files.tables.cells import COMMENT_MARKS, NO_NUMBER, is_number, is_word, unescaped
from engine.files.tables.formats.delimited import SPACES, WIDE_GAPS
from engine.files.tables.formats.raw import Declared, Row
from engine.files.tables.options import OptionError, TableOptions, folded
from engine.files.tables.structure.orange import one_row_header, three_row_header

_SAMPLE_ROWS = 50
_SAMPLE_CELLS = 5_000
_RULE = re.compile(r"[-=:+_]{3,}|")
_LABEL_NAMES = vocabulary.LABELS | vocabulary.OUTCOMES - {"pass", "spam", "fraud"}
_ENOUGH_ROWS = 10
_YEARS = range(1800, 2200)


class Layout(NamedTuple):
    """Data begins at row `start`. Its rows have `width` cells, the first `filled` of them used."""

    start: int
    width: int
    filled: int
    header: Row | None = None
    header_at: int | None = None
    # How many rows of units, or empty ones, come between the header and `start`.
    unit_rows: int = 0
    declared: Declared = Declared()


def find_layout(
    rows: Sequence[Row], separator: str, options: TableOptions, features: Sequence[str]
) -> Layout:
    """The header may hold the names in the `options`, or those of known `features`."""
    chosen = [*(options.features or ()), *filter(None, [options.label])]
    top, header = _Top(rows, separator, features or chosen), options.header
    positions = () if features else map(str, range(1, top.width + 1))
    named = None if header is False or top.expected <= {*positions} else top.row_naming()
    start = top.first_data_row(0 if named is None else named + 1)
    at = top.header_row(start) if named is None else named
    if header is False:
        first = start if at is None or top.is_commented(at) else at
        return Layout(min(first, top.after_titles(start)), top.width, top.filled)
    if at is None and start < len(top.rows) and (header or top.is_numeric_header(start)):
        at = top.after_titles(start) if header else start
    if at is None:
        if separator == "," and 0 < start < len(top.rows):
            top.check_commas(top.rows[start - 1])
        return Layout(top.after_titles(start), top.width, top.filled)
    layout = top.under_header(at)
    if separator == "," and layout.header and len(layout.header) < top.filled:
        top.check_commas(layout.header)
    return layout


def _is_unit(cell: str) -> bool:
    return cell.lower() in vocabulary.UNITS or cell.startswith(("(", "[")) or "/" in cell


def is_comment(row: Row, width: int) -> bool:
    """A class may be called #1, so a full row with numbers in it is never a comment."""
    first = row[0].lstrip()
    if not first.startswith(COMMENT_MARKS) or first in NO_NUMBER:
        return False
    if len(row) != width:
        return True
    spaced = first.split()[0] in COMMENT_MARKS
    return (spaced and not row[-1]) or not any(map(is_number, row))


def filled_width(row: Row) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell), 0)


def _commonest(values: Iterable[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=0)


class _Top:
    """The first rows, searched for data and for a header, which may hold the `expected` names."""

    def __init__(self, rows: Sequence[Row], separator: str, expected: Sequence[str]) -> None:
        self.expected = set(map(folded, expected))
        self.spaced, self.aligned = separator == SPACES, separator == WIDE_GAPS
        self.rows: list[Row] = []
        body: list[Row] = []
        for raw in rows:
            row = [cell.strip() for cell in raw]
            self.rows.append([] if all(map(_RULE.fullmatch, row)) else row)
            if any(map(is_number, row)) and not row[0].startswith(("# ", "% ", "// ")):
                body.append(row)
                if len(body) >= max(5, min(_SAMPLE_ROWS, _SAMPLE_CELLS / len(row))):
                    break
        body = [row for row in body if row[0] not in COMMENT_MARKS] or body
        body = body or [row for row in self.rows if row]
        self.width = _commonest(map(len, body))
        self.body = [row for row in body if len(row) == self.width]
        self.filled = _commonest(map(filled_width, self.body))
        self.cells = _commonest(sum(map(bool, row)) for row in self.body)
        self.columns = list(zip(*self.body, strict=True))
        given = ([cell for cell in column if cell not in NO_NUMBER] for column in self.columns)
        self.numeric = [bool(c) and 2 * sum(map(is_number, c)) >= len(c) for c in given]

    def is_commented(self, index: int) -> bool:
        return self.rows[index][0].startswith(COMMENT_MARKS)

    def _measured(self, row: Row) -> Row:
        """The row's cells in the numeric columns."""
        return [cell for cell, numeric in zip(row, self.numeric, strict=False) if numeric]

    def _tally(self, row: Row) -> tuple[int, int]:
        """How many numbers and how many words the row has in the numeric columns."""
        cells = self._measured(row)
        return sum(map(is_number, cells)), sum(map(is_word, cells))

    def _shares_a_word(self, row: Row) -> bool:
        """Whether a word of the row recurs in its column, as a class does and a name does not."""
        own = any(row is other for other in self.body)
        cells = zip(row, self.columns, self.numeric, strict=False)
        return any(
            is_word(cell) and column.count(cell) > own
            for cell, column, numeric in cells
            if not numeric
        )

    def _is_data(self, row: Row) -> bool:
        if not row or is_comment(row, self.width):
            return False
        numbers, words = self._tally(row)
        if len(row) == self.width and self._shares_a_word(row) and (numbers or not words):
            return True
        return numbers > words and 2 * sum(map(bool, row)) > min(self.cells, 3)

    def after_titles(self, start: int) -> int:
        """Step back over damaged rows of data, which must be counted."""
        while start and len(row := self.rows[start - 1]) == self.width and not self._tally(row)[1]:
            start -= 1
        return start

    def _names(self, index: int) -> Row:
        """The row as column names: numpy puts a comment mark before them."""
        row = self.rows[index]
        if row and folded(row[0]) in self.expected:
            return row
        if row and row[0] in COMMENT_MARKS:
            return row[1:] if self.spaced and len(row) != self.width else row
        if row and row[0].startswith(COMMENT_MARKS):
            return [row[0].lstrip("#%/ "), *row[1:]]
        if self.aligned and 1 < len(row) < self.width - 1:
            # pandas prints a single space before a name that is wider than its column's cells.
            words = " ".join(row).split()
            return words if len(words) in (self.width - 1, self.width) else row
        return row

    def _unflagged(self, names: Row) -> tuple[Row, Declared]:
        as_they_are = any("#" in name and folded(name) in self.expected for name in names)
        return (names, Declared()) if as_they_are else one_row_header(names)

    def _is_commented_header(self, index: int) -> bool:
        row, names = self.rows[index], self._names(index)
        if row[0] != "#" and len(names) != self.width:
            return False
        if not self.spaced:
            return True
        # Any sentence splits into words, so only the last comment above the data may be names.
        below = next((r for r in self.rows[index + 1 :] if any(map(str.isalnum, r))), [])
        is_last = not below or not is_comment(below, self.width) or any(map(_is_unit, below))
        return is_last and len(row) <= self.width + 1 and not any(n.endswith(":") for n in names)

    def _could_name_columns(self, index: int) -> bool:
        names = self._names(index)
        measured = self._measured(names)
        all_gaps = len(measured) > 1 and all(cell and cell in NO_NUMBER for cell in measured)
        # scikit-learn's files start with the counts of rows and features, then the classes.
        gives_size = len(names) > 3 and names[0].isdecimal() and names[1] == str(self.width - 1)
        if all_gaps or gives_size or not any(map(is_word, names)):
            return False
        if self.is_commented(index) and not self._is_commented_header(index):
            return False
        given = sum(map(bool, names))
        if given == 1 and self.cells == 2:
            # A title too has one cell, but is not above the second column.
            return not names[0]
        return given >= self.cells - 1 or (given > 1 and filled_width(names) >= self.filled)

    def row_naming(self) -> int | None:
        """The row that holds all of the expected names."""
        # Numbers may turn up in any row of data, so they are names only in the first.
        end = len(self.rows) if any(map(is_word, self.expected)) else self.first_data_row(0) + 1
        for index, row in enumerate(self.rows[:end]):
            names, _ = self._unflagged(self._names(index))
            if not self.expected <= {folded(unescaped(name)) for name in names}:
                continue
            # One name alone may also be a title or a class.
            if len(self.expected) > 1 or self.width == 1:
                return index
            if self._could_name_columns(index) and not self._shares_a_word(row):
                return index
        return None

    def first_data_row(self, begin: int) -> int:
        data = [i for i in range(begin, len(self.rows)) if self._is_data(self.rows[i])]
        # Details such as "Samples, 150" may look like data, but a header follows them.
        for count, (before, after) in enumerate(pairwise(data), 1):
            at = self.header_row(after, before + 1)
            if at is not None and not begin and not self.is_commented(at):
                narrower = all(
                    filled_width(self.rows[i]) < filled_width(self.rows[at]) for i in data[:count]
                )
                apart = not self.rows[at - 1] and 2 * count <= len(data)
                if narrower or (apart and self.header_row(data[0]) is None):
                    return after
        return data[0] if data else len(self.rows)

    def header_row(self, start: int, begin: int = 0) -> int | None:
        candidates = [i for i in range(begin, start) if self._could_name_columns(i)]
        plain = [i for i in candidates if not self.is_commented(i) or self.rows[i][0] == "#"]
        plain = [i for i in plain if not (self.spaced and self.is_commented(i))]
        if not plain:
            return candidates[-1] if candidates else None

        def merit(index: int) -> tuple[int, ...]:
            names = self._names(index)
            fits = self.width - 1 <= len(names) and filled_width(names) <= self.width
            distinct = set(filter(is_word, names))
            units = 2 * sum(map(_is_unit, distinct)) >= len(distinct)
            gaps_above = sum(not row for row in self.rows[:index])
            familiar = any(vocabulary.HEADINGS.intersection(vocabulary.words(n)) for n in names)
            naming = not self._shares_a_word(names), not units
            return fits, *naming, gaps_above, len(distinct), familiar, -index

        orange = (i for i in plain if three_row_header(self.rows[i + 1 : i + 3]))
        return next(orange, max(plain, key=merit))

    def is_numeric_header(self, index: int) -> bool:
        """Whether a row of numbers, such as years or wavelengths, names the columns."""
        row = self.rows[index]
        below = [other for other in self.body if other is not row]
        return bool(below) and not self._shares_a_word(row) and _are_names(row, below)

    def check_commas(self, names: Row) -> None:
        """Refuse 1,5,2,5,a under x,y,class: its decimal commas cannot be told from separators."""
        if len(names) < 2 or not all(map(is_word, names)) or names[0].startswith(COMMENT_MARKS):
            return
        whole = [all(cell.lstrip("-").isdecimal() for cell in cells) for cells in self.columns]
        if 0 < self.width - len(names) <= sum(map(all, pairwise(whole))):
            raise OptionError(
                "header",
                f"The header has {len(names)} names, but the rows have {self.width} cells. If "
                "the numbers have decimal commas or commas between thousands, save the table with "
                "semicolons between cells.",
            )

    def _is_units(self, row: Row) -> bool:
        numbers, words = self._tally(row)
        if numbers or self._shares_a_word(row):
            return False
        if set(row) <= {"", "-"}:
            return True
        cells = [cell for cell in self._measured(row) if is_word(cell)]
        return 2 * words >= sum(self.numeric) > 1 or any(map(_is_unit, cells))

    def under_header(self, at: int) -> Layout:
        names = self._names(at)
        if self._lacks_name_for_row_names(names):
            names = ["", *names]
        names, declared = self._unflagged(names)
        filled = max(filled_width(names), self.filled)
        if self.spaced and len(names) < self.width and not any(self.numeric[len(names) - 1 :]):
            # The last column is text with spaces in it.
            return Layout(at + 1, len(names), len(names), names, at, 0, declared)
        width = max(filled, self.width)
        if orange := three_row_header([row[:width] for row in self.rows[at + 1 : at + 3]]):
            return Layout(at + 3, width, filled, names, at, 0, orange)
        start = at + 1
        while any(self.numeric) and start < len(self.rows):
            if self.rows[start] and not self._is_units(self.rows[start]):
                break
            start += 1
        return Layout(start, width, filled, names, at, start - at - 1, declared)

    def _lacks_name_for_row_names(self, names: Row) -> bool:
        """R's write.table gives the row names no heading, and some data sets the class."""
        if len(names) != self.width - 1 or not any(self.columns[-1]):
            return False
        first = self.columns[0]
        distinct = len(set(first)) == len(first)
        if self.numeric[0]:
            return distinct and all(map(str.isdecimal, first))
        return distinct or self.numeric[-1]


def _are_names(row: Row, below: Sequence[Row]) -> bool:
    names_label = any(cell.lower() in _LABEL_NAMES for cell in row)
    if names_label and len(set(row)) == len(row) and len(below) > 1:
        return True
    parsed = {place: n.value for place, cell in enumerate(row) if (n := parse_number(cell))}
    numbers = list(parsed.values())
    if len(numbers) < 2:
        return False
    whole = all(row[place].isdecimal() for place in parsed)
    fractional = [
        all("." in other[place] or "," in other[place] for other in below)
        for place in parsed
        if place < len(below[0])
    ]
    if whole and numbers == list(range(len(numbers))):
        # How pandas names columns that have no names.
        return not row[0] or len(numbers) > 3 or (any(fractional) and len(below) > 2)
    steps = [after - before for before, after in pairwise(numbers)]
    if len(below) < _ENOUGH_ROWS or not _has_heading(row, below):
        return False
    if whole and min(steps) > 0 and (all(fractional) or all(n in _YEARS for n in numbers)):
        return True
    return len(steps) > 1 and max(steps) - min(steps) < 0.1 * abs(steps[0])


def _has_heading(row: Row, below: Sequence[Row]) -> bool:
    """Whether a word stands above numbers or classes. Above names, it is just one more name."""
    return any(
        is_word(cell) and (2 * len(set(column)) <= len(column) or not any(map(is_word, column)))
        for cell, column in zip(row, zip(*below, strict=True), strict=False)
    )
