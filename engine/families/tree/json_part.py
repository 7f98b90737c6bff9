"""Trees in a model file: for each, a list per property of its nodes, in depth-first order."""

from typing import Annotated, Self

import numpy as np
from msgspec import Meta

from engine.core.jobs import checkpoint
from engine.families.tree.trees import LEAF, Trees, skips
from engine.features.steps import FARTHEST
from engine.files.models.json_parts import ClassifierRecord, vector
from engine.files.stored import Record, Rows, require

_Count = Annotated[int, Meta(ge=0, lt=2**31)]


class _Tree(Record, frozen=True):
    """Only splits have a `threshold` and a `gap`. `counts` has a list per class."""

    feature: Annotated[list[Annotated[int, Meta(ge=LEAF, lt=2**31)]], Meta(min_length=1)]
    threshold: list[float]
    gap: list[Annotated[float, Meta(ge=0)]]
    counts: list[list[_Count]]

    @classmethod
    def of(cls, tree: Trees) -> Self:
        checkpoint()
        thresholds, gaps = (each[tree.is_split].tolist() for each in (tree.threshold, tree.gap))
        return cls(tree.feature.tolist(), thresholds, gaps, tree.counts.tolist())

    def build(self, width: int, classes: int) -> Trees:
        checkpoint()
        feature = np.array(self.feature, np.intp)
        require(feature.max() < width, "a split asks about a feature that is not there")
        is_split = feature != LEAF
        unvisited = 1 + np.where(is_split, 1, -1).cumsum()
        require(unvisited[-1] == 0 and unvisited[:-1].all(), "the nodes do not make one whole tree")
        threshold, gap = np.zeros((2, len(feature)))
        threshold[is_split] = vector(self.threshold, len(feature) // 2, "threshold")
        gap[is_split] = vector(self.gap, len(feature) // 2, "gap")
        require(np.abs(threshold).max() <= FARTHEST**6, "a threshold is too large")
        require(len(self.counts) == classes, "`counts` must have a list per class")
        counts = np.array([vector(row, len(feature), "counts") for row in self.counts], np.int32)
        require(counts.any(0).all(), "a node has no points")
        return Trees(feature, threshold, gap, skips(is_split), counts, np.zeros(1, np.intp))


class TreesRecord(ClassifierRecord, frozen=True, tag="trees"):
    trees: Annotated[list[_Tree], Meta(min_length=1)]

    @classmethod
    def of(cls, trees: Trees) -> Self:
        return cls([_Tree.of(trees.some(index)) for index in range(len(trees.roots))])

    def build(self, width: int, classes: int, training: Rows) -> Trees:
        return Trees.joined([tree.build(width, classes) for tree in self.trees])


RECORD = TreesRecord
