"""Finding the classes that least squares masks: straight lines could cut them out, but it fails."""

import numpy as np

from engine.core.arrays import Bools, Floats, blocks
from engine.core.wording import listed
from engine.data.notices import Notice, Remedy
from engine.families.linear.classifier import Linear
from engine.features.fisher import analyse
from engine.features.problem import Problem
from engine.model.classifier import Fitted
from engine.model.strategies import OneVsOne


def masking(linear: Linear, problem: Problem) -> Fitted:
    """A masked class wins under half of its own points, and a third of them fewer than it could."""
    masked: Bools = np.zeros(problem.classes, bool)
    if problem.classes > 2 and not isinstance(linear.rule, OneVsOne):
        won = _shares_won(linear, problem)
        if won.min() < 1 / 2:
            masked = (won < 1 / 2) & (_shares_won(_discriminant(problem), problem) > won + 1 / 3)
    facts = {"masked": masked * 1.0}
    if not masked.any():
        return Fitted(linear, (), facts)
    names = listed([problem.class_names[index] for index in np.flatnonzero(masked)])
    text = (
        f"Least squares masks {names}: on most of such a class's own points, another class's "
        "fitted indicator is higher. Another strategy or a higher degree can bring it back."
    )
    return Fitted(
        linear, (Notice("masked", text, Remedy("Use one-vs-one", {"strategy": "ovo"})),), facts
    )


def _shares_won(linear: Linear, problem: Problem) -> Floats:
    labels, won = problem.labels, np.zeros(problem.classes)
    for rows in blocks(len(labels), linear.width):
        decided = linear.rule.decide(linear.scores(problem.features[:, rows])).labels
        won += np.bincount(labels[rows], decided == labels[rows], problem.classes)
    return won / np.bincount(labels)


def _discriminant(problem: Problem) -> Linear:
    fisher = analyse(problem.features, problem.labels, problem.classes)
    return Linear(*fisher.discriminants(fisher.counts))
