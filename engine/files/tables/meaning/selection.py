"""The chosen columns of a scan as points, and an account of everything left out."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import InputError
from engine.core.wording import MOST_LISTED, counted, joined, listed, quoted
from engine.data.columns import feature_cells
from engine.data.encoding import Encoding, Variable
from engine.data.notices import Notice
from engine.data.spellings import resembling, usual_spellings
from engine.data.table import TableColumn, WholeTable, number_in, number_text
from engine.files.tables.cells import is_number
from engine.files.tables.meaning.classes import class_order, declared_order, label_names
from engine.files.tables.meaning.roles import holds_categories
from engine.files.tables.options import OptionError, find_name
from engine.files.tables.structure.columns import Column
from engine.files.tables.structure.scan import Scan

_MOST_EXPLAINED = 3
_TOTAL = re.compile(r"\b(?:sub)?total$", re.IGNORECASE)


class Selection:
    """The `features` of every row of a scan. Rows that are `usable` have all that they need.

    Each feature is read as its `Variable`, if those are given: a category that it lacks is a blank.
    With `fills`, a blank is no obstacle.
    """

    def __init__(
        self,
        scan: Scan,
        features: list[int],
        label: int | None = None,
        known: Sequence[str] = (),
        variables: Sequence[Variable] | None = None,
        marked: Set[int] = frozenset(),
        fills: bool = False,
    ) -> None:
        self._scan, self._indices, self._label_index, self._fills = scan, features, label, fills
        if variables is None:
            kinds = [i in marked or holds_categories(scan, i) for i in features]
            blanks = [scan.options.blanks] * len(features)
        else:
            kinds, blanks = [bool(v.categories) for v in variables], [v.blanks for v in variables]
        _settle_decimals(
            scan,
            [scan.columns[i] for i, is_kind in zip(features, kinds, strict=True) if not is_kind],
        )
        self.columns = [
            replace(_table_column(scan, index, kind), blanks=codes)
            for index, kind, codes in zip(features, kinds, blanks, strict=True)
        ]
        # Each rarer spelling of a category, with the one that it is read as.
        self._respelt: dict[str, str] = {}
        if variables is None:
            self.columns = list(map(self._tidied, features, self.columns))
        self.cells: list[Floats] = []
        self.usable: Bools = np.ones(len(scan.lines), bool)
        self._words: list[Bools] = []
        for place, column in enumerate(self.columns):
            cells, is_word = _cells(column, variables[place] if variables else None)
            self.usable &= ~(is_word if fills else np.isnan(cells))
            self.cells.append(cells)
            self._words.append(is_word)
        self.usable[list(scan.misshapen)] = False
        # The class for each of the label column's texts.
        self.names: list[str] = []
        self._label = None if label is None else scan.columns[label]
        if self._label is not None:
            self.names = label_names(scan, self._label, known)
            self.usable &= np.array([bool(name) for name in self.names])[self._label.codes]

    def _tidied(self, index: int, column: TableColumn) -> TableColumn:
        source = self._scan.columns[index]
        if not column.is_categorical or source.texts is None:
            return column
        if self._scan.raw.verbatim or source.declared:
            return column
        counts: Counter[str] = Counter()
        for text, count in zip(column.texts, np.bincount(source.codes).tolist(), strict=False):
            counts[text] += count
        changes = usual_spellings(counts)
        self._respelt |= changes
        return replace(column, texts=[changes.get(text, text) for text in column.texts])

    def problem(self, row: int) -> str:
        """Why a row is not usable."""
        return f"{self._scan.place(row)} has {self._row_fault(row)}"

    def _row_fault(self, row: int) -> str:
        if cells := self._scan.misshapen.get(row):
            return f"{counted(cells, 'cell')}, not {len(self._scan.names)}"
        for column, values, words in zip(self.columns, self.cells, self._words, strict=True):
            if words[row] or (np.isnan(values[row]) and not self._fills):
                return _cell_fault(column, row, words[row])
        if self._label and (text := [*(self._label.texts or ())][self._label.codes[row]].strip()):
            return f"{quoted(text)} for its label, which means that it is missing"
        return "no label"

    def require_rows(self) -> None:
        if not self.usable.any():
            raise InputError(f"No row of the table can be used: {self.problem(0)}.")

    def usable_points(self, encoding: Encoding) -> Floats:
        self.require_rows()
        return encoding.encode([cells[self.usable] for cells in self.cells])

    def table(self, classes: Sequence[str], others: bool) -> WholeTable:
        """The features and the label or, with `others`, all the columns that hold anything."""
        scan, label = self._scan, self._label_index
        assert label is not None
        chosen = dict(zip(self._indices, self.columns, strict=True))
        chosen[label] = _named(scan.columns[label], self.names, tuple(classes))
        for index, column in scan.columns.items():
            if others and index not in chosen and (column.heading or not column.is_empty):
                chosen[index] = self._tidied(index, _spare_column(scan, index))
        order = sorted(chosen)
        columns = [chosen[index] for index in order]
        if scan.misshapen:
            rows = np.arange(len(scan.lines))
            rows[list(scan.misshapen)] = -1
            columns = [column.taken(rows) for column in columns]
        features = tuple(map(order.index, self._indices))
        return WholeTable(tuple(columns), features, order.index(label), account=self._account())

    def classes(self) -> tuple[list[str], bool, Ints]:
        """The classes, whether their order is known, and the class of each usable row."""
        assert self._label is not None
        codes = self._label.codes[self.usable]
        present = {self.names[code] for code in np.flatnonzero(np.bincount(codes))}
        classes, known = class_order(self._label, present, self._scan.options.classes)
        indices = [classes.index(name) if name in present else 0 for name in self.names]
        return classes, known, np.array(indices, np.int8)[codes]

    def _how_to_keep(self) -> str:
        if self._label is None:
            return ""
        texts = [*(self._label.texts or ())]
        lost = {
            texts[c].strip()
            for c in np.unique(self._label.codes[~self.usable])
            if not self.names[c]
        }
        markers = listed(sorted(lost - {""}))
        return markers and (
            f" To keep rows labelled {markers}, use File > Import Table with Options"
            " (--classes on the command line, listing that label with the others)."
        )

    def _account(self) -> str:
        """Which rows are left out, and why. Empty if none is."""
        rows = np.flatnonzero(~self.usable)
        if not len(rows):
            return ""
        text = f"Left out {counted(len(rows), 'row')} with a missing or unreadable value"
        examples = rows[:100].tolist()
        if len(rows) > _MOST_EXPLAINED:
            text += f" ({self._lines(self._scan.lines[rows[:MOST_LISTED]].tolist(), len(rows))})"
            # One example of each fault is enough.
            first_with = {self._row_fault(row): row for row in reversed(examples)}
            examples = sorted(first_with.values())[:_MOST_EXPLAINED]
        return f"{text}: {'; '.join(map(self.problem, examples))}.{self._how_to_keep()}"

    def row_notices(self) -> list[Notice]:
        """For rows that join no `table`. A table's come from `blank_notices`, with a remedy."""
        return [Notice("rows-skipped", text)] if (text := self._account()) else []

    def notices(self, unused: Mapping[int, str]) -> Iterator[Notice]:
        """All but the `row_notices`. `unused` gives the reason for each column not taken."""
        scan = self._scan
        if unused:
            groups = (
                f"{listed([scan.names[i] for i in unused if unused[i] == reason])} ({reason})"
                for reason in dict.fromkeys(unused.values())
            )
            yield Notice("columns-unused", f"Columns not used: {'; '.join(groups)}.")
        if self._respelt:
            pairs = [f"{quoted(old)} as {quoted(new)}" for old, new in self._respelt.items()]
            text = "Categories that differ only in how they were typed were read as one: "
            yield Notice("categories-merged", f"{text}{joined(pairs[:MOST_LISTED], len(pairs))}.")
        if scan.passed_over:
            lines = self._lines(scan.passed_over, len(scan.passed_over))
            text = f"Taken for titles, units, comments or totals, and not read as data: {lines}."
            yield Notice("lines-ignored", text)
        header, filled = scan.layout.header, scan.layout.filled
        if header is not None and len(header) < filled:
            text = (
                f"The header has {counted(len(header), 'name')} for {filled} columns. "
                "They were given to the first columns, so check that they fit."
            )
            yield Notice("header-short", text)
        totals = [name for name in self.names if _TOTAL.search(name)]
        if totals and not scan.raw.verbatim:
            text = f"Rows of {listed(totals)} were read as classes."
            yield Notice("totals-kept", f"{text} If they are totals, remove them.")

    def _lines(self, lines: Sequence[int], total: int) -> str:
        word = self._scan.line_word + ("s" if total > 1 else "")
        return f"{word} {joined([str(line) for line in lines[:MOST_LISTED]], total)}"


