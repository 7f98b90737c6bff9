"""Maximum likelihood, for a family whose own `fit.py` has just `loss_for` and `classifier_at`."""

from engine.features.problem import Problem
from engine.model.classifier import Fitted
from engine.optimise.likelihood import maximise


def fit(problem: Problem) -> Fitted:
    own = problem.settings.family.module("fit")
    loss = own.loss_for(problem)
    theta, notices = maximise(loss, problem)
    return Fitted(own.classifier_at(loss, theta), notices, warm_start=(theta,))
