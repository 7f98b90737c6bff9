"""The ordinal loss, with its gradient and Hessian."""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.families.linear.margins import score_margins, weighted_gram
from engine.optimise.loss import Loss
from engine.optimise.objective import Evaluation


class ProportionalOdds(Loss):
    """P(y ≤ j) = σ(t_j − w·x), with θ the increasing thresholds t followed by w.

    Between thresholds a < b, σ(b − s) − σ(a − s) = σ(b − s) σ(s − a) (1 − e^(a − b)). The product
    loses no digits where the difference would.
    """

    def _is_weight(self) -> Floats:
        return np.repeat([0.0, 1.0], [self.classes - 1, len(self.centre)])

    def thresholds(self, theta: Floats) -> Floats:
        """The thresholds for the features as they came."""
        result: Floats = theta[: self.classes - 1] + theta[self.classes - 1 :] @ self.centre
        return result

    def linear_part(self, theta: Floats) -> tuple[Floats, Floats]:
        return theta[None, self.classes - 1 :], np.zeros(1)

    def start(self) -> Floats:
        """No weights, and the thresholds that give each class its share of the points."""
        below = np.bincount(self.labels, minlength=self.classes).cumsum()[:-1]
        return np.concatenate([np.log(below / (self.count - below)), np.zeros(len(self.centre))])

    def rough_solve(self, vector: Floats, value: float) -> Floats:
        """Each threshold is treated as an intercept."""
        cuts = self.classes - 1
        solved = super().rough_solve(np.r_[1.0, vector[cuts:]], value)
        return np.concatenate([vector[:cuts] * solved[0] * cuts, solved[1:]])

    def allows(self, theta: Floats) -> bool:
        cuts = theta[: self.classes - 1]
        return bool((cuts[1:] - cuts[:-1] > 1e-12).all())

    def _sums(self, theta: Floats, x: Floats, y: Ints, hessian: bool) -> Evaluation:
        cuts, x = self.classes - 1, x[1:]
        edges = np.concatenate([[-np.inf], theta[:cuts], [np.inf]])
        score = theta[cuts:] @ x
        below, above = (
            score_margins(edges[1:].take(y) - score),
            score_margins(score - edges.take(y)),
        )
        over, under = below.wrong, above.wrong
        room = -np.expm1(edges[:-1] - edges[1:])

        def per_class(values: Floats | None) -> Floats:
            return np.asarray(np.bincount(y, values, self.classes), float)

        counts = per_class(None)
        squeeze = counts * (1 - room) / room
        by_cut = (per_class(under) + squeeze)[1:] - (per_class(over) + squeeze)[:-1]
        gradient = np.concatenate([by_cut, x @ (over - under)])
        loss = below.loss + above.loss - float(counts @ np.log(room))
        least = float((below.right * above.right * room.take(y)).min())
        if not hessian:
            return Evaluation(loss, gradient, None, least)
        upper, lower, spring = over * below.right, under * above.right, squeeze / room
        curvature = np.zeros((self.size, self.size))
        curvature[:cuts, :cuts] = (
            np.diag((per_class(upper) + spring)[:-1] + (per_class(lower) + spring)[1:])
            - np.diag(spring[1:-1], 1)
            - np.diag(spring[1:-1], -1)
        )
        # A point of class c pulls on the threshold above it and the one below.
        pulls = np.zeros((len(edges), len(y)))
        cells = y * len(y) + np.arange(len(y))
        pulls.reshape(-1)[cells], pulls[1:].reshape(-1)[cells] = lower, upper
        curvature[:cuts, cuts:] = -(pulls[1:-1] @ x.T)
        curvature[cuts:, :cuts] = curvature[:cuts, cuts:].T
        curvature[cuts:, cuts:] = weighted_gram(x, upper + lower)
        return Evaluation(loss, gradient, curvature, least)
