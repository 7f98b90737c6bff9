"""Finding the training points near a query."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Ints, allocate, blocks
from engine.core.caching import cached_property
from engine.core.jobs import awaited, checkpoint, on_threads, started, usable_cores
from engine.data.dataset import row_hashes
from engine.families.knn.shortlist import QUERIES_AT_ONCE, Shortlister
from engine.families.knn.voting import TIE, kth_distances

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

ORDERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
# With more features than this, a k-d tree visits nearly every point anyway.
_WIDEST_TREE = 10
# Past this many times the k-th distance, no rounding can make a point tie with it.
_BEYOND_TIES = 1 + 4 * TIE
# Fewer than this do not pay for another thread.
_NUMBERS_PER_CORE = 50_000_000
# Laying wide points out for a search takes as long as measuring them from so many queries.
_FEW_QUERIES = 4

# A row for each query: the distances of its nearest points in order, and their rows.
Nearest = tuple[Floats, Ints]


def norm(offsets: Floats, metric: str) -> Floats:
    """The length of each vector along the first axis."""
    if metric == "euclidean":
        squares = np.einsum("f...,f...->...", offsets, offsets)
        lengths: Floats = np.sqrt(squares)
    else:
        lengths = np.linalg.norm(offsets, ORDERS[metric], axis=0)
    return lengths


def distances_from(query: Floats, features: Floats, metric: str) -> Floats:
    """From one column to each of many, cancellably."""
    distances = np.empty(features.shape[1])
    for block in blocks(len(distances), len(query)):
        distances[block] = norm(features[:, block] - query, metric)
    return distances


def look_up(table: NDArray[Any], rows: Ints) -> NDArray[Any]:
    """Look up `rows` along the last axis, keeping their layout in memory."""
    if rows.flags.c_contiguous:
        return table.take(rows, -1)
    return table.take(rows.T, -1).swapaxes(-1, -2)


def repeat(table: NDArray[Any], times: int) -> NDArray[Any]:
    """All the columns, and then all of them again, keeping their layout in memory."""
    return table if times == 1 else np.concatenate([table] * times, -1)


class Candidates(NamedTuple):
    """Training `rows` and their `distances`, as groups × candidates × queries.

    A list that runs out is padded with an infinitely far row, one past the last.
    """

    distances: Floats
    rows: Ints


def thin_duplicates(features: Floats, labels: Ints, k: int) -> tuple[Ints, Floats | None]:
    """Keep at most k + 1 equal points of a class, the first standing in for all those dropped.

    Equal points vote together, so a heap of them would otherwise have to be listed in full.
    Returns the rows kept, and how many points each stands for if that is ever more than one.
    """
    keys = row_hashes(features.T) + labels.astype(np.uint64)
    ordered = np.sort(keys)
    if not (ordered[k + 1 :] == ordered[: -k - 1]).any():
        return np.arange(len(labels)), None
    order = np.argsort(keys)
    _, starts, counts = np.unique(ordered, return_index=True, return_counts=True)
    rank = np.arange(len(keys)) - np.repeat(starts, counts)
    copies = np.ones(len(keys))
    copies[starts] += np.maximum(counts - k - 1, 0)
    return order[rank <= k], copies[rank <= k]


@dataclass(eq=False)
class _NarrowGroup:
    """Some of the training points, with few enough features for a k-d tree."""

    rows: Ints
    features: Floats
    metric: str
    _measured: int = 0
    _building: "Future[cKDTree[None, None]] | None" = None

    def nearest(self, queries: Floats, count: int) -> Nearest:
        (width, total), asked = self.features.shape, queries.shape[1]
        if self._building is None and asked < 1000 < total:
            nearby = self._around(queries, count)
            if len(nearby) < total // 4:
                part = _NarrowGroup(self.rows[nearby], self.features.take(nearby, 1), self.metric)
                return part.nearest(queries, count)
        # Until the queries add up, measuring every distance is quicker than building the tree.
        self._measured += asked * total
        are_few = (asked <= 12 or asked * total < 50_000) and self._measured < 1_000_000
        if self._building is None and are_few and total <= 200_000:
            search, cost = self._measure_all, total // 8
        else:
            search, cost = self._ask_tree, count * width**2 // 2
        return _joined([search(queries[:, block], count) for block in blocks(asked, cost)])

    def _around(self, queries: Floats, count: int) -> Ints:
        """Points that include the `count` nearest to each query: few, if the queries huddle."""
        first = queries[:, :1]
        distances = distances_from(first, self.features, self.metric)
        limit = np.partition(distances, count - 1)[count - 1]
        limit += 2 * norm(queries - first, self.metric).max()
        return np.flatnonzero(distances <= limit * (1 + TIE))

    @cached_property
    def _tree(self) -> "cKDTree[None, None]":
        from scipy.spatial import cKDTree

        # A cancelled job leaves it building, for the next to use.
        self._building = self._building or started(
            lambda: cKDTree(self.features.T, balanced_tree=False)
        )
        return awaited(self._building)

    def _ask_tree(self, queries: Floats, count: int) -> Nearest:
        workers = -1 if queries.size * count > 20_000 else 1
        near, which = self._tree.query(queries.T, count, p=ORDERS[self.metric], workers=workers)
        return np.reshape(near, (-1, count)), self.rows[np.reshape(which, (-1, count))]

    def _measure_all(self, queries: Floats, count: int) -> Nearest:
        distances = norm(self.features[:, None, :] - queries[:, :, None], self.metric)
        near, which = _least(distances, count)
        return near, self.rows[which]


class _WideGroup:
    """Some of the training points, with so many features that each must be looked at."""

    def __init__(self, rows: Ints, features: Floats, metric: str) -> None:
        self.rows, self._features, self._metric = rows, features, metric
        self._is_laid_out, self._measured, self._laying_out = False, 0, Lock()

    @cached_property
    def _points(self) -> Floats:
        points = allocate(*self._features.T.shape)
        for block in blocks(*points.shape):
            points[block] = self._features[:, block].T
        return points

    @cached_property
    def _shortlister(self) -> Shortlister:
        return Shortlister(self._points)

    def _search(self) -> Callable[..., Nearest]:
        """Jobs that ask at the same time wait for one copy of the points, and make no second."""
        while not self._laying_out.acquire(timeout=0.02):
            checkpoint()
        try:
            if self._metric == "euclidean":
                return partial(self._measure_shortlists, self._shortlister)
            return partial(self._measure_all, self._points)
        finally:
            self._laying_out.release()

    def nearest(self, queries: Floats, count: int) -> Nearest:
        if not self._is_laid_out and self._measured + queries.shape[1] <= _FEW_QUERIES:
            self._measured += queries.shape[1]
            each = [distances_from(one[:, None], self._features, self._metric) for one in queries.T]
            near, which = _least(np.array(each), count)
            return near, self.rows[which]
        search, self._is_laid_out = partial(self._search(), count=count), True
        numbers = self._features.size * queries.shape[1]
        cores = min(usable_cores(), 1 + numbers // _NUMBERS_PER_CORE)
        # As many batches for each core, and all of one size.
        rounds = -(-queries.shape[1] // (cores * QUERIES_AT_ONCE))
        batches = np.array_split(queries, min(cores * rounds, queries.shape[1]), axis=1)
        return _joined(on_threads(search, batches, cores))

    def _measure_shortlists(self, shortlister: Shortlister, queries: Floats, count: int) -> Nearest:
        if (found := shortlister.shortlists(queries, count)) is None:
            return self._measure_all(self._points, queries, count)
        which, lengths = found
        distances = np.empty(which.shape)
        for block in blocks(len(which), which.shape[1] * len(queries)):
            offsets = self._points.take(which[block], 0)
            offsets -= np.ascontiguousarray(queries.T[block, None])
            distances[block] = norm(offsets.T, self._metric).T
        distances[np.arange(which.shape[1]) >= lengths[:, None]] = np.inf
        near, places = _least(distances, count)
        return near, self.rows[np.take_along_axis(which, places, 1)]

    def _measure_all(self, points: Floats, queries: Floats, count: int) -> Nearest:
        from scipy.spatial.distance import cdist

        metric: Any = "cityblock" if self._metric == "manhattan" else self._metric
        found = []
        for block in blocks(queries.shape[1], len(self.rows) // 8):
            asked = np.ascontiguousarray(queries[:, block].T)
            parts = blocks(len(self.rows), asked.size // 32)
            found.append(_least(np.hstack([cdist(asked, points[p], metric) for p in parts]), count))
        near, which = _joined(found)
        return near, self.rows[which]


def _least(distances: Floats, count: int) -> Nearest:
    """The `count` least of each row in order, and their columns."""
    which = np.argpartition(distances, count - 1)[:, :count]
    near = np.take_along_axis(distances, which, 1)
    order = near.argsort(1)
    return np.take_along_axis(near, order, 1), np.take_along_axis(which, order, 1)


def _joined(parts: list[Nearest]) -> Nearest:
    distances, rows = zip(*parts, strict=True)
    return parts[0] if len(parts) == 1 else (np.vstack(distances), np.vstack(rows))


class Index:
    """Searches all the points as one group, or each class as a group of its own."""

    def __init__(self, features: Floats, labels: Ints, k: int, metric: str, groups: int) -> None:
        self.k, self.metric, self.group_count = k, metric, groups
        self.source_rows, copies = thin_duplicates(features, labels, k)
        if copies is not None:
            features, labels = features.take(self.source_rows, 1), labels[self.source_rows]
        self.padding = len(labels)
        self._features = features
        self.labels = np.append(labels, 0).astype(np.uint8)
        self.copies = None if copies is None else np.append(copies, 0)
        group_of = _NarrowGroup if self.has_trees else _WideGroup
        if groups == 1:
            self._groups = [group_of(np.arange(len(labels)), features, metric)]
        else:
            members = [np.flatnonzero(labels == group) for group in range(groups)]
            self._groups = [group_of(rows, features.take(rows, 1), metric) for rows in members]

    @cached_property
    def features(self) -> Floats:
        """With a column for the padding."""
        padded = allocate(len(self._features), self.padding + 1)
        for block in blocks(self.padding, len(padded)):
            padded[:, block] = self._features[:, block]
        padded[:, -1] = np.inf
        return padded

    @property
    def has_trees(self) -> bool:
        return len(self._features) <= _WIDEST_TREE

    @property
    def members(self) -> list[Ints]:
        return [group.rows for group in self._groups]

    def horizon(self, distances: Floats) -> Floats:
        """Beyond this distance nobody votes, group by group."""
        return kth_distances(distances, self.k)[0] * _BEYOND_TIES

    def search(self, queries: Floats) -> Iterator[tuple[Ints, Candidates]]:
        """Yield batches of queries with everyone who votes. Lists grow until they are complete."""
        pending, count = np.arange(queries.shape[1]), self.k + 1
        sizes = np.array([[len(group.rows)] for group in self._groups])
        while len(pending):
            count, unfinished = min(count, int(sizes.max())), []
            for block in blocks(len(pending), count * len(sizes) // 2):
                batch = pending[block]
                found = self._nearest(queries.take(batch, 1), count)
                limit = found.distances[:, min(self.k, count) - 1] * _BEYOND_TIES
                done = ((found.distances[:, -1] > limit) | (sizes <= count)).all(0)
                unfinished.append(batch[~done])
                if done.all():
                    yield batch, found
                elif done.any():
                    yield batch[done], Candidates(*(part.compress(done, 2) for part in found))
            pending, count = np.concatenate(unfinished), count * 3

    def _nearest(self, queries: Floats, count: int) -> Candidates:
        shape = (len(self._groups), count, queries.shape[1])
        found = Candidates(np.full(shape, np.inf), np.full(shape, self.padding))
        for group, distances, rows in zip(self._groups, *found, strict=True):
            have = min(count, len(group.rows))
            distances.T[:, :have], rows.T[:, :have] = group.nearest(queries, have)
        return found
