"""The chosen columns of a scan as points, and an account of everything left out."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.core.errors import InputError
from engine.core.wording import MOST_LISTED, counted, joined, listed, quoted
from engine.data.notices import Notice
from engine.files.tables.cells import is_number
from engine.files.tables.meaning.classes import class_order, label_names
from engine.files.tables.options import OptionError
from engine.files.tables.structure.columns import Column
from engine.files.tables.structure.scan import Scan

_MOST_EXPLAINED = 3
_TOTAL = re.compile(r"\b(?:sub)?total$", re.IGNORECASE)


class Selection:
    """`points` has a row for every row of the table; those that are `usable` have no gaps."""

    def __init__(
        self, scan: Scan, features: list[int], label: int | None = None, known: Sequence[str] = ()
    ) -> None:
        self._scan = scan
        self._features = [scan.columns[index] for index in features]
        _settle_decimals(scan, self._features)
        self.points: Floats = np.empty((len(scan.lines), len(features)))
        self.usable: Bools = np.empty(len(scan.lines), bool)
        for rows in blocks(*self.points.shape):
            block = np.array([column.values[rows] for column in self._features])
            self.points[rows], self.usable[rows] = block.T, ~np.isnan(block).any(0)
        self.usable[list(scan.misshapen)] = False
        # The class for each of the label column's texts.
        self.names: list[str] = []
        self._label = None if label is None else scan.columns[label]
        if self._label is not None:
            self.names = label_names(scan, self._label, known)
            self.usable &= np.array([bool(name) for name in self.names])[self._label.codes]

    def problem(self, row: int) -> str:
        """Why a row is not usable."""
        place = self._scan.place(row)
        if cells := self._scan.misshapen.get(row):
            return f"{place} has {counted(cells, 'cell')}, not {len(self._scan.names)}"
        for column in self._features:
            if text := column.unreadable.get(row):
                fault = "is too large" if is_number(text) else "is not a number"
                return f"{place} has {quoted(text)} for {quoted(column.name)}, which {fault}"
            if np.isnan(column.values[row]):
                return f"{place} has no number for {quoted(column.name)}"
        if self._label and (text := [*(self._label.texts or ())][self._label.codes[row]].strip()):
            return f"{place} has {quoted(text)} for its label, which means that it is missing"
        return f"{place} has no label"

    def usable_points(self) -> Floats:
        """The usable rows, moved up within `points`. It is an error if there are none."""
        if not self.usable.any():
            raise InputError(f"No row of the table can be used: {self.problem(0)}.")
        if self.usable.all():
            return self.points
        size = 0
        for rows in blocks(*self.points.shape):
            kept = self.points[rows][self.usable[rows]]
            self.points[size : size + len(kept)] = kept
            size += len(kept)
        return self.points[:size]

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

    def notices(self, unused: Mapping[int, str]) -> Iterator[Notice]:
        """`unused` gives the reason for each column that was not taken."""
        scan, rows = self._scan, np.flatnonzero(~self.usable)
        if len(rows):
            text = f"Left out {counted(len(rows), 'row')} with a missing or unreadable value"
            if len(rows) > _MOST_EXPLAINED:
                text += f" ({self._lines(scan.lines[rows[:MOST_LISTED]].tolist(), len(rows))})"
            reasons = "; ".join(map(self.problem, rows[:_MOST_EXPLAINED].tolist()))
            yield Notice("rows-skipped", f"{text}: {reasons}.{self._how_to_keep()}")
        if unused:
            groups = (
                f"{listed([scan.names[i] for i in unused if unused[i] == reason])} ({reason})"
                for reason in dict.fromkeys(unused.values())
            )
            yield Notice("columns-unused", f"Columns not used: {'; '.join(groups)}.")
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
        if totals and not self._scan.raw.verbatim:
            text = f"Rows of {listed(totals)} were read as classes."
            yield Notice("totals-kept", f"{text} If they are totals, remove them.")

    def _lines(self, lines: Sequence[int], total: int) -> str:
        word = self._scan.line_word + ("s" if total > 1 else "")
        return f"{word} {joined([str(line) for line in lines[:MOST_LISTED]], total)}"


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
