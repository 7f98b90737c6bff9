"""The rules that turn scores into a class and probabilities, as ONNX nodes. Rows are points."""

from typing import NamedTuple

import numpy as np

from engine.files.models.onnx_graph import Value
from engine.model.rules import Cutoff, Highest, Thresholds, Unit
from engine.model.strategies import LARGEST_LOG_ODDS, OneVsOne, OneVsRest

# Stands in for infinity, which runtimes treat unevenly.
FAR = 1e300


class ScoreValues(NamedTuple):
    """As `engine.model.rules.Scores`."""

    values: Value
    strength: Value
    says_yes: Value
    tolerance: float
    unit: Unit

    @property
    def log_odds(self) -> Value:
        if self.unit is Unit.LOG_ODDS:
            return self.values
        margins = self.values.clipped(1.0)
        return ((margins + 1.0) / (1.0 - margins)).op("Log").clipped(FAR)


class Answer(NamedTuple):
    """`winner` is a column of indices."""

    winner: Value
    per_class: Value


def _first_best(values: Value, tolerance: float) -> Value:
    return (values >= values.max() - tolerance).first_true()


def _level_ties(values: Value, tolerance: float) -> Value:
    top = values.max()
    return (values >= top - tolerance).where(top, values)


def _softmax(values: Value) -> Value:
    weights = (values - values.max()).op("Exp")
    return weights / weights.sum()


def _log_sigmoid(values: Value) -> Value:
    return values.op("Min", 0.0) - ((-values.op("Abs")).op("Exp") + 1.0).op("Log")


def _likeliest(log_weights: Value, tolerance: float) -> Answer:
    return Answer(
        _first_best(log_weights, tolerance), _softmax(_level_ties(log_weights, tolerance))
    )


def highest(rule: Highest, scores: ScoreValues) -> Answer:
    if scores.unit is Unit.LOG_ODDS:
        return _likeliest(scores.values, scores.tolerance)
    return Answer(_first_best(scores.strength, scores.tolerance), scores.values)


def thresholds(rule: Thresholds, scores: ScoreValues) -> Answer:
    edges = np.concatenate([[-FAR], rule.thresholds, [FAR]])
    low, high, score = edges[:-1], edges[1:], scores.values
    with np.errstate(divide="ignore"):
        room = np.log(-np.expm1(low - high)).clip(-FAR)
    log_p = _log_sigmoid(score.graph.constant(high) - score) + _log_sigmoid(score - low) + room
    return _likeliest(log_p, scores.tolerance)


def cutoff(rule: Cutoff, probabilities: Value) -> Value:
    return (probabilities.columns([1]) > rule.level).where(1, 0)


def one_vs_rest(rule: OneVsRest, scores: ScoreValues) -> Answer:
    winner = _first_best(scores.strength, scores.tolerance)
    if rule.last_takes_rest:
        winner = (scores.says_yes.as_numbers().sum() > 0.0).where(winner, rule.classes - 1)
        scores = scores._replace(values=scores.values.beside(-scores.values.max()))
    if scores.unit is Unit.SCORE:
        return Answer(winner, scores.values)
    log_odds = _level_ties(scores.log_odds, 2 * scores.tolerance)
    return Answer(winner, _softmax(_log_sigmoid(log_odds)))


def one_vs_one(rule: OneVsOne, scores: ScoreValues) -> Answer:
    positive, negative = rule.sides

    def credit(to_positive: Value, to_negative: Value) -> Value:
        return to_positive @ positive.T + to_negative @ negative.T

    votes = credit(scores.says_yes.as_numbers(), (~scores.says_yes).as_numbers())
    confidence = credit(scores.strength, -scores.strength)
    winner = _first_best((votes >= votes.max()).where(confidence, -FAR), scores.tolerance)
    if scores.unit is Unit.SCORE:
        return Answer(winner, votes + confidence / ((confidence.op("Abs") + 1.0) * 3.0))

    odds = scores.log_odds.clipped(LARGEST_LOG_ODDS).op("Exp")
    coupled = (credit(odds.op("Reciprocal"), odds) + 1.0).op("Reciprocal")
    coupled = coupled / coupled.sum()
    is_likeliest = _first_best(coupled, 1e-12).marks(rule.classes)
    traded = is_likeliest.where(coupled.op("GatherElements", winner, axis=1), coupled)
    return Answer(winner, winner.marks(rule.classes).where(coupled.max(), traded))
