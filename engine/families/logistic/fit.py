"""Logistic regression: binomial for two classes, multinomial (softmax) for more."""

from engine.core.arrays import Floats
from engine.families.linear.classifier import Linear, two_class
from engine.families.linear.loss import LinearLoss
from engine.families.logistic.losses import Binomial, Multinomial
from engine.features.problem import Problem
from engine.model.classifier import Fitted
from engine.optimise.likelihood import maximise


def loss_for(problem: Problem) -> LinearLoss:
    return Binomial(problem) if problem.classes == 2 else Multinomial(problem)


def classifier_at(loss: LinearLoss, theta: Floats) -> Linear:
    weights, bias = loss.linear_part(theta)
    if loss.classes == 2:
        return two_class(weights[0], bias[0], loss.feature_sizes)
    return Linear(weights, bias, sizes=loss.feature_sizes)


def fit(problem: Problem) -> Fitted:
    loss = loss_for(problem)
    theta, notices = maximise(loss, problem)
    return Fitted(classifier_at(loss, theta), notices, warm_start=(theta,))
