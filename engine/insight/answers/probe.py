"""A model's answer at one position, and the form that its working takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Chart, Layer
from engine.core.arrays import Floats
from engine.core.caching import cached_property
from engine.data.dataset import checked_points
from engine.data.encoding import filled
from engine.data.styles import ClassStyle
from engine.features.plane import Plane, Position
from engine.insight.bars import share_chart, short
from engine.insight.sheet import Cell, Sheet, chance, class_cell, figure
from engine.model.model import Model, Prediction
from engine.model.rules import Ambiguity, Scores
from engine.pipeline.training import Fit


@dataclass(frozen=True, eq=False)
class Working:
    """`text` says how to read the `sheet`. `layers` go on the canvas."""

    text: str
    sheet: Sheet
    chart: Chart
    layers: tuple[Layer, ...] = ()


def rounded(model: Model, point: Floats) -> Floats:
    """To a thousandth of each feature's spread, so that a place on the canvas reads as values."""
    spread = model.summary.deviation
    places = 3 - np.floor(np.log10(np.where(spread > 0, spread, 1e-12)))
    return np.array(list(map(round, point.tolist(), places.astype(int).tolist())))


def with_value(model: Model, point: Floats, column: int, text: str) -> Floats:
    """The point with one column typed anew. It becomes a real case, with whole categories."""
    encoding, fill = model.encoding, model.scale.fill
    cells = encoding.nearest_cells(point)
    cells[column] = encoding.variables[column].typed(text, fill is not None)
    return checked_points(filled(encoding.point_of(cells), fill))


def dragged(point: Floats, plane: Plane, start: Position, end: Position) -> Floats:
    """On a plane of columns, the point keeps its other values."""
    before, after = plane.point_at(start)[0], plane.point_at(end)[0]
    return np.where(before == after, point, after)


@dataclass(frozen=True, eq=False)
class Probe:
    """`winner` and `per_class` go by `classes`, which are those with points.

    A `typed` point is the one at the `position`, free of rounding.
    """

    fit: Fit
    plane: Plane
    position: Position
    typed: Floats | None = None

    @cached_property
    def point(self) -> Floats:
        return self.plane.point_at(self.position) if self.typed is None else self.typed[None]

    @cached_property
    def features(self) -> Floats:
        return self.fit.model.transform(self.point)

    @cached_property
    def scores(self) -> Scores:
        return self.fit.model.classifier.scores(self.features)

    @cached_property
    def prediction(self) -> Prediction:
        return self.fit.model.predict(self.point)

    @property
    def classes(self) -> tuple[ClassStyle, ...]:
        return self.fit.model.trained_classes

    @property
    def winner(self) -> int:
        return int(self.fit.model.present.searchsorted(self.prediction.labels[0]))

    @property
    def per_class(self) -> Floats:
        return self.prediction.per_class.take(self.fit.model.present)

    @property
    def ambiguity(self) -> Ambiguity:
        return Ambiguity(int(self.prediction.ambiguity[0]))

    @property
    def probability(self) -> float | None:
        """The winner's, if the model has any."""
        return float(self.per_class[self.winner]) if self.fit.model.has_probabilities else None

    def unless_threshold(self, sentence: str) -> str:
        """A sentence on who wins, which a threshold would make false."""
        return sentence if self.fit.model.threshold is None else ""

    @property
    def heading(self) -> str:
        return "Probability" if self.fit.model.has_probabilities else "Class score"

    @property
    def written(self) -> list[str]:
        return list(map(chance if self.fit.model.has_probabilities else figure, self.per_class))

    @property
    def verdict(self) -> str:
        name, number = short(self.classes[self.winner].name, 18), self.written[self.winner]
        return f"{name}, {'' if self.fit.model.has_probabilities else 'score '}{number}"

    @property
    def chart(self) -> Chart:
        lengths = self.per_class
        if not self.fit.model.has_probabilities:
            # Scores have no zero of their own, so the bars run from just below the lowest.
            lengths = 0.05 + 0.95 * (lengths - lengths.min()) / (np.ptp(lengths) or 1.0)
        return share_chart(self.heading, self.classes, lengths, self.written)

    def sheet(self, columns: dict[Cell, Sequence[str]], words: tuple[int, ...] = ()) -> Sheet:
        """A row per class: its name, these columns, and its probability or score."""
        table = zip(self.classes, *columns.values(), self.written, strict=True)
        rows = [[class_cell(style), *cells] for style, *cells in table]
        return Sheet(("Class", *columns, self.heading), rows, (0, *words), (self.winner,))
