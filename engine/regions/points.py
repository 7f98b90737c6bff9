"""The predicted class of every data point, kept up to date across edits."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.families.knn.changes import changes_between, match
from engine.families.knn.fit import Neighbours
from engine.families.linear.classifier import Linear
from engine.model.model import Model


@dataclass(frozen=True, eq=False)
class _Memory:
    """The points as features, and how far away a training point could have a say on each."""

    model: Model
    features: Floats
    reach: Floats


@dataclass(frozen=True, eq=False)
class PointClasses:
    labels: Ints
    memory: _Memory | None = None


def predict_points(
    model: Model, points: Floats, previous: PointClasses | None = None
) -> PointClasses:
    """The classes that `predict` gives. `previous` may be for any other model and points."""
    classifier = model.classifier
    labels: Ints = np.empty(len(points), np.uint8)
    if isinstance(classifier, Linear):
        for rows in blocks(len(points), max(classifier.width, len(model.features))):
            decision = classifier.rule.decide(classifier.scores(model.transform(points[rows])))
            labels[rows] = model.present.take(decision.labels)
        return PointClasses(labels)
    assert isinstance(classifier, Neighbours)
    features = model.transform(points)
    reach: Floats = np.empty((classifier.group_count, len(points)))
    stale = np.arange(len(points))
    if previous is not None and previous.memory is not None and len(previous.labels):
        changes = changes_between(previous.memory.model, model)
        if changes is not None:
            sources = match(previous.memory.features, features)
            labels, reach = previous.labels.take(sources), previous.memory.reach.take(sources, 1)
            stale = np.flatnonzero((sources < 0) | changes.reached(features, reach))
    for batch, found in classifier.index.search(features.take(stale, 1)):
        labels[stale[batch]] = model.present.take(classifier.poll(found).decision.labels)
        reach[:, stale[batch]] = classifier.index.horizon(found.distances)
    return PointClasses(labels, _Memory(model, features, reach))
