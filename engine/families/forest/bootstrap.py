"""Bootstrap samples that an edit leaves alone.

Among n draws from n points, how often one point comes up is very nearly Poisson with mean 1. Here
each point rolls that number for itself, from its ticket, so no other point can change it.
"""

import math

import numpy as np

from engine.core.arrays import Ints
from engine.core.jobs import awaited, checkpoint, started
from engine.data.dataset import scramble
from engine.features.problem import Problem

# The chance of at most 0, 1, 2, … draws, out of 2⁶⁴.
_POISSON = (np.cumsum([1 / math.e / math.factorial(k) for k in range(12)]) * 2**64).astype(
    np.uint64
)
_HALF = np.uint64(32)
_QUICK_SORT = 100_000


def tree_seeds(seed: int, count: int) -> list[int]:
    seeds: list[int] = (scramble(np.arange(count) + (seed << 32)) >> _HALF).tolist()
    return seeds


def point_keys(problem: Problem) -> Ints:
    """A random number for each point. Repeated points share a ticket, but must be drawn apart."""
    assert problem.tickets is not None
    tickets = problem.tickets.astype(np.uint64)
    ordered, repeat = np.sort(tickets), np.zeros(len(tickets), np.uint64)
    checkpoint()
    if len(shared := ordered[1:][ordered[1:] == ordered[:-1]]):
        rows = np.flatnonzero(np.isin(tickets, shared))
        # They are numbered in an order that is not the rows'.
        position = (np.cos(np.arange(len(problem.features))) @ problem.features)[rows]
        keys = position, problem.labels[rows], tickets[rows]
        is_quick = len(rows) < _QUICK_SORT
        rows = rows[np.lexsort(keys) if is_quick else awaited(started(lambda: np.lexsort(keys)))]
        repeat[rows] = np.arange(len(rows)) - tickets[rows].searchsorted(tickets[rows])
    return scramble(scramble(tickets + (repeat << _HALF)) + np.uint64(problem.settings.seed))


def draws(keys: Ints, tree: int) -> Ints:
    """How often each point is in this tree's sample. If none would be, all are."""
    counts: Ints = _POISSON.searchsorted(scramble(scramble(keys + np.uint64(tree))))
    return counts if counts.any() else counts + 1
