"""From a whole table to the points in use, and back; and edits of what each column is for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.core.limits import MAX_CATEGORIES, MAX_CLASSES, MAX_FEATURES, MAX_INDICATOR_CELLS
from engine.core.wording import quoted
from engine.data.dataset import Dataset, draw_tickets, scramble
from engine.data.edits import Edit, Replace
from engine.data.encoding import Encoding, Variable
from engine.data.styles import ClassStyle, styled
from engine.data.table import Categories, TableColumn, WholeTable


def categories_of(column: TableColumn, most: int = MAX_CATEGORIES, what: str = "") -> Categories:
    found = column.categories
    if found is None or len(found.names) > most:
        raise InputError(
            f"{quoted(column.name)} has too many different values to be {what or 'categories'}: "
            f"the limit is {most}."
        )
    return found


def feature_cells(column: TableColumn) -> tuple[Floats, Bools]:
    """Its numbers or its categories' positions, NaN for a blank; and the cells that are words."""
    checkpoint()
    if column.is_categorical:
        codes = categories_of(column).codes
        return np.where(codes < 0, np.nan, codes), np.zeros(len(codes), bool)
    if column.doubt:
        raise InputError(column.doubt)
    values, is_word = column.as_numbers()
    if np.isnan(values).all():
        held = f"text, such as {quoted(column.texts[0])}" if is_word.any() else "nothing"
        raise InputError(f"The feature {quoted(column.name)} holds {held}, not numbers.")
    return values, is_word


def _cells_as(column: TableColumn, variable: Variable) -> tuple[Floats, Bools]:
    """Like `feature_cells`, with categories in the variable's order. Any other is a word."""
    if not variable.categories:
        return column.as_numbers()
    found = categories_of(column)
    places = {name: place for place, name in enumerate(variable.categories)}
    cells = np.array([*(places.get(name, np.nan) for name in found.names), np.nan])[found.codes]
    return cells, np.isnan(cells) & (found.codes >= 0)


def _variable(column: TableColumn, cells: Floats) -> Variable:
    """Without the categories that these cells lack, if that leaves two. They are renumbered."""
    if not column.is_categorical:
        return Variable(column.name, (), column.blanks)
    names, known = categories_of(column).names, ~np.isnan(cells)
    if len(names) < 2:
        raise InputError(f"{quoted(column.name)} needs two values or more to be a feature.")
    is_used = np.bincount(cells[known].astype(np.intp), minlength=len(names)) > 0
    if 2 <= is_used.sum() < len(names):
        cells[known] = (np.cumsum(is_used) - 1)[cells[known].astype(np.intp)]
        names = tuple(name for name, used in zip(names, is_used, strict=True) if used)
    return Variable(column.name, names, column.blanks)


def check_size(encoding: Encoding, rows: int) -> None:
    terms = len(encoding.terms)
    indicators = sum(len(each.terms) for each in encoding.variables if each.categories)
    advice = "Use fewer features (--features)."
    if terms > MAX_FEATURES:
        made = "With an indicator for each category, that" if indicators else "That"
        raise InputError(
            f"{made} makes {terms:,} features, and the limit is {MAX_FEATURES}. {advice}"
        )
    if indicators * rows > MAX_INDICATOR_CELLS:
        raise InputError(
            f"The categories make {indicators} indicators for each of {rows:,} rows, and the limit "
            f"is {MAX_INDICATOR_CELLS:,} in all. {advice}"
        )


