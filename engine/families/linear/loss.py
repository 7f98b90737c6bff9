"""What the losses of linear scores share: the design x, a 1 above each point's features.

The features are centred, which changes no optimum and helps every solver.
"""

from functools import reduce
from typing import Self

import numpy as np

from engine.core.algebra import eigen
from engine.core.arrays import Bools, Floats, Ints, allocate, blocks
from engine.core.caching import cached_property
from engine.features.problem import Problem
from engine.optimise.loss import Loss

# A larger design is made anew for each block, rather than held as a second copy of the data.
_LARGEST_KEPT_DESIGN = 16_000_000


class LinearLoss(Loss):
    def __init__(self, problem: Problem, is_weight: Bools) -> None:
        super().__init__(problem, is_weight)
        features = self.features
        self.width = len(features) + 1
        self.centre: Floats = np.zeros(len(features))
        # The power of a wild value would pull the mean so far that the others lose their digits.
        if not (self.raw or problem.has_wild_values):
            parts = blocks(self.count, len(features))
            self.centre = np.add.reduce([features[:, r].sum(1) for r in parts]) / self.count
        self._kept = self._design_of(features) if features.size <= _LARGEST_KEPT_DESIGN else None

    def _design_of(self, features: Floats) -> Floats:
        design = allocate(self.width, features.shape[1])
        design[0] = 1
        for rows in blocks(features.shape[1], len(features) // 2):
            np.subtract(features[:, rows], self.centre[:, None], out=design[1:, rows])
        return design

    def design(self, rows: slice | Ints) -> Floats:
        if self._kept is None:
            return self._design_of(self.features[:, rows])
        return self._kept[:, rows]

    def on(self, rows: Ints) -> Self:
        sample = super().on(rows)
        sample._kept = self._design_of(sample.features)
        return sample

    def linear_part(self, theta: Floats) -> tuple[Floats, Floats]:
        """The weights (a row per score) and biases, for the features as they came."""
        table = theta.reshape(-1, self.width)
        return table[:, 1:], table[:, 0] - table[:, 1:] @ self.centre

    @cached_property
    def extents(self) -> Floats:
        parts = map(self.design, blocks(self.count, self.width))
        largest = reduce(np.maximum, (np.abs(x[1:]).max(1) for x in parts))
        # Each score's weights run through the features once more.
        return np.where(self.is_weight, largest.take(self.is_weight.cumsum() - 1, mode="wrap"), 1.0)

    @property
    def feature_sizes(self) -> Floats | None:
        """None if they are scaled to about 1."""
        return self.extents[1 - self.width :] if self.raw else None

    @cached_property
    def gram(self) -> Floats:
        """The mean of x·xᵀ."""
        parts = map(self.design, blocks(self.count, self.width))
        return sum((x @ x.T for x in parts), np.zeros((self.width, self.width))) / self.count

    @cached_property
    def _axes(self) -> tuple[Floats, Floats]:
        return eigen(self.gram)

    def safe_step(self, batch_size: int) -> float:
        """One over the steepest curvature, which a small batch sees more of; σ′ is at most ¼."""
        steepest = self._axes[0][-1] + self.gram.trace() / batch_size
        return float(1 / (steepest / 4 + self.l2 / self.count))

    def rough_solve(self, vector: Floats, value: float) -> Floats:
        """As if all points had the same p(1 − p), which shrinks with the loss."""
        spreads, axes = self._axes
        floor = self.l2 / self.count + 1e-12 * spreads[-1]
        curvatures = min(value, 1.0) / self.classes * np.abs(spreads) + floor
        solved: Floats = (vector.reshape(-1, self.width) @ axes / curvatures) @ axes.T
        return solved.ravel()
