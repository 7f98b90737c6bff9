"""Quick forms of two formulas that the logistic and the ordinal losses share."""

import numpy as np

from engine.core.arrays import Floats

# Smaller log-odds count as this, since numbers near underflow slow the processor severalfold.
NEGLIGIBLE = -200.0


def weighted_gram(x: Floats, weights: Floats) -> Floats:
    """Σ weight · x xᵀ. A table times its own transpose takes half the work, if it has many rows."""
    if len(x) < 8:
        return (x * weights) @ x.T
    rooted = x * np.sqrt(weights)
    return rooted @ rooted.T


def sigmoids(z: Floats) -> tuple[float, Floats, Floats]:
    """Σ −log σ(z), σ(z) and σ(−z) from one exponential, each exact even when tiny."""
    odds = np.exp(np.minimum(np.maximum(z, NEGLIGIBLE), -NEGLIGIBLE))
    wrong = 1 / (1 + odds)
    right = odds * wrong
    return -float(np.log(right).sum() + np.minimum(z - NEGLIGIBLE, 0).sum()), right, wrong
