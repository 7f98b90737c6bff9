"""A classifier whose scores are linear in the features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.caching import cached_property
from engine.model.classifier import Classifier
from engine.model.rules import Highest, Rule, Unit
from engine.model.strategies import Strategy


@dataclass(frozen=True, eq=False)
class Linear(Classifier):
    """scores = weights · features + bias.

    `sizes` say how large the features get, if they are not scaled to about 1.
    """

    weights: Floats
    bias: Floats
    rule: Rule = Highest()
    sizes: Floats | None = None
    unit: Unit = Unit.LOG_ODDS

    def score(self, features: Floats) -> Floats:
        return self.weights @ features + self.bias[:, None]

    @property
    def against_first(self) -> tuple[Floats, Floats]:
        """The weights and bias of each later class's score less the first's."""
        return self.weights[1:] - self.weights[0], self.bias[1:] - self.bias[0]

    @cached_property
    def tolerance(self) -> float:
        terms = np.abs(self.weights) * (1.0 if self.sizes is None else np.minimum(self.sizes, 1))
        return 1e-12 * max(1.0, float((terms.sum(1) + np.abs(self.bias)).max()))

    @property
    def width(self) -> int:
        return sum(self.weights.shape)

    @property
    def stored_numbers(self) -> int:
        return self.weights.size + self.bias.size

    @classmethod
    def combine(cls, parts: Sequence[Classifier], strategy: Strategy) -> "Linear":
        """The margins are linear too."""
        margins = [linear_of(part).against_first for part in parts]
        weights, bias = map(np.concatenate, zip(*margins, strict=True))
        return replace(linear_of(parts[0]), weights=weights, bias=bias, rule=strategy)

    def binary(self, index: int) -> "Linear":
        pair = two_class(self.weights[index], self.bias[index], self.sizes)
        return replace(pair, unit=self.unit)


def two_class(weights: Floats, bias: float, sizes: Floats | None) -> Linear:
    """The classifier with this margin of class 1 over class 0."""
    return Linear(np.array([np.zeros(len(weights)), weights]), np.array([0.0, bias]), sizes=sizes)


def linear_of(classifier: Classifier) -> Linear:
    assert isinstance(classifier, Linear)
    return classifier
