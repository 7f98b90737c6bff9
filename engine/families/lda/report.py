"""Fisher's directions, beside the coefficients."""

import numpy as np

from engine.core.wording import rounded_percent
from engine.families.linear import report as linear
from engine.insight.reports.findings import Findings, NumberTable
from engine.model.coefficients import shown_in_own_units
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    found = linear.findings(fit)
    if fit.model.classifier.strategy is not None:
        return found
    scaled, shares = (np.asarray(fit.facts[name]) for name in ("directions", "explained_ratio"))
    directions = shown_in_own_units(fit.model, scaled, np.zeros(len(scaled))).weights.tolist()
    columns = [(str(number), row) for number, row in enumerate(directions, 1)]
    return Findings(
        {**found.keys, "directions": directions, "explained_ratio": shares.tolist()},
        {"Separation": ", ".join(rounded_percent(share, 2) for share in shares)},
        [NumberTable("Fisher directions", found.keys["terms"], columns), *found.tables],
    )
