"""The three logistic losses, with gradients and Hessians.

Each is J(θ) = (Σᵢ −log P(yᵢ | xᵢ) + (λ/2)‖w‖²) / m over m points. Intercepts and thresholds are
not penalised.
"""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.optimise.loss import Loss
from engine.optimise.objective import Evaluation

# Smaller log-odds count as this, since numbers near underflow slow the processor severalfold.
_NEGLIGIBLE = -200.0


def _weighted_gram(x: Floats, weights: Floats) -> Floats:
    """Σ weight · x xᵀ. A table times its own transpose takes half the work, if it has many rows."""
    if len(x) < 8:
        return (x * weights) @ x.T
    rooted = x * np.sqrt(weights)
    return rooted @ rooted.T


class _Margins(NamedTuple):
    """For margins z: the sum of −log σ(z), then σ(z) and σ(−z), each exact even when tiny."""

    loss: float
    right: Floats
    wrong: Floats


def _score_margins(margins: Floats) -> _Margins:
    odds = np.exp(np.minimum(np.maximum(margins, _NEGLIGIBLE), -_NEGLIGIBLE))
    wrong = 1 / (1 + odds)
    right = odds * wrong
    loss = -float(np.log(right).sum() + np.minimum(margins - _NEGLIGIBLE, 0).sum())
    return _Margins(loss, right, wrong)


class Binomial(Loss):
    """P(y = 1) = h = σ(θ·x). The gradient is Σ (h − y) x and the Hessian Σ h(1 − h) x xᵀ."""

    def _is_weight(self) -> Floats:
        return np.minimum(np.arange(self.width), 1.0)

    def guess(self) -> Floats:
        table = self._gaussian_guess()
        log_odds: Floats = table[1] - table[0]
        return log_odds

    def _sums(self, theta: Floats, x: Floats, y: Ints, hessian: bool) -> Evaluation:
        sign = 2.0 * y - 1
        loss, right, wrong = _score_margins(sign * (theta @ x))
        curvature = _weighted_gram(x, right * wrong) if hessian else None
        return Evaluation(loss, -(x @ (sign * wrong)), curvature, float(right.min()))


class Multinomial(Loss):
    """P(y = c) = p_c = softmax(Θx)_c, with θ the rows of Θ end to end.

    The Hessian's block for classes c and d is Σ p_c (δ_cd − p_d) x xᵀ.
    """

    def _is_weight(self) -> Floats:
        return np.minimum(np.arange(self.classes * self.width) % self.width, 1.0)

    def guess(self) -> Floats:
        return self._gaussian_guess().ravel()

    def linear_part(self, theta: Floats) -> tuple[Floats, Floats]:
        """A shift of all the intercepts changes nothing, so a solver may drift along it."""
        weights, bias = super().linear_part(theta)
        return weights, bias - theta[:: self.width].mean()

    def _sums(self, theta: Floats, x: Floats, y: Ints, hessian: bool) -> Evaluation:
        width, count = x.shape
        scores = theta.reshape(self.classes, width) @ x
        scores -= scores.max(0)
        own = y * count + np.arange(count)
        own_total = float(scores.take(own).sum())
        shares = np.exp(np.maximum(scores, _NEGLIGIBLE, out=scores), out=scores)
        totals = shares.sum(0)
        shares *= 1 / totals
        curvature = None
        if hessian:
            weighted = (shares[:, None] * x).reshape(self.size, count)
            curvature = -(weighted @ weighted.T)
            each = np.arange(self.classes)
            by_class = curvature.reshape(self.classes, width, self.classes, width)
            # 1 − p_c is the sum of the other shares, which keeps its digits as p_c nears 1.
            by_class[each, :, each] = 0
            by_class[each, :, each] = -by_class.sum(2)
        right = shares.take(own)
        shares.reshape(-1)[own] = 0
        shares.reshape(-1)[own] = -shares.sum(0)
        loss = float(np.log(totals).sum()) - own_total
        return Evaluation(loss, (shares @ x.T).ravel(), curvature, float(right.min()))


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
            _score_margins(edges[1:].take(y) - score),
            _score_margins(score - edges.take(y)),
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
        curvature[cuts:, cuts:] = _weighted_gram(x, upper + lower)
        return Evaluation(loss, gradient, curvature, least)
