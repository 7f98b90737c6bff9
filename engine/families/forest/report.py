"""The out-of-bag error and the importances. Under a strategy each binary model has its own."""

import math

from engine.core.wording import rounded_percent
from engine.families.forest.measures import error_curves, importances
from engine.families.tree import CRITERION
from engine.families.tree.trees import Trees
from engine.families.tree.wording import Wording
from engine.insight.reports.findings import Findings, NumberTable
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    forest, settings = fit.model.classifier, fit.model.settings
    if not isinstance(forest, Trees):
        return Findings()
    problem = fit.problem()
    error = float(error_curves(forest, problem, len(problem.labels), fit.model.rule).out_of_bag[-1])
    terms = [term.name for term in Wording.of(fit.model).terms]
    shares = importances(forest, len(terms), settings[CRITERION]).tolist()
    is_known = not math.isnan(error)
    return Findings(
        {"oob_error": error if is_known else None, "terms": terms, "importance": shares},
        {"Out of bag": f"{rounded_percent(error, 2)} wrong"} if is_known else {},
        [NumberTable("Feature importance", terms, [("share", shares)])],
    )
