"""Short cuts for one-vs-one, which has up to 435 regressions to solve."""

from collections.abc import Iterator

import numpy as np

from engine.core.arrays import Floats, gather
from engine.core.jobs import progress
from engine.features.problem import Problem
from engine.features.projection import scatter
from engine.model.strategies import Duel

# Well above the eigenvalues that the plain solution takes for zero.
_REGULAR = 1e-8


def sums_of_pairs(
    problem: Problem, duels: list[Duel]
) -> Iterator[tuple[int, Floats, Floats, Floats, Floats]]:
    """What `solve` takes, for each pair of classes. Each point is visited only once."""
    counts, means, scatters = np.bincount(problem.labels), [], []
    for label in range(problem.classes):
        own = gather(problem.features.T, np.flatnonzero(problem.labels == label)).T
        means.append(own.mean(1))
        scatters.append(scatter(own))
    for index, (second, first) in enumerate(duels):
        assert first is not None
        progress(f"Training model {index + 1} of {len(duels)}", index / len(duels))
        count, gap = int(counts[first] + counts[second]), means[second] - means[first]
        shares = counts[[first, second]] / count
        pull = count * shares.prod() * gap
        total = scatters[first] + scatters[second] + np.outer(pull, gap)
        yield count, means[first] + shares[1] * gap, shares, total, np.outer(pull, [-1, 1])


def solve_if_regular(matrix: Floats, right: Floats) -> Floats | None:
    """None if an eigenvalue is near zero. Cholesky tells that in a tenth of their time."""
    try:
        np.linalg.cholesky(matrix - _REGULAR * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        return None
    return np.linalg.solve(matrix, right)
