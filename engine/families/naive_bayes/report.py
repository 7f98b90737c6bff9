"""The Gaussians of the numbers, and the shares of the categories."""

from engine.families.gaussian import report as gaussian
from engine.families.gaussian.units import gaussian_names
from engine.families.naive_bayes.classifier import counted_in
from engine.insight.reports.findings import Findings, NumberTable
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    model, found = fit.model, gaussian.findings(fit)
    tables, shares = [], {}
    for each in counted_in(model):
        name, categories = each.names(model)
        rows = [*zip(gaussian_names(model), each.shares.tolist(), strict=True)]
        tables.append(NumberTable(f"Shares of {name}", list(categories), rows))
        shares[name] = dict(zip(categories, each.shares.T.tolist(), strict=True))
    if not shares:
        return found
    of_curves = found.tables[: None if len(shares) < len(model.encoding.names) else 1]
    return Findings({**found.keys, "shares": shares}, {}, [*of_curves, *tables])
