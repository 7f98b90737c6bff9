"""The parts of a model as JSON records. `build` checks a record and turns it back into the part."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats
from engine.data.dataset import checked_points
from engine.families.knn import fit as knn
from engine.families.linear import classifier as linear
from engine.features import steps as features
from engine.files.stored import Record, Rows, matrix, require
from engine.model import rules, strategies

# Unscaled features of very different sizes do get huge weights. Scores must still be finite.
_Weight = Annotated[float, Meta(ge=-1e270, le=1e270)]


def vector(values: list[float], length: int, name: str) -> Floats:
    require(len(values) == length, f"`{name}` must have length {length}")
    return np.array(values, float)


class _Part(Record, frozen=True, tag_field="type"):
    pass


class Scale(_Part, frozen=True, tag="scale"):
    centre: list[float]
    spread: list[Annotated[float, Meta(gt=0)]]

    def build(self, width: int) -> features.Scale:
        centre = checked_points(vector(self.centre, width, "centre"))
        return features.Scale(centre, vector(self.spread, width, "spread"))


class Project(_Part, frozen=True, tag="project"):
    matrix: Annotated[list[list[float]], Meta(min_length=2, max_length=2)]

    def build(self, width: int) -> features.Project:
        return features.Project(matrix(self.matrix, width, "`matrix`"))


class Polynomial(_Part, frozen=True, tag="polynomial"):
    degree: Annotated[int, Meta(ge=2, le=6)]

    def build(self, width: int) -> features.Polynomial:
        return features.polynomial(width, self.degree, 0)


class Softmax(_Part, frozen=True, tag="softmax"):
    def build(self, classes: int) -> rules.Softmax:
        return rules.Softmax()

    def score_count(self, classes: int) -> int:
        return classes


class Thresholds(_Part, frozen=True, tag="thresholds"):
    thresholds: list[float]

    def build(self, classes: int) -> rules.Thresholds:
        thresholds = checked_points(vector(self.thresholds, classes - 1, "thresholds"))
        require((np.diff(thresholds) >= 0).all(), "`thresholds` must not decrease")
        return rules.Thresholds(thresholds)

    def score_count(self, classes: int) -> int:
        return 1


class Vote(_Part, frozen=True, tag="vote"):
    def build(self, classes: int) -> None:
        """Neighbours who vote natively need no strategy."""


class OneVsRest(_Part, frozen=True, tag="one-vs-rest"):
    last_takes_rest: bool

    def build(self, classes: int) -> strategies.OneVsRest:
        return strategies.OneVsRest(classes, self.last_takes_rest)

    def score_count(self, classes: int) -> int:
        return len(self.build(classes).duels)


class OneVsOne(_Part, frozen=True, tag="one-vs-one"):
    def build(self, classes: int) -> strategies.OneVsOne:
        return strategies.OneVsOne(classes)

    def score_count(self, classes: int) -> int:
        return len(self.build(classes).duels)


class Linear(_Part, frozen=True, tag="linear"):
    rule: Softmax | Thresholds | OneVsRest | OneVsOne
    weights: list[list[_Weight]]
    bias: list[_Weight]
    sizes: list[Annotated[float, Meta(ge=0)]] | None = None

    def build(self, width: int, classes: int, training: Rows) -> linear.Linear:
        require(len(training.labels) == 0, "a linear model has no training points")
        count = self.rule.score_count(classes)
        require(len(self.weights) == count, f"`weights` must have {count} rows")
        weights = matrix(self.weights, width, "`weights`")
        bias = vector(self.bias, count, "bias")
        sizes = None if self.sizes is None else vector(self.sizes, width, "sizes")
        return linear.Linear(weights, bias, self.rule.build(classes), sizes)


class Neighbours(_Part, frozen=True, tag="neighbours"):
    rule: Vote | OneVsRest | OneVsOne
    k: Annotated[int, Meta(ge=1)]
    metric: Literal["euclidean", "manhattan", "chebyshev"]
    weighted: bool
    count: int

    def build(self, width: int, classes: int, training: Rows) -> knn.Neighbours:
        points, labels, _ = training
        require(len(labels) == self.count, f"it has {len(labels):,} of its {self.count:,} points")
        require(self.k <= self.count, "k is above the number of points")
        require(np.bincount(labels, minlength=classes).all(), "a trained class has no points")
        strategy = self.rule.build(classes)
        return knn.Neighbours(
            points.T, labels, classes, self.k, self.metric, self.weighted, strategy
        )


def record_of(part: object) -> Any:
    return _RECORDS[type(part)](part)


_RECORDS: dict[type, Callable[[Any], _Part]] = {
    features.Scale: lambda step: Scale(step.centre.tolist(), step.spread.tolist()),
    features.Project: lambda step: Project(step.matrix.tolist()),
    features.Polynomial: lambda step: Polynomial(step.degree),
    rules.Softmax: lambda _: Softmax(),
    rules.Thresholds: lambda rule: Thresholds(rule.thresholds.tolist()),
    type(None): lambda _: Vote(),
    strategies.OneVsRest: lambda rule: OneVsRest(rule.last_takes_rest),
    strategies.OneVsOne: lambda _: OneVsOne(),
    linear.Linear: lambda it: Linear(
        record_of(it.rule),
        it.weights.tolist(),
        it.bias.tolist(),
        None if it.sizes is None else it.sizes.tolist(),
    ),
    knn.Neighbours: lambda it: Neighbours(
        record_of(it.strategy), it.k, it.metric, it.weighted, len(it.labels)
    ),
}
