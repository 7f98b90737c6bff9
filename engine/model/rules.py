"""How a native model's scores become a class and probabilities."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.special import log_sigmoid, softmax
from engine.model.classifier import Decision


class Scores(NamedTuple):
    """One row per class or binary model, and one column per point.

    `strength` ranks the rows and breaks ties; for a linear model it is the log-odds. Strengths
    within `tolerance` are tied, so that rounding never picks a class.
    """

    log_odds: Floats
    strength: Floats
    says_yes: Bools
    tolerance: float


class Rule(Protocol):
    def decide(self, scores: Scores) -> Decision: ...

    def probabilities(self, scores: Scores, decision: Decision | None = None) -> Floats:
        """Without the `decision` they may be in another order, which is enough for shading."""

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


def is_row(rows: Ints, count: int) -> Bools:
    """Mark row `rows[n]` in each column n of a table with `count` rows."""
    marks: Bools = np.arange(count, dtype=rows.dtype)[:, None] == rows
    return marks


def stays_best(winner: Ints, low: Floats, high: Floats, tolerance: float) -> Bools:
    """Where the winner still comes first at its lowest, with all the others at their highest."""
    worst_case = np.where(is_row(winner, len(low)), low, high)
    stays: Bools = first_best(worst_case, tolerance) == winner
    return stays


def unambiguous(labels: Ints) -> Decision:
    return Decision(labels, np.zeros(len(labels), np.uint8))


@dataclass(frozen=True)
class Softmax:
    """One score per class; the highest wins."""

    def decide(self, scores: Scores) -> Decision:
        return unambiguous(first_best(scores.strength, scores.tolerance))

    def probabilities(self, scores: Scores, decision: Decision | None = None) -> Floats:
        return softmax(level_ties(scores.log_odds, scores.tolerance))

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
        score = scores.log_odds
        result: Floats = log_sigmoid(edges[1:] - score) + log_sigmoid(score - edges[:-1]) + room
        return result

    def decide(self, scores: Scores) -> Decision:
        return unambiguous(first_best(self._log_probabilities(scores), scores.tolerance))

    def probabilities(self, scores: Scores, decision: Decision | None = None) -> Floats:
        return softmax(level_ties(self._log_probabilities(scores), scores.tolerance))

    def holds(self, decision: Decision, low: Scores, high: Scores) -> Bools:
        # The likeliest class never falls as the score rises.
        same: Bools = self.decide(low).labels == self.decide(high).labels
        return same
