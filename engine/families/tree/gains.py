"""Impurity, and how much of it a split at each threshold would take away."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints


def impurity(counts: Ints, criterion: str) -> Floats:
    """Of each column of class counts: Gini's 1 − Σ p², or the entropy −Σ p log₂ p."""
    shares = counts / counts.sum(0)
    losses = 1 - shares if criterion == "gini" else -np.log2(np.where(shares > 0, shares, 1))
    total: Floats = (shares * losses).sum(0)
    return total


def gain(yes: Ints, no: Ints, criterion: str) -> Floats:
    """The impurity of the whole, less the mean of the two sides', weighted by their sizes."""
    after = yes.sum(0) * impurity(yes, criterion) + no.sum(0) * impurity(no, criterion)
    fall: Floats = impurity(yes + no, criterion) - after / (yes + no).sum(0)
    return fall.clip(0)


class GainCurve(NamedTuple):
    """Any threshold from `low` up to `high` gives that gain."""

    low: Floats
    high: Floats
    gains: Floats

    @property
    def best(self) -> float:
        return float(self.gains.max(initial=0))


def gain_curve(values: Floats, labels: Ints, criterion: str, min_leaf: int) -> GainCurve:
    order = values.argsort()
    ordered, running = values[order], (np.unique(labels)[:, None] == labels[order]).cumsum(1)
    last_yes = np.flatnonzero(np.diff(ordered))
    last_yes = last_yes[(last_yes + 1 >= min_leaf) & (len(values) - last_yes > min_leaf)]
    yes = running[:, last_yes]
    gains = gain(yes, running[:, -1:] - yes, criterion)
    return GainCurve(ordered[last_yes], ordered[last_yes + 1], gains)
