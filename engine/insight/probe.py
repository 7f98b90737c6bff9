"""A model's answer at one position, and the form that its working takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.charts.chart import Chart, Layer
from engine.core.arrays import Floats
from engine.data.styles import ClassStyle
from engine.features.plane import Plane, Position
from engine.insight.bars import share_chart, short
from engine.insight.sheet import Cell, Sheet, chance, class_cell
from engine.model.classifier import Ambiguity
from engine.model.model import Prediction
from engine.model.rules import Scores
from engine.pipeline.training import Fit


@dataclass(frozen=True, eq=False)
class Working:
    """`text` says how to read the `sheet`. `layers` go on the canvas."""

    text: str
    sheet: Sheet
    chart: Chart
    layers: tuple[Layer, ...] = ()


@dataclass(frozen=True, eq=False)
class Probe:
    """`winner` and `probabilities` go by `classes`, which are those with points."""

    fit: Fit
    plane: Plane
    position: Position

    @cached_property
    def point(self) -> Floats:
        return self.plane.point_at(self.position)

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
    def probabilities(self) -> Floats:
        return self.prediction.probabilities.take(self.fit.model.present)

    @property
    def ambiguity(self) -> Ambiguity:
        return Ambiguity(int(self.prediction.ambiguity[0]))

    @property
    def verdict(self) -> str:
        name = short(self.classes[self.winner].name, 18)
        return f"{name}, {chance(self.probabilities[self.winner])}"

    @property
    def chart(self) -> Chart:
        return share_chart("Probability", self.classes, self.probabilities)

    def sheet(self, columns: dict[Cell, Sequence[str]], words: tuple[int, ...] = ()) -> Sheet:
        """A row per class: its name, these columns, and its probability."""
        table = zip(self.classes, *columns.values(), self.probabilities, strict=True)
        rows = [[class_cell(style), *cells, chance(share)] for style, *cells, share in table]
        return Sheet(("Class", *columns, "Probability"), rows, (0, *words), (self.winner,))
