"""The JSON model file, which docs/file-formats.md describes."""

from pathlib import Path

import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.limits import MAX_POLYNOMIAL_CELLS
from engine.data.dataset import checked_points
from engine.families.knn.fit import Neighbours
from engine.families.knn.training_points import steps_after_storage, training_points
from engine.families.linear.classifier import Linear
from engine.features.steps import Summary, Transform, transform
from engine.files.models import json_parts as parts
from engine.files.stored import Format, Head, Record, Rows, joined, require
from engine.model.coefficients import Coefficients, in_own_units
from engine.model.model import Model

_FORMAT = Format("model", 2)
_STEP_ORDERS = [
    [parts.Scale, *project, *expand]
    for project in ([], [parts.Project])
    for expand in ([], [parts.Polynomial])
]
# The squares of a point's features must be finite.
_LARGEST_FEATURE = 1e150


class _Summary(Record, frozen=True):
    low: list[float]
    high: list[float]
    mean: list[float]
    deviation: list[float]

    def build(self, width: int) -> Summary:
        low, high, mean, deviation = (
            parts.vector(getattr(self, name), width, name) for name in self.__struct_fields__
        )
        checked_points(np.stack([low, high, mean, deviation / 2]))
        require((low <= high).all() and (deviation >= 0).all(), "`summary` is impossible")
        return Summary(low, high, mean, deviation)


class _OwnUnits(Record, frozen=True, omit_defaults=True):
    terms: list[str]
    intercept: list[float]
    coef: list[list[float]]
    plane: "_OwnUnits | None" = None


class _ModelFile(Head, frozen=True):
    trained_classes: list[str]
    in_own_units: _OwnUnits | None
    summary: _Summary
    steps: list[parts.Scale | parts.Project | parts.Polynomial]
    classifier: parts.Linear | parts.Neighbours


def write(model: Model, path: Path) -> None:
    classifier, rows = model.classifier, None
    if isinstance(classifier, Neighbours):
        rows = Rows(training_points(model.steps, classifier).points, classifier.labels)
    fields = _ModelFile(
        **_FORMAT.head(model.features, model.label_name, model.classes, model.settings),
        trained_classes=[style.name for style in model.trained_classes],
        in_own_units=_own_units(model, classifier) if isinstance(classifier, Linear) else None,
        summary=_Summary(*(getattr(model.summary, n).tolist() for n in _Summary.__struct_fields__)),
        steps=[parts.record_of(step) for step in model.steps],
        classifier=parts.record_of(classifier),
    )
    _FORMAT.write(path, fields, rows)


def _own_units(model: Model, classifier: Linear) -> _OwnUnits | None:
    def record(found: Coefficients) -> _OwnUnits:
        plane = record(found.plane) if found.plane else None
        return _OwnUnits(found.term_names, found.intercepts.tolist(), found.weights.tolist(), plane)

    try:
        return record(in_own_units(model, classifier.weights, classifier.bias))
    except InputError:
        # They are out of range. The model does not depend on them, so it can still be saved.
        return None


def load_model(path: Path) -> Model:
    with _FORMAT.reading(path, _ModelFile) as (file, blocks):
        classes, trained = file.class_styles(), file.trained_classes
        present = [index for index, style in enumerate(classes) if style.name in trained]
        require(
            len(present) > 1 and [classes[index].name for index in present] == trained,
            "`trained_classes` must name two or more of the classes, in their order",
        )
        summary = file.summary.build(len(file.features))
        steps, width = _steps(file, summary)
        remaining = steps_after_storage(steps)
        stored = joined(blocks, len(file.features) if remaining == steps else 2, len(present))
        training = stored._replace(points=_features(remaining, stored.points).T)
        classifier = file.classifier.build(width, len(present), training)
        settings = file.chosen_settings()
    return Model(
        settings, file.features, file.label, classes, np.array(present), summary, steps, classifier
    )


def _steps(file: _ModelFile, summary: Summary) -> tuple[tuple[Transform, ...], int]:
    """The steps, and how many features come out of them."""
    require(
        [type(step) for step in file.steps] in _STEP_ORDERS,
        "`steps` must be a scale, then at most a projection, then at most a polynomial",
    )
    steps: tuple[Transform, ...] = ()
    corners, width = np.stack([summary.low, summary.high]), len(file.features)
    for step in file.steps:
        steps += (step.build(width),)
        width = len(_features(steps, corners))
    return steps, width


def _features(steps: tuple[Transform, ...], points: Floats) -> Floats:
    width = len(transform(steps, points[:0]))
    fits = width <= points.shape[1] or width * len(points) <= MAX_POLYNOMIAL_CELLS
    require(fits, f"its polynomial makes more than {MAX_POLYNOMIAL_CELLS:,} numbers")
    with np.errstate(all="ignore"):
        features = transform(steps, points)
    largest = max(features.max(initial=0), -features.min(initial=0))
    require(largest < _LARGEST_FEATURE, "its steps overflow")
    return features
