"""Logistic regression's loss and classifier. `linear/fit.py` minimises the loss."""

from engine.core.arrays import Floats
from engine.families.linear.classifier import Linear, two_class
from engine.families.linear.loss import LinearLoss
from engine.families.logistic.losses import Binomial, Multinomial
from engine.features.problem import Problem


def loss_for(problem: Problem) -> LinearLoss:
    return Binomial(problem) if problem.classes == 2 else Multinomial(problem)


def classifier_at(loss: LinearLoss, theta: Floats) -> Linear:
    weights, bias = loss.linear_part(theta)
    if loss.classes == 2:
        return two_class(weights[0], bias[0], loss.feature_sizes)
    return Linear(weights, bias, sizes=loss.feature_sizes)
