"""Ordinal regression's coefficient table: the weights, and then the thresholds."""

from functools import partial
from itertools import pairwise

import numpy as np

from engine.core.arrays import Floats, Ints, is_row
from engine.core.special import log_sigmoid, sigmoid
from engine.families.linear import wald
from engine.families.linear.classifier import Linear, linear_of
from engine.families.ordinal.fit import thresholds_of
from engine.insight.reports.coefficient_table import Equation
from engine.model.coefficients import shown_in_own_units
from engine.model.model import Model
from engine.model.standard_errors import StandardErrors


class _Likelihood:
    """P = σ(b) − σ(a), where a and b are the class's thresholds less the score.

    The intercepts are the thresholds' negatives, so that they add to the score.
    """

    weight_rows = 1

    def __init__(self, linear: Linear, features: Floats, labels: Ints) -> None:
        cuts, score = np.r_[-np.inf, thresholds_of(linear), np.inf], linear.score(features)[0]
        self.intercepts, self._labels = len(cuts) - 2, labels
        a, b = self._a, self._b = cuts[labels] - score, cuts[labels + 1] - score
        self._gaps = np.diff(cuts)[labels]
        room = np.log(-np.expm1(-self._gaps))
        self.log_probabilities: Floats = log_sigmoid(b) + log_sigmoid(-a) + room

    def derivatives(self, x: Floats, rows: Ints, negligible: float) -> tuple[Floats, Floats]:
        below, above = sigmoid(self._a[rows]), sigmoid(-self._b[rows])
        below[below < negligible], above[above < negligible] = 0, 0
        gaps = self._gaps[rows]
        squeeze = (below * above > 0) * np.exp(-gaps) / -np.expm1(-gaps)
        # How far each parameter lowers a and b.
        is_class = is_row(self._labels[rows], self.intercepts + 1)
        on_a, on_b = np.vstack([is_class[1:], x]), np.vstack([is_class[:-1], x])
        sides = (on_a, below * (1 - below)), (on_b, above * (1 - above))
        parts = *sides, (on_b - on_a, squeeze * (1 + squeeze))
        information = np.sum([side * weight @ side.T for side, weight in parts], 0)
        return on_a @ (below + squeeze) - on_b @ (above + squeeze), information


def _equations(model: Model, errors: StandardErrors | None) -> list[Equation]:
    linear = linear_of(model.classifier)
    own = shown_in_own_units(model, linear.weights, linear.bias)
    cuts = [f"{below.name} | {above.name}" for below, above in pairwise(model.trained_classes)]
    thresholds = thresholds_of(linear) - own.intercepts[0]
    rows = [
        *wald.estimates(own.term_names, own.weights[0], errors.coef[0] if errors else None),
        *wald.estimates(cuts, thresholds, errors.intercept if errors else None, odds=False),
    ]
    meaning = "logit P(y ≤ j) = threshold j − coef · x"
    return [Equation(model.label_name, rows, meaning)]


with_errors = partial(wald.with_errors, likelihood_of=_Likelihood)
table = partial(wald.table_of, equations=_equations)
check_errors = wald.check_errors
