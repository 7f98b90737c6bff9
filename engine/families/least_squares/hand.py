"""A hand-made line, judged by its squared error. The score is one fit less the other."""

import numpy as np

from engine.core.arrays import Floats
from engine.families.linear.classifier import Linear, linear_of
from engine.insight.hand.objective import Objective, Weights
from engine.insight.subproblem import Subproblem
from engine.model.model import Model
from engine.model.rules import Unit


class SquaredError(Objective):
    name, cost_name = "Squared error", "cost: (1 − fit)²"

    def __init__(self, subproblem: Subproblem) -> None:
        super().__init__(subproblem)
        (weights,), (bias,) = linear_of(subproblem.classifier).against_first
        self.best = Weights(weights, bias)

    def costs(self, margins: Floats) -> Floats:
        """The two fits add up to 1, so that of a point's own class is (1 + margin) / 2."""
        return (1 - margins) ** 2 / 4

    def model(self, weights: Weights) -> Model:
        halves = np.array([-0.5, 0.5])
        fits = Linear(
            np.outer(halves, weights.weights), 0.5 + halves * weights.bias, unit=Unit.SCORE
        )
        return self.subproblem.model_with(fits)

    def level_names(self) -> tuple[str, str]:
        first, second = self.subproblem.styles
        return f"fit 1 for {first.name}", f"fit 1 for {second.name}"


objective = SquaredError
