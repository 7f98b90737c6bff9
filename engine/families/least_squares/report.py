"""The coefficients of every class's fitted indicator, and the classes that are masked."""

import numpy as np

from engine.families.linear.classifier import linear_of
from engine.families.linear.report import binary_findings, class_findings
from engine.insight.reports.findings import Findings
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    model, linear = fit.model, linear_of(fit.model.classifier)
    names = [style.name for style in model.trained_classes]
    if linear.strategy is None:
        found = class_findings(model, "Fitted indicators", names, linear.weights, linear.bias)
    else:
        found = binary_findings(model, "Each binary model's positive fit less its negative one")
    masked = [names[index] for index in np.flatnonzero(fit.facts["masked"])]
    return found._replace(keys={**found.keys, "masked": masked})
