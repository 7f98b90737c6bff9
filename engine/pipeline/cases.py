"""New cases under a model: their classes, their score, and their marks on the canvas."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from engine.charts.chart import Dots, Layer
from engine.charts.look import marker_radius, ring_radius
from engine.core.arrays import Bools, Floats, Ints
from engine.core.wording import counted, joined, percent, quoted
from engine.data.dataset import Dataset
from engine.data.encoding import Encoding
from engine.features.plane import Bounds, Plane
from engine.model.model import Model

if TYPE_CHECKING:
    from engine.files.tables.cases import CaseTable, RowsToPredict

_MOST_PLACED = 50_000
_MOST_DRAWN = 1_500


@dataclass(frozen=True)
class FormerNames:
    """What each renamed column and class was called when the table was read."""

    columns: Mapping[str, str] = field(default_factory=dict)
    classes: Mapping[str, str] = field(default_factory=dict)

    def after(self, old: Dataset, new: Dataset) -> "FormerNames":
        """An edit that leaves the very same points and labels can only have renamed."""
        if old.points is not new.points or old.labels is not new.labels:
            return self
        columns = ((*data.encoding.names, data.label_name) for data in (old, new))
        return FormerNames(
            _traced(self.columns, *columns), _traced(self.classes, old.class_names, new.class_names)
        )

    def column_in(self, table: "CaseTable", name: str) -> str:
        former = self.columns.get(name, name)
        return name if table.column_of(former) is None else former


def _traced(
    former: Mapping[str, str], old: tuple[str, ...], new: tuple[str, ...]
) -> dict[str, str]:
    return {**former, **{now: former.get(was, was) for was, now in zip(old, new, strict=False)}}


def rows_for(
    model: Model, table: "CaseTable", former: FormerNames = FormerNames()
) -> "RowsToPredict":
    variables = (replace(v, name=former.column_in(table, v.name)) for v in model.encoding.variables)
    return table.rows_for(Encoding(tuple(variables)), model.scale.fill is not None)


@dataclass(frozen=True, eq=False)
class Cases:
    """`predicted` is −1 for a row without an answer. Only a labelled row can be `wrong`.

    `placed` are the rows that may be drawn, at `positions` on the `plane`.
    """

    model: Model
    rows: "RowsToPredict"
    predicted: Ints
    per_class: Floats
    label_column: int | None
    wrong: Bools
    has_notes: bool
    summary: str
    plane: Plane
    placed: Ints
    positions: Floats

    @property
    def needs_filling(self) -> bool:
        rows = self.rows
        return self.model.scale.fill is None and bool((rows.has_blank & ~rows.usable).any())

    @property
    def troubled(self) -> Bools:
        return self.wrong | ~self.rows.usable

    def note(self, row: int) -> str:
        """Why a row has no answer, or which of its values were filled in."""
        rows, encoding = self.rows, self.model.encoding
        if not rows.usable[row]:
            return rows.problem(row)
        cells, gaps = rows.table.cells(row), np.isnan(rows.points[row])
        names = [
            f"{name} for {quoted(text)}" if (text := cells[column].strip()) else name
            for name, span, column in zip(
                encoding.names, encoding.spans, rows.features, strict=True
            )
            if gaps[span.start]
        ]
        return f"Filled in: {joined(names, len(names))}" if names else ""

    def bounds_with(self, bounds: Bounds) -> Bounds:
        """A view that holds the cases as well."""
        if bounds.contains(self.positions).all():
            return bounds
        return self.plane.bounds_around(np.c_[self.positions, np.reshape(bounds, (2, 2))])

    def layers(self, bounds: Bounds, chosen: Ints) -> tuple[Layer, ...]:
        """The marker of each predicted class, in a frame. The `chosen` rows get a ring too."""
        seen = np.flatnonzero(bounds.contains(self.positions))
        drawn = _sample(seen, _MOST_DRAWN)
        (u, v), rows = self.positions[:, drawn], self.placed[drawn]
        radius = marker_radius(4 * len(rows))
        is_sample = len(drawn) < len(seen) or len(self.placed) == _MOST_PLACED
        layers: list[Layer] = []
        for colour, label, which in (
            ("ink", "new case (a sample)" if is_sample else "new case", ~self.wrong[rows]),
            ("accent", "new case, wrong", self.wrong[rows]),
        ):
            if which.any():
                layers.append(Dots(u[which], v[which], colour, "frame", 1.6 * radius, label=label))
        for index in self.model.present:
            style, which = self.model.classes[index], self.predicted[rows] == index
            layers.append(Dots(u[which], v[which], style.colour, style.marker, 0.85 * radius))
        chosen = _sample(chosen[self.rows.usable[chosen]], _MOST_DRAWN)
        if len(chosen):
            x, y = _positions(self.model, self.plane, self.rows.points, chosen)
            layers.append(Dots(x, y, "accent", "ring", 1.6 * ring_radius(radius)))
        return tuple(layers)


def classify_cases(
    model: Model, plane: Plane, rows: "RowsToPredict", former: FormerNames = FormerNames()
) -> Cases:
    table, usable = rows.table, rows.usable
    answer = model.predict(rows.points[usable])
    predicted = np.full(len(table), -1, np.int8)
    per_class = np.full((len(table), len(model.classes)), np.nan)
    predicted[usable], per_class[usable] = answer.labels, answer.per_class
    column, labels = table.column_of(former.column_in(table, model.label_name)), None
    if column is not None and column not in rows.features:
        names = [former.classes.get(style.name, style.name) for style in model.classes]
        labels = table.labels_in(column, names)
    summary = [f"{counted(len(table), 'new case')}."]
    if lost := len(table) - int(usable.sum()):
        summary.append(f"{lost:,} cannot be classified: {rows.problem(int(usable.argmin()))}.")
    if filled := int((np.isnan(rows.points).any(1) & usable).sum()):
        summary.append(f"{filled:,} had values filled in.")
    wrong = np.zeros(len(table), bool)
    if labels is not None:
        wrong, sentences = _score(labels, predicted)
        summary += sentences
    summary += [notice.text for notice in rows.notices]
    placed = _sample(np.flatnonzero(usable), _MOST_PLACED)
    positions = _positions(model, plane, rows.points, placed)
    column = None if labels is None else column
    answers = predicted, per_class, column, wrong, bool(lost or filled), " ".join(summary)
    return Cases(model, rows, *answers, plane, placed, positions)


def _score(labels: Ints, predicted: Ints) -> tuple[Bools, list[str]]:
    from engine.files.tables.cases import OTHER_LABEL, UNLABELLED

    scored = (labels != UNLABELLED) & (predicted >= 0)
    wrong, sentences = scored & (labels != predicted), []
    if count := int(scored.sum()):
        right = count - int(wrong.sum())
        sentences.append(f"Accuracy {percent(right / count)}: {right:,} of {count:,} with a label.")
    if other := int((scored & (labels == OTHER_LABEL)).sum()):
        sentences.append(f"Counted as wrong: {counted(other, 'label')} that the model lacks.")
    return wrong, sentences


def _positions(model: Model, plane: Plane, points: Floats, rows: Ints) -> Floats:
    """A case's number stands in for a ticket, to spread it within a category's band."""
    # The plane of an opened model does not know what fills a blank.
    return replace(plane, fill=model.scale.fill).positions(points[rows], rows)


def _sample(rows: Ints, most: int) -> Ints:
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]
