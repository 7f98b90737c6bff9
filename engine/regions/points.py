"""The predicted class of every data point."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.model.model import Model


@dataclass(frozen=True, eq=False)
class PointClasses:
    """`memory` is whatever a family keeps to be quicker after the next edit."""

    labels: Ints
    memory: object = None


def predict_points(
    model: Model, points: Floats, previous: PointClasses | None = None
) -> PointClasses:
    """The classes that `predict` gives. `previous` may be for any other model and points."""
    if own := model.settings.family.find("points.classify_points"):
        found: PointClasses = own(model, points, previous)
        return found
    classifier, labels = model.classifier, np.empty(len(points), np.uint8)
    for rows in blocks(len(points), max(classifier.width, len(model.features))):
        decision = classifier.rule.decide(classifier.scores(model.transform(points[rows])))
        labels[rows] = model.present.take(decision.labels)
    return PointClasses(labels)
