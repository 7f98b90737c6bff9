"""The binomial and multinomial losses, with gradients and Hessians.

Each is J(θ) = (Σᵢ −log P(yᵢ | xᵢ) + (λ/2)‖w‖²) / m over m points. Intercepts are not penalised.
"""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.families.linear.margins import NEGLIGIBLE, score_margins, weighted_gram
from engine.optimise.loss import Loss
from engine.optimise.objective import Evaluation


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
        loss, right, wrong = score_margins(sign * (theta @ x))
        curvature = weighted_gram(x, right * wrong) if hessian else None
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
        shares = np.exp(np.maximum(scores, NEGLIGIBLE, out=scores), out=scores)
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
