"""The predicted class of every data point."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.model.model import Model, Prediction


@dataclass(frozen=True, eq=False)
class PointClasses:
    """`memory` is whatever a family keeps to be quicker after the next edit."""

    labels: Ints
    memory: object = None


class _Answered(NamedTuple):
    model: Model
    points: Floats
    prediction: Prediction


def predict_points(
    model: Model, points: Floats, previous: PointClasses | None = None
) -> PointClasses:
    """The classes that `predict` gives. `previous` may be for any other model and points."""
    if model.threshold is not None:
        return _at_threshold(model, points, previous and previous.memory)
    if own := model.settings.family.find("points.classify_points"):
        found: PointClasses = own(model, points, previous)
        return found
    classifier, labels = model.classifier, np.empty(len(points), np.uint8)
    for rows in blocks(len(points), max(classifier.width, len(model.features))):
        decision = classifier.rule.decide(classifier.scores(model.transform(points[rows])))
        labels[rows] = model.present.take(decision.labels)
    return PointClasses(labels)


def _at_threshold(model: Model, points: Floats, known: object) -> PointClasses:
    """While only the threshold moves, the probabilities stay."""
    if not (
        isinstance(known, _Answered)
        and known.model.classifier is model.classifier
        and known.points is points
    ):
        known = _Answered(model, points, model.predict(points))
    labels, per_class, _ = known.prediction
    return PointClasses(model.decided(labels, per_class).astype(np.uint8), known)
