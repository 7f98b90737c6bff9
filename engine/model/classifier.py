"""What a family's `fit` gives back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.core.arrays import Floats
from engine.data.notices import Notice
from engine.features.problem import WarmStart
from engine.model.rules import Highest, Rule, Scores, Unit
from engine.model.strategies import Strategy


class Classifier(ABC):
    """A subclass needs only `score`, and to say what `unit` its scores are in.

    Features have one column per point, and so have the scores.
    """

    unit: Unit = Unit.SCORE
    rule: Rule = Highest()

    @property
    def probability_name(self) -> str:
        """What a class's probability is, for a reader."""
        return "probability"

    @abstractmethod
    def score(self, features: Floats) -> Floats:
        """A row per class or, if the `rule` is a strategy, a margin per binary model."""

    @property
    def tolerance(self) -> float:
        """Scores closer than this differ only by rounding."""
        return 1e-12

    @property
    def width(self) -> int:
        """About how many numbers it takes to classify one point."""
        return 32

    @property
    def stored_numbers(self) -> int:
        return sum(value.size for value in vars(self).values() if isinstance(value, np.ndarray))

    @property
    def strategy(self) -> Strategy | None:
        return self.rule if isinstance(self.rule, Strategy) else None

    def as_scores(self, values: Floats) -> Scores:
        return Scores(values, values, values > self.tolerance, self.tolerance, self.unit)

    def scores(self, features: Floats) -> Scores:
        """Override this to break ties in a way of one's own."""
        return self.as_scores(self.score(features))

    @classmethod
    def combine(cls, parts: Sequence["Classifier"], strategy: Strategy) -> "Classifier":
        """Make one of a strategy's binary models. Who overrides this also overrides `binary`."""
        return Combined(tuple(parts), strategy, parts[0].unit)

    def binary(self, index: int) -> "Classifier":
        """One of the strategy's binary models; its class 1 is the positive one."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Combined(Classifier):
    """Any binary models under a strategy. A margin is the positive score less the negative."""

    parts: tuple[Classifier, ...]
    rule: Strategy = field()
    unit: Unit

    def score(self, features: Floats) -> Floats:
        pairs = (part.score(features) for part in self.parts)
        return np.array([positive - negative for negative, positive in pairs])

    @property
    def tolerance(self) -> float:
        return self.parts[0].tolerance

    @property
    def width(self) -> int:
        return len(self.parts) + self.parts[0].width

    @property
    def stored_numbers(self) -> int:
        return sum(part.stored_numbers for part in self.parts)

    def binary(self, index: int) -> Classifier:
        return self.parts[index]


@dataclass(frozen=True, eq=False)
class Fitted:
    """`facts` are the family's own findings, by name. `warm_start` speeds up the next fit."""

    classifier: Classifier
    notices: tuple[Notice, ...] = ()
    facts: Mapping[str, Floats | float] = field(default_factory=dict)
    warm_start: WarmStart = ()
