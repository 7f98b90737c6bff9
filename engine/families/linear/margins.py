"""What the logistic and the ordinal losses share."""

from typing import NamedTuple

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


class Margins(NamedTuple):
    """For margins z: the sum of −log σ(z), then σ(z) and σ(−z), each exact even when tiny."""

    loss: float
    right: Floats
    wrong: Floats


def score_margins(margins: Floats) -> Margins:
    odds = np.exp(np.minimum(np.maximum(margins, NEGLIGIBLE), -NEGLIGIBLE))
    wrong = 1 / (1 + odds)
    right = odds * wrong
    loss = -float(np.log(right).sum() + np.minimum(margins - NEGLIGIBLE, 0).sum())
    return Margins(loss, right, wrong)
