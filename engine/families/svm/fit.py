"""The soft-margin support vector machine.

With labels y = ±1 it minimises ‖w‖²/2 + C Σ max(0, 1 − yᵢ f(xᵢ)). The answer is
f(x) = b + Σ αᵢ yᵢ K(xᵢ, x) with 0 ≤ αᵢ ≤ C, and the points with αᵢ > 0 are the support vectors.
LIBSVM finds α and b, in `solver.py`.
"""

import numpy as np

from engine.core.arrays import Floats, Ints, blocks, gather
from engine.core.errors import InputError
from engine.data.notices import Notice, Remedy
from engine.families.svm import COST, GAMMA, KERNEL, OFFSET, POWER
from engine.families.svm.kernels import Kernel
from engine.families.svm.machine import Machine
from engine.families.svm.solver import solve
from engine.features.problem import Problem
from engine.features.steps import summarise
from engine.model.classifier import Fitted
from engine.model.rules import Highest
from engine.model.strategies import strategy_for
from engine.settings.settings import Settings

MOST_ROWS = 100_000
_LARGEST_AUTOMATIC_GAMMA = 1e100
# A score that varies less than this over the vectors is within the solver's tolerance of flat.
_FLAT = 0.005


def check_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"An SVM takes at most {MOST_ROWS:,} training rows, and there are {rows:,}: its time "
            "grows with their square. Use logistic regression, with a higher degree for curved "
            "boundaries, or k-NN."
        )


def fit(problem: Problem) -> Fitted:
    settings, kernel = problem.settings, _kernel(problem)
    strategy = strategy_for(settings, problem.classes)
    points, labels, copies = _distinct(problem.features, problem.labels)
    solution = solve(points, labels, copies, kernel, settings[COST], strategy)
    support = solution.support
    machine = Machine(
        kernel,
        settings[COST],
        gather(points, support).T.copy(),
        labels[support],
        copies[support],
        solution.weights,
        solution.bias,
        strategy or Highest(),
    )
    notices = _flat_scores(machine) if solution.converged else (_stopped_short(settings),)
    return Fitted(machine, notices, {"support_vectors": len(support)})


def automatic_gamma(features: Floats) -> float:
    variance = float((summarise(features.T).deviation ** 2).sum()) or 1.0
    return min(1 / variance, _LARGEST_AUTOMATIC_GAMMA)


def _kernel(problem: Problem) -> Kernel:
    settings = problem.settings
    gamma = settings[GAMMA]
    gamma = automatic_gamma(problem.features) if gamma == "auto" else gamma
    return Kernel(settings[KERNEL], float(gamma), settings[POWER], float(settings[OFFSET]))


def _distinct(features: Floats, labels: Ints) -> tuple[Floats, Ints, Ints]:
    """Each point once, as a row, with its label and its number of copies. The rows come sorted.

    A point with n copies is one whose α may reach n·C. Left apart, they would share α arbitrarily.
    """
    is_new = np.r_[True, labels[1:] != labels[:-1]]
    for part in blocks(len(labels) - 1, len(features)):
        is_new[1:][part] |= (features[:, 1:][:, part] != features[:, part]).any(0)
    rows = np.flatnonzero(is_new)
    return gather(features.T, rows), labels[rows], np.diff(rows, append=len(labels))


def _flat_scores(machine: Machine) -> tuple[Notice, ...]:
    """The hinge loss can be lowest at w = 0, and then only the solver's error draws a boundary."""
    if machine.kernel.kind != "linear":
        return ()
    flat = int((np.ptp(machine.values(machine.vectors), axis=1) < _FLAT).sum())
    text = (
        "The score is almost flat: at this C, no straight margin is worth its cost, "
        "so any boundary that it draws means little."
    )
    if machine.strategy:
        text = f"In {flat} of the {len(machine.bias)} binary models: {text}"
    return (Notice("flat", text, Remedy("Use the RBF kernel", {"kernel": "rbf"})),) if flat else ()


def _stopped_short(settings: Settings) -> Notice:
    text = "The solver reached its iteration limit, so this is not yet the widest margin."
    if settings.scale == "none":
        remedy = Remedy("Standardise features", {"scale": "standard"})
    else:
        remedy = Remedy("Lower C", {"cost": max(settings[COST] / 100, COST.bounds[0])})
    return Notice("not-converged", text, remedy)
