"""Short cuts for one-vs-one, which has up to 435 regressions to solve."""

from collections.abc import Iterator

import numpy as np

from engine.core.arrays import Floats
from engine.core.jobs import progress
from engine.features.moments import Moments, class_moments, union
from engine.features.problem import Problem
from engine.model.strategies import Duel

# Well above the eigenvalues that the plain solution takes for zero.
_REGULAR = 1e-8


def sums_of_pairs(problem: Problem, duels: list[Duel]) -> Iterator[tuple[Moments, Floats, Floats]]:
    """What `solve` takes, for each pair of classes. Each point is visited only once."""
    classes = class_moments(problem.features, problem.labels, problem.classes)
    for index, duel in enumerate(duels):
        assert duel.negative is not None
        progress(f"Training model {index + 1} of {len(duels)}", index / len(duels))
        first, second = classes[duel.negative], classes[duel.positive]
        both = union([first, second])
        shares = np.array([first.size, second.size]) / both.size
        pull = both.size * shares.prod() * (second.mean - first.mean)
        yield both, shares, np.outer(pull, [-1, 1])


def solve_if_regular(matrix: Floats, right: Floats) -> Floats | None:
    """None if an eigenvalue is near zero. Cholesky tells that in a tenth of their time."""
    try:
        np.linalg.cholesky(matrix - _REGULAR * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        return None
    return np.linalg.solve(matrix, right)
