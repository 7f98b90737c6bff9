"""Finding the training points near a query."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Ints, allocate, blocks
from engine.core.caching import cached_property
from engine.core.jobs import awaited, started
from engine.data.dataset import row_hashes
from engine.families.knn.shortlist import Shortlister
from engine.families.knn.voting import TIE, kth_distances

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

ORDERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
# With more features than this, a k-d tree visits nearly every point anyway.
_WIDEST_TREE = 10


def norm(offsets: Floats, metric: str) -> Floats:
    """The length of each vector along the first axis."""
    if metric == "euclidean":
        squares = np.einsum("f...,f...->...", offsets, offsets)
        lengths: Floats = np.sqrt(squares)
    else:
        lengths = np.linalg.norm(offsets, ORDERS[metric], axis=0)
    return lengths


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
class _Group:
    """Some of the training points, searched together."""

    rows: Ints
    features: Floats
    metric: str
    _measured: int = 0
    _tree: "Future[cKDTree[None, None]] | None" = None

    @cached_property
    def _by_rows(self) -> Floats:
        points = allocate(*self.features.T.shape)
        for block in blocks(*points.shape):
            points[block] = self.features[:, block].T
        return points

    @cached_property
    def _shortlister(self) -> Shortlister:
        return Shortlister(self.features)

    def nearest(self, queries: Floats, count: int) -> tuple[Floats, Ints]:
        """The `count` nearest, in order; there must be that many."""
        width, total = self.features.shape
        planted = self._tree is not None
        if width <= _WIDEST_TREE and not planted and queries.shape[1] < 1000 < total:
            nearby = self._around(queries, count)
            if len(nearby) < total // 4:
                part = _Group(self.rows[nearby], self.features.take(nearby, 1), self.metric)
                return part.nearest(queries, count)
        distances = np.empty((count, queries.shape[1]))
        found = np.empty(distances.shape, np.intp)
        # Until the queries add up, measuring every distance is quicker than planting the tree.
        few = queries.shape[1] <= 12 or queries.shape[1] * total < 50_000
        self._measured += queries.shape[1] * total
        few &= self._measured < 1_000_000
        use_tree = width <= _WIDEST_TREE and (planted or not few or total > 200_000)
        search, cost = self._measure_all, self._cost
        if use_tree:
            search, cost = self._ask_tree, count * width**2 // 2
        elif width > _WIDEST_TREE and self.metric == "euclidean":
            # A matrix product is quick only for many queries at once.
            search, cost = self._measure_shortlists, max(count, total // 40)
        for block in blocks(queries.shape[1], cost):
            near, which = search(queries[:, block], count)
            distances[:, block], found[:, block] = near.T, which.T
        return distances, self.rows[found]

    def _around(self, queries: Floats, count: int) -> Ints:
        """Points that include the `count` nearest to each query: few, if the queries huddle."""
        first = queries[:, :1]
        distances = np.empty(len(self.rows))
        for block in blocks(len(distances), len(first)):
            distances[block] = norm(self.features[:, block] - first, self.metric)
        limit = np.partition(distances, count - 1)[count - 1]
        limit += 2 * norm(queries - first, self.metric).max()
        return np.flatnonzero(distances <= limit * (1 + TIE))

    def _ask_tree(self, queries: Floats, count: int) -> tuple[Floats, Ints]:
        from scipy.spatial import cKDTree

        self._tree = self._tree or started(lambda: cKDTree(self.features.T, balanced_tree=False))
        workers = -1 if queries.size * count > 20_000 else 1
        tree = awaited(self._tree)
        near, which = tree.query(queries.T, count, p=ORDERS[self.metric], workers=workers)
        return np.reshape(near, (-1, count)), np.reshape(which, (-1, count))

    @property
    def _cost(self) -> int:
        """Of measuring every distance from one query."""
        return min(len(self.rows) * (1 + len(self.features) // 32) // 8, 4096)

    def _measure_all(self, queries: Floats, count: int) -> tuple[Floats, Ints]:
        which = np.empty((queries.shape[1], count), np.intp)
        for block in blocks(len(which), self._cost):
            which[block] = np.argpartition(self._distances(queries[:, block]), count - 1)[:, :count]
        return _first(self._measure(queries, which), which, count)

    def _measure_shortlists(self, queries: Floats, count: int) -> tuple[Floats, Ints]:
        if (found := self._shortlister.shortlists(queries, count)) is None:
            return self._measure_all(queries, count)
        which, lengths = found
        near = self._measure(queries, which)
        near[np.arange(which.shape[1]) >= lengths[:, None]] = np.inf
        return _first(near, which, count)

    def _measure(self, queries: Floats, which: Ints) -> Floats:
        """From each query to its row of points."""
        near = np.empty(which.shape)
        for block in blocks(len(which), which.shape[1] * len(queries)):
            offsets = self.features.take(which[block], 1)
            offsets -= queries[:, block, None]
            near[block] = norm(offsets, self.metric)
        return near

    def _distances(self, queries: Floats) -> Floats:
        """From each query to every point."""
        if len(queries) <= _WIDEST_TREE:
            return norm(self.features[:, None, :] - queries[:, :, None], self.metric)
        from scipy.spatial.distance import cdist

        points = self._by_rows
        if self.metric == "chebyshev":
            return cdist(queries.T, points, "chebyshev")
        return cdist(queries.T, points, "cityblock" if self.metric == "manhattan" else "euclidean")


def _first(distances: Floats, which: Ints, count: int) -> tuple[Floats, Ints]:
    """The `count` nearest of each row, in order."""
    order = distances.argsort(1)[:, :count]
    return np.take_along_axis(distances, order, 1), np.take_along_axis(which, order, 1)


class Index:
    """Searches all the points as one group, or each class as a group of its own."""

    def __init__(self, features: Floats, labels: Ints, k: int, metric: str, groups: int) -> None:
        self.k, self.metric, self.group_count = k, metric, groups
        self.source_rows, copies = thin_duplicates(features, labels, k)
        if copies is not None:
            features, labels = features.take(self.source_rows, 1), labels[self.source_rows]
        self.padding = len(labels)
        self.features = allocate(len(features), self.padding + 1)
        for block in blocks(self.padding, len(features)):
            self.features[:, block] = features[:, block]
        self.features[:, -1] = np.inf
        self.labels = np.append(labels, 0).astype(np.uint8)
        self.copies = None if copies is None else np.append(copies, 0)
        if groups == 1:
            self._groups = [_Group(np.arange(len(labels)), features, metric)]
        else:
            members = [np.flatnonzero(labels == group) for group in range(groups)]
            self._groups = [_Group(rows, features.take(rows, 1), metric) for rows in members]

    @property
    def has_trees(self) -> bool:
        return len(self.features) <= _WIDEST_TREE

    @property
    def members(self) -> list[Ints]:
        return [group.rows for group in self._groups]

    def horizon(self, distances: Floats) -> Floats:
        """Beyond this distance nobody votes, group by group."""
        return kth_distances(distances, self.k)[0] * (1 + 4 * TIE)

    def search(self, queries: Floats) -> Iterator[tuple[Ints, Candidates]]:
        """Yield batches of queries with everyone who votes. Lists grow until they are complete."""
        pending, count = np.arange(queries.shape[1]), self.k + 1
        sizes = np.array([[len(group.rows)] for group in self._groups])
        while len(pending):
            count, unfinished = min(count, int(sizes.max())), []
            for block in blocks(len(pending), count * len(sizes) // 2):
                batch = pending[block]
                found = self._nearest(queries.take(batch, 1), count)
                limit = found.distances[:, min(self.k, count) - 1] * (1 + 4 * TIE)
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
            distances[:have], rows[:have] = group.nearest(queries, have)
        return found
