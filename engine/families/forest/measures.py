"""What a forest can say about itself: its out-of-bag error, and which features it relies on."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, blocks, sample_rows
from engine.families.forest.bootstrap import draws, point_keys
from engine.families.tree.gains import gain
from engine.families.tree.trees import Trees
from engine.features.problem import Problem
from engine.model.rules import Highest, Rule


class ErrorCurves(NamedTuple):
    """After each tree, on so many `points`. Out of bag it is NaN until one is left out."""

    out_of_bag: Floats
    training: Floats
    points: int


def error_curves(
    forest: Trees, problem: Problem, most_points: int, rule: Rule = Highest()
) -> ErrorCurves:
    """Out of bag, each point is judged only by the trees whose samples left it out."""
    rows = sample_rows(len(problem.labels), most_points)
    keys, labels = point_keys(problem)[rows], problem.labels[rows]
    features = problem.features.take(rows, 1)
    unseen, every = np.zeros((2, problem.classes, len(rows)))
    errors = np.full((2, len(forest.roots)), np.nan)
    for index in range(len(forest.roots)):
        tree = forest.some(index)
        shares = np.hstack([tree.score(features[:, part]) for part in blocks(len(rows))])
        every += shares
        unseen += shares * (draws(keys, index) == 0)
        for curve, votes in zip(errors, (unseen, every), strict=True):
            if (judged := votes.any(0)).any():
                scores = forest.as_scores(votes[:, judged] / votes.sum(0)[judged])
                curve[index] = (rule.decide(scores).labels != labels[judged]).mean()
    return ErrorCurves(errors[0], errors[1], len(rows))


def importances(forest: Trees, features: int, criterion: str) -> Floats:
    """Each feature's share of a tree's fall in impurity, averaged over the trees."""
    splits, falls = np.flatnonzero(forest.is_split), np.zeros((len(forest.roots), features))
    for part in blocks(len(splits), len(forest.counts)):
        at = splits[part]
        yes, no = np.split(forest.counts.take(forest.children(at), 1), 2, axis=1)
        where = forest.roots.searchsorted(at, "right") - 1, forest.feature[at]
        np.add.at(falls, where, gain(yes, no, criterion) * (yes + no).sum(0))
    falls = falls[falls.any(1)]
    shares: Floats = (falls / falls.sum(1, keepdims=True)).sum(0) / max(len(falls), 1)
    return shares