def _named(column: Column, names: Sequence[str], order: tuple[str, ...]) -> TableColumn:
    """With a name for each of the column's texts. An empty name is a blank."""
    codes = np.array([code if name else -1 for code, name in enumerate(names)], np.int32)
    return replace(TableColumn.of_texts(column.name, codes[column.codes], names), order=order)


def _table_column(scan: Scan, index: int, is_categorical: bool) -> TableColumn:
    column = scan.columns[index]
    if is_categorical and column.texts is not None:
        return _named(column, label_names(scan, column, ()), declared_order(column))
    read = replace(
        TableColumn.of_numbers(column.name, column.values), is_categorical=is_categorical
    )
    if not column.wordy.any():
        return read
    typed = column.words[: np.count_nonzero(column.wordy)]
    codes = np.full(len(column.wordy), -1, np.int32)
    if column.texts is None and not column.is_numeric:
        # In free text, repeats are too rare to look for.
        codes[column.wordy] = np.arange(len(typed))
        return replace(read, codes=codes, texts=typed)
    words = TableColumn.of_cells("", typed)
    codes[column.wordy] = words.codes
    return replace(read, codes=codes, texts=[text.strip() for text in words.texts])


def _spare_column(scan: Scan, index: int) -> TableColumn:
    """One that is not in use, so that a doubt about its numbers can wait until it is."""
    is_categorical = holds_categories(scan, index) or not scan.columns[index].is_numeric
    doubt = ""
    try:
        _settle_decimals(scan, [scan.columns[index]] * (not is_categorical))
    except OptionError as error:
        doubt = f"{error} To do so, use File > Import Table with Options."
    return replace(_table_column(scan, index, is_categorical), doubt=doubt)


