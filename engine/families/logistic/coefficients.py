"""Logistic regression's coefficient table: the log-odds of each class against the first."""

from functools import partial
from itertools import combinations_with_replacement

import numpy as np

from engine.core.arrays import Floats, Ints, is_row
from engine.families.linear import wald
from engine.families.linear.classifier import Linear, linear_of
from engine.insight.reports.coefficient_table import Equation
from engine.model.coefficients import shown_in_own_units
from engine.model.model import Model
from engine.model.standard_errors import StandardErrors


class _Likelihood:
    def __init__(self, linear: Linear, features: Floats, labels: Ints) -> None:
        self.intercepts = self.weight_rows = len(linear.weights) - 1
        scores = linear.score(features)
        self._logs, self._labels = scores - np.logaddexp.reduce(scores), labels
        self.log_probabilities: Floats = self._logs[labels, np.arange(len(labels))]

    def derivatives(self, x: Floats, rows: Ints, negligible: float) -> tuple[Floats, Floats]:
        """For classes j and k: Σ (y_j − p_j) x, and Σ p_j (δ_jk − p_k) x xᵀ."""
        p = np.exp(self._logs[:, rows])
        y = is_row(self._labels[rows], len(p))
        p[(p < negligible) & ~y] = 0
        p, y, x = (p / p.sum(0))[1:], y[1:], np.vstack([np.ones(len(rows)), x])
        information = np.empty((len(p), len(x)) * 2)
        for j, k in combinations_with_replacement(range(len(p)), 2):
            information[j, :, k] = information[k, :, j] = x * (p[j] * ((j == k) - p[k])) @ x.T
        places = np.arange(len(p) * len(x)).reshape(len(p), -1)
        order = np.concatenate([places[:, 0], places[:, 1:].ravel()])
        gradient = ((y - p) @ x.T).ravel()
        return gradient[order], information.reshape(len(order), -1)[np.ix_(order, order)]


def _equations(model: Model, errors: StandardErrors | None) -> list[Equation]:
    linear, (first, *others) = linear_of(model.classifier), model.trained_classes
    own = shown_in_own_units(model, *linear.against_first)
    return [
        Equation(
            f"{style.name} vs {first.name}",
            wald.estimates(
                ["(intercept)", *own.term_names],
                np.r_[own.intercepts[row], own.weights[row]],
                [errors.intercept[row], *errors.coef[row]] if errors else None,
            ),
            f"Log-odds of {style.name} against {first.name}",
        )
        for row, style in enumerate(others)
    ]


with_errors = partial(wald.with_errors, likelihood_of=_Likelihood)
table = partial(wald.table_of, equations=_equations)
check_errors = wald.check_errors
