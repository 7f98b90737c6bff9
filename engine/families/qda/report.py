"""Each class's correlations, beside its means and deviations."""

from engine.families.gaussian import report as gaussian
from engine.families.qda.classifier import FullGaussians
from engine.insight.reports.findings import Findings, NumberTable
from engine.pipeline.training import Fit

_MOST_PRINTED_TERMS = 12


def findings(fit: Fit) -> Findings:
    found, gaussians = gaussian.findings(fit), fit.model.classifier
    assert isinstance(gaussians, FullGaussians)
    names, terms = found.keys["gaussians"], found.keys["terms"]
    matrices = [gaussians.correlations(index).tolist() for index in range(len(names))]
    tables = [
        NumberTable(f"Correlations in {name}", terms, list(zip(terms, matrix, strict=True)))
        for name, matrix in zip(names, matrices, strict=True)
        if 1 < len(terms) <= _MOST_PRINTED_TERMS
    ]
    return Findings({**found.keys, "correlations": matrices}, {}, [*found.tables, *tables])
