"""Having LIBSVM solve the dual problems, though its call cannot be interrupted.

A call is first tried here, with few enough iterations to end within some 50 ms. One that is too
large for that, or does not end, is made in a child process, which a cancel kills. Both give the
same numbers.
"""

import importlib
import warnings
from concurrent.futures import Future
from functools import cache
from types import ModuleType
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, gather
from engine.core.errors import InputError
from engine.core.jobs import awaited, checkpoint, progress, started
from engine.core.process import Children
from engine.core.stopwatch import untimed
from engine.families.svm.kernels import Kernel
from engine.model.strategies import Duel, OneVsOne, Strategy

# Up to this many points have all their pairs of classes solved in one call. They are solved to many
# digits if a few iterations do that: LIBSVM's single precision can also make it crawl for ever.
_FEW_POINTS, _FEW_ITERATIONS = 400, 3000
_TIGHT, TOLERANCE = 1e-8, 1e-3
# What single precision leaves in a score of size 1, however tight the tolerance.
SCORE_NOISE = 1e-6
MOST_ITERATIONS = 10_000_000
# A brief call fills at most so many cells of the kernel matrix, and visits so many points in all.
_BRIEF_CELLS, _BRIEF_VISITS = 1_200_000, 4_000_000
# LIBSVM keeps the kernel in single precision.
_LARGEST_KERNEL = 1e30
# Only probabilities, which are not asked for, are random. Seeding for each fit would take a while.
_UNUSED_RANDOMNESS = np.random.RandomState(0)

_children = Children("sklearn.svm", __name__)


class Solution(NamedTuple):
    """`weights` has α·y for the points in `support`, in a row per binary machine."""

    support: Ints
    weights: Floats
    bias: Floats
    converged: bool


class _Dual(NamedTuple):
    """A machine is wanted for each pair of the classes."""

    points: Floats
    labels: Ints
    copies: Ints
    kernel: Kernel
    cost: float


def solve(
    points: Floats,
    labels: Ints,
    copies: Ints,
    kernel: Kernel,
    cost: float,
    strategy: Strategy | None,
) -> Solution:
    """`points` are rows."""
    # Only the polynomial kernel depends on the origin, and the others lose fewer digits so.
    centre = np.zeros(points.shape[1]) if kernel.kind == "poly" else points.mean(0)
    points, is_few = np.subtract(points, centre, order="C"), len(labels) <= _FEW_POINTS
    _check_range(points, kernel)
    whole = _Dual(points, labels, copies, kernel, cost)
    if strategy is None or (is_few and isinstance(strategy, OneVsOne)):
        solution = _stoppably(whole, "Training")
    else:
        solution = _one_by_one(whole, strategy.duels)
    bias, sizes = solution.bias, np.abs(solution.weights)
    if kernel.kind == "linear":
        bias = bias - solution.weights @ points[solution.support] @ centre
    # A vector on the margin scores ±1. Without one, the scores may all be tiny.
    reaches_margin = ((sizes > 0) & (sizes < cost * copies[solution.support])).any(1)
    return solution._replace(bias=np.where(reaches_margin & (np.abs(bias) < SCORE_NOISE), 0, bias))


def _check_range(points: Floats, kernel: Kernel) -> None:
    largest = float(np.einsum("nf,nf->n", points, points).max())
    if kernel.kind == "poly":
        is_held = kernel.gamma * largest + kernel.offset < _LARGEST_KERNEL ** (1 / kernel.power)
    else:
        is_held = kernel.kind == "rbf" or largest < _LARGEST_KERNEL
    if not is_held:
        raise InputError(
            "The kernel's values are too large for the solver. Standardise the features (--scale), "
            f"{'lower γ, ' * (kernel.kind == 'poly')}or use the RBF kernel."
        )


def _one_by_one(whole: _Dual, duels: list[Duel]) -> Solution:
    parts = []
    for index, duel in enumerate(duels):
        rows = duel.rows(whole.labels)
        dual = whole._replace(
            points=gather(whole.points, rows),
            labels=(whole.labels[rows] == duel.positive).astype(np.int8),
            copies=whole.copies[rows],
        )
        part = _stoppably(dual, f"Training model {index + 1} of {len(duels)}", index / len(duels))
        parts.append(part._replace(support=rows[part.support]))
    support = np.flatnonzero(np.bincount(np.concatenate([part.support for part in parts])))
    weights = np.zeros((len(duels), len(support)))
    for row, part in zip(weights, parts, strict=True):
        row[support.searchsorted(part.support)] = part.weights[0]
    bias = np.concatenate([part.bias for part in parts])
    return Solution(support, weights, bias, all(part.converged for part in parts))


def _stoppably(dual: _Dual, stage: str, done: float | None = None) -> Solution:
    count, width = dual.points.shape
    if count**2 * (1 + width / 50) <= _BRIEF_CELLS:
        if not _library().done():
            progress("Loading scikit-learn")
            with untimed():
                awaited(_library())
        progress(stage, done)
        # Each point is in a pair with every other class.
        brief = _BRIEF_VISITS // (max(count, 50) * int(dual.labels.max()))
        tries = [(_TIGHT, min(brief, _FEW_ITERATIONS))] if count <= _FEW_POINTS else []
        for tolerance, iterations in (*tries, (TOLERANCE, brief)):
            solution = _libsvm(dual, tolerance, iterations)
            checkpoint()
            if solution.converged:
                return solution
    progress(stage, done)
    return _children.call(_libsvm, dual, TOLERANCE, MOST_ITERATIONS)


@cache
def _library() -> Future[ModuleType]:
    """The import takes a second, for which a cancelled fit need not wait."""
    return started(lambda: importlib.import_module("engine.families.svm.svc"))


def _libsvm(dual: _Dual, tolerance: float, iterations: int) -> Solution:
    from sklearn import config_context

    from engine.families.svm.svc import NumberedSVC

    # `converged` says so. A filter that lasts only for the call would not be safe among threads.
    warnings.filterwarnings("ignore", "Solver terminated early")
    svc = NumberedSVC(
        C=dual.cost,
        kernel=dual.kernel.kind,
        gamma=dual.kernel.gamma,
        degree=dual.kernel.power,
        coef0=dual.kernel.offset,
        tol=tolerance,
        max_iter=iterations,
        random_state=_UNUSED_RANDOMNESS,
    )
    # Checking weights takes a tenth of a small fit's time.
    copies = dual.copies.astype(float) if dual.copies.max() > 1 else None
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svc.fit(dual.points, dual.labels, copies)
    support, classes = svc.support_, len(svc.classes_)
    if classes == 2:
        return Solution(support, svc.dual_coef_, svc.intercept_, not svc.fit_status_)
    # A vector has a coefficient against each other class, and a pair's first class is positive.
    labels = dual.labels[support]
    weights = [
        -(labels == first).astype(float) * svc.dual_coef_[second - 1]
        - (labels == second) * svc.dual_coef_[first]
        for second, first in OneVsOne(classes).duels
    ]
    return Solution(support, np.array(weights), -svc.intercept_, not svc.fit_status_)
