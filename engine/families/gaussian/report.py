"""Each Gaussian's prior, means and deviations."""

from typing import Any

from engine.core.arrays import without_residue
from engine.families.gaussian.classifier import gaussians_of
from engine.families.gaussian.units import gaussian_names, has_own_units, means_and_deviations
from engine.insight.reports.findings import Findings, NumberTable
from engine.model.coefficients import feature_names
from engine.model.model import Model
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    model, found = fit.model, described(fit.model)
    names, scaled = found["gaussians"], "" if has_own_units(model) else ", of the scaled terms"

    def table(title: str, key: str) -> NumberTable:
        return NumberTable(title + scaled, found["terms"], [*zip(names, found[key], strict=True)])

    priors = NumberTable("Priors", names, [("prior", found["priors"])])
    keys = {"fitted_classes": [style.name for style in model.trained_classes], **found}
    tables = [priors, table("Means", "means"), table("Standard deviations", "deviations")]
    return Findings(keys, {}, tables)


def described(model: Model) -> dict[str, Any]:
    means, deviations = means_and_deviations(model)
    return {
        "gaussians": gaussian_names(model),
        "terms": feature_names(model),
        "scaled": not has_own_units(model),
        "priors": gaussians_of(model.classifier).priors.tolist(),
        "means": without_residue(means, deviations).tolist(),
        "deviations": deviations.tolist(),
    }
