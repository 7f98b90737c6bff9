"""Fisher's linear discriminant analysis.

A point is projected onto Fisher's directions, which `engine.features.fisher` finds, and goes to the
nearest class mean there, allowing for priors.
"""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.data.notices import Notice, Remedy
from engine.families.gaussian import PRIORS
from engine.families.linear.classifier import Linear
from engine.features.fisher import Fisher, analyse
from engine.features.problem import Problem
from engine.model.classifier import Fitted
from engine.settings.settings import Settings


def fit(problem: Problem) -> Fitted:
    fisher = analyse(problem.features, problem.labels, problem.classes)
    weights, bias = fisher.discriminants(priors_for(problem.settings, fisher.counts))

    facts = {"directions": fisher.directions, "explained_ratio": fisher.shares}
    return Fitted(Linear(weights, bias), _notices(fisher, problem), facts)


def priors_for(settings: Settings, counts: Ints) -> Floats:
    weights = np.ones(len(counts)) if settings[PRIORS] == "equal" else counts
    priors: Floats = weights / weights.sum()
    return priors


def _notices(fisher: Fisher, problem: Problem) -> tuple[Notice, ...]:
    notices = []
    if fisher.singular:
        text = (
            "The within-class scatter is singular: the classes differ in a direction in which "
            "none has any spread. A tiny ridge was added, and the probabilities are overconfident."
        )
        if problem.settings.degree > 1:
            remedy = Remedy("Lower the degree", {"degree": problem.settings.degree - 1})
        else:
            remedy = Remedy("Use logistic regression", {"algorithm": "logistic"})
        notices.append(Notice("singular", text, remedy))
    if fisher.eigenvalues[0] < 1e-18:
        text = "The class means coincide, so no direction separates them: the priors decide."
        notices.append(Notice("equal-means", text, Remedy("Use k-NN", {"algorithm": "knn"})))
    return tuple(notices)
