"""The vote of `fit.py` on arrays with a row per candidate and a column per query."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, is_row
from engine.core.caching import cached_property
from engine.model.rules import Scores, Unit, first_true

# Distances or weighted votes this close, relatively, are tied: 0.3 − 0.2 should equal 0.2 − 0.1.
TIE = 1e-11
FAR = 1e300
# Up to this many classes, counting each in turn is quicker than one pass for all.
_FEW_CLASSES = 8


def count(marks: Bools) -> Ints:
    """How many are marked in each column. Short columns are quicker to add up as bytes."""
    is_short = marks.shape[-2] < 256
    counts: Ints = marks.view(np.uint8).sum(-2, dtype=np.uint8 if is_short else np.intp)
    return counts


def kth_distances(
    distances: Floats, k: int, counted: Floats | None = None
) -> tuple[Floats, Floats]:
    """The k-th and the next distance along the second last axis; huge where there is none.

    Voters who are `counted` already take up that many of the k places.
    """
    ranked = distances.swapaxes(-2, 0)
    length, far = len(ranked), FAR if ranked.dtype == float else np.inf
    if counted is not None:
        ordered, ranks = np.sort(ranked, axis=0), k - counted.sum(0).astype(np.intp)
        each = np.arange(len(ranks))
        following = np.where(ranks < length, ordered[ranks % length, each], far)
        return ordered[ranks - 1, each], np.minimum(following, far)
    from_top = length - k + 1
    # Sorting goes column by column. For many short columns, whole rows at a time are quicker.
    if length > k and length * min(from_top, k + 1) <= min(120, ranked[0].size // 30):
        if from_top <= k + 1:
            *_, following, kth = _extremes(ranked, from_top, np.maximum, np.minimum)
        else:
            *_, kth, following = _extremes(ranked, k + 1, np.minimum, np.maximum)
        return np.minimum(kth, far), np.minimum(following, far)
    if length > 4 * k + 256:
        ranked = np.partition(ranked, k, axis=0)[: k + 1]
    ordered = np.sort(ranked, axis=0)
    kth, following = (
        np.minimum(ordered[rank], far) if rank < length else np.full_like(ordered[0], far)
        for rank in (k - 1, k)
    )
    return kth, following


def _extremes(rows: Floats, count: int, better: np.ufunc, worse: np.ufunc) -> list[Floats]:
    """Each column's `count` best values, in order, by insertion."""
    best: list[Floats] = []
    for row in rows:
        for rank, held in enumerate(best):
            best[rank] = better(held, row)
            if rank < count - 1:
                row = worse(held, row)
        if len(best) < count:
            best.append(row)
    return best


def vote_scores(shares: Floats, winner: Ints) -> Scores:
    """The nudge hands a tie for the highest share to the winner."""
    won = is_row(winner, len(shares))
    return Scores(shares, shares + 4 * TIE * won, won, TIE, Unit.SHARE)


def leaders(votes: Floats) -> Bools:
    leading: Bools = votes >= votes.max(0) * (1 - TIE)
    return leading


def break_tie(nearest: Floats) -> Ints:
    """The first of the classes whose `nearest` voter is nearest. Only leaders may be finite."""
    return first_true(nearest <= nearest.min(0) * (1 + TIE))


def _cells(labels: Ints) -> Ints:
    """Where each candidate falls in a flat classes × queries table."""
    queries = labels.shape[1]
    return (np.multiply(labels, queries, dtype=np.intp) + np.arange(queries)).ravel()


@dataclass(frozen=True, eq=False)
class Ballot:
    """The candidates near each query, in any order; they must include all who vote.

    A candidate stands for `copies` points on the same spot, or for one if that is None. `kth` is
    the k-th distance, if it is known already. `counted` has each class's votes from those who are
    not listed. They must be nearer than the k-th, and not the nearest of their class.
    """

    distances: Floats
    labels: Ints
    copies: Floats | None
    classes: int
    k: int
    weighted: bool
    kth: Floats | None = None
    counted: Floats | None = None

    @cached_property
    def _radius(self) -> Floats:
        if self.kth is not None:
            return self.kth
        return kth_distances(self.distances, self.k, self.counted)[0]

    @cached_property
    def _cells(self) -> Ints:
        return _cells(self.labels)

    @cached_property
    def is_class(self) -> Bools:
        marks: Bools = self.labels == np.arange(self.classes, dtype=np.uint8)[:, None, None]
        return marks

    def tally(self, say: Floats | Bools) -> Floats:
        say = say if self.copies is None else say * self.copies
        shape = self.classes, self.distances.shape[1]
        votes: Floats
        if say.dtype == bool and self.classes <= _FEW_CLASSES:
            votes = count(self.is_class & say.view(bool)).astype(float)
        else:
            cells = np.bincount(self._cells, say.ravel(), shape[0] * shape[1])
            votes = np.asarray(cells, float).reshape(shape)
        return votes if self.counted is None else votes + self.counted

    @property
    def voters(self) -> Bools:
        return self.distances <= self._radius * (1 + TIE)

    def say(self, voters: Bools) -> Floats | Bools:
        """What each vote counts for. A point exactly on the query silences those that are not."""
        if not self.weighted:
            return voters
        weights = np.ones_like(self.distances)
        np.divide(self.distances.min(0), self.distances, out=weights, where=self.distances > 0)
        return weights * voters

    @cached_property
    def votes(self) -> Floats:
        return self.tally(self.say(self.voters))

    def least_by_class(self, values: Floats, labels: Ints) -> Floats:
        """Each class's least value in each column."""
        least = np.full((self.classes, values.shape[1]), np.inf)
        np.minimum.at(least.ravel(), _cells(labels), values.astype(float, "C", copy=False).ravel())
        return least

    @cached_property
    def _leading(self) -> Bools:
        return leaders(self.votes)

    @cached_property
    def ties(self) -> tuple[Ints, Floats]:
        """The queries whose vote is tied, and how near each leading class comes to them."""
        tied = np.flatnonzero(count(self._leading) > 1)
        nearest = self.least_by_class(self.distances.take(tied, 1), self.labels.take(tied, 1))
        return tied, np.where(self._leading.take(tied, 1), nearest, np.inf)

    @cached_property
    def winner(self) -> Ints:
        winner, (tied, nearest) = first_true(self._leading), self.ties
        winner[tied] = break_tie(nearest)
        return winner

    @property
    def shares(self) -> Floats:
        shares: Floats = self.votes / self.votes.sum(0)
        return shares

    def one_against_rest(self, positive: Ints | int) -> "Ballot":
        """The same candidates in a binary vote, with class 1 for `positive`."""
        labels = (self.labels == positive).view(np.uint8)
        if (counted := self.counted) is not None:
            own = counted[positive, np.arange(counted.shape[1])]
            counted = np.stack([counted.sum(0) - own, own])
        return replace(self, labels=labels, classes=2, kth=self._radius, counted=counted)

    @cached_property
    def claim(self) -> "Ballot":
        """The winner against all the rest."""
        return self.one_against_rest(self.winner)
