"""The predicted class of every data point, redone only where an edit can reach."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.families.knn.changes import changes_between, match
from engine.families.knn.fit import Neighbours
from engine.model.model import Model
from engine.regions.points import PointClasses


@dataclass(frozen=True, eq=False)
class _Memory:
    """The points as features, and how far away a training point could have a say on each."""

    model: Model
    features: Floats
    reach: Floats


def classify_points(model: Model, points: Floats, previous: PointClasses | None) -> PointClasses:
    classifier = model.classifier
    labels: Ints = np.empty(len(points), np.uint8)
    assert isinstance(classifier, Neighbours)
    features = model.transform(points)
    reach: Floats = np.empty((classifier.group_count, len(points)))
    stale = np.arange(len(points))
    if previous is not None and isinstance(previous.memory, _Memory) and len(previous.labels):
        changes = changes_between(previous.memory.model, model)
        if changes is not None:
            sources = match(previous.memory.features, features)
            labels, reach = previous.labels.take(sources), previous.memory.reach.take(sources, 1)
            stale = np.flatnonzero((sources < 0) | changes.reached(features, reach))
    queries = features if len(stale) == len(points) else features.take(stale, 1)
    for batch, found in classifier.index.search(queries):
        labels[stale[batch]] = model.present.take(classifier.index.decide(found, model.rule).labels)
        reach[:, stale[batch]] = classifier.index.horizon(found.distances)
    return PointClasses(labels, _Memory(model, features, reach))
