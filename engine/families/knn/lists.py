"""Lists of training points of unequal lengths, handed out as padded batches of like length."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.jobs import checkpoint
from engine.families.knn.search import repeat
from engine.families.knn.voting import count

_BATCH = 1 << 17
# Padding a batch out to this many numbers costs less than starting another.
SMALL_BATCH = 1 << 15


@dataclass(frozen=True, eq=False)
class Lists:
    """A list per group and tile: the `counts` entries of `rows` from `starts` on.

    Voters may have been taken off the lists, and `counted` for each class and tile instead.
    """

    rows: Ints
    starts: Ints
    counts: Ints
    padding: int
    counted: Floats | None = None

    @classmethod
    def of(cls, groups: list[Ints], padding: int) -> "Lists":
        """The lists of a single tile."""
        counts = np.array([[len(rows)] for rows in groups])
        return cls(np.concatenate(groups), counts.cumsum(0) - counts, counts, padding)

    def of_tiles(self, tiles: Ints) -> "Lists":
        starts, counts = self.starts.take(tiles, 1), self.counts.take(tiles, 1)
        return replace(self, starts=starts, counts=counts, counted=self.counted_in(tiles))

    def counted_in(self, tiles: Ints, times: int = 1) -> Floats | None:
        return None if self.counted is None else repeat(self.counted.take(tiles, 1), times)

    def padded(self, items: Ints) -> Ints:
        """The lists at these flat places, one per column. The longer side is kept contiguous."""
        starts, counts = self.starts.take(items), self.counts.take(items)
        ranks = np.arange(counts.max())
        if upright := len(ranks) > len(items):
            starts, counts = starts[:, None], counts[:, None]
        else:
            ranks = ranks[:, None]
        rows = self.rows.take(starts + ranks, mode="clip")
        if counts.min() < len(ranks):
            np.putmask(rows, ranks >= counts, self.padding)
        return rows.T if upright else rows

    def by_group(self, tiles: Ints) -> Ints:
        """All the lists of these tiles, as groups × candidates × tiles."""
        groups, total = self.counts.shape
        rows = self.padded((np.arange(groups)[:, None] * total + tiles).ravel())
        return rows.reshape(-1, groups, len(tiles)).transpose(1, 0, 2)


class ShorterLists:
    """Collects what is kept of some lists, batch by batch."""

    def __init__(self, groups: int, tiles: int, padding: int) -> None:
        self._padding, self._filled = padding, 0
        self._parts: list[Ints] = [np.zeros(0, np.intp)]
        self._starts, self._counts = np.zeros((2, groups, tiles), np.intp)
        self._counted: Floats | None = None

    def add(self, items: Ints, rows: Ints, keep: Bools, counted: Floats | None) -> None:
        if counted is not None:
            if self._counted is None:
                self._counted = np.zeros((len(counted), self._counts.size))
            self._counted[:, items] = counted
        counts = count(keep).astype(np.intp)
        self._parts.append(rows.T.ravel().compress(keep.T.ravel()))
        self._counts.ravel()[items] = counts
        self._starts.ravel()[items] = counts.cumsum() - counts + self._filled
        self._filled += len(self._parts[-1])

    def finish(self) -> Lists:
        rows = np.concatenate(self._parts)
        return Lists(rows, self._starts, self._counts, self._padding, self._counted)


def batches(lengths: Ints, width: int) -> Iterator[Ints]:
    """Deal out items so that little padding is needed. Each entry takes `width` numbers."""
    # Sixteen-bit keys sort in linear time.
    small = len(lengths) and lengths.max() < 1 << 15
    order = np.argsort(lengths.astype(np.int16) if small else lengths, kind="stable")
    ordered, end = lengths.take(order), len(order)
    while end:
        checkpoint()
        longest = int(ordered[end - 1])
        alike = end - int(ordered.searchsorted(longest - longest // 2))
        cost = max(longest, 1) * width
        start = max(0, end - max(1, SMALL_BATCH // cost, min(alike, _BATCH // cost)))
        yield order[start:end]
        end = start


def runs(costs: Ints, budget: int) -> Iterator[Ints]:
    """Cut items into runs that cost about `budget` each."""
    if len(costs):
        edges = np.flatnonzero(np.diff(costs.cumsum() // budget)) + 1
        yield from np.split(np.arange(len(costs)), edges)
