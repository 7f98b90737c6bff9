"""The JSON model file, which docs/model-files.md describes."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, field

from engine.core.arrays import Floats
from engine.core.limits import MAX_POLYNOMIAL_CELLS
from engine.data.columns import check_size
from engine.data.dataset import checked_points
from engine.data.encoding import Encoding, Variable
from engine.features.steps import Summary, Transform, transform
from engine.files.models import json_parts as parts
from engine.files.stored import Format, Head, Record, joined_blocks, require
from engine.model.classifier import Combined
from engine.model.model import Model
from engine.model.standard_errors import StandardErrors

_FORMAT = Format("model", 2)
_STEP_ORDERS = [
    [parts.ScaleRecord, *project, *expand]
    for project in ([], [parts.ProjectRecord])
    for expand in ([], [parts.PolynomialRecord])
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


_Categories = Annotated[tuple[str, ...], Meta(min_length=2)]


class _ModelFile(Head, frozen=True, omit_defaults=True):
    trained_classes: list[str]
    in_own_units: dict[str, Any] | None
    summary: _Summary
    steps: list[parts.ScaleRecord | parts.ProjectRecord | parts.PolynomialRecord]
    classifier: Any
    categories: dict[str, _Categories] = field(default_factory=dict)
    blanks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    errors: tuple[StandardErrors | None, ...] = ()

    def encoding(self) -> Encoding:
        named = {*self.categories, *self.blanks}
        require(named <= set(self.features), "`categories` and `blanks` must be of its features")
        listed = (self.categories, self.blanks)
        found = Encoding(
            tuple(Variable(n, *(of.get(n, ()) for of in listed)) for n in self.features)
        )
        check_size(found, 0)
        return found


def write(model: Model, path: Path) -> None:
    family, classifier = model.settings.family, model.classifier
    kind = family.find("json_part.RECORD")
    if isinstance(classifier, Combined):
        binary = list(map(kind.of, classifier.parts))
        record = parts.CombinedRecord(parts.rule_record(classifier), binary)
    else:
        record = kind.of(classifier)
    own_units, rows = family.find("json_part.own_units"), family.find("json_part.training_rows")
    # The slice moves without a new fit, and is no part of the model.
    settings = model.settings.changed({"hold": ""})
    fields = _ModelFile(
        **_FORMAT.head(model.encoding.names, model.label_name, model.classes, settings),
        trained_classes=[style.name for style in model.trained_classes],
        in_own_units=own_units and own_units(model),
        summary=_Summary(*(getattr(model.summary, n).tolist() for n in _Summary.__struct_fields__)),
        steps=[parts.step_record(step) for step in model.steps],
        classifier=record,
        categories={v.name: v.categories for v in model.encoding.variables if v.categories},
        blanks={v.name: v.blanks for v in model.encoding.variables if v.blanks},
        errors=model.errors,
    )
    _FORMAT.write(path, fields, rows and _FORMAT.point_blocks(rows(model)))


def load_model(path: Path) -> Model:
    with _FORMAT.reading(path, _ModelFile) as (file, blocks):
        classes, trained = file.class_styles(), file.trained_classes
        present = [index for index, style in enumerate(classes) if style.name in trained]
        require(
            len(present) > 1 and [classes[index].name for index in present] == trained,
            "`trained_classes` must name two or more of the classes, in their order",
        )
        encoding = file.encoding()
        summary = file.summary.build(len(encoding.terms))
        steps, width = _steps(file, summary)
        remaining = parts.steps_after_storage(steps)
        stored_width = len(encoding.terms) if remaining == steps else 2
        stored = joined_blocks(blocks, stored_width, len(present))
        training = stored._replace(points=_features(remaining, stored.points).T)
        settings = file.chosen_settings()
        kind = settings.family.require("json_part.RECORD", "be opened from a file")
        record = msgspec.convert(file.classifier, kind | parts.CombinedRecord[kind])  # type: ignore[valid-type]
        classifier = record.build(width, len(present), training)
        names = encoding.terms, file.label, classes, np.array(present)
        model = Model(settings, *names, summary, steps, classifier, encoding, file.errors)
        if model.errors:
            settings.family.require("coefficients.check_errors", "have standard errors")(model)
    return model.at_threshold(settings.threshold)


def _steps(file: _ModelFile, summary: Summary) -> tuple[tuple[Transform, ...], int]:
    """The steps, and how many features come out of them."""
    require(
        [type(step) for step in file.steps] in _STEP_ORDERS,
        "`steps` must be a scale, then at most a projection, then at most a polynomial",
    )
    steps: tuple[Transform, ...] = ()
    corners, width = np.stack([summary.low, summary.high]), len(summary.low)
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
