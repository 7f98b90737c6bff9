"""k-NN in a model file, with its training points in the data's own units where possible."""

import itertools
from typing import Annotated, Any, Literal, Self

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats, blocks
from engine.families.knn.fit import Neighbours
from engine.features.steps import Polynomial, Scale
from engine.files.models.json_parts import (
    ClassifierRecord,
    OneVsOne,
    OneVsRest,
    Vote,
    rule_record,
    steps_after_storage,
)
from engine.files.stored import Rows, require
from engine.model.model import Model


class Record(ClassifierRecord, frozen=True, tag="neighbours"):
    rule: Vote | OneVsRest | OneVsOne
    k: Annotated[int, Meta(ge=1)]
    metric: Literal["euclidean", "manhattan", "chebyshev"]
    weighted: bool
    count: int

    @classmethod
    def of(cls, knn: Any) -> Self:
        return cls(rule_record(knn), knn.k, knn.metric, knn.weighted, len(knn.labels))

    def build(self, width: int, classes: int, training: Rows) -> Neighbours:
        points, labels, _ = training
        require(len(labels) == self.count, f"it has {len(labels):,} of its {self.count:,} points")
        require(self.k <= self.count, "k is above the number of points")
        require(np.bincount(labels, minlength=classes).all(), "a trained class has no points")
        rule = self.rule.build(classes)
        return Neighbours(points.T, labels, classes, self.k, self.metric, self.weighted, rule)


def training_rows(model: Model) -> Rows:
    """They become the classifier's features by way of `steps_after_storage`."""
    knn = model.classifier
    assert isinstance(knn, Neighbours)
    features = knn.features
    for step in reversed(steps_after_storage(model.steps)):
        if isinstance(step, Polynomial):
            features = features[: step.inputs]
        else:
            assert isinstance(step, Scale)
            parts = blocks(features.shape[1], 16 * len(features))
            features = np.hstack([_unscaled(step, features[:, part]) for part in parts])
    return Rows(features.T, knn.labels)


def _unscaled(scale: Scale, scaled: Floats) -> Floats:
    """Values that scale to exactly `scaled`: short decimals such as 5.1, where those do."""
    centre, offsets = scale.centre[:, None], scaled * scale.spread[:, None]
    best = offsets + centre
    nearby = itertools.chain.from_iterable(
        _and_adjacent(o + centre) for o in _and_adjacent(offsets)
    )
    for candidate in (*nearby, best.round(9) + 0.0):
        best = np.where(scale(candidate) == scaled, candidate, best)
    return best


def _and_adjacent(values: Floats) -> tuple[Floats, ...]:
    return np.nextafter(values, -np.inf), np.nextafter(values, np.inf), values
