"""What the logistic losses share: the design, the penalty, and the mean over blocks of points.

Features may be `centred` here, which changes no optimum and helps every solver; `linear_part` gives
the result in terms of the features as they came. `raw` features are in units of their own.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from engine.core.algebra import eigen
from engine.core.arrays import Floats, Ints, allocate, blocks, sample_rows
from engine.optimise.objective import Evaluation

# A larger design is made anew for each block, rather than held as a second copy of the data.
_LARGEST_KEPT_DESIGN = 16_000_000


class Loss(ABC):
    """The design, x, is a row of ones above the centred features: `width` rows in all."""

    def __init__(
        self,
        features: Floats,
        labels: Ints,
        classes: int,
        l2: float,
        raw: bool = False,
        centred: bool = True,
    ) -> None:
        self.raw = raw
        self.labels, self.classes, self.l2 = labels.astype(np.intp), classes, l2
        self.features, self.count, self.width = features, len(labels), len(features) + 1
        parts = blocks(self.count, len(features))
        self.centre: Floats = np.zeros(len(features))
        if centred:
            self.centre = np.add.reduce([features[:, r].sum(1) for r in parts]) / self.count
        self._kept = self._design_of(features) if features.size <= _LARGEST_KEPT_DESIGN else None
        self.is_weight = self._is_weight() > 0
        self.penalty = l2 / self.count * self.is_weight
        self.size = len(self.penalty)

    @abstractmethod
    def _is_weight(self) -> Floats:
        """1 for each parameter that multiplies a feature, and 0 for the others."""

    @abstractmethod
    def _sums(self, theta: Floats, x: Floats, y: Ints, hessian: bool) -> Evaluation:
        """The loss and its derivatives, summed over these points and without the penalty."""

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

    def start(self) -> Floats:
        return np.zeros(self.size)

    def guess(self) -> Floats | None:
        """Parameters that are likely to be nearer than `start` to the optimum for a λ above 0."""
        return None

    def _gaussian_guess(self) -> Floats:
        """A row per class: the exact log-odds if classes were Gaussians of one shape."""
        totals = np.zeros((self.classes, self.width))
        for rows in blocks(self.count, self.width + self.classes):
            totals += (self.labels[rows] == np.arange(self.classes)[:, None]) @ self.design(rows).T
        shares, means = totals[:, 0] / self.count, totals[:, 1:] / totals[:, :1]
        within = self._gram[1:, 1:] - (means.T * shares) @ means
        # The classes may have no spread of their own.
        within.flat[:: self.width] += 0.02 * self._gram.diagonal()[1:] + 1e-3
        table = np.empty_like(totals)
        table[:, 1:] = np.linalg.solve(within, means.T).T
        table[:, 0] = np.log(shares) - (table[:, 1:] * means).sum(1) / 2
        table -= table.sum(0) / self.classes
        # Between separable classes, the penalty holds the log-odds to about log(m / λ).
        typical = math.sqrt(abs(np.vdot(table @ self._gram, table)) / self.classes)
        most = 0.4 * math.log1p(self.count / self.l2) * (self.classes - 1)
        return table if typical <= most else table * (most / typical)

    @cached_property
    def _axes(self) -> tuple[Floats, Floats]:
        return eigen(self._gram)

    def rough_solve(self, vector: Floats, value: float) -> Floats:
        """As if all points had the same p(1 − p), which shrinks with the loss."""
        spreads, axes = self._axes
        floor = self.l2 / self.count + 1e-12 * spreads[-1]
        curvatures = min(value, 1.0) / self.classes * np.abs(spreads) + floor
        solved: Floats = (vector.reshape(-1, self.width) @ axes / curvatures) @ axes.T
        return solved.ravel()

    @cached_property
    def extents(self) -> Floats:
        parts = map(self.design, blocks(self.count, self.width))
        largest = np.max([np.abs(x).max(1) for x in parts], 0)
        extents = np.ones(self.size)
        extents[self.is_weight] = np.resize(largest[1:], self.is_weight.sum())
        return extents

    @property
    def feature_sizes(self) -> Floats | None:
        """None if they are scaled to about 1."""
        return self.extents[1 - self.width :] if self.raw else None

    @property
    def units(self) -> Floats:
        return np.where(self.extents > 0, self.extents, 1.0) if self.raw else np.ones(self.size)

    def ridge(self, hessian: Floats) -> Floats:
        """Scaled features share a size, beside which one that is mere rounding gets no weight."""
        diagonal = np.abs(hessian.diagonal())
        if self.raw:
            return 1e-11 * diagonal + 1e-25 * self.units**2
        ordered = sorted(diagonal.tolist())
        typical = min(ordered[len(ordered) // 2] or ordered[-1], 1.0)
        return 1e-13 * diagonal + (1e-11 * typical + 1e-25)

    def allows(self, theta: Floats) -> bool:
        return True

    def linear_part(self, theta: Floats) -> tuple[Floats, Floats]:
        """The weights (a row per score) and biases that `theta` stands for."""
        table = theta.reshape(-1, self.width)
        return table[:, 1:], table[:, 0] - table[:, 1:] @ self.centre

    def evaluate(self, theta: Floats, hessian: bool = False) -> Evaluation:
        if not self.allows(theta):
            return Evaluation(np.inf, np.zeros(self.size), None, 0.0)
        return self._mean(theta, None, hessian)

    def sample_hessian(self, theta: Floats, count: int) -> Floats:
        sample = None if count == self.count else sample_rows(self.count, count)
        hessian = self._mean(theta, sample, True).hessian
        assert hessian is not None
        return hessian

    def hessian_cost(self, count: int) -> float:
        # Roughly in nanoseconds, as measured.
        per_point = 10 + 4 * self.classes + 0.5 * self.width + 0.1 * self.size
        hessian = count * (per_point + self.size) + 0.03 * self.size**2 * (count + self.size)
        return (hessian + 200_000) / (self.count * per_point + 150_000)

    def _mean(self, theta: Floats, sample: Ints | None, hessian: bool) -> Evaluation:
        count = self.count if sample is None else len(sample)
        width = self.size if hessian else self.width + self.classes
        cuts = blocks(count, min(width + 12, 256))
        parts = (
            self._sums(theta, self.design(rows), self.labels[rows], hessian)
            for rows in (cut if sample is None else sample[cut] for cut in cuts)
        )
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

    def batch_loss(self, theta: Floats, rows: Ints) -> float:
        """The loss as estimated from some of the points."""
        if not self.allows(theta):
            return np.inf
        total = self._sums(theta, self.design(rows), self.labels[rows], False).value
        return float(total / len(rows) + self.penalty * theta @ theta / 2)

    def batch_gradient(self, theta: Floats, rows: Ints) -> Floats:
        slope = self._sums(theta, self.design(rows), self.labels[rows], False).gradient
        return slope / len(rows) + self.penalty * theta

    @cached_property
    def _gram(self) -> Floats:
        """The mean of x·xᵀ."""
        gram = np.zeros((self.width, self.width))
        for x in map(self.design, blocks(self.count, self.width)):
            gram += x @ x.T
        return gram / self.count

    def safe_step(self, batch_size: int) -> float:
        """One over the steepest curvature, which a small batch sees more of; σ′ is at most ¼."""
        steepest = self._axes[0][-1] + self._gram.trace() / batch_size
        return float(1 / (steepest / 4 + self.l2 / self.count))
