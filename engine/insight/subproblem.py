"""The one native problem that an inspector looks into."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Line
from engine.core.arrays import Floats, Ints
from engine.data.styles import ClassStyle
from engine.features.problem import Problem
from engine.model.classifier import Classifier
from engine.model.coefficients import feature_names
from engine.model.model import REST, Model
from engine.pipeline.combining import duel_problem
from engine.pipeline.outcome import Outcome

# Lines on the canvas run this many times the data's width each way, so their ends stay out of view.
_LINE_REACH = 12


@dataclass(frozen=True, eq=False)
class Subproblem:
    """The model's whole problem or, under a strategy, that of the binary model number `part`.

    `styles` go with the problem's labels, and `rows` are its points' rows in the outcome's data.
    """

    outcome: Outcome
    model: Model
    problem: Problem
    styles: tuple[ClassStyle, ...]
    rows: Ints
    part: int | None

    @property
    def classifier(self) -> Classifier:
        """The fitted answer to this problem."""
        whole = self.model.classifier
        return whole if self.part is None else whole.binary(self.part)

    @property
    def positions(self) -> Floats:
        """Where the problem's points are on the canvas."""
        return self.outcome.positions[:, self.rows]

    @property
    def focus(self) -> Ints | None:
        """The rows to lift out on the canvas, if the problem leaves some classes out."""
        trained = len(self.outcome.is_test) - self.outcome.is_test.sum()
        return self.rows if len(self.rows) < trained else None

    @property
    def feature_names(self) -> list[str]:
        """A name for each of the problem's features."""
        return feature_names(self.model)

    @property
    def units(self) -> Floats | None:
        """One unit of each of the problem's features in the data's own, if they are its columns."""
        return None if len(self.model.steps) > 1 else self.model.scale.spread

    def model_with(self, classifier: Classifier) -> Model:
        """The model with another answer to this problem. Other binary models stay as they are."""
        whole = self.model.classifier
        if whole.strategy is not None:
            count = len(whole.strategy.duels)
            parts = [classifier if n == self.part else whole.binary(n) for n in range(count)]
            classifier = classifier.combine(parts, whole.strategy)
        return replace(self.model, classifier=classifier)


def nearest_part(model: Model, part: int) -> int:
    """A `part` beyond the last binary model means the last."""
    strategy = model.classifier.strategy
    return 0 if strategy is None else min(part, len(strategy.duels) - 1)


def subproblem_of(outcome: Outcome, part: int = 0) -> Subproblem:
    assert outcome.fit is not None
    model, rows = outcome.fit.model, np.flatnonzero(~outcome.is_test)
    problem, strategy = outcome.fit.problem(), model.classifier.strategy
    if strategy is None:
        return Subproblem(outcome, model, problem, model.trained_classes, rows, None)
    part = nearest_part(model, part)
    duel = strategy.duels[part]
    rows = rows[duel.rows(problem.labels)]
    return Subproblem(
        outcome, model, duel_problem(problem, duel), model.binary(part).classes, rows, part
    )


def part_names(model: Model) -> list[str]:
    """Such as "A vs B" for each binary model. A native model has none."""
    if (strategy := model.classifier.strategy) is None:
        return []
    names = [style.name for style in model.trained_classes]
    return [
        f"{names[positive]} vs {REST.name}"
        if negative is None
        else f"{names[negative]} vs {names[positive]}"
        for positive, negative in strategy.duels
    ]


@dataclass(frozen=True, eq=False)
class TrueAxes:
    """Coordinates for the canvas in which angles look true: (position − centre) / unit.

    `radius` and `box` (lowest, then highest) hold all the points. `corners` are the model's
    features at the centre, and one unit from it across and up.
    """

    centre: Floats
    unit: Floats
    radius: float
    box: Floats
    corners: Floats

    def offsets(self, positions: Floats) -> Floats:
        return (positions - self.centre[:, None]) / self.unit[:, None]

    def reach_along(self, way: Floats) -> float:
        """How far one can go from the centre and stay well inside the box around the points."""
        room = np.maximum(np.where(way > 0, self.box[1], -self.box[0]), 0.3 * self.radius)
        return 0.9 * float((room / np.maximum(np.abs(way), 1e-9)).min())

    def place(self, offsets: Floats) -> Floats:
        """Canvas positions for these coordinates, each as a row of u above a row of v."""
        return self.centre[:, None] + self.unit[:, None] * offsets

    def line(self, through: Floats, along: Floats, colour: str, width: float) -> Line:
        """A straight line right across the canvas."""
        reach = np.array([-1.0, 1.0]) * _LINE_REACH * self.radius / np.hypot(*along)
        x, y = self.place(through[:, None] + along[:, None] * reach)
        return Line(x, y, colour, width)

    def slope(self, weights: Floats) -> Floats:
        """How fast weights · features rises across and up. The features must be of degree 1."""
        values = weights @ self.corners
        rise: Floats = values[1:] - values[0]
        return rise

    def level_line(self, weights: Floats, bias: float, colour: str, width: float) -> Iterator[Line]:
        """Where weights · features + bias is zero, if that is anywhere near."""
        slope, height = self.slope(weights), float(weights @ self.corners[:, 0] + bias)
        steepness = float(np.hypot(*slope))
        if abs(height) < steepness * _LINE_REACH * self.radius:
            normal = slope / steepness
            yield self.line(-height / steepness * normal, normal[::-1] * (-1, 1), colour, width)


def true_axes(subproblem: Subproblem) -> TrueAxes:
    outcome, positions = subproblem.outcome, subproblem.positions
    centre, spreads = positions.mean(1), positions.std(1)
    unit = np.full(2, np.hypot(*spreads) / np.sqrt(2) or 1.0)
    if outcome.plane.columns and not outcome.settings.keeps_angles:
        unit = np.where(spreads > 0, spreads, 1.0)
    offsets = (positions - centre[:, None]) / unit[:, None]
    radius, box = float(np.hypot(*offsets).max()) or 1.0, np.stack([offsets.min(1), offsets.max(1)])
    u, v = centre[:, None] + unit[:, None] * np.eye(2, 3, 1)
    return TrueAxes(
        centre, unit, radius, box, subproblem.model.transform(outcome.plane.points(u, v))
    )


def subscripted(letter: str, number: int) -> str:
    return letter + str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
