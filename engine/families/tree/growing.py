"""Growing trees with scikit-learn, and placing their thresholds in double precision.

It works in single precision, and takes values within 1e-7 of each other for equal. A tree's shape
depends only on the order of each feature's values, so it is given their ranks, which are exact.
"""

import importlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.core.errors import InputError
from engine.core.jobs import awaited, checkpoint, progress, started
from engine.core.process import Children
from engine.core.stopwatch import untimed
from engine.families.tree import CRITERION, MAX_DEPTH, MIN_LEAF
from engine.families.tree.trees import Trees
from engine.features.problem import Problem
from engine.model.strategies import OneVsOne, strategy_for

MOST_NUMBERS = 100_000_000
_LIBRARY_CALLS = "engine.families.tree.library"
# A new child spends a second on imports, so a cancelled call that is about to end is let finish.
_CHILDREN = Children(_LIBRARY_CALLS, patience=0.5)
# Past these, one call can take longer than a cancel may wait, and is made in a child process.
_QUICK_ROWS, _QUICK_VALUES, _QUICK_SORT = 3_000, 20_000, 300_000
_POINTS_PER_BATCH = 50_000


def require_room(problem: Problem, trees: int, share: float) -> None:
    """Refuse trees that could fill the memory. Each is grown on this `share` of the points."""
    settings, rows, classes = problem.settings, len(problem.labels), problem.classes
    depth, models = settings[MAX_DEPTH], 1
    if strategy := strategy_for(settings, classes):
        rows = rows * 2 // classes if isinstance(strategy, OneVsOne) else rows
        models, classes = len(strategy.duels), 2
    leaves = max(1, int(rows * share) // settings[MIN_LEAF])
    leaves = leaves if depth == "none" else min(leaves, 2**depth)
    numbers = models * trees * 2 * leaves * (4 + classes)
    if numbers > MOST_NUMBERS:
        fewer = ", or grow fewer trees (--trees)" * (trees > 1)
        raise InputError(
            f"On {len(problem.labels):,} points this model could grow to {numbers:,} numbers, and "
            f"the limit is {MOST_NUMBERS:,}. Limit the depth (--max-depth), or raise the smallest "
            f"leaf (--min-leaf){fewer}."
        )


def grow(problem: Problem, draws: Callable[[int], Ints], seeds: Sequence[int], tried: int) -> Trees:
    """A tree per seed. `draws(tree)` says how often each point counts in it.

    At each split, `tried` of the features are drawn and searched.
    """
    settings, rows, depth = problem.settings, len(problem.labels), problem.settings[MAX_DEPTH]
    options = {
        "criterion": settings[CRITERION],
        "max_depth": None if depth == "none" else depth,
        "min_samples_leaf": settings[MIN_LEAF],
        "max_features": tried,
    }
    ranks = _ranks(problem)
    is_quick = rows <= _QUICK_ROWS and rows * tried <= _QUICK_VALUES
    if is_quick:
        _load_library()
    at_once, grown = max(1, _POINTS_PER_BATCH // rows), []
    for first in range(0, len(seeds), at_once):
        if len(seeds) > 1:
            progress(f"Growing tree {first + 1} of {len(seeds)}", first / len(seeds))
        batch = seeds[first : first + at_once]
        weights = np.array([draws(first + index) for index in range(len(batch))])
        task = ranks, problem.labels, problem.classes, weights, batch, options
        trees = _on_ranks(*task) if is_quick else _CHILDREN.call(_on_ranks, *task)
        grown.append(_with_thresholds(trees, weights, ranks, problem.features))
    return Trees.joined(grown)


@cache
def _load_library() -> None:
    """The import takes a second, which a cancel need not wait for."""
    with untimed():
        awaited(started(lambda: importlib.import_module(_LIBRARY_CALLS)))


def _on_ranks(*task: Any) -> Trees:
    """Named here, so that sending it to a child does not import scikit-learn in the parent."""
    trees: Trees = sys.modules[_LIBRARY_CALLS].fit_trees(*task)
    return trees


def _ranks(problem: Problem) -> Floats:
    is_computed = problem.settings.degree > 1 or problem.settings.reduce
    ranks = np.empty(problem.features.shape, np.float32)
    for row, values in zip(ranks, problem.features, strict=True):
        checkpoint()
        is_quick, task = len(values) <= _QUICK_SORT, (values, 1e-12 * is_computed)
        row[:] = _ranked(*task) if is_quick else _CHILDREN.call(_ranked, *task)
    return ranks


def _ranked(values: Floats, rounding: float) -> Floats:
    """Values share a rank if they differ by at most this share of their size, or a usual one."""
    order, ranks = values.argsort(), np.zeros(len(values), np.float32)
    ordered = values[order]
    usual = np.abs(ordered[[len(values) // 4, 3 * len(values) // 4]]).max()
    ranks[order[1:]] = (np.diff(ordered) > rounding * (np.abs(ordered[1:]) + usual)).cumsum()
    return ranks


def _with_thresholds(trees: Trees, weights: Ints, ranks: Floats, features: Floats) -> Trees:
    """Put each threshold midway between the nearest values that the node sent to its two sides."""
    # Each node's highest value for yes, beside the negative of its lowest for no.
    nearest, flat = np.full(2 * len(trees.feature), -np.inf), features.ravel()
    drawn = np.flatnonzero(weights)
    for part in blocks(len(drawn)):
        tree, points = np.divmod(drawn[part], weights.shape[1])
        for at, asked, is_no in trees.descend(trees.roots[tree], points, ranks):
            np.maximum.at(nearest, 2 * at + is_no, flat.take(asked) * (1 - 2.0 * is_no))
    low, high = np.where(trees.is_split, nearest.reshape(-1, 2).T * [[1], [-1]], 0.0)
    return replace(trees, threshold=_midway(low, high), gap=high - low)


def _midway(low: Floats, high: Floats) -> Floats:
    """Rounded to 14 digits, so that a 0.4 typed between 0.1 and 0.7 is on the threshold itself."""
    middle = (low + high) / 2
    size = np.maximum(np.abs(low), np.abs(high)).clip(1e-9, 1e13)
    unit = 10.0 ** (13 - np.floor(np.log10(size)))
    rounded = np.rint(middle * unit) / unit
    middle = np.where(np.abs(rounded - middle) < (high - low) / 1000, rounded, middle)
    # Between adjacent floats, the middle may be the higher one.
    return np.where(middle < high, middle, low) + 0.0
