"""A point's score, against each threshold."""

from collections.abc import Sequence

import numpy as np

from engine.core.special import sigmoid
from engine.families.linear.classifier import linear_of
from engine.families.linear.why import score_chart, sums
from engine.families.ordinal.fit import thresholds_of
from engine.insight.answers.probe import Probe, Working
from engine.insight.sheet import Cell, unitless
from engine.model.coefficients import shown_in_own_units


def working(probe: Probe) -> Working:
    linear, score = linear_of(probe.fit.model.classifier), float(probe.scores.values[0, 0])
    thresholds = thresholds_of(linear)
    # Shown as everywhere else: the score has no intercept, which moves into the thresholds.
    shift = float(shown_in_own_units(probe.fit.model, linear.weights, linear.bias).intercepts[0])
    edges = np.r_[thresholds, np.inf]
    below = sigmoid(edges - score)
    columns: dict[Cell, Sequence[str]] = {
        Cell("Threshold", help="The upper end of this class, on the score's axis."): [
            unitless(edge - shift) for edge in edges
        ],
        Cell("Threshold − score"): [unitless(edge - score) for edge in edges],
        Cell("σ of that", help="The probability of this class or an earlier one."): [
            f"{share:.3f}" for share in below
        ],
    }
    written = sums(probe, linear.weights, linear.bias - shift, with_intercept=False)[0]
    text = f"Score: {written}. Each probability is its row's σ less that of the row above."
    chart = score_chart(probe, score - shift, thresholds - shift, np.ones(1), shift)
    return Working(text, probe.sheet(columns), chart)
