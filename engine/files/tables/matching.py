"""Reading rows for features that are already known: to predict them, or to add them to data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.arrays import Floats, blocks
from engine.data.dataset import Dataset, make_dataset
from engine.data.edits import Append, Batch, Edit, SetClasses
from engine.data.styles import styled
from engine.errors import InputError
from engine.files.tables.formats.opening import open_table, text_table
from engine.files.tables.meaning.classes import default_order
from engine.files.tables.meaning.roles import find_ids, guess_label, is_named_as_label
from engine.files.tables.meaning.selection import Selection
from engine.files.tables.options import GUESS, OptionError, TableOptions, find_name
from engine.files.tables.reading import Table, read_text
from engine.files.tables.structure.scan import Scan
from engine.files.tables.writing import table_text
from engine.notices import Notice
from engine.wording import counted, listed


@dataclass(frozen=True)
class RowsToPredict:
    """A row that cannot be read is all NaN, and `problems` has the reason under its index."""

    points: Floats
    problems: dict[int, str]
    notices: tuple[Notice, ...]


@dataclass(frozen=True)
class Pasted:
    """`labels` has a class name for each point, or is None if there is no label column.

    `headings` are those of the features and then the label, if there was a header.
    """

    points: Floats
    labels: list[str] | None
    headings: tuple[str, ...]
    skipped_rows: int
    notices: tuple[Notice, ...]


def read_rows(path: Path, features: Sequence[str], options: TableOptions = GUESS) -> RowsToPredict:
    with open_table(Path(path), options) as raw:
        scan = Scan(raw, options, features, every_row=True)
        if scan.layout.header is None:
            scan.read()
            indices = _by_place(scan, features)
        else:
            indices = _by_name(scan, features)
            scan.read(indices)
        selection = Selection(scan, indices, options.decimal)
    bad = np.flatnonzero(~selection.usable)
    selection.points[bad] = np.nan
    rows = (row for block in blocks(len(bad), 100) for row in bad[block].tolist())
    notices = tuple(notice for notice in selection.notices({}) if notice.kind != "rows-skipped")
    return RowsToPredict(selection.points, {row: selection.problem(row) for row in rows}, notices)


def read_pasted(text: str, like: Dataset) -> Pasted:
    # Columns may be called 0, 1 and 2, and then only their being ours shows them to be a header.
    ours = text.startswith(table_text(like.subset(np.empty(0, int))))
    scan = Scan(text_table(text), TableOptions(header=ours or None), like.features)
    scan.read()
    filled = [index for index, column in scan.columns.items() if not column.is_empty]
    named = any(find_name(name, scan.names) is not None for name in like.features)
    if scan.layout.header is not None and named:
        features = _by_name(scan, like.features)
        label = _label_beside(scan, features, like.label_name)
    else:
        features, label = _pasted_by_place(scan, filled, like)
    selection = Selection(scan, features, None, label, like.class_names)
    points, labels = selection.usable_points(), None
    if label is not None:
        codes = scan.columns[label].codes[selection.usable]
        labels = np.array(selection.names, object)[codes].tolist()
    unused = {i: "not in the data" for i in filled if i != label and i not in features}
    used = features if label is None else [*features, label]
    headings = tuple(scan.names[index] for index in used if scan.layout.header)
    return Pasted(
        points, labels, headings, len(scan.lines) - len(points), selection.notices(unused)
    )


def _by_name(scan: Scan, features: Sequence[str]) -> list[int]:
    found = {name: find_name(name, scan.names) for name in features}
    indices = [index for index in found.values() if index is not None]
    if len(set(indices)) < len(features):
        absent = [name for name, i in found.items() if i is None or indices.count(i) > 1]
        raise InputError(
            f"The table has no column {listed(absent)}. Its columns are {listed(scan.names)}."
        )
    return indices


def _by_place(scan: Scan, features: Sequence[str]) -> list[int]:
    """Without a header, columns are called "column 1" and so on, as the features may be."""
    filled = [index for index, column in scan.columns.items() if not column.is_empty]
    numeric = [index for index in filled if scan.columns[index].is_numeric]
    if len(scan.names) > len(features) and set(features) <= set(scan.names):
        return _by_name(scan, features)
    if sorted(features) == sorted(scan.names):
        return _by_name(scan, features)
    for indices in (list(scan.columns), filled, numeric):
        if len(indices) == len(features):
            return indices
    raise InputError(
        f"The table has {counted(len(filled), 'column')} and no header, so it is not clear which "
        f"are {listed(features)}. Add a header, or give exactly those columns."
    )


def _label_beside(scan: Scan, features: Sequence[int], name: str) -> int | None:
    index = find_name(name, scan.names)
    if index is None or index in features:
        try:
            index, doubtful = guess_label(scan, set(features), find_ids(scan))
        except OptionError:
            return None
        column = scan.columns[index]
        if doubtful or (column.is_numeric and not is_named_as_label(column)):
            return None
    return None if scan.columns[index].is_empty else index


def _pasted_by_place(scan: Scan, filled: list[int], like: Dataset) -> tuple[list[int], int | None]:
    count = len(like.features)
    if len(filled) == count and all(scan.columns[index].is_numeric for index in filled):
        return filled, None
    if len(filled) == count + 1:

        def likelihood(index: int) -> tuple[bool, bool, int]:
            column = scan.columns[index]
            known = {scan.as_name(text) for text in column.texts or [""]} <= set(like.class_names)
            return not column.is_numeric, known and index in (filled[0], filled[-1]), index

        label = max(filled, key=likelihood)
        return [index for index in filled if index != label], label
    raise InputError(
        f"Paste {counted(count, 'column')} of numbers, for {listed(like.features)}, with or "
        "without a column of classes. With a header, the columns are matched by name."
    )


@dataclass(frozen=True)
class Addition:
    edit: Edit
    count: int
    notices: tuple[Notice, ...]


def pasted_rows(text: str, data: Dataset, default_class: int) -> Addition:
    """Rows to add to `data`. Classes that it lacks are made."""
    pasted = read_pasted(text, data)
    return Addition(_adding(pasted, data, default_class), len(pasted.points), pasted.notices)


def pasted_table(text: str, empty: Dataset, default_class: int) -> Table:
    """New data for a canvas with no points: the text may bring columns and names of its own."""
    try:
        pasted = read_pasted(text, empty)
    except InputError:
        return read_text(text)
    if any(notice.kind == "columns-unused" for notice in pasted.notices) and pasted.labels:
        return read_text(text)
    if pasted.labels and not set(pasted.labels) & set(empty.class_names):
        empty = make_dataset([], [], (), empty.features, empty.label_name)
    data, _ = _adding(pasted, empty, default_class).apply(empty)
    features = pasted.headings[: len(data.features)] or data.features
    label = pasted.headings[-1] if pasted.headings and pasted.labels else data.label_name
    if label not in features:
        data = replace(data, features=features, label_name=label)
    return Table(data, pasted.skipped_rows, pasted.notices, needs_review=False)


def _adding(pasted: Pasted, data: Dataset, default_class: int) -> Edit:
    if pasted.labels is None:
        classes = data.classes or styled([None])
        return Batch((SetClasses(classes), Append(pasted.points, default_class)))
    classes = styled(default_order(set(pasted.labels) - set(data.class_names)), data.classes)
    indices = {style.name: index for index, style in enumerate(classes)}
    labels = np.fromiter(map(indices.get, pasted.labels), np.int8, len(pasted.labels))
    return Batch((SetClasses(classes), Append(pasted.points, labels)))
