"""The binomial and multinomial losses, with their gradients and Hessians."""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.families.linear.fast import NEGLIGIBLE, sigmoids, weighted_gram
from engine.families.linear.loss import LinearLoss
from engine.features.problem import Problem
from engine.optimise.loss import Evaluation


class Binomial(LinearLoss):
    """P(y = 1) = h = σ(θ·x). The gradient is Σ (h − y) x and the Hessian Σ h(1 − h) x xᵀ."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, np.arange(1 + len(problem.features)) > 0)

    def sums(self, theta: Floats, rows: slice | Ints, hessian: bool) -> Evaluation:
        # With y as a sign, P(own class) = σ(sign · θ·x), and h − y = −sign · P(other class).
        x, sign = self.design(rows), 2.0 * self.labels[rows] - 1
        loss, own, other = sigmoids(sign * (theta @ x))
        gradient = -(x @ (sign * other))
        curvature = weighted_gram(x, own * other) if hessian else None
        return Evaluation(loss, gradient, curvature, float(own.min()))


class Multinomial(LinearLoss):
    """P(y = c) = p_c = softmax(Θx)_c, with θ the rows of Θ end to end.

    The gradient for class c is Σ (p_c − [y = c]) x.
    """

    def __init__(self, problem: Problem) -> None:
        width = 1 + len(problem.features)
        super().__init__(problem, np.arange(problem.classes * width) % width > 0)

    def sums(self, theta: Floats, rows: slice | Ints, hessian: bool) -> Evaluation:
        x, y = self.design(rows), self.labels[rows]
        own = y * len(y) + np.arange(len(y))  # Where each point's own class is in a flat table.
        scores = theta.reshape(self.classes, self.width) @ x
        scores -= scores.max(0)
        own_total = scores.take(own).sum()
        p = np.exp(np.maximum(scores, NEGLIGIBLE, out=scores), out=scores)
        totals = p.sum(0)
        p *= 1 / totals
        loss, least = float(np.log(totals).sum() - own_total), float(p.take(own).min())
        curvature = self._hessian(p, x) if hessian else None
        # p becomes p − [y = c]. As minus the other shares, p_y − 1 keeps its digits near 0.
        p.ravel()[own] = 0
        p.ravel()[own] = -p.sum(0)
        return Evaluation(loss, (p @ x.T).ravel(), curvature, least)

    def _hessian(self, p: Floats, x: Floats) -> Floats:
        """Block (c, d) is −Σ p_c p_d x xᵀ, and block (c, c) makes its row of blocks add up to 0."""
        weighted, c = (p[:, None] * x).reshape(self.size, -1), np.arange(self.classes)
        blocks: Floats = -(weighted @ weighted.T).reshape(len(p), len(x), len(p), len(x))
        blocks[c, :, c] = 0
        blocks[c, :, c] = -blocks.sum(2)
        return blocks.reshape(self.size, self.size)

    def linear_part(self, theta: Floats) -> tuple[Floats, Floats]:
        """A shift of all the intercepts changes nothing, so a solver may drift along it."""
        weights, bias = super().linear_part(theta)
        return weights, bias - theta[:: self.width].mean()
