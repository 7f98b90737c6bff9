"""The logistic function and its relatives, in forms that cannot overflow."""

import numpy as np

from engine.core.arrays import Floats


def log_sigmoid(z: Floats) -> Floats:
    """log σ(z), where σ(z) = 1 / (1 + e⁻ᶻ)."""
    result: Floats = np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))
    return result


def sigmoid(z: Floats) -> Floats:
    result: Floats = np.exp(log_sigmoid(z))
    return result


def softmax(scores: Floats) -> Floats:
    """Turn each column of log-weights into probabilities."""
    weights: Floats = np.exp(scores - scores.max(0))
    weights /= weights.sum(0)
    return weights


def logit(probability: float) -> float:
    """The log-odds z at which σ(z) is this probability."""
    return float(np.log(probability / (1 - probability)))
