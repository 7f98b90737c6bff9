"""One-vs-rest and one-vs-one: which binary models to train, and how their answers combine."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, is_row
from engine.core.caching import cached_property
from engine.core.special import log_sigmoid, softmax
from engine.model.rules import (
    Ambiguity,
    Decision,
    Scores,
    Unit,
    first_best,
    first_true,
    level_ties,
    stays_best,
)
from engine.settings.settings import Settings

# exp of this is still finite when summed over all classes.
LARGEST_LOG_ODDS = 600.0


class Duel(NamedTuple):
    """A binary problem: the positive class against another, or against the rest if None."""

    positive: int
    negative: int | None

    def rows(self, labels: Ints) -> Ints:
        """The points that this binary model trains on."""
        if self.negative is None:
            return np.arange(len(labels))
        return np.flatnonzero((labels == self.positive) | (labels == self.negative))


@dataclass(frozen=True)
class OneVsRest:
    """A model per class; the highest score wins.

    With `last_takes_rest` the last class has no model, and wins wherever no model says yes.
    """

    classes: int
    last_takes_rest: bool = False
    ambiguities = Ambiguity.UNCLAIMED, Ambiguity.CONTESTED

    @cached_property
    def duels(self) -> list[Duel]:
        return [Duel(index, None) for index in range(self.classes - self.last_takes_rest)]

    def _ambiguity(self, scores: Scores) -> Ints:
        by_claims = np.array([Ambiguity.UNCLAIMED, Ambiguity.NONE, Ambiguity.CONTESTED], np.uint8)
        kinds: Ints = by_claims.take(scores.says_yes.sum(0, dtype=np.uint8), mode="clip")
        return kinds

    def decide(self, scores: Scores) -> Decision:
        labels, ambiguity = first_best(scores.strength, scores.tolerance), self._ambiguity(scores)
        if self.last_takes_rest:
            labels[ambiguity == Ambiguity.UNCLAIMED] = self.classes - 1
        return Decision(labels, ambiguity)

    def per_class(self, scores: Scores, decision: Decision | None = None) -> Floats:
        if self.last_takes_rest:
            # The last class is as likely as the strongest claim is to be wrong.
            scores = scores._replace(values=np.vstack([scores.values, -scores.values.max(0)]))
        if scores.unit is Unit.SCORE:
            return scores.values
        # Far from separable data every probability underflows, so normalise their logarithms.
        return softmax(log_sigmoid(level_ties(scores.log_odds, 2 * scores.tolerance)))

    def holds(self, decision: Decision, low: Scores, high: Scores) -> Bools:
        best = stays_best(decision.labels, low.strength, high.strength, low.tolerance)
        if self.last_takes_rest:
            best |= decision.ambiguity == Ambiguity.UNCLAIMED
        same: Bools = best & (self._ambiguity(low) == self._ambiguity(high))
        return same


@dataclass(frozen=True)
class OneVsOne:
    """A model per pair; most votes win, then the highest summed confidence, then class order."""

    classes: int
    ambiguities = (Ambiguity.TIED,)

    @cached_property
    def duels(self) -> list[Duel]:
        pairs = itertools.combinations(range(self.classes), 2)
        return [Duel(second, first) for first, second in pairs]

    @cached_property
    def sides(self) -> tuple[Floats, Floats]:
        """Two classes × duels tables, with a 1 where the class is the positive or the negative."""
        positives, negatives = np.array(self.duels).T
        return is_row(positives, self.classes) * 1.0, is_row(negatives, self.classes) * 1.0

    def _credit(self, to_positive: Floats, to_negative: Floats) -> Floats:
        """Add up what each duel gives to its two classes."""
        positive, negative = self.sides
        return positive @ to_positive + negative @ to_negative

    @cached_property
    def signs(self) -> Floats:
        """What each duel's margin adds to each class's confidence."""
        positive, negative = self.sides
        return positive - negative

    def votes(self, scores: Scores) -> Floats:
        # Each class starts with the duels in which it is the negative, and each yes moves a vote.
        moved = self.signs.astype(np.float32) @ scores.says_yes.astype(np.float32)
        votes: Floats = moved + np.arange(self.classes, dtype=np.float32)[::-1, None]
        return votes

    def confidence(self, scores: Scores) -> Floats:
        return self.signs @ scores.strength

    def decide(self, scores: Scores) -> Decision:
        votes = self.votes(scores)
        leading = votes == votes.max(0)
        labels, is_tied = first_true(leading), leading.sum(0, dtype=np.uint8) > 1
        if len(tied := np.flatnonzero(is_tied)):
            confidence = self.signs @ scores.strength.take(tied, 1)
            confidence = np.where(leading.take(tied, 1), confidence, -np.inf)
            labels[tied] = first_best(confidence, scores.tolerance)
        return Decision(labels, is_tied * np.uint8(Ambiguity.TIED))

    def per_class(self, scores: Scores, decision: Decision | None = None) -> Floats:
        """Couple the pairs: p_c ∝ 1 / (1 + the summed odds against c), exact if they agree.

        Where they disagree with the vote, the winner trades places with the likeliest class.
        Without probabilities, a class's score is its votes and a fraction for its confidence.
        """
        if scores.unit is Unit.SCORE:
            confidence = self.confidence(scores)
            fraction: Floats = confidence / (3 * (np.abs(confidence) + 1))
            return self.votes(scores) + fraction
        odds = np.exp(np.clip(scores.log_odds, -LARGEST_LOG_ODDS, LARGEST_LOG_ODDS))
        coupled: Floats = 1 / (1 + self._credit(1 / odds, odds))
        coupled /= coupled.sum(0)
        if decision is None:
            return coupled
        top, likeliest = coupled.max(0), first_best(coupled, 1e-12)
        behind = (is_row(decision.labels, self.classes) & (coupled < top)).any(0)
        each = np.flatnonzero(behind | (likeliest != decision.labels))
        coupled[likeliest[each], each] = coupled[decision.labels[each], each]
        coupled[decision.labels[each], each] = top[each]
        return coupled

    def holds(self, decision: Decision, low: Scores, high: Scores) -> Bools:
        open_duels = (high.says_yes & ~low.says_yes).astype(np.float32)
        may_gain, may_lose = (side.astype(np.float32) @ open_duels for side in self.sides)
        votes = self.votes(low)
        fewest, most = votes - may_lose, votes + may_gain
        winner = is_row(decision.labels, self.classes)
        assured = (fewest * winner).max(0)
        rivals = (most >= assured) & ~winner
        outright: Bools = ~rivals.any(0)
        # A tie holds if nobody can draw ahead, somebody must draw level, and confidence decides.
        tied = np.flatnonzero((most.max(0) == assured) & (rivals & (fewest == assured)).any(0))
        if not len(tied):
            return outright
        lowest, highest = low.strength.take(tied, 1), high.strength.take(tied, 1)
        least = self._credit(lowest, -highest)
        greatest = np.where(rivals.take(tied, 1), self._credit(highest, -lowest), -np.inf)
        outright[tied] = stays_best(decision.labels[tied], least, greatest, low.tolerance)
        return outright


Strategy = OneVsRest | OneVsOne


def strategy_for(settings: Settings, classes: int) -> Strategy | None:
    """Two classes need just one binary model, so every strategy is then the native one."""
    if classes == 2:
        return None
    return {
        "native": None,
        "ovr": OneVsRest(classes, settings.last_takes_rest),
        "ovo": OneVsOne(classes),
    }[settings.strategy_in_use]
