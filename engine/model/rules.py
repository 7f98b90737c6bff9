"""How scores become a class and probabilities. `predict`, the regions and the exports share it."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple, Protocol

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, is_row
from engine.core.special import log_sigmoid, softmax

# A probability must exceed a threshold by this factor, or rounding could lift 1/5 above 0.2.
HAIR_ABOVE = 1.000000001


class Unit(StrEnum):
    """What a classifier's scores are. Only the first two lead to probabilities."""

    LOG_ODDS = "log-odds"
    SHARE = "share"
    SCORE = "score"


class Ambiguity(IntEnum):
    """Why a multi-class strategy had no clear answer."""

    NONE = 0
    UNCLAIMED = 1
    CONTESTED = 2
    TIED = 3


class Decision(NamedTuple):
    labels: Ints
    ambiguity: Ints


class Scores(NamedTuple):
    """One row per class or binary model, and one column per point.

    `strength` ranks the rows: it is the `values`, unless the classifier breaks ties itself.
    Strengths within `tolerance` are tied, so that rounding never picks a class.
    """

    values: Floats
    strength: Floats
    says_yes: Bools
    tolerance: float
    unit: Unit

    @property
    def log_odds(self) -> Floats:
        """Of binary models. A margin in shares is the positive one's less the negative one's."""
        if self.unit is Unit.LOG_ODDS:
            return self.values
        with np.errstate(divide="ignore"):
            log_odds: Floats = 2 * np.arctanh(self.values.clip(-1, 1))
        # Finite, or the probabilities would be 0 / 0 where every model is sure of its no.
        return log_odds.clip(-1e30, 1e30)


class Rule(Protocol):
    def decide(self, scores: Scores) -> Decision: ...

    def per_class(self, scores: Scores, decision: Decision | None = None) -> Floats:
        """Each class's probability or, without those, its score.

        Without the `decision` they may be in another order, which is enough for shading.
        """

    def holds(self, decision: Decision, low: Scores, high: Scores) -> Bools:
        """Where the decision is the same for all scores between `low` and `high`."""


def first_true(marks: Bools) -> Ints:
    """Each column's first marked row: `argmax`, which is slow across few long rows."""
    countdown = np.arange(len(marks), 0, -1, dtype=np.uint8).reshape(-1, *[1] * (marks.ndim - 1))
    first: Ints = len(marks) - (marks * countdown).max(0)
    return first


def first_best(values: Floats, tolerance: float) -> Ints:
    """Each column's highest row, ties going to the first."""
    return first_true(values >= values.max(0) - tolerance)


def level_ties(values: Floats, tolerance: float) -> Floats:
    """Make the values that tie for the top equal, so that their probabilities are too."""
    top = values.max(0)
    return np.where(values >= top - tolerance, top, values)


def stays_best(winner: Ints, low: Floats, high: Floats, tolerance: float) -> Bools:
    """Where the winner still comes first at its lowest, with all the others at their highest."""
    worst_case = np.where(is_row(winner, len(low)), low, high)
    stays: Bools = first_best(worst_case, tolerance) == winner
    return stays


def unambiguous(labels: Ints) -> Decision:
    return Decision(labels, np.zeros(len(labels), np.uint8))


@dataclass(frozen=True)
class Highest:
    """One score per class; the highest wins."""

    def decide(self, scores: Scores) -> Decision:
        return unambiguous(first_best(scores.strength, scores.tolerance))

    def per_class(self, scores: Scores, decision: Decision | None = None) -> Floats:
        if scores.unit is not Unit.LOG_ODDS:
            return scores.values
        return softmax(level_ties(scores.values, scores.tolerance))

    def holds(self, decision: Decision, low: Scores, high: Scores) -> Bools:
        return stays_best(decision.labels, low.strength, high.strength, low.tolerance)


@dataclass(frozen=True, eq=False)
class Thresholds:
    """One score s for all classes, with P(y ≤ j) = σ(threshold_j − s)."""

    thresholds: Floats

    def _log_probabilities(self, scores: Scores) -> Floats:
        edges = np.concatenate([[-np.inf], self.thresholds, [np.inf]])[:, None]
        # Huge weights can round two thresholds together. The class between has probability 0.
        with np.errstate(divide="ignore"):
            room = np.log(-np.expm1(edges[:-1] - edges[1:]))
        score = scores.values
        result: Floats = log_sigmoid(edges[1:] - score) + log_sigmoid(score - edges[:-1]) + room
        return result

    def decide(self, scores: Scores) -> Decision:
        return unambiguous(first_best(self._log_probabilities(scores), scores.tolerance))

    def per_class(self, scores: Scores, decision: Decision | None = None) -> Floats:
        return softmax(level_ties(self._log_probabilities(scores), scores.tolerance))

    def holds(self, decision: Decision, low: Scores, high: Scores) -> Bools:
        # The likeliest class never falls as the score rises.
        same: Bools = self.decide(low).labels == self.decide(high).labels
        return same


@dataclass(frozen=True, eq=False)
class Cutoff:
    """Of two classes, the second wins where `rule` gives it a probability above the threshold."""

    rule: Rule
    threshold: float

    @property
    def level(self) -> float:
        return self.threshold * HAIR_ABOVE

    def passes(self, probabilities: Floats) -> Ints:
        """The class for each of the second class's probabilities."""
        return (probabilities > self.level).view(np.uint8)

    def decide(self, scores: Scores) -> Decision:
        return unambiguous(self.passes(self.per_class(scores)[1]))

    def per_class(self, scores: Scores, decision: Decision | None = None) -> Floats:
        return self.rule.per_class(scores)

    def holds(self, decision: Decision, low: Scores, high: Scores) -> Bools:
        # The probability rises with the last score, and falls with the one before it, if any.
        least, most = (
            self.per_class(own._replace(values=np.vstack([other.values[:-1], own.values[-1:]])))[1]
            for own, other in ((low, high), (high, low))
        )
        same: Bools = np.where(decision.labels, least > self.level, most <= self.level)
        return same
