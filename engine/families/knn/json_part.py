"""k-NN in a model file, with its training points in the data's own units where possible."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from msgspec import Meta

from engine.families.knn.fit import Neighbours
from engine.files.models.json_parts import (
    ClassifierRecord,
    OneVsOneRecord,
    OneVsRestRecord,
    VoteRecord,
    rule_record,
    stored_rows,
)
from engine.files.stored import Rows, require
from engine.model.model import Model


class NeighboursRecord(ClassifierRecord, frozen=True, tag="neighbours"):
    rule: VoteRecord | OneVsRestRecord | OneVsOneRecord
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
    knn = model.classifier
    assert isinstance(knn, Neighbours)
    return stored_rows(model.steps, knn.features, knn.labels)


RECORD = NeighboursRecord
