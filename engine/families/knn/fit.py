"""k nearest neighbours, natively and under both strategies.

The binary models of a strategy share one search. One-vs-rest models all have the same
neighbours, and a pair's k nearest are among the k nearest of each of its two classes.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.core.arrays import Floats, Ints, blocks, is_row
from engine.data.notices import Notice, Remedy
from engine.families.knn import METRIC, WEIGHTED, K
from engine.families.knn.search import Candidates, Index
from engine.families.knn.voting import TIE, Ballot, kth_distances
from engine.features.problem import Problem
from engine.model.classifier import Classifier, Fitted
from engine.model.rules import Decision, Highest, Rule, Scores, Unit, unambiguous
from engine.model.strategies import OneVsOne, OneVsRest, strategy_for


@dataclass(frozen=True, eq=False)
class Neighbours(Classifier):
    features: Floats
    labels: Ints
    classes: int
    k: int
    metric: str
    weighted: bool
    rule: Rule = Highest()
    unit = Unit.SHARE

    @property
    def tolerance(self) -> float:
        return TIE

    @property
    def width(self) -> int:
        return len(self.features) + (len(self.strategy.duels) if self.strategy else self.classes)

    @property
    def rules(self) -> tuple[object, ...]:
        """Everything but the points that decides a vote."""
        return self.classes, self.k, self.metric, self.weighted, self.strategy

    @property
    def group_count(self) -> int:
        """One-vs-one needs the nearest of each class; the others just the nearest of all."""
        return self.classes if isinstance(self.strategy, OneVsOne) else 1

    @cached_property
    def index(self) -> Index:
        return Index(self.features, self.labels, self.k, self.metric, self.group_count)

    def ballot(self, distances: Floats, rows: Ints, labels: Ints | None = None) -> Ballot:
        """A vote among these candidates: for their own classes, or for the binary `labels`."""
        copies = None if self.index.copies is None else self.index.copies[rows]
        classes = self.classes if labels is None else 2
        labels = self.index.labels[rows] if labels is None else labels
        return Ballot(distances, labels, copies, classes, self.k, self.weighted)

    def poll(self, found: Candidates) -> "Poll":
        if isinstance(self.strategy, OneVsOne):
            return _PairsPoll(self, found, self.strategy)
        return self.single_poll(self.ballot(found.distances[0], found.rows[0]))

    def single_poll(self, ballot: Ballot) -> "_NativePoll | _RestPoll":
        """The poll of a model that searches all its points as one group."""
        if isinstance(self.strategy, OneVsRest):
            return _RestPoll(ballot, self.strategy)
        return _NativePoll(ballot)

    def score(self, features: Floats) -> Floats:
        return self.scores(features).values

    def classify(self, features: Floats) -> tuple[Decision, Floats]:
        count = features.shape[1]
        labels, ambiguity = np.empty((2, count), np.uint8)
        probabilities = np.empty((self.classes, count))
        for batch, found in self.index.search(features):
            poll = self.poll(found)
            probabilities[:, batch] = poll.probabilities()
            labels[batch], ambiguity[batch] = poll.decision
        return Decision(labels, ambiguity), probabilities

    def scores(self, features: Floats) -> Scores:
        shape = (len(self.strategy.duels) if self.strategy else self.classes, features.shape[1])
        whole = Scores(np.empty(shape), np.empty(shape), np.empty(shape, bool), TIE, self.unit)
        for batch, found in self.index.search(features):
            part = self.poll(found).scores
            whole.values[:, batch], whole.strength[:, batch] = part.values, part.strength
            whole.says_yes[:, batch] = part.says_yes
        return whole

    def binary(self, index: int) -> "Neighbours":
        assert self.strategy is not None
        duel = self.strategy.duels[index]
        rows = duel.rows(self.labels)
        labels = (self.labels[rows] == duel.positive).astype(np.int8)
        features, k = self.features[:, rows], min(self.k, len(rows))
        return replace(self, features=features, labels=labels, classes=2, k=k, rule=Highest())


def depth(distances: Floats, k: int) -> Floats:
    """How far out a class has half of k votes. The class that is least so wins most duels."""
    return kth_distances(distances, (k + 1) // 2)[0]


@dataclass(frozen=True, eq=False)
class _NativePoll:
    ballot: Ballot

    @property
    def decision(self) -> Decision:
        return unambiguous(self.ballot.winner)

    @property
    def scores(self) -> Scores:
        shares, won = self.ballot.shares, is_row(self.ballot.winner, self.ballot.classes)
        # The nudge hands a tie for the highest share to the winner.
        return Scores(shares, shares + 4 * TIE * won, won, TIE, Unit.SHARE)

    def probabilities(self) -> Floats:
        return self.ballot.shares

    @property
    def ballots(self) -> tuple[Ballot, ...]:
        """The decision stays the same for as long as the winners of these do."""
        return (self.ballot,)


@dataclass(frozen=True, eq=False)
class _RestPoll:
    """A binary model needs half the votes to say yes, so only the native winner's can."""

    ballot: Ballot
    strategy: OneVsRest

    @cached_property
    def _claim(self) -> Ballot:
        return self.ballot.one_against_rest(self.ballot.winner)

    @cached_property
    def scores(self) -> Scores:
        models = len(self.strategy.duels)
        shares, strength, won, *_ = _NativePoll(self.ballot).scores
        margins, says_yes = 2 * shares[:models] - 1, won & (self._claim.winner == 1)
        return Scores(margins, strength[:models], says_yes[:models], TIE, Unit.SHARE)

    @cached_property
    def decision(self) -> Decision:
        return self.strategy.decide(self.scores)

    def probabilities(self) -> Floats:
        return self.strategy.per_class(self.scores, self.decision)

    @property
    def ballots(self) -> tuple[Ballot, ...]:
        return self.ballot, self._claim


