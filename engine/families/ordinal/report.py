"""The coefficients and the thresholds, in the data's own units."""

from engine.families.linear.classifier import linear_of
from engine.families.linear.report import with_terms
from engine.families.linear.wald_report import error_keys, with_table
from engine.families.ordinal.coefficients import table
from engine.families.ordinal.fit import thresholds_of
from engine.insight.reports.findings import Findings
from engine.model.coefficients import shown_in_own_units
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    model, linear = fit.model_with_errors, linear_of(fit.model.classifier)
    own = shown_in_own_units(model, linear.weights, linear.bias)
    coef, thresholds = own.weights.tolist(), (thresholds_of(linear) - own.intercepts[0]).tolist()
    keys = {"coef": coef, "thresholds": thresholds}
    keys |= error_keys(next(iter(model.errors), None), "thresholds_se")
    return with_table(with_terms(model, own, keys, []), table(model))
