"""What a family's fit minimises, as the By hand tab needs it.

A family that lists the tab has a `hand.py`, whose `objective` takes a `Subproblem`.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

from engine.core.arrays import Floats
from engine.insight.solvers.descent import Start
from engine.insight.subproblem import Subproblem
from engine.model.model import Model


class Weights(NamedTuple):
    """The second class's score is weights · the problem's features + bias."""

    weights: Floats
    bias: float


class Objective(ABC):
    """What a family's fit minimises: the points' costs, plus a penalty of `ridge`·‖w‖²/2."""

    # The name of the costs' sum, which is shown times `sign`, and of one point's cost.
    name: str
    sign = 1
    cost_name: str
    # Dashed lines are drawn where the score is ±`level`.
    level = 1.0
    ridge = 0.0
    has_margin = False
    has_optimum = True
    best: Weights

    def __init__(self, subproblem: Subproblem) -> None:
        self.subproblem = subproblem

    @abstractmethod
    def costs(self, margins: Floats) -> Floats:
        """A margin is a point's score, with the sign that makes its own class's side positive."""

    @abstractmethod
    def model(self, weights: Weights) -> Model: ...

    @abstractmethod
    def level_names(self) -> tuple[str, str]:
        """What the lower and the upper dashed line stand for."""


class SolverObjective(Objective):
    """One that a solver minimises, step by step."""

    @abstractmethod
    def start(self, weights: Weights) -> Start:
        """The solver's θ for these weights."""

    @abstractmethod
    def weights_at(self, theta: Floats) -> Weights: ...
