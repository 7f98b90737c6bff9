"""Changes to a data set. Applying one gives the new data and the edit that takes it back.

An edit holds only the rows that it touches, so a long undo history stays small.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Ints
from engine.core.errors import InputError
from engine.data.dataset import Dataset, checked_points, draw_tickets
from engine.data.encoding import Encoding
from engine.data.styles import ClassStyle


class Edit(Protocol):
    def apply(self, data: Dataset) -> tuple[Dataset, "Edit"]: ...


@dataclass(frozen=True, eq=False)
class Insert:
    """Put points in, so that they end up at `rows` (ascending)."""

    rows: Ints
    points: Floats
    labels: Ints
    tickets: Ints
    sources: Ints | None = None

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        before = self.rows - np.arange(len(self.rows))
        sources = -1 if self.sources is None else self.sources
        grown = replace(
            data,
            points=np.insert(data.points, before, self.points, axis=0),
            labels=np.insert(data.labels, before, self.labels),
            tickets=np.insert(data.tickets, before, self.tickets),
            sources=None if data.sources is None else np.insert(data.sources, before, sources),
        )
        return grown, Remove(self.rows)


@dataclass(frozen=True, eq=False)
class Append:
    """Add new points at the end. `labels` is one class for all, or one per point."""

    points: ArrayLike
    labels: ArrayLike
    tickets: Ints | None = None

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        points = np.array(self.points, float).reshape(-1, len(data.features))
        checked_points(points, data.fills)
        labels = np.broadcast_to(np.asarray(self.labels, np.int8), len(points))
        rows = len(data) + np.arange(len(points))
        tickets = draw_tickets(points) if self.tickets is None else self.tickets
        return Insert(rows, points, labels, tickets).apply(data)


@dataclass(frozen=True, eq=False)
class Remove:
    rows: Ints

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        doomed = np.zeros(len(data), bool)
        doomed[self.rows] = True
        gone = data.subset(doomed)
        undo = Insert(np.flatnonzero(doomed), gone.points, gone.labels, gone.tickets, gone.sources)
        return data.subset(~doomed), undo


@dataclass(frozen=True, eq=False)
class Move:
    rows: Ints
    points: Floats

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        points = data.points.copy()
        points[self.rows] = checked_points(self.points, data.fills)
        return replace(data, points=points), Move(self.rows, data.points[self.rows])


@dataclass(frozen=True, eq=False)
class Relabel:
    rows: Ints
    labels: Ints | int

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        labels = data.labels.copy()
        labels[self.rows] = self.labels
        return replace(data, labels=labels), Relabel(self.rows, data.labels[self.rows])


@dataclass(frozen=True)
class SetClasses:
    """Replace the class list. `sources[i]` is the old index of class i, or None if it is new.

    Without `sources`, classes keep their places. A class that is dropped must be empty.
    Unless `order_known` is given, that stays as it is.
    """

    classes: tuple[ClassStyle, ...]
    sources: tuple[int | None, ...] | None = None
    order_known: bool | None = None

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        _check_names([style.name for style in self.classes], "class")
        known = data.order_known if self.order_known is None else self.order_known
        changed = replace(data, classes=self.classes, order_known=known)
        if self.sources is None:
            return changed, SetClasses(data.classes, None, data.order_known)
        targets = tuple(
            self.sources.index(old) if old in self.sources else None
            for old in range(len(data.classes))
        )
        labels = np.array([target or 0 for target in targets], np.int8)[data.labels]
        return replace(changed, labels=labels), SetClasses(data.classes, targets, data.order_known)


@dataclass(frozen=True)
class RenameColumns:
    features: tuple[str, ...]
    label_name: str

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        table, before = data.table, data.encoding
        in_use = (*table.features, table.label) if table else ()
        others = [name for i, name in enumerate(table.names if table else ()) if i not in in_use]
        _check_names([*self.features, self.label_name, *others], "column")
        pairs = zip(before.variables, self.features, strict=True)
        after = Encoding(tuple(replace(variable, name=name) for variable, name in pairs))
        renamed = replace(data, features=after.terms, variables=after, label_name=self.label_name)
        return renamed, RenameColumns(before.names, data.label_name)


def _check_names(names: Sequence[str], thing: str) -> None:
    if not all(names):
        raise InputError(f"A {thing} needs a name.")
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"There is already a {thing} named “{repeated}”.")


@dataclass(frozen=True)
class Replace:
    data: Dataset

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        return self.data, Replace(data)


@dataclass(frozen=True)
class Batch:
    """Several edits as one."""

    edits: tuple[Edit, ...]

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        undos = []
        for edit in self.edits:
            data, undo = edit.apply(data)
            undos.append(undo)
        return data, Batch(tuple(reversed(undos)))


def reorder_classes(data: Dataset, order: Sequence[int]) -> Edit:
    """Rank the classes in `order`, a list of their present indices."""
    return replace(_keep_classes(data, order), order_known=True)


def _keep_classes(data: Dataset, kept: Sequence[int]) -> SetClasses:
    return SetClasses(tuple(data.classes[index] for index in kept), tuple(kept))


def delete_class(data: Dataset, index: int) -> Edit:
    """Remove a class and its points."""
    others = [other for other in range(len(data.classes)) if other != index]
    return Batch((Remove(np.flatnonzero(data.labels == index)), _keep_classes(data, others)))


def merge_classes(data: Dataset, groups: Sequence[Sequence[int]]) -> Edit:
    """Fold each group of classes into its largest member."""
    edits: list[Edit] = []
    kept = list(range(len(data.classes)))
    for group in groups:
        largest = max(group, key=lambda index: int(data.counts[index]))
        others = [index for index in group if index != largest]
        edits.append(Relabel(np.flatnonzero(np.isin(data.labels, others)), largest))
        kept = [index for index in kept if index not in others]
    return Batch((*edits, _keep_classes(data, kept)))
