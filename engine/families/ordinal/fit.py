"""Ordinal regression's loss and classifier. `linear/fit.py` minimises the loss."""

from engine.core.arrays import Floats
from engine.families.linear.classifier import Linear
from engine.families.ordinal.loss import ProportionalOdds
from engine.features.problem import Problem
from engine.model.rules import Thresholds


def loss_for(problem: Problem) -> ProportionalOdds:
    return ProportionalOdds(problem)


def classifier_at(loss: ProportionalOdds, theta: Floats) -> Linear:
    return Linear(*loss.linear_part(theta), Thresholds(loss.thresholds(theta)), loss.feature_sizes)


def thresholds_of(linear: Linear) -> Floats:
    assert isinstance(linear.rule, Thresholds)
    return linear.rule.thresholds
