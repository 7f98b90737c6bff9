"""All of a model's trees in one table, whether it is native or made of binary models."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints, allocate, blocks
from engine.core.caching import cached_property
from engine.core.jobs import checkpoint
from engine.families.tree.trees import Trees, trees_of
from engine.model.classifier import Combined
from engine.model.model import Model
from engine.model.rules import Decision


@dataclass(frozen=True, eq=False)
class Votes:
    """A point's scores are sums of the `values` of its leaves, each within its own `part`.

    A native model is one part with a row of values per class. A binary model has one, its margin.
    """

    model: Model
    trees: Trees
    values: Floats
    part: Ints

    @classmethod
    def of(cls, model: Model) -> "Votes":
        classifier = model.classifier
        members = classifier.parts if isinstance(classifier, Combined) else (classifier,)
        parts = list(map(trees_of, members))
        sizes = [len(each.feature) for each in parts]
        part = np.arange(len(parts), dtype=np.int16).repeat(sizes)
        trees = Trees.joined(parts)
        values = allocate(1 if len(parts) > 1 else len(trees.counts), len(part))
        for nodes in blocks(len(part), len(trees.counts)):
            shares = trees.shares(np.arange(nodes.start, nodes.stop))
            shares /= np.take([len(each.roots) for each in parts], part[nodes])
            values[:, nodes] = np.diff(shares, axis=0) if len(parts) > 1 else shares
        return cls(model, trees, values, part)

    @property
    def count(self) -> int:
        """Of scores."""
        return len(self.values) * (int(self.part[-1]) + 1)

    @cached_property
    def limits(self) -> tuple[Floats, Floats]:
        """The lowest and the highest values among the leaves below each node."""
        low, high = self.values.copy(), self.values.copy()
        for splits in reversed(self.trees.levels):
            checkpoint()
            yes, no = splits + 1, splits + self.trees.skip[splits]
            low[:, splits] = np.minimum(low[:, yes], low[:, no])
            high[:, splits] = np.maximum(high[:, yes], high[:, no])
        return low, high

    def total(self, values: Floats, nodes: Ints, places: Ints, length: int) -> Floats:
        """Scores for `length` places: each node adds its `values` at its place."""
        parts = self.count // len(values)
        cells = places if parts == 1 else self.part.take(nodes) * np.intp(length) + places
        sums = [np.bincount(cells, row.take(nodes), parts * length) for row in values]
        return np.array(sums, float).reshape(self.count, length)

    def decide(self, scores: Floats) -> Decision:
        return self.model.rule.decide(self.model.classifier.as_scores(scores))

    def confidence(self, scores: Floats) -> Floats:
        # Between unanimous votes, the last digits would decide the odds.
        return self.model.confidence(self.model.classifier.as_scores(scores.round(11)))
