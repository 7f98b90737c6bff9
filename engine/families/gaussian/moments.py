"""The count, mean and scatter of each class, from which its Gaussian is estimated."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, blocks, gather
from engine.core.jobs import checkpoint
from engine.families.gaussian import PRIORS
from engine.features.problem import Problem
from engine.model.strategies import OneVsRest, strategy_for

# Sums the squares of some residuals, a column each: as a matrix, or as just its diagonal.
Squares = Callable[[Floats], Floats]
# Below this, one over a variance would not stay finite in a score.
_SMALLEST_VARIANCE = 1e-250


class Moments(NamedTuple):
    """Of a group of points. `scatter` is the sum of their squares about the mean."""

    size: int
    mean: Floats
    scatter: Floats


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
    classes = [_class_moments(problem, label, squares) for label in range(problem.classes)]
    strategy = strategy_for(problem.settings, problem.classes)
    claimants = range(len(strategy.duels) if isinstance(strategy, OneVsRest) else 0)
    each = classes + [_joined(classes[:c] + classes[c + 1 :], squares) for c in claimants]

    size, mean, scatter = _joined(classes, squares)
    variances = (scatter.diagonal() if scatter.ndim == 2 else scatter) / size
    priors = np.array([group.size for group in each]) / size
    if problem.settings[PRIORS] == "equal":
        priors[:] = 1 / (2 if strategy else problem.classes)
    return Groups(each, priors, variances * exceeds_rounding(variances, mean**2))


def exceeds_rounding(variances: Floats, squared_sizes: Floats) -> Floats:
    """1 where values of such sizes truly vary, and 0 elsewhere."""
    varies: Floats = 1.0 * (variances > 1e-26 * squared_sizes + _SMALLEST_VARIANCE)
    return varies


def _class_moments(problem: Problem, label: int, squares: Squares) -> Moments:
    points = gather(problem.features.T, np.flatnonzero(problem.labels == label)).T
    # Measured from one of the points, duplicates have a scatter of exactly zero.
    first, (width, size) = points[:, 0].copy(), points.shape
    points -= first[:, None]
    mean = points.mean(1)
    scatter = sum(squares(points[:, rows] - mean[:, None]) for rows in blocks(size, width))
    return Moments(size, first + mean, np.asarray(scatter))


def _joined(groups: list[Moments], squares: Squares) -> Moments:
    """The scatter of a union is that within its groups plus that between their means."""
    checkpoint()
    sizes = np.array([group.size for group in groups])
    offsets = np.array([group.mean for group in groups]) - groups[0].mean
    mean = sizes @ offsets / sizes.sum()
    between = squares((offsets - mean).T * np.sqrt(sizes))
    scatter = sum((group.scatter for group in groups), between)
    return Moments(int(sizes.sum()), groups[0].mean + mean, scatter)