def points_of(
    table: WholeTable, fills: bool, known: Sequence[ClassStyle] = (), given: Encoding | None = None
) -> Dataset:
    """The rows that have a label and, unless blanks are filled, all their features.

    The `known` classes come first, and keep their looks. Categories are those `given`, if any are.
    """
    if not table.features:
        raise InputError("A model needs at least one feature.")
    label = table.columns[table.label]
    found = categories_of(label, MAX_CLASSES, "the label")
    is_used, columns = found.codes >= 0, []
    features = [table.columns[index] for index in table.features]
    read = map(_cells_as, features, given.variables) if given else map(feature_cells, features)
    for cells, is_word in read:
        is_used &= ~(is_word if fills else np.isnan(cells))
        columns.append(cells)
    rows, tickets = np.flatnonzero(is_used), table.tickets
    if tickets is None:
        tickets = _tickets(columns, found.codes, any(each.is_categorical for each in features))
    variables = []
    for place, column in enumerate(features):
        if len(rows) < len(table):
            columns[place] = columns[place][rows]
        if given is None:
            variables.append(_variable(column, columns[place]))
    encoding = given or Encoding(tuple(variables))
    check_size(encoding, len(rows))
    points, codes = encoding.encode(columns), found.codes[rows]
    old = [style.name for style in known]
    new = [found.names[code] for code in np.flatnonzero(np.bincount(codes, minlength=1))]
    classes = styled([name for name in new if name not in old], known)
    places = {style.name: place for place, style in enumerate(classes)}
    labels = np.array([places.get(name, 0) for name in found.names], np.int8)[codes]
    return Dataset(
        points,
        labels,
        tickets[rows],
        classes,
        encoding.terms,
        label.name,
        found.are_ranked,
        encoding,
        fills,
        replace(table, tickets=tickets, aside=np.flatnonzero(~is_used)),
        rows,
    )


def _tickets(columns: Sequence[Floats], labels: Ints, has_categories: bool) -> Ints:
    """For every row, so that one which comes back has the ticket that it would have had."""
    tickets = np.empty(len(labels), np.uint32)
    for rows in blocks(len(labels), len(columns)):
        tickets[rows] = draw_tickets(np.array([cells[rows] for cells in columns]).T)
    if not has_categories:
        return tickets
    # Many such rows are alike, and must not all be held out together. Each draws by its turn.
    keys = tickets.astype(np.uint64) << np.uint64(8) | (labels + 1).astype(np.uint64)
    order = np.argsort(keys)
    turns = np.arange(len(keys)) - keys[order].searchsorted(keys[order])
    tickets[order] = scramble(keys[order] << np.uint64(24) | turns.astype(np.uint64)).astype(
        np.uint32
    )
    return tickets


def whole_table(data: Dataset) -> WholeTable:
    """The table as it stands now, with the edits of its points. New points come last."""
    encoding, count = data.encoding, len(data.encoding.names)
    table, sources = data.table, data.sources
    if table is None or sources is None:
        blank = (TableColumn.of_cells("", []),) * (count + 1)
        table, sources = WholeTable(blank, tuple(range(count)), count), np.full(len(data), -1)
    label, aside = _with_classes_renamed(table, data, sources)
    rows = np.concatenate([sources, aside])
    order = np.argsort(np.where(rows < 0, len(table), rows), kind="stable")
    rows, places = rows[order], np.argsort(order)[: len(data)]
    columns = [label if i == table.label else c for i, c in enumerate(table.columns)]
    if not np.array_equal(rows, np.arange(len(table))):
        columns = [column.taken(rows) for column in columns]
    for index, variable, cells in zip(
        table.features, encoding.variables, encoding.decode(data.points), strict=True
    ):
        checkpoint()
        columns[index] = _rewritten(columns[index], places, variable, cells)
    classes = Variable(data.label_name, data.class_names)
    label = _rewritten(columns[table.label], places, classes, data.labels * 1.0)
    ranks = data.class_names if data.order_known else ()
    is_text = table.columns[table.label].is_categorical or bool(label.texts)
    columns[table.label] = replace(label, order=ranks, is_categorical=is_text)
    old = np.zeros(len(table), np.uint32) if table.tickets is None else table.tickets
    tickets = np.concatenate([data.tickets, old[aside]])[order]
    return WholeTable(tuple(columns), table.features, table.label, tickets)


def _with_classes_renamed(
    table: WholeTable, data: Dataset, sources: Ints
) -> tuple[TableColumn, Ints]:
    """The label column, and the rows aside. They follow a class that is renamed or deleted."""
    label, aside = table.columns[table.label], table.aside
    if not len(aside):
        return label, aside
    found = categories_of(label)
    names, was_in_use = list(found.names), np.delete(found.codes, aside)
    for code, name in enumerate(found.names):
        if name not in data.class_names and (was_in_use == code).any():
            heirs = data.labels[(sources >= 0) & (found.codes[sources] == code)]
            if len(heirs):
                names[code] = data.class_names[np.bincount(heirs).argmax()]
            else:
                aside = aside[found.codes[aside] != code]
    if names == list(found.names):
        return label, aside
    return replace(TableColumn.of_texts(label.name, found.codes, names), blanks=label.blanks), aside


