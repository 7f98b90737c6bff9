"""CART: split at the threshold that lowers the impurity most, and do the same on both sides."""

import numpy as np

from engine.families.tree.growing import grow, require_room
from engine.features.problem import Problem
from engine.model.classifier import Fitted


def check_size(problem: Problem) -> None:
    require_room(problem, trees=1, share=1.0)


def fit(problem: Problem) -> Fitted:
    every_point_once = np.ones(len(problem.labels), np.intp)
    # The seed only chooses among splits that are equally good.
    return Fitted(grow(problem, lambda _: every_point_once, [0], len(problem.features)))
