"""What a solver minimises, over m points:

    J(θ) = (Σᵢ −log P(yᵢ | xᵢ, θ) + (λ/2)‖w‖²) / m

The weights w are the entries of θ that are not intercepts. A subclass says what P is.
"""

import copy
from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks, gather
from engine.core.caching import cached_property
from engine.features.problem import Problem
from engine.optimise.settings import L2

LARGEST_HESSIAN = 1_050


class Evaluation(NamedTuple):
    """A loss, its derivatives, and the lowest P(own class) of any point."""

    value: float
    gradient: Floats
    hessian: Floats | None
    least_likely: float


class Loss(ABC):
    """`raw` features are in units of their own; others are scaled to about 1."""

    # If not, its `hessian` must be a stand-in that never curves downwards.
    is_convex = True

    def __init__(self, problem: Problem, is_weight: Bools) -> None:
        self.features, self.labels = problem.features, problem.labels.astype(np.intp)
        self.classes, self.count, self.size = problem.classes, len(self.labels), len(is_weight)
        self.l2, self.raw = problem.settings[L2], problem.settings.scale == "none"
        self.is_weight, self.penalty = is_weight, self.l2 / self.count * is_weight
        # About how many numbers it takes to work on one point.
        self.point_size = len(self.features) + self.classes

    @abstractmethod
    def sums(self, theta: Floats, rows: slice | Ints, hessian: bool) -> Evaluation:
        """−log P and its derivatives, summed over these points."""

    def evaluate(
        self, theta: Floats, hessian: bool = False, rows: Ints | None = None
    ) -> Evaluation:
        """J, or its estimate from some `rows`. A Hessian too large to solve with is left out."""
        if not self.allows(theta):
            return Evaluation(np.inf, np.zeros(self.size), None, 0.0)
        hessian = hessian and self.size <= LARGEST_HESSIAN
        count = self.count if rows is None else len(rows)
        cuts = blocks(count, min((self.size if hessian else self.point_size) + 12, 256))
        parts = (self.sums(theta, cut if rows is None else rows[cut], hessian) for cut in cuts)
        total, gradient, curvature, least = next(parts)
        for part in parts:
            total, least = total + part.value, min(least, part.least_likely)
            gradient += part.gradient
            if curvature is not None and part.hessian is not None:
                curvature += part.hessian
        if curvature is not None:
            curvature /= count
            curvature.flat[:: self.size + 1] += self.penalty
        pull = self.penalty * theta
        value = total / count + pull @ theta / 2
        return Evaluation(float(value), gradient / count + pull, curvature, least)

    def on(self, rows: Ints) -> Self:
        """Its `evaluate` gives what this one's does for these `rows`, without seeking them out."""
        sample = copy.copy(self)
        sample.features, sample.labels = gather(self.features.T, rows).T, self.labels[rows]
        sample.count = len(rows)
        return sample

    def start(self) -> Floats:
        return np.zeros(self.size)

    def allows(self, theta: Floats) -> bool:
        return True

    @abstractmethod
    def safe_step(self, batch_size: int) -> float:
        """A gradient step short enough not to overshoot."""

    @property
    @abstractmethod
    def extents(self) -> Floats:
        """For each parameter, how large the numbers get that it multiplies."""

    @cached_property
    def units(self) -> Floats:
        """What to multiply the parameters by before their sizes are compared."""
        return np.where(self.extents > 0, self.extents, 1.0) if self.raw else np.ones(self.size)

    def rough_solve(self, vector: Floats, value: float) -> Floats:
        """A cheap stand-in for H⁻¹·vector, near where the loss has this value."""
        return vector / self.extents**2
