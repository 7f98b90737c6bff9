"""A hand-made line, judged by its hinge loss and its margin.

Divided by C, what an SVM minimises is Σ max(0, 1 − y f) + ‖w‖² / 2C.
"""

from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.families.svm.machine import hinge, machine_of
from engine.families.svm.solver import TOLERANCE
from engine.insight.hand.objective import Objective, Weights
from engine.insight.subproblem import Subproblem
from engine.model.model import Model


class HingeLoss(Objective):
    name, cost_name, has_margin = "Hinge loss", "cost: hinge loss", True

    def __init__(self, subproblem: Subproblem) -> None:
        super().__init__(subproblem)
        self._machine, self._part = machine_of(subproblem.model.classifier), subproblem.part or 0
        if self._machine.kernel.kind != "linear":
            raise InputError("This kernel draws curves. To fit a line, set Kernel to Linear.")
        self.ridge = 1 / self._machine.cost
        self.best = Weights(self._machine.normals[self._part], self._machine.bias[self._part])

    def costs(self, margins: Floats) -> Floats:
        """A margin is empty if it is so to within the solver's tolerance."""
        losses = hinge(margins)
        return losses if losses.max(initial=0) > TOLERANCE else np.zeros_like(losses)

    def model(self, weights: Weights) -> Model:
        """Each machine's w is written as w − 0, by two vectors that stand for no point."""
        normals, bias = self._machine.normals.copy(), self._machine.bias.copy()
        normals[self._part], bias[self._part] = weights
        none = np.zeros(1 + len(bias), np.intp)
        machine = replace(
            self._machine,
            vectors=np.column_stack([0 * normals[0], *normals]),
            labels=none,
            copies=none,
            weights=np.column_stack([-np.ones(len(bias)), np.eye(len(bias))]),
            bias=bias,
        )
        return replace(self.subproblem.model, classifier=machine)

    def level_names(self) -> tuple[str, str]:
        first, second = self.subproblem.styles
        return f"margin of {first.name}", f"margin of {second.name}"


objective = HingeLoss