@dataclass(frozen=True, eq=False)
class _PairsPoll:
    """A pair's confidence is the positive class's share of its votes less the negative's."""

    model: Neighbours
    found: Candidates
    strategy: OneVsOne

    @cached_property
    def _limits(self) -> tuple[Floats, Floats]:
        """Each class's nearest point, and the distance beyond which a rival gets no vote."""
        return self.found.distances.min(1), self.model.index.horizon(self.found.distances)

    def _ballots(self, sides: Ints, queries: Ints) -> Iterator[tuple[slice, Ballot]]:
        """Hold duels as columns of a few large ballots. `sides` has negatives above positives."""
        _, length, count = self.found.rows.shape
        labels = np.repeat(np.array([0, 1], np.uint8), length)[:, None]
        by_rank = [part.transpose(1, 0, 2).reshape(length, -1) for part in self.found]
        for block in blocks(len(queries), 4 * length):
            columns = sides[:, block] * count + queries[block]
            distances, rows = (np.vstack([part.take(c, 1) for c in columns]) for part in by_rank)
            yield block, self.model.ballot(distances, rows, np.broadcast_to(labels, rows.shape))

    @cached_property
    def scores(self) -> Scores:
        nearest, horizon = self._limits
        sides = np.array(self.strategy.duels)[:, ::-1].T
        negatives, positives = sides
        says_yes = nearest[negatives] > horizon[positives]
        share, rest = says_yes * 1.0, ~says_yes * 1.0
        duels, queries = np.nonzero(~says_yes & (nearest[positives] <= horizon[negatives]))
        for block, ballot in self._ballots(sides[:, duels], queries):
            cells = duels[block], queries[block]
            rest[cells], share[cells] = ballot.shares
            says_yes[cells] = ballot.winner == 1
        return Scores(share - rest, share - rest, says_yes, TIE, Unit.SHARE)

    @cached_property
    def decision(self) -> Decision:
        """A class that wins all its own duels is the clear winner, whatever the others do."""
        if "scores" in self.__dict__:
            return self.strategy.decide(self.scores)
        nearest, horizon = self._limits
        winner = depth(self.found.distances, self.model.k).argmin(0)
        each = np.arange(len(winner))
        in_reach = nearest <= horizon[winner, each]
        in_reach[winner, each] = False
        rivals, queries = np.nonzero(in_reach)
        sides, lost = np.sort([rivals, winner[queries]], axis=0), np.zeros(len(winner), bool)
        for block, ballot in self._ballots(sides, queries):
            beaten = (ballot.winner == 1) == (sides[1, block] == rivals[block])
            lost[queries[block][beaten]] = True
        decision = unambiguous(winner.astype(np.uint8))
        if lost.any():
            found = Candidates(*(part.compress(lost, 2) for part in self.found))
            in_full = self.strategy.decide(replace(self, found=found).scores)
            decision.labels[lost], decision.ambiguity[lost] = in_full
        return decision

    def probabilities(self) -> Floats:
        return self.strategy.per_class(self.scores, self.decision)


Poll = _NativePoll | _RestPoll | _PairsPoll


def fit(problem: Problem) -> Fitted:
    settings, count = problem.settings, len(problem.labels)
    wanted = settings[K]
    assert wanted != "cv", "training chooses k first"
    k, notices = min(wanted, count), []
    if k < wanted:
        text = f"k was reduced from {wanted:,} to {k:,}, so every point votes everywhere."
        smaller = max(1, math.isqrt(count) // 2 * 2 - 1)
        notices.append(Notice("k-reduced", text, Remedy(f"Use k = {smaller}", {"k": smaller})))
    classifier = Neighbours(
        problem.features,
        problem.labels,
        problem.classes,
        k,
        settings[METRIC],
        settings[WEIGHTED],
        strategy_for(settings, problem.classes) or Highest(),
    )
    return Fitted(classifier, tuple(notices), {"k": k})
