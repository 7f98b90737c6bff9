"""k nearest neighbours: find the k points nearest to a query, and let them vote."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.caching import cached_property
from engine.data.notices import Notice, Remedy
from engine.families.knn import METRIC, WEIGHTED, K
from engine.families.knn.fast import VotingIndex
from engine.families.knn.search import norm
from engine.families.knn.voting import TIE, vote_scores
from engine.features.problem import Problem
from engine.model.classifier import Classifier, Fitted
from engine.model.rules import Highest, Rule, Scores, Unit
from engine.model.strategies import OneVsOne, strategy_for

# Up to this many numbers, measuring every distance from one query is as quick as any search.
_FEW_NUMBERS = 100_000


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
    def probability_name(self) -> str:
        return "vote share"

    def vote(self, query: Floats) -> tuple[Floats, int]:
        """Each class's share of the vote at one point, and the winner."""
        # 1. The k nearest points vote, and so do any that tie with the k-th.
        distances = norm(self.features - query[:, None], self.metric)
        voters = distances <= np.sort(distances)[: self.k][-1] * (1 + TIE)
        distances, labels = distances[voters], self.labels[voters]

        # 2. A vote counts 1, or 1 / distance: then a point on the query silences all others.
        weights = np.ones(len(labels))
        if self.weighted:
            np.divide(distances.min(), distances, out=weights, where=distances > 0)
        votes = np.bincount(labels, weights, self.classes)

        # 3. The most votes win. A tie goes to the class with the nearest voter, then to the first.
        leads = votes[labels] >= votes.max() * (1 - TIE)
        is_nearest = distances <= distances[leads].min() * (1 + TIE)
        return votes / votes.sum(), int(labels[leads & is_nearest].min())

    def scores(self, features: Floats) -> Scores:
        if features.shape[1] != 1 or self.strategy or self.features.size > _FEW_NUMBERS:
            return self.index.scores_at(features)
        shares, winner = self.vote(features[:, 0])
        return vote_scores(shares[:, None], np.array([winner]))

    def score(self, features: Floats) -> Floats:
        return self.scores(features).values

    @cached_property
    def index(self) -> VotingIndex:
        """The same vote, for many queries at once and under a strategy."""
        return VotingIndex(self.features, self.labels, *self.rules)

    @property
    def tolerance(self) -> float:
        return TIE

    @property
    def width(self) -> int:
        return len(self.features) + (len(self.strategy.duels) if self.strategy else self.classes)

    @property
    def rules(self) -> tuple[int, int, str, bool, Rule]:
        """Everything but the points that decides a vote."""
        return self.classes, self.k, self.metric, self.weighted, self.rule

    @property
    def group_count(self) -> int:
        """One-vs-one needs the nearest of each class; the others just the nearest of all."""
        return self.classes if isinstance(self.rule, OneVsOne) else 1

    def binary(self, index: int) -> "Neighbours":
        assert self.strategy is not None
        duel = self.strategy.duels[index]
        rows = duel.rows(self.labels)
        labels = (self.labels[rows] == duel.positive).astype(np.int8)
        features, k = self.features[:, rows], min(self.k, len(rows))
        return replace(self, features=features, labels=labels, classes=2, k=k, rule=Highest())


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
