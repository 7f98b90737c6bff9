"""The one native problem that an inspector looks into."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.data.styles import ClassStyle
from engine.features.problem import Problem
from engine.model.classifier import Classifier
from engine.model.coefficients import feature_names
from engine.model.model import REST, Model
from engine.pipeline.combining import duel_problem
from engine.pipeline.outcome import Outcome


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
