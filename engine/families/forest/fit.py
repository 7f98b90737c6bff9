"""Each tree is grown on a bootstrap sample, and tries a random √p of the features at each split."""

import math
from functools import partial

from engine.families.forest import TREES
from engine.families.forest.bootstrap import draws, point_keys, tree_seeds
from engine.families.tree.growing import grow, require_room
from engine.features.problem import Problem
from engine.model.classifier import Fitted


def check_size(problem: Problem) -> None:
    require_room(problem, problem.settings[TREES], share=1 - 1 / math.e)


def fit(problem: Problem) -> Fitted:
    seeds = tree_seeds(problem.settings.seed, problem.settings[TREES])
    sample, tried = partial(draws, point_keys(problem)), math.isqrt(len(problem.features))
    return Fitted(grow(problem, sample, seeds, tried))
