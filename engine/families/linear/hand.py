"""A hand-made line, judged by its log-likelihood."""

import numpy as np

from engine.core.arrays import Floats
from engine.core.special import log_sigmoid, logit
from engine.families.linear.loss import LinearLoss
from engine.insight.hand.objective import SolverObjective, Weights
from engine.insight.solvers.descent import Descent, Start
from engine.insight.subproblem import Subproblem
from engine.model.model import Model


class LogLikelihood(SolverObjective):
    name, sign, cost_name, level = "Log-likelihood", -1, "cost: −ln P", logit(0.9)

    def __init__(self, subproblem: Subproblem) -> None:
        super().__init__(subproblem)
        self._descent = descent = Descent(subproblem)
        assert isinstance(descent.loss, LinearLoss)
        self._centre, self.ridge = descent.loss.centre, descent.loss.l2
        theta, self.has_optimum = descent.optimum()
        self.best = self.weights_at(theta)

    def costs(self, margins: Floats) -> Floats:
        return -log_sigmoid(margins)

    def weights_at(self, theta: Floats) -> Weights:
        return Weights(*self._descent.own.boundary(self._descent.loss, theta))

    def start(self, weights: Weights) -> Start:
        # θ begins with an intercept, which adds to the score, or a threshold, which takes from it.
        sign = self.weights_at(np.r_[1.0, 0 * self._centre]).bias
        first = sign * (weights.bias + weights.weights @ self._centre)
        return float(first), *weights.weights.tolist()

    def model(self, weights: Weights) -> Model:
        return self._descent.model_at(np.array(self.start(weights)))

    def level_names(self) -> tuple[str, str]:
        first, second = self.subproblem.styles
        return f"90% {first.name}", f"90% {second.name}"


objective = LogLikelihood
