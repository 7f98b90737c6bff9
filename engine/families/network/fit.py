"""A network is trained like logistic regression: `loss.py` gives the solvers one more loss.

Where a run ends depends on where it starts, so it always starts from the seed's weights.
"""

from engine.core.arrays import Floats
from engine.families.network.classifier import Dense, Network
from engine.families.network.loss import NetworkLoss
from engine.features.problem import Problem
from engine.model.classifier import Fitted
from engine.optimise.likelihood import explain, last_step


def loss_for(problem: Problem) -> NetworkLoss:
    return NetworkLoss(problem)


def classifier_at(loss: NetworkLoss, theta: Floats) -> Network:
    """For the features as they came."""
    (weights, bias), *later = loss.network(theta).layers
    return Network((Dense(weights, bias - weights @ loss.centre), *later), loss.activation)


def fit(problem: Problem) -> Fitted:
    loss = loss_for(problem)
    last = last_step(loss, problem.settings)
    facts = {"iterations": last.iteration, "levelled_off": last.status == "converged"}
    return Fitted(classifier_at(loss, last.theta), explain(loss, problem.settings, last), facts)
