"""Tables for a model to answer: new cases, which are kept as they were typed, and test tables."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import InputError
from engine.data.dataset import Dataset
from engine.data.encoding import Encoding
from engine.data.notices import Notice
from engine.data.spellings import resembling, respelt
from engine.data.table import TableColumn
from engine.files.tables.formats.opening import open_table, text_table
from engine.files.tables.formats.raw import RawTable, Row
from engine.files.tables.matching import columns_by_name, columns_by_place
from engine.files.tables.meaning.classes import label_names
from engine.files.tables.meaning.selection import Selection
from engine.files.tables.options import GUESS, TableOptions, find_name
from engine.files.tables.structure.scan import Scan
from engine.files.tables.writing import pack_row, unpack_row

UNLABELLED, OTHER_LABEL = -1, -2


@dataclass(frozen=True, eq=False)
class RowsToPredict:
    """A row that is not `usable` is all NaN, and `problem` says why.

    `features` are the table's columns that were used, and `has_blank` the rows with a blank there.
    """

    table: "CaseTable"
    features: tuple[int, ...]
    points: Floats
    usable: Bools
    has_blank: Bools
    problem: Callable[[int], str]
    notices: tuple[Notice, ...]


class CaseTable:
    """`features` only help to find the header. Unless `whole`, no other column is kept."""

    def __init__(
        self, raw: RawTable, options: TableOptions, features: Sequence[str], whole: bool = True
    ) -> None:
        self._scan = scan = Scan(raw, options, features, every_row=True)
        # Matching settles a column's decimal mark in place.
        self._matching = threading.Lock()
        self.packed_rows: list[str] = []

        def keep(rows: Sequence[Row]) -> None:
            self.packed_rows += map(pack_row, rows)

        if whole:
            scan.read(keep=keep)
        else:
            scan.read(None if scan.layout.header is None else columns_by_name(scan, features))
        del self.packed_rows[len(self) :]

    def __len__(self) -> int:
        return len(self._scan.lines)

    def cells(self, row: int) -> list[str]:
        return unpack_row(self.packed_rows[row])

    def headings(self, features: Mapping[int, str]) -> list[str]:
        """Without a header, these columns take the names of the features that they stand for."""
        given = features if self._scan.layout.header is None else {}
        return [given.get(index, name) for index, name in enumerate(self._scan.names)]

    def column_of(self, name: str) -> int | None:
        return find_name(name, self._scan.names)

    def is_numeric(self, column: int) -> bool:
        return self._scan.columns[column].is_numeric

    def rows_for(self, encoding: Encoding, fills: bool) -> RowsToPredict:
        scan = self._scan
        find = columns_by_place if scan.layout.header is None else columns_by_name
        features = find(scan, encoding.names)
        with self._matching:
            selection = Selection(scan, features, variables=encoding.variables, fills=fills)
        points = encoding.encode(selection.cells)
        points[~selection.usable] = np.nan
        has_blank = np.logical_or.reduce(list(map(_blanks_in, selection.columns)))
        notices = tuple(selection.notices({}))
        return RowsToPredict(
            self, tuple(features), points, selection.usable, has_blank, selection.problem, notices
        )

    def labels_in(self, column: int, classes: Sequence[str]) -> Ints | None:
        """Each row's place among the classes, `UNLABELLED` or `OTHER_LABEL`. None if unusable."""
        cells = self._scan.columns[column]
        try:
            names = label_names(self._scan, cells, classes)
        except InputError:
            return None
        places = {"": UNLABELLED} | {name: place for place, name in enumerate(classes)}
        found = [places.get(resembling(name, classes) or name, OTHER_LABEL) for name in names]
        labels = np.array(found, np.int8)[cells.codes]
        return labels if (labels != UNLABELLED).any() else None


def _blanks_in(column: TableColumn) -> Bools:
    if column.is_categorical and column.categories is not None:
        return column.categories.codes < 0
    values, is_word = column.as_numbers()
    return np.isnan(values) & ~is_word


def read_cases(
    path: Path, features: Sequence[str], options: TableOptions = GUESS, whole: bool = True
) -> CaseTable:
    # A sparse file leaves out a column that is all zero, unless it is asked for.
    options = replace(options, features=tuple(features))
    with open_table(path, options) as raw:
        return CaseTable(raw, options, features, whole)


def pasted_cases(text: str, features: Sequence[str]) -> CaseTable:
    return CaseTable(text_table(text), GUESS, features)


@dataclass(frozen=True, eq=False)
class LabelledCases:
    """`labels` index into `classes`: those of the training data, then any that only these have."""

    points: Floats
    labels: Ints
    classes: list[str]
    notices: tuple[Notice, ...]


def read_labelled_cases(path: Path, like: Dataset, options: TableOptions) -> LabelledCases:
    """The rows that have the features of `like` and a label. Any others are left out."""
    encoding, known = like.encoding, like.class_names
    names = (*encoding.names, like.label_name)
    options = replace(options, features=encoding.names, classes=None)
    with open_table(path, options) as raw:
        scan = Scan(raw, options, names)
        *features, label = columns_by_name(scan, names)
        scan.read([*features, label])
    selection = Selection(scan, features, label, known, encoding.variables, fills=like.fills)
    points = selection.usable_points(encoding)
    typed, _, codes = selection.classes()
    spelt, matched = respelt(typed, known)
    classes = list(dict.fromkeys([*known, *spelt]))
    labels = np.array([classes.index(name) for name in spelt])[codes]
    notices = *selection.row_notices(), *selection.notices({}), *matched
    return LabelledCases(points, labels, classes, notices)
