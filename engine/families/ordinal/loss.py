"""The ordinal loss, with its gradient and Hessian.

P(y ≤ j) = σ(t_j − s), where s = w·x, and θ is the increasing thresholds t followed by w. So the
class between thresholds a < b has

    P = σ(b − s) − σ(a − s) = σ(b − s) · σ(s − a) · (1 − e^(a − b))

The product loses no digits where the difference would, and −log P is a sum of three simple terms.
"""

import numpy as np

from engine.core.arrays import Floats, Ints, is_row
from engine.families.linear.fast import sigmoids, weighted_gram
from engine.families.linear.loss import LinearLoss
from engine.features.problem import Problem
from engine.optimise.loss import Evaluation


class ProportionalOdds(LinearLoss):
    def __init__(self, problem: Problem) -> None:
        self.cuts = problem.classes - 1
        super().__init__(problem, np.arange(self.cuts + len(problem.features)) >= self.cuts)

    def sums(self, theta: Floats, rows: slice | Ints, hessian: bool) -> Evaluation:
        x, y = self.design(rows)[1:], self.labels[rows]
        t, s = np.concatenate([[-np.inf], theta[: self.cuts], [np.inf]]), theta[self.cuts :] @ x
        # The three factors, and marks for which threshold is each point's b and which its a.
        loss_b, below_b, above_b = sigmoids(t[1:].take(y) - s)
        loss_a, above_a, below_a = sigmoids(s - t.take(y))
        room, counts = -np.expm1(t[:-1] - t[1:]), np.bincount(y, minlength=self.classes)
        is_class, marks = is_row(y, self.classes) * 1.0, np.eye(self.classes)
        is_b, is_a, gaps = is_class[:-1], is_class[1:], marks[:-1] - marks[1:]

        loss = loss_b + loss_a - float(counts @ np.log(room))
        least = float((below_b * above_a * room.take(y)).min())
        squeeze = counts * (1 - room) / room
        by_t = is_a @ below_a - is_b @ above_b - gaps @ squeeze
        gradient = np.concatenate([by_t, x @ (above_b - below_a)])
        if not hessian:
            return Evaluation(loss, gradient, None, least)

        at_b, at_a = below_b * above_b, below_a * above_a
        at_t = is_b * at_b + is_a * at_a
        tt, tw = np.diag(at_t.sum(1)) + gaps * (squeeze / room) @ gaps.T, -(at_t @ x.T)
        curvature = np.block([[tt, tw], [tw.T, weighted_gram(x, at_b + at_a)]])
        return Evaluation(loss, gradient, curvature, least)

    def allows(self, theta: Floats) -> bool:
        return bool((theta[1 : self.cuts] - theta[: self.cuts - 1] > 1e-12).all())

    def start(self) -> Floats:
        """No weights, and the thresholds that give each class its share of the points."""
        below = np.bincount(self.labels, minlength=self.classes).cumsum()[:-1]
        return np.concatenate([np.log(below / (self.count - below)), np.zeros(len(self.centre))])

    def thresholds(self, theta: Floats) -> Floats:
        """The thresholds for the features as they came."""
        result: Floats = theta[: self.cuts] + theta[self.cuts :] @ self.centre
        return result

    def linear_part(self, theta: Floats) -> tuple[Floats, Floats]:
        return theta[None, self.cuts :], np.zeros(1)

    def rough_solve(self, vector: Floats, value: float) -> Floats:
        """Each threshold is treated as an intercept."""
        solved = super().rough_solve(np.r_[1.0, vector[self.cuts :]], value)
        return np.concatenate([vector[: self.cuts] * solved[0] * self.cuts, solved[1:]])