def _rewritten(column: TableColumn, rows: Ints, variable: Variable, cells: Floats) -> TableColumn:
    """With these cells in these rows. A cell that already reads the same keeps its spelling."""
    old, is_word = (each[rows] for each in _cells_as(column, variable))
    changed = is_word | ~((old == cells) | (np.isnan(old) & np.isnan(cells)))
    rows, cells, is_categorical = rows[changed], cells[changed], bool(variable.categories)
    if not len(rows) and (column.name, column.is_categorical) == (variable.name, is_categorical):
        return column
    numbers, codes, texts = column.numbers.copy(), column.codes.copy(), list(column.texts)
    numbers[rows], codes[rows] = np.nan if variable.categories else cells, -1
    if variable.categories and len(rows):
        codes[rows] = np.nan_to_num(len(texts) + cells, nan=-1)
        texts += variable.categories
    rewritten = replace(column, numbers=numbers, codes=codes, texts=texts)
    return replace(rewritten, name=variable.name, is_categorical=is_categorical)


class ColumnRole(NamedTuple):
    name: str
    is_feature: bool
    is_label: bool
    is_categorical: bool
    blanks: tuple[str, ...]


def column_roles(data: Dataset) -> list[ColumnRole]:
    """Every column, in the table's order, without a look at its cells."""
    used = [
        ColumnRole(v.name, True, False, bool(v.categories), v.blanks)
        for v in data.encoding.variables
    ]
    if (table := data.table) is None:
        return [*used, ColumnRole(data.label_name, False, True, True, ())]
    roles = [ColumnRole(c.name, False, False, c.is_categorical, c.blanks) for c in table.columns]
    for index, role in zip(table.features, used, strict=True):
        roles[index] = role
    roles[table.label] = roles[table.label]._replace(
        name=data.label_name, is_label=True, is_categorical=True
    )
    return roles


@dataclass(frozen=True)
class ChangeColumns:
    """Columns are given by name. What is left out stays as it is.

    `used` ticks features on or off, unless `features` lists them all. `categorical` changes kinds.
    `blanks` replaces a column's codes for a missing value.
    """

    used: Mapping[str, bool] = field(default_factory=dict)
    features: Sequence[str] | None = None
    label: str | None = None
    categorical: Mapping[str, bool] = field(default_factory=dict)
    blanks: Mapping[str, Sequence[str]] = field(default_factory=dict)
    fills: bool | None = None

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        table = whole_table(data)
        names = table.names
        label = table.label if self.label is None else names.index(self.label)
        features = list(
            table.features if self.features is None else map(names.index, self.features)
        )
        if self.used:
            chosen = {names[index]: True for index in features} | dict(self.used)
            features = [index for index, name in enumerate(names) if chosen.get(name)]
        features = [index for index in features if index != label]
        # A label that was the only other column has no choice but to swap with it.
        features = features or [table.label] * (label != table.label)
        changed = WholeTable(
            tuple(map(self._changed, table.columns)), tuple(features), label, table.tickets
        )
        is_same_label = label == table.label
        blanks = changed.columns[label].blanks
        known = [style for style in data.classes if is_same_label and style.name not in blanks]
        result = points_of(changed, data.fills if self.fills is None else self.fills, known)
        if is_same_label and len(result.classes) <= len(data.classes):
            result = replace(result, order_known=data.order_known)
        if len(data) and not len(result):
            raise InputError("No row would have all of those features. Fill the blanks in first.")
        return result, Replace(data)

    def _changed(self, column: TableColumn) -> TableColumn:
        if column.name in self.blanks:
            had_words = bool(column.stray_words)
            column = replace(column, blanks=tuple(self.blanks[column.name]))
            # Numbers that were categories only for a code's sake are numbers again.
            if had_words and not column.as_numbers()[1].any():
                column = replace(column, is_categorical=False)
        if column.name in self.categorical:
            column = replace(column, is_categorical=self.categorical[column.name])
        return column
