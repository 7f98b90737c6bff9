"""The groups of points that each get a Gaussian, and their priors."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.families.gaussian import PRIORS
from engine.features.moments import Moments, Squares, class_moments, union
from engine.features.problem import Problem
from engine.model.strategies import OneVsRest, strategy_for

# Below this, one over a variance would not stay finite in a score.
_SMALLEST_VARIANCE = 1e-250


class Groups(NamedTuple):
    """`each` has the classes and then, under one-vs-rest, the rest that each model faces.

    `variances` are the features' over all points, and 0 for one that is constant.
    """

    each: list[Moments]
    priors: Floats
    variances: Floats

    @property
    def means(self) -> Floats:
        return np.array([group.mean for group in self.each])


def groups_of(problem: Problem, squares: Squares) -> Groups:
    classes = class_moments(problem.features, problem.labels, problem.classes, squares)
    strategy = strategy_for(problem.settings, problem.classes)
    claimants = range(len(strategy.duels) if isinstance(strategy, OneVsRest) else 0)
    each = classes + [union(classes[:c] + classes[c + 1 :], squares) for c in claimants]

    size, mean, scatter = union(classes, squares)
    variances = (scatter.diagonal() if scatter.ndim == 2 else scatter) / size
    priors = np.array([group.size for group in each]) / size
    if problem.settings[PRIORS] == "equal":
        priors[:] = 1 / (2 if strategy else problem.classes)
    return Groups(each, priors, variances * exceeds_rounding(variances, mean**2))


def exceeds_rounding(variances: Floats, squared_sizes: Floats) -> Floats:
    """1 where values of such sizes truly vary, and 0 elsewhere."""
    varies: Floats = 1.0 * (variances > 1e-26 * squared_sizes + _SMALLEST_VARIANCE)
    return varies
