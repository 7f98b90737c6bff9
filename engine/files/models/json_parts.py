"""The parts of a model as JSON records. `build` checks a record and turns it back into the part."""

import itertools
from collections.abc import Sequence
from typing import Annotated, Any, Generic, Self, TypeVar

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats, Ints, blocks
from engine.data.dataset import checked_points
from engine.features.steps import Polynomial, Projector, Scale, Transform, polynomial
from engine.files.stored import Record, Rows, matrix, require
from engine.model.classifier import Classifier
from engine.model.rules import Highest, Rule, Thresholds, Unit
from engine.model.strategies import OneVsOne, OneVsRest, Strategy

R = TypeVar("R", bound="ClassifierRecord")


def vector(values: Sequence[float], length: int, name: str) -> Floats:
    require(len(values) == length, f"`{name}` must have length {length}")
    return np.array(values, float)


class _Part(Record, frozen=True, tag_field="type"):
    pass


class ScaleRecord(_Part, frozen=True, omit_defaults=True, tag="scale"):
    centre: list[float]
    spread: list[Annotated[float, Meta(gt=0)]]
    fill: list[float] | None = None

    def build(self, width: int) -> Scale:
        centre = checked_points(vector(self.centre, width, "centre"))
        fill = None if self.fill is None else checked_points(vector(self.fill, width, "fill"))
        return Scale(centre, vector(self.spread, width, "spread"), fill)


class ProjectRecord(_Part, frozen=True, tag="project"):
    matrix: Annotated[list[list[float]], Meta(min_length=2, max_length=2)]

    def build(self, width: int) -> Projector:
        return Projector(matrix(self.matrix, width, "`matrix`"))


class PolynomialRecord(_Part, frozen=True, tag="polynomial"):
    degree: Annotated[int, Meta(ge=2, le=6)]

    def build(self, width: int) -> Polynomial:
        return polynomial(width, self.degree, 0)


class HighestRecord(_Part, frozen=True, tag="highest"):
    def build(self, classes: int) -> Rule:
        return Highest()


class SoftmaxRecord(HighestRecord, frozen=True, tag="softmax"):
    pass


class VoteRecord(HighestRecord, frozen=True, tag="vote"):
    pass


class ThresholdsRecord(_Part, frozen=True, tag="thresholds"):
    thresholds: list[float]

    def build(self, classes: int) -> Rule:
        thresholds = checked_points(vector(self.thresholds, classes - 1, "thresholds"))
        require((np.diff(thresholds) >= 0).all(), "`thresholds` must not decrease")
        return Thresholds(thresholds)


class OneVsRestRecord(_Part, frozen=True, tag="one-vs-rest"):
    last_takes_rest: bool

    def build(self, classes: int) -> Strategy:
        return OneVsRest(classes, self.last_takes_rest)


class OneVsOneRecord(_Part, frozen=True, tag="one-vs-one"):
    def build(self, classes: int) -> Strategy:
        return OneVsOne(classes)


RuleRecord = HighestRecord | SoftmaxRecord | VoteRecord | OneVsRestRecord | OneVsOneRecord
_NATIVE = {Unit.LOG_ODDS: SoftmaxRecord, Unit.SHARE: VoteRecord, Unit.SCORE: HighestRecord}


def steps_after_storage(steps: tuple[Transform, ...]) -> tuple[Transform, ...]:
    """A projection cannot be undone, so its points are stored as positions on the plane."""
    return steps[2:] if any(isinstance(step, Projector) for step in steps) else steps


def stored_rows(steps: tuple[Transform, ...], seen: Floats, labels: Ints) -> Rows:
    """The points that become `seen`, a classifier's features, by way of `steps_after_storage`."""
    for step in reversed(steps_after_storage(steps)):
        if isinstance(step, Polynomial):
            seen = seen[: step.inputs]
        else:
            assert isinstance(step, Scale)
            parts = blocks(seen.shape[1], 16 * len(seen))
            seen = np.hstack([_unscaled(step, seen[:, part]) for part in parts])
    return Rows(seen.T, labels)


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


def step_record(step: Transform) -> ScaleRecord | ProjectRecord | PolynomialRecord:
    if isinstance(step, Scale):
        fill = None if step.fill is None else step.fill.tolist()
        return ScaleRecord(step.centre.tolist(), step.spread.tolist(), fill)
    if isinstance(step, Projector):
        return ProjectRecord(step.matrix.tolist())
    assert isinstance(step, Polynomial)
    return PolynomialRecord(step.degree)


def rule_record(classifier: Classifier) -> Any:
    match rule := classifier.rule:
        case Thresholds():
            return ThresholdsRecord(rule.thresholds.tolist())
        case OneVsRest():
            return OneVsRestRecord(rule.last_takes_rest)
        case OneVsOne():
            return OneVsOneRecord()
    return _NATIVE[classifier.unit]()


def score_count(rule: Rule, classes: int) -> int:
    """How many scores a classifier must give to this rule."""
    if isinstance(rule, Strategy):
        return len(rule.duels)
    return 1 if isinstance(rule, Thresholds) else classes


class ClassifierRecord(_Part, frozen=True):
    """A family's `json_part.py` gives a subclass as `RECORD`, with a tag of its own."""

    @classmethod
    def of(cls, classifier: Any) -> Self:
        raise NotImplementedError

    def build(self, width: int, classes: int, training: Rows) -> Classifier:
        """`width` counts the features. `training` has any points that were stored beside it."""
        raise NotImplementedError


class CombinedRecord(_Part, Generic[R], frozen=True, tag="combined"):
    rule: OneVsRestRecord | OneVsOneRecord
    parts: list[R]

    def build(self, width: int, classes: int, training: Rows) -> Classifier:
        strategy = self.rule.build(classes)
        require(len(self.parts) == len(strategy.duels), "it must have a part per binary model")
        parts = [part.build(width, 2, training) for part in self.parts]
        return parts[0].combine(parts, strategy)
