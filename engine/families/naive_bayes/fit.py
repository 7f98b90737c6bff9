"""Gaussian naive Bayes: within a class, the features are taken to be independent.

    P(c | x) ∝ prior_c · Π_j N(x_j; μ_cj, σ²_cj)        σ²_cj = Σ_{x in c} (x_j − μ_cj)² / N_c + ε

ε is 1e-9 of the largest variance of any feature, so that a class without spread has a density.
A categorical feature is counted instead: see `counts.py`.
"""

import numpy as np

from engine.core.arrays import Floats
from engine.core.wording import listed
from engine.data.notices import Notice, Remedy
from engine.families.gaussian.groups import groups_of
from engine.families.naive_bayes import SMOOTHING
from engine.families.naive_bayes.classifier import AlignedGaussians
from engine.families.naive_bayes.counts import Counted
from engine.features.notices import STANDARDISE
from engine.features.problem import Problem
from engine.model.classifier import Fitted
from engine.model.rules import Highest
from engine.model.strategies import strategy_for


def fit(problem: Problem) -> Fitted:
    groups = groups_of(problem, lambda residuals: (residuals**2).sum(1))
    variances = np.array([group.scatter / group.size for group in groups.each])
    smoothing = problem.settings[SMOOTHING]
    counted = tuple(Counted.of(each, groups, smoothing) for each in problem.categories)
    for each in problem.categories:
        groups.variances[each.features] = 0
    floor = 1e-9 * groups.variances.max()
    # A constant feature has the same curve in every class, and is left out.
    floored = (variances + floor) * (groups.variances > 0)

    rule = strategy_for(problem.settings, problem.classes) or Highest()
    notices = _notices(problem, variances[: problem.classes], groups.variances, floor)
    classifier = AlignedGaussians(groups.means, floored, groups.priors, rule, counted=counted)
    return Fitted(classifier, notices)


def _notices(problem: Problem, own: Floats, overall: Floats, floor: float) -> tuple[Notice, ...]:
    notices, drowned = [], (overall > 0) & (overall < 10 * floor)
    if len(flat := np.flatnonzero((own[:, (overall > 0) & ~drowned] < floor).any(1))):
        text = (
            f"In {listed([problem.class_names[index] for index in flat])} a feature has no "
            "spread, so its curve is a spike and the probabilities are overconfident."
        )
        notices.append(Notice("singular", text, Remedy("Use QDA", {"algorithm": "qda"})))
    if drowned.any():
        text = (
            "Some features are so much narrower than the widest that the floor under the "
            "variances drowns them, and the model almost ignores them."
        )
        remedy = STANDARDISE if problem.settings.keeps_angles else None
        notices.append(Notice("uneven-scales", text, remedy))
    return tuple(notices)
