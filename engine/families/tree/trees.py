"""Fitted trees as flat arrays. A point gets the mean of the class shares of the leaves it is in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.caching import cached_property
from engine.core.jobs import checkpoint
from engine.model.classifier import Classifier
from engine.model.rules import Unit

LEAF = -1
_PER_NODE = "feature", "threshold", "gap", "skip", "counts"


@dataclass(frozen=True, eq=False)
class Trees(Classifier):
    """One tree or many, with an entry per node in depth-first order.

    A node asks whether its `feature` ≤ `threshold`. Yes leads to the next node, and no to the one
    that is `skip` further on. `gap` lies between its nearest training values on the two sides.
    `counts` has a row per class.
    """

    feature: Ints
    threshold: Floats
    gap: Floats
    skip: Ints
    counts: Ints
    roots: Ints

    unit = Unit.SHARE

    @property
    def probability_name(self) -> str:
        return "leaf share" if len(self.roots) == 1 else "mean leaf share"

    def score(self, features: Floats) -> Floats:
        shares: Floats = self.shares(self.leaves(features)).sum(1) / len(self.roots)
        return shares

    def shares(self, nodes: Ints | int) -> Floats:
        counts = self.counts.take(nodes, 1)
        shares: Floats = counts / counts.sum(0)
        return shares

    def leaves(self, features: Floats) -> Ints:
        """Where each point (a column) ends in each tree (a row)."""
        count = features.shape[1]
        nodes = self.roots.repeat(count)
        for _ in self.descend(nodes, np.tile(np.arange(count), len(self.roots)), features):
            pass
        return nodes.reshape(len(self.roots), count)

    def descend(
        self, nodes: Ints, points: Ints, features: Floats
    ) -> Iterator[tuple[Ints, Ints, Bools]]:
        """Move each of the `nodes` down to the leaf of its point, in place.

        At each depth it yields the splits met, the places in the flat `features` that they ask
        about, and where the answer is no.
        """
        flat, moving = features.ravel(), np.flatnonzero(self.is_split.take(nodes))
        at, points = nodes.take(moving), points.take(moving)
        while len(moving):
            checkpoint()
            asked = self.feature.take(at) * features.shape[1] + points
            is_no = flat.take(asked) > self.threshold.take(at)
            yield at, asked, is_no
            nodes[moving] = at = self.child(at, is_no)
            kept = np.flatnonzero(self.is_split.take(at))
            moving, at, points = moving.take(kept), at.take(kept), points.take(kept)

    def child(self, splits: Ints, is_no: Bools) -> Ints:
        return splits + 1 + (self.skip.take(splits) - 1) * is_no

    def children(self, splits: Ints) -> Ints:
        """Those for yes, and then those for no."""
        return np.concatenate([splits + 1, splits + self.skip.take(splits)])

    @property
    def tolerance(self) -> float:
        # The regions add the shares up in another order, over thousands of leaves.
        return 1e-10

    @property
    def width(self) -> int:
        return 2 * len(self.roots) + len(self.counts)

    @cached_property
    def is_split(self) -> Bools:
        return np.not_equal(self.feature, LEAF)

    @cached_property
    def sizes(self) -> Ints:
        sizes: Ints = self.counts.sum(0)
        return sizes

    @cached_property
    def levels(self) -> list[Ints]:
        """The splits at each depth. There are as many levels as the longest path has questions."""
        levels, nodes = [], self.roots
        while len(splits := nodes[self.is_split.take(nodes)]):
            checkpoint()
            levels.append(splits)
            nodes = self.children(splits)
        return levels

    @cached_property
    def parents(self) -> Ints:
        """A root has −1."""
        parents, splits = np.full(len(self.feature), -1), np.flatnonzero(self.is_split)
        parents[self.children(splits)] = np.tile(splits, 2)
        return parents

    @property
    def leaf_count(self) -> int:
        return (len(self.feature) + len(self.roots)) // 2

    def path(self, node: int) -> list[int]:
        """From the root down to this node."""
        path = [node]
        while (node := int(self.parents[node])) >= 0:
            path.append(node)
        return path[::-1]

    def end(self, node: int) -> int:
        """The first node after this one that is not below it."""
        while self.is_split[node]:
            node += int(self.skip[node])
        return node + 1

    def some(self, first: int, count: int = 1) -> "Trees":
        """So many of the trees, from this one on."""
        roots = self.roots[first : first + count]
        nodes = slice(roots[0], self.end(int(roots[-1])))
        arrays = {name: getattr(self, name)[..., nodes] for name in _PER_NODE}
        return Trees(**arrays, roots=roots - roots[0])

    @classmethod
    def joined(cls, many: Sequence["Trees"]) -> "Trees":
        if len(many) == 1:
            return many[0]

        def whole(name: str) -> Any:
            pieces, filled = [getattr(each, name) for each in many], 0
            length = sum(piece.shape[-1] for piece in pieces)
            array = np.empty((*pieces[0].shape[:-1], length), pieces[0].dtype)
            for piece in pieces:
                checkpoint()
                array[..., filled : (filled := filled + piece.shape[-1])] = piece
            return array

        starts = np.cumsum([0, *(len(each.feature) for each in many[:-1])])
        roots = whole("roots") + starts.repeat([len(each.roots) for each in many])
        return cls(**{name: whole(name) for name in _PER_NODE}, roots=roots)


def trees_of(classifier: Classifier) -> Trees:
    assert isinstance(classifier, Trees)
    return classifier


def skips(is_split: Bools) -> Ints:
    """How far each split is from its no branch, which follows from the depth-first order.

    That branch is the next node that is reached with as many branches still to be visited.
    """
    change = np.where(is_split, 1, -1)
    order = np.argsort(change.cumsum() - change, kind="stable")
    skip = np.zeros(len(is_split), np.intp)
    skip[order[:-1]] = np.diff(order)
    return skip * is_split
