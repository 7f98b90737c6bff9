"""Who votes somewhere in a tile, who votes everywhere in it, and whether that fixes the winner."""

from abc import ABC, abstractmethod

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, is_row
from engine.core.caching import cached_property
from engine.core.jobs import checkpoint
from engine.families.knn.search import norm
from engine.families.knn.space import Sight, Space
from engine.families.knn.voting import FAR, TIE, Ballot, count, kth_distances


class VoteBounds(ABC):
    """Candidates (`rows`) for some tiles, one tile to a column. They must include every voter.

    No point has a say in a tile if it lies beyond the `reach` from the tile's middle.
    """

    rows: Ints
    reach: Floats
    _has_k_voters: Bools | bool = True

    @property
    @abstractmethod
    def ballot(self) -> Ballot:
        """The vote in each tile's middle."""

    @property
    @abstractmethod
    def maybe(self) -> Bools:
        """Those who may vote: all but those whom k others beat all over the tile."""

    @property
    @abstractmethod
    def surely(self) -> Bools:
        """Those who vote everywhere: they always beat all but the k nearest to the middle."""

    @abstractmethod
    def countable(self) -> Bools:
        """Those who need only be counted: they always beat the k-th, and never break a tie."""

    @abstractmethod
    def _is_nearer(self, tiles: Ints, own: Bools, rivals: Bools) -> Bools:
        """Whether one of its `own` candidates beats all the `rivals` all over each tile."""

    def _votes(self, ballot: Ballot) -> tuple[Floats, Floats]:
        """The fewest and the most votes that each class can get in the tile."""
        return ballot.tally(self.surely), ballot.tally(self.maybe)

    def shares(self, ballot: Ballot) -> tuple[Floats, Floats]:
        """The lowest and the highest share that each of two classes can get in the tile."""
        fewest, most = self._votes(ballot)
        if not ballot.weighted:
            fewest = np.maximum(fewest, np.where(self._has_k_voters, ballot.k - most[::-1], 0))
        highest = most / np.where(most > 0, most + fewest[::-1], 1)
        return 1 - highest[::-1], highest

    def holds(self, ballot: Ballot) -> Bools:
        """Where the winner of this vote in the middle of a tile wins all over it."""
        winner = is_row(ballot.winner, ballot.classes)
        fewest, most = self._votes(ballot)
        least, most = (fewest * winner).max(0), most * ~winner
        if ballot.weighted:
            clear: Bools = most.max(0) * (1 + 4 * TIE) <= least
            return clear
        # At least k points vote, and those who are not rivals are the winner's.
        floor = np.where(self._has_k_voters, ballot.k - most.sum(0), 0)
        least = np.maximum(least, floor)
        strongest = most.max(0)
        holds: Bools = strongest < least
        level = np.flatnonzero(strongest == least)
        if len(level):
            labels = ballot.labels[:, level]
            draws_level = most[labels, level] == least[level]
            holds[level] = self._is_nearer(level, labels == ballot.winner[level], draws_level)
        return holds


class BoxBounds(VoteBounds):
    """A tile is a box in the space, which reaches `spread` to either side of its `middle`."""

    def __init__(
        self, space: Space, rows: Ints, middle: Floats, spread: Floats, counted: Floats | None
    ) -> None:
        self.rows, self._space, self._spread, metric = rows, space, spread[:, None], space.metric
        self._offsets, self._keys, self._base = space.measure(rows, middle)
        self.distances: Floats = metric.length(self._keys)
        self.edge = kth, _ = kth_distances(self.distances, space.index.k, counted)
        self._counted = counted
        self._has_k_voters = kth < FAR
        self._radius = norm(spread, space.index.metric)
        self._inner = self.distances <= kth
        centroid = np.einsum("fcn,cn->fn", self._offsets, self._inner * 1.0) / count(self._inner)
        self._low, self._high = self._key_range(centroid[:, None])
        # Keys closer than the margin may be tied, or may have swapped places by rounding.
        farthest = self._radius + (kth if kth.max() < FAR else _most(self.distances, self._inner))
        leeway = 2 * space.blur + 4 * TIE * farthest
        self._margin = metric.key(farthest + leeway) - metric.key(farthest)
        self.reach: Floats = kth + 2 * (self._radius + leeway)

    @cached_property
    def ballot(self) -> Ballot:
        return self._space.index.ballot(self.distances, self.rows, self.edge[0], self._counted)

    def _key_range(self, anchor: Floats) -> tuple[Floats, Floats]:
        # One list can hold millions of points.
        checkpoint()
        sight = Sight(self._offsets, self._keys, self._base, self._spread)
        return self._space.metric.key_range(sight, anchor)

    @cached_property
    def maybe(self) -> Bools:
        checkpoint()
        marks: Bools = self._low <= _most(self._high, self._inner) + self._margin
        index, length = self._space.index, len(marks)
        if length > 2 * index.k + 24 and count(marks).max() > 0.7 * length:
            # A crowd far from the anchor stays whole. Anchored at one of its own, it thins out.
            anchor = self._offsets[:, length // 3, None]
            low, high = self._key_range(anchor)
            rounding = TIE * self._space.metric.key(norm(anchor[:, 0], index.metric))
            marks &= low <= kth_distances(high, index.k, self._counted)[0] + self._margin + rounding
        return marks

    @cached_property
    def surely(self) -> Bools:
        kth, following = self.edge
        outer = self.distances >= following
        surely: Bools = self._high < _least(self._low, outer) - self._margin
        if (kth == following).any():
            # Points on the same spot as the k-th cannot push one another out.
            last = (self.distances == kth).argmax(0)
            spot = self._offsets[:, last, np.arange(len(last))]
            same_spot = (self._offsets == spot[:, None]).all(0) & (self.distances == kth)
            surely |= same_spot & (
                self._high < _least(self._low, outer & ~same_spot) - self._margin
            )
        return surely

    def countable(self) -> Bools:
        ballot = self.ballot
        limit = _least(self._low, self.distances >= self.edge[0]) - self._margin
        nearest = ballot.least_by_class(self._high, ballot.labels) + self._margin
        marks: Bools = self._low > np.take_along_axis(nearest, ballot.labels, 0)
        marks &= self._high < limit
        return marks

    def _votes(self, ballot: Ballot) -> tuple[Floats, Floats]:
        if not ballot.weighted:
            return super()._votes(ballot)
        shift = self._radius + self._space.blur + 1e-150
        return (
            ballot.tally(self.surely / (self.distances + shift)),
            ballot.tally(self.maybe / np.maximum(self.distances - shift, 1e-150)),
        )

    def _is_nearer(self, tiles: Ints, own: Bools, rivals: Bools) -> Bools:
        best = _least(self._high[:, tiles], own) + self._margin[tiles]
        is_nearer: Bools = best < _least(self._low[:, tiles], rivals)
        return is_nearer


def _most(values: Floats, marks: Bools) -> Floats:
    most: Floats = np.where(marks, values, -np.inf).max(0)
    return most


def _least(values: Floats, marks: Bools) -> Floats:
    least: Floats = np.where(marks, values, np.inf).min(0)
    return least
