"""Reading rows for features that are already known, to add them to data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import engine.files.tables.vocabulary as vocabulary
from engine.core.errors import InputError
from engine.core.wording import counted, listed
from engine.data.dataset import Dataset, make_dataset
from engine.data.edits import Append, Batch, Edit, RenameColumns, SetClasses
from engine.data.notices import Notice
from engine.data.order import natural_order
from engine.data.styles import styled
from engine.files.tables.formats.opening import text_table
from engine.files.tables.meaning.classes import label_names
from engine.files.tables.meaning.roles import find_ids, guess_label, is_named_as_label, name_score
from engine.files.tables.meaning.selection import Selection
from engine.files.tables.options import OptionError, TableOptions, find_name
from engine.files.tables.reading import Table, read_text
from engine.files.tables.structure.columns import MOST_TEXTS, Column
from engine.files.tables.structure.scan import Scan
from engine.files.tables.writing import table_text


@dataclass(frozen=True)
class Addition:
    """Pasted rows. `columns` are the names that a header gave the features and any label."""

    edit: Edit
    count: int
    skipped_rows: int
    labels: set[str]
    columns: tuple[str, ...]
    notices: tuple[Notice, ...]


def pasted_rows(text: str, data: Dataset, default_class: int) -> Addition:
    """Rows to add to `data`. Classes that it lacks are made."""
    # Columns may be called 0, 1 and 2, and then only their being ours shows them to be a header.
    ours = text.startswith(table_text(data.subset(np.empty(0, int))))
    encoding = data.encoding
    scan = Scan(text_table(text), TableOptions(header=ours or None), encoding.names)
    scan.read()
    filled = [index for index, column in scan.columns.items() if not column.is_empty]
    if scan.layout.header and any(find_name(n, scan.names) is not None for n in encoding.names):
        features = columns_by_name(scan, encoding.names)
        label = _label_beside(scan, features, data)
    else:
        features, label = _pasted_by_place(scan, filled, data)
    selection = Selection(
        scan, features, label, data.class_names, encoding.variables, fills=data.fills
    )
    points = selection.usable_points(encoding)
    used = features if label is None else [*features, label]
    unused = {index: "not in the data" for index in filled if index not in used}
    notices = [*selection.row_notices(), *selection.notices(unused)]
    names: list[str] = []
    edits: list[Edit] = [SetClasses(data.classes or styled([None])), Append(points, default_class)]
    if label is not None:
        names, known, codes = selection.classes()
        new = [name for name in names if name not in data.class_names]
        order = [*data.class_names, *new]
        labels = np.array([order.index(name) for name in names])[codes]
        known = natural_order(order) == (order, True) if data.classes else known
        order_known = (known or len(order) < 3) if new else None
        edits = [SetClasses(styled(new, data.classes), None, order_known), Append(points, labels)]
        if new and len(data):
            notices.append(Notice("classes-made", f"New classes: {listed(new)}."))
    columns = tuple(scan.names[index] for index in used if scan.layout.header)
    skipped = len(scan.lines) - len(points)
    return Addition(Batch(tuple(edits)), len(points), skipped, set(names), columns, tuple(notices))


def pasted_table(text: str, empty: Dataset, default_class: int) -> Table:
    """New data for a canvas with no points: the text may bring columns and names of its own."""
    if empty.table is not None or empty.encoding.has_categories:
        return read_text(text)
    try:
        rows = pasted_rows(text, empty, default_class)
    except InputError:
        return read_text(text)
    if rows.labels and any(notice.kind == "columns-unused" for notice in rows.notices):
        return read_text(text)
    if rows.labels and rows.labels.isdisjoint(empty.class_names):
        empty = make_dataset([], [], (), empty.features, empty.label_name)
        rows = pasted_rows(text, empty, default_class)
    data, _ = rows.edit.apply(empty)
    features = rows.columns[: len(data.features)] or data.features
    label = rows.columns[-1] if rows.columns and rows.labels else data.label_name
    if label not in features:
        data = RenameColumns(features, label).apply(data)[0]
    return Table(data, rows.skipped_rows, rows.notices, needs_review=False)


def columns_by_name(scan: Scan, features: Sequence[str]) -> list[int]:
    found = {name: find_name(name, scan.names) for name in features}
    indices = [index for index in found.values() if index is not None]
    if len(set(indices)) < len(features):
        absent = [name for name, i in found.items() if i is None or indices.count(i) > 1]
        raise InputError(
            f"The table has no column {listed(absent)}. Its columns are {listed(scan.names)}."
        )
    return indices


def columns_by_place(scan: Scan, features: Sequence[str]) -> list[int]:
    """Without a header, columns are called "column 1" and so on, as the features may be."""
    filled = [index for index, column in scan.columns.items() if not column.is_empty]
    numeric = [index for index in filled if scan.columns[index].is_numeric]
    if set(features) <= set(scan.names):
        return columns_by_name(scan, features)
    for indices in (list(scan.columns), filled, numeric):
        if len(indices) == len(features):
            return indices
    raise InputError(
        f"The table has {counted(len(filled), 'column')} and no header, so it is not clear which "
        f"are {listed(features)}. Add a header, or give exactly those columns."
    )


def _label_beside(scan: Scan, features: list[int], data: Dataset) -> int | None:
    """A column of another name is the label only on good evidence, lest it invent classes."""
    index = find_name(data.label_name, scan.names)
    if index is not None and index not in features:
        return None if scan.columns[index].is_empty else index
    try:
        index, _, doubtful = guess_label(scan, set(features), find_ids(scan))
    except OptionError:
        return None
    column = scan.columns[index]
    if doubtful or (column.is_numeric and not is_named_as_label(column)):
        return None
    synonyms = {column.heading.lower(), data.label_name.lower()} <= vocabulary.LABELS
    fits = name_score(column, set()) > 0 and _has_our_classes(scan, column, data)
    return index if synonyms or fits or not len(data) else None


def _has_our_classes(scan: Scan, column: Column, data: Dataset) -> bool:
    names = column.texts and set(label_names(scan, column, data.class_names)) - {""}
    return bool(names and names <= set(data.class_names))


def _pasted_by_place(scan: Scan, filled: list[int], data: Dataset) -> tuple[list[int], int | None]:
    variables, columns = data.encoding.variables, scan.columns
    count, kinds = len(variables), zip(variables, filled, strict=False)
    if len(filled) == count and all(each.categories or columns[i].is_numeric for each, i in kinds):
        return filled, None
    if len(filled) == count + 1:
        ours = [i for i in (filled[0], filled[-1]) if _has_our_classes(scan, columns[i], data)]
        label = max(filled, key=lambda index: (not columns[index].is_numeric, index in ours, index))
        if data.encoding.has_categories:
            label = (ours or filled)[-1]
        column, features = columns[label], [index for index in filled if index != label]
        named = find_name(data.label_name, [column.heading]) == 0 or name_score(column, set()) > 0
        familiar = any(scan.as_name(text) in data.class_names for text in column.texts or ())
        if not len(data) or label in ours or named or familiar:
            return features, label
        # Neither a column under another heading nor one of names or ids is classes.
        plausible = not column.heading and not column.levels >= min(len(scan.lines), MOST_TEXTS) > 3
        if not column.is_numeric or (plausible and column.is_whole):
            return features, label if plausible else None
    raise InputError(
        f"Paste {counted(count, 'column')}, for {listed(data.encoding.names)}, with or "
        "without a column of classes. With a header, the columns are matched by name."
    )
