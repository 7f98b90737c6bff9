"""The parts of a model as JSON records. `build` checks a record and turns it back into the part."""

import itertools
from collections.abc import Sequence
from typing import Annotated, Any, Generic, Self, TypeVar

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats, Ints, blocks
from engine.data.dataset import checked_points
from engine.features import steps as features
from engine.files.stored import Record, Rows, matrix, require
from engine.model import rules, strategies
from engine.model.classifier import Classifier
from engine.model.rules import Unit

R = TypeVar("R", bound="ClassifierRecord")


def vector(values: Sequence[float], length: int, name: str) -> Floats:
    require(len(values) == length, f"`{name}` must have length {length}")
    return np.array(values, float)


class _Part(Record, frozen=True, tag_field="type"):
    pass


class Scale(_Part, frozen=True, omit_defaults=True, tag="scale"):
    centre: list[float]
    spread: list[Annotated[float, Meta(gt=0)]]
    fill: list[float] | None = None

    def build(self, width: int) -> features.Scale:
        centre = checked_points(vector(self.centre, width, "centre"))
        fill = None if self.fill is None else checked_points(vector(self.fill, width, "fill"))
        return features.Scale(centre, vector(self.spread, width, "spread"), fill)


class Project(_Part, frozen=True, tag="project"):
    matrix: Annotated[list[list[float]], Meta(min_length=2, max_length=2)]

    def build(self, width: int) -> features.Project:
        return features.Project(matrix(self.matrix, width, "`matrix`"))


class Polynomial(_Part, frozen=True, tag="polynomial"):
    degree: Annotated[int, Meta(ge=2, le=6)]

    def build(self, width: int) -> features.Polynomial:
        return features.polynomial(width, self.degree, 0)


class Highest(_Part, frozen=True, tag="highest"):
    def build(self, classes: int) -> rules.Rule:
        return rules.Highest()


class Softmax(Highest, frozen=True, tag="softmax"):
    pass


class Vote(Highest, frozen=True, tag="vote"):
    pass


class Thresholds(_Part, frozen=True, tag="thresholds"):
    thresholds: list[float]

    def build(self, classes: int) -> rules.Rule:
        thresholds = checked_points(vector(self.thresholds, classes - 1, "thresholds"))
        require((np.diff(thresholds) >= 0).all(), "`thresholds` must not decrease")
        return rules.Thresholds(thresholds)


class OneVsRest(_Part, frozen=True, tag="one-vs-rest"):
    last_takes_rest: bool

    def build(self, classes: int) -> strategies.Strategy:
        return strategies.OneVsRest(classes, self.last_takes_rest)


class OneVsOne(_Part, frozen=True, tag="one-vs-one"):
    def build(self, classes: int) -> strategies.Strategy:
        return strategies.OneVsOne(classes)


RuleRecord = Highest | Softmax | Vote | OneVsRest | OneVsOne
_NATIVE = {Unit.LOG_ODDS: Softmax, Unit.SHARE: Vote, Unit.SCORE: Highest}


def steps_after_storage(steps: tuple[features.Transform, ...]) -> tuple[features.Transform, ...]:
    """A projection cannot be undone, so its points are stored as positions on the plane."""
    return steps[2:] if any(isinstance(step, features.Project) for step in steps) else steps


def stored_rows(steps: tuple[features.Transform, ...], seen: Floats, labels: Ints) -> Rows:
    """The points that become `seen`, a classifier's features, by way of `steps_after_storage`."""
    for step in reversed(steps_after_storage(steps)):
        if isinstance(step, features.Polynomial):
            seen = seen[: step.inputs]
        else:
            assert isinstance(step, features.Scale)
            parts = blocks(seen.shape[1], 16 * len(seen))
            seen = np.hstack([_unscaled(step, seen[:, part]) for part in parts])
    return Rows(seen.T, labels)


def _unscaled(scale: features.Scale, scaled: Floats) -> Floats:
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


def step_record(step: features.Transform) -> Scale | Project | Polynomial:
    if isinstance(step, features.Scale):
        fill = None if step.fill is None else step.fill.tolist()
        return Scale(step.centre.tolist(), step.spread.tolist(), fill)
    if isinstance(step, features.Project):
        return Project(step.matrix.tolist())
    assert isinstance(step, features.Polynomial)
    return Polynomial(step.degree)


def rule_record(classifier: Classifier) -> Any:
    match rule := classifier.rule:
        case rules.Thresholds():
            return Thresholds(rule.thresholds.tolist())
        case strategies.OneVsRest():
            return OneVsRest(rule.last_takes_rest)
        case strategies.OneVsOne():
            return OneVsOne()
    return _NATIVE[classifier.unit]()


def score_count(rule: rules.Rule, classes: int) -> int:
    """How many scores a classifier must give to this rule."""
    if isinstance(rule, strategies.Strategy):
        return len(rule.duels)
    return 1 if isinstance(rule, rules.Thresholds) else classes


class ClassifierRecord(_Part, frozen=True):
    """A family's `json_part.py` has a subclass named `Record`, with a tag of its own."""

    @classmethod
    def of(cls, classifier: Any) -> Self:
        raise NotImplementedError

    def build(self, width: int, classes: int, training: Rows) -> Classifier:
        """`width` counts the features. `training` has any points that were stored beside it."""
        raise NotImplementedError


class Combined(_Part, Generic[R], frozen=True, tag="combined"):
    rule: OneVsRest | OneVsOne
    parts: list[R]

    def build(self, width: int, classes: int, training: Rows) -> Classifier:
        strategy = self.rule.build(classes)
        require(len(self.parts) == len(strategy.duels), "it must have a part per binary model")
        parts = [part.build(width, 2, training) for part in self.parts]
        return parts[0].combine(parts, strategy)
