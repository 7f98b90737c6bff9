"""The coefficients in the data's own units, with their errors if there is no penalty."""

from engine.families.linear import report as linear
from engine.families.linear.wald_report import error_keys, with_table
from engine.families.logistic.coefficients import table
from engine.insight.reports.findings import Findings
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    found, model = linear.findings(fit), fit.model_with_errors
    keys = dict(found.keys)
    if model.classifier.strategy is None:
        keys |= error_keys(next(iter(model.errors), None))
    for entry, errors in zip(keys.get("binary_models", ()), model.errors, strict=False):
        entry |= {k: v[0] if isinstance(v, list) else v for k, v in error_keys(errors).items()}
    # The table of the coefficients, which comes last, gives way to the fuller one.
    return with_table(Findings(keys, found.lines, found.tables[:-1]), table(model))
