"""The coefficients and the thresholds, in the data's own units."""

from itertools import pairwise

from engine.families.linear.classifier import linear_of
from engine.families.linear.report import with_terms
from engine.families.ordinal.fit import thresholds_of
from engine.insight.findings import Findings, NumberTable
from engine.model.coefficients import in_own_units
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    model, linear = fit.model, linear_of(fit.model.classifier)
    own = in_own_units(model, linear.weights, linear.bias)
    coef, thresholds = own.weights.tolist(), (thresholds_of(linear) - own.intercepts[0]).tolist()
    cuts = [f"{below.name} | {above.name}" for below, above in pairwise(model.trained_classes)]
    title = "Coefficients, with logit P(y <= j) = threshold j - coef * x"
    tables = [
        NumberTable(title, own.term_names, [("coef", coef[0])]),
        NumberTable("Thresholds", cuts, [("threshold", thresholds)]),
    ]
    return with_terms(model, own, {"coef": coef, "thresholds": thresholds}, tables)
