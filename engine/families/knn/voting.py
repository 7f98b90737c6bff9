"""The vote of `fit.py` on arrays with a row per candidate and a column per query."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, is_row
from engine.core.caching import cached_property
from engine.model.rules import Scores, Unit, first_true

# Distances or weighted votes this close, relatively, are tied: 0.3 − 0.2 should equal 0.2 − 0.1.
TIE = 1e-11
FAR = 1e300


def kth_distances(distances: Floats, k: int) -> tuple[Floats, Floats]:
    """The k-th and the next distance along the second last axis; huge where there is none."""
    ranked = distances.swapaxes(-2, 0)
    length = len(ranked)
    from_top = length - k + 1
    # Sorting goes column by column. For many short columns, whole rows at a time are quicker.
    if length > k and length * min(from_top, k + 1) <= min(60, ranked[0].size // 30):
        if from_top <= k + 1:
            *_, following, kth = _extremes(ranked, from_top, np.maximum, np.minimum)
        else:
            *_, kth, following = _extremes(ranked, k + 1, np.minimum, np.maximum)
        return np.minimum(kth, FAR), np.minimum(following, FAR)
    if length > 4 * k + 256:
        ranked = np.partition(ranked, k, axis=0)[: k + 1]
    ordered = np.sort(ranked, axis=0)
    kth, following = (
        np.minimum(ordered[rank], FAR) if rank < length else np.full_like(ordered[0], FAR)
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


def break_tie(leading: Bools, nearest: Floats) -> Ints:
    """Of the leading classes, the first of those whose `nearest` voter is nearest."""
    nearest = np.where(leading, nearest, np.inf)
    return first_true(nearest <= nearest.min(0) * (1 + TIE))


@dataclass(frozen=True, eq=False)
class Ballot:
    """The candidates near each query, in any order; they must include all who vote.

    A candidate stands for `copies` points on the same spot, or for one if that is None. `kth` is
    the k-th distance, if it is known already.
    """

    distances: Floats
    labels: Ints
    copies: Floats | None
    classes: int
    k: int
    weighted: bool
    kth: Floats | None = None

    @cached_property
    def _radius(self) -> Floats:
        return kth_distances(self.distances, self.k)[0] if self.kth is None else self.kth

    @cached_property
    def _cells(self) -> Ints:
        """Where each candidate falls in a flat classes × queries table."""
        queries = self.distances.shape[1]
        return np.multiply(self.labels, queries, dtype=np.intp) + np.arange(queries)

    def tally(self, say: Floats | Bools) -> Floats:
        say = say if self.copies is None else say * self.copies
        queries = self.distances.shape[1]
        cells = np.bincount(self._cells.ravel(), say.ravel(), self.classes * queries)
        return np.asarray(cells, float).reshape(self.classes, queries)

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

    def nearest_by_class(self, columns: Ints | slice) -> Floats:
        distances = self.distances[:, columns]
        queries = distances.shape[1]
        cells = np.multiply(self.labels[:, columns], queries, dtype=np.intp) + np.arange(queries)
        nearest = np.full(self.classes * queries, np.inf)
        np.minimum.at(nearest, cells.ravel(), distances.ravel())
        return nearest.reshape(self.classes, queries)

    @cached_property
    def winner(self) -> Ints:
        leading = leaders(self.votes)
        winner = first_true(leading)
        tied = np.flatnonzero(leading.sum(0, dtype=np.uint8) > 1)
        if len(tied):
            winner[tied] = break_tie(leading[:, tied], self.nearest_by_class(tied))
        return winner

    @property
    def shares(self) -> Floats:
        shares: Floats = self.votes / self.votes.sum(0)
        return shares

    def one_against_rest(self, positive: Ints | int) -> "Ballot":
        """The same candidates in a binary vote, with class 1 for `positive`."""
        labels = (self.labels == positive).view(np.uint8)
        return replace(self, labels=labels, classes=2, kth=self._radius)

    @cached_property
    def claim(self) -> "Ballot":
        """The winner against all the rest."""
        return self.one_against_rest(self.winner)
