"""The vote for many queries at once, natively and under both strategies.

The binary models of a strategy share one search. One-vs-rest models all have the same
neighbours, and a pair's k nearest are among the k nearest of each of its two classes.
"""

from collections.abc import Iterator

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.families.knn.search import Candidates, Index, look_up, repeat
from engine.families.knn.voting import TIE, Ballot, kth_distances, vote_scores
from engine.model.rules import Decision, Highest, Rule, Scores, Unit, unambiguous
from engine.model.strategies import OneVsOne, OneVsRest, Strategy


def depth(distances: Floats, k: int) -> Floats:
    """How far out a class has half of k votes. The class that is least so wins most duels."""
    return kth_distances(distances, (k + 1) // 2)[0]


class VotingIndex(Index):
    def __init__(
        self,
        features: Floats,
        labels: Ints,
        classes: int,
        k: int,
        metric: str,
        weighted: bool,
        rule: Rule,
    ) -> None:
        super().__init__(features, labels, k, metric, classes if isinstance(rule, OneVsOne) else 1)
        self.classes, self.weighted, self.rule = classes, weighted, rule
        self._score_count = len(rule.duels) if isinstance(rule, Strategy) else classes

    def ballot(
        self,
        distances: Floats,
        rows: Ints,
        kth: Floats | None = None,
        counted: Floats | None = None,
    ) -> Ballot:
        """If there are more queries than columns of `rows`, the columns repeat."""
        repeats = distances.shape[1] // rows.shape[1]
        labels = repeat(look_up(self.labels, rows), repeats)
        copies = None if self.copies is None else repeat(self.copies[rows], repeats)
        return Ballot(distances, labels, copies, self.classes, self.k, self.weighted, kth, counted)

    def unanimous_decisions(self, rule: Rule) -> Decision:
        """For each class, the decision where all who vote belong to it."""
        labels = np.arange(self.classes, dtype=np.uint8)
        if isinstance(rule, Highest):
            return unambiguous(labels)
        ballot = Ballot(np.ones((1, self.classes)), labels[None], None, self.classes, 1, False)
        return self.decide_ballot(ballot, rule)

    def scores_at(self, queries: Floats) -> Scores:
        shape = self._score_count, queries.shape[1]
        values, strength, says_yes = np.empty(shape), np.empty(shape), np.empty(shape, bool)
        for batch, found in self.search(queries):
            values[:, batch], strength[:, batch], says_yes[:, batch], *_ = self.scores(found)
        return Scores(values, strength, says_yes, TIE, Unit.SHARE)

    def scores(self, found: Candidates, counted: Floats | None = None) -> Scores:
        if isinstance(self.rule, OneVsOne):
            return self._pair_scores(found, self.rule)
        return self.ballot_scores(self.ballot(found.distances[0], found.rows[0], None, counted))

    def decide(self, found: Candidates, rule: Rule, counted: Floats | None = None) -> Decision:
        if isinstance(self.rule, OneVsOne):
            return self._decide_pairs(found)
        ballot = self.ballot(found.distances[0], found.rows[0], None, counted)
        return self.decide_ballot(ballot, rule)

    def decide_ballot(self, ballot: Ballot, rule: Rule) -> Decision:
        if isinstance(rule, Highest):
            return unambiguous(ballot.winner)
        return rule.decide(self.ballot_scores(ballot))

    def ballot_scores(self, ballot: Ballot) -> Scores:
        native, models = vote_scores(ballot.shares, ballot.winner), self._score_count
        if not isinstance(self.rule, OneVsRest):
            return native
        # A binary model needs half the votes to say yes, so only the native winner's can.
        margins, says_yes = 2 * native.values - 1, native.says_yes & (ballot.claim.winner == 1)
        return Scores(
            margins[:models], native.strength[:models], says_yes[:models], TIE, Unit.SHARE
        )

    def _duels(
        self, found: Candidates, sides: Ints, queries: Ints
    ) -> Iterator[tuple[slice, Ballot]]:
        """Hold duels as columns of a few large ballots. `sides` has negatives above positives."""
        _, length, count = found.rows.shape
        side = np.repeat(np.array([0, 1], np.uint8), length)[:, None]
        by_rank = [part.transpose(1, 0, 2).reshape(length, -1) for part in found]
        for block in blocks(len(queries), 4 * length):
            columns = sides[:, block] * count + queries[block]
            distances, rows = (np.vstack([part.take(c, 1) for c in columns]) for part in by_rank)
            labels = np.broadcast_to(side, rows.shape)
            copies = None if self.copies is None else self.copies[rows]
            yield block, Ballot(distances, labels, copies, 2, self.k, self.weighted)

    def _pair_scores(self, found: Candidates, strategy: OneVsOne) -> Scores:
        """The positive class's share of a pair's votes, less the negative's."""
        nearest, horizon = found.distances.min(1), self.horizon(found.distances)
        negatives, positives = sides = np.array(strategy.duels)[:, ::-1].T
        says_yes = nearest[negatives] > horizon[positives]
        margins = 2.0 * says_yes - 1
        duels, queries = np.nonzero(~says_yes & (nearest[positives] <= horizon[negatives]))
        for block, ballot in self._duels(found, sides[:, duels], queries):
            cells, (against, share) = (duels[block], queries[block]), ballot.shares
            margins[cells], says_yes[cells] = share - against, ballot.winner == 1
        return Scores(margins, margins, says_yes, TIE, Unit.SHARE)

    def _decide_pairs(self, found: Candidates) -> Decision:
        """A class that wins all its own duels is the clear winner, whatever the others do."""
        winner = depth(found.distances, self.k).argmin(0)
        each = np.arange(len(winner))
        in_reach = found.distances.min(1) <= self.horizon(found.distances)[winner, each]
        in_reach[winner, each] = False
        rivals, queries = np.nonzero(in_reach)
        sides, lost = np.sort([rivals, winner[queries]], axis=0), np.zeros(len(winner), bool)
        for block, ballot in self._duels(found, sides, queries):
            beaten = (ballot.winner == 1) == (sides[1, block] == rivals[block])
            lost[queries[block][beaten]] = True
        decision = unambiguous(winner.astype(np.uint8))
        if lost.any():
            in_full = self.scores(Candidates(*(part.compress(lost, 2) for part in found)))
            decision.labels[lost], decision.ambiguity[lost] = self.rule.decide(in_full)
        return decision