def _cells(column: TableColumn, variable: Variable | None) -> tuple[Floats, Bools]:
    if variable is None:
        return feature_cells(column)
    if not variable.categories:
        return column.as_numbers()
    texts = column.texts if column.categories is None else column.categories.names
    codes = column.codes if column.categories is None else column.categories.codes
    places = [_place(text, variable.categories) for text in texts]
    return np.array([*places, np.nan])[codes], np.zeros(len(codes), bool)


def _place(text: str, categories: Sequence[str]) -> float:
    """Among the categories, by name or else by value. NaN if it is none of them."""
    place = find_name(resembling(text, categories) or text, categories)
    if place is None and not np.isnan(value := number_in(text)):
        place = next((i for i, each in enumerate(categories) if number_in(each) == value), None)
    return np.nan if place is None else place


def _cell_fault(column: TableColumn, row: int, is_word: bool) -> str:
    (cell,), name = column.cells(slice(row, row + 1)), quoted(column.name)
    if cell is None:
        return f"no {'value' if column.is_categorical else 'number'} for {name}"
    text = cell if isinstance(cell, str) else number_text(cell)
    if is_word:
        fault = "is too large" if is_number(text) else "is not a number"
    elif column.is_categorical and text not in column.blanks:
        fault = "is not one of its known categories"
    else:
        fault = "means that it is missing"
    return f"{quoted(text)} for {name}, which {fault}"


def _settle_decimals(scan: Scan, used: Sequence[Column]) -> None:
    """Is 1,234 about one or over a thousand? Go by its column, else by the table, else ask."""
    proven = {c.mark for c in scan.columns.values() if c.mark and c.is_numeric}
    for column in used:
        marks = {column.mark} if column.mark else proven
        for mark, (parts, example) in column.doubtful.items():
            rows = np.concatenate(parts)
            rows = rows[rows < len(scan.lines)]
            # Semicolons come from the countries that put points between thousands.
            usual = mark == "." and scan.raw.separator != ";" and "," not in marks
            if marks == {mark} or (usual and len(column.doubtful) == 1) or not len(rows):
                continue
            if len(marks) != 1 or (column.mixed and not scan.options.decimal):
                as_decimal, as_whole = example.replace(",", "."), example.replace(mark, "")
                raise OptionError(
                    "decimal",
                    f"The number {quoted(example)} in column {quoted(column.name)}, "
                    f"{scan.place(int(rows[0]))}, is ambiguous: it could be {as_decimal} or "
                    f"{as_whole}. Choose the decimal mark (--decimal . or --decimal ,).",
                )
            column.values[rows] = np.rint(column.values[rows] * 1000)
        column.doubtful = {}
