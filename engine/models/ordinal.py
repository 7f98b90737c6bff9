"""Ordinal logistic regression (proportional odds): one score, cut by increasing thresholds."""

from engine.arrays import Floats
from engine.losses import ProportionalOdds
from engine.models.base import Fitted, Problem
from engine.models.likelihood import loss_of, maximise
from engine.models.linear import Linear
from engine.models.rules import Thresholds


def loss_for(problem: Problem) -> ProportionalOdds:
    return loss_of(ProportionalOdds, problem)


def classifier_at(loss: ProportionalOdds, theta: Floats) -> Linear:
    return Linear(*loss.linear_part(theta), Thresholds(loss.thresholds(theta)), loss.feature_sizes)


def fit(problem: Problem) -> Fitted:
    loss = loss_for(problem)
    theta, notices = maximise(loss, problem)
    return Fitted(classifier_at(loss, theta), notices, warm_start=(theta,))
