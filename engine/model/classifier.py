"""What every algorithm is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple, Protocol

from engine.core.arrays import Floats, Ints
from engine.data.notices import Notice
from engine.settings.settings import Settings

if TYPE_CHECKING:
    from engine.model.rules import Scores
    from engine.model.strategies import Strategy


class Ambiguity(IntEnum):
    """Why a multi-class strategy had no clear answer."""

    NONE = 0
    UNCLAIMED = 1
    CONTESTED = 2
    TIED = 3


class Decision(NamedTuple):
    labels: Ints
    ambiguity: Ints


class Classifier(Protocol):
    """Features have one column per point, and so have the probabilities."""

    @property
    def strategy(self) -> "Strategy | None":
        """How binary models are combined, or None for a native model."""

    @property
    def stored_numbers(self) -> int: ...

    @property
    def width(self) -> int:
        """About how many numbers it takes to classify one point."""

    def classify(self, features: Floats) -> tuple[Decision, Floats]: ...

    def scores(self, features: Floats) -> "Scores":
        """What each binary model says or, for a native model, each class's score."""

    def binary(self, index: int) -> "Classifier":
        """One of the strategy's binary models; its class 1 is the positive one."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """`facts` are the algorithm's own findings, by name. `warm_start` speeds up the next fit."""

    classifier: Classifier
    notices: tuple[Notice, ...] = ()
    facts: Mapping[str, Floats | float] = field(default_factory=dict)
    warm_start: tuple[Floats | None, ...] = ()


@dataclass(frozen=True, eq=False)
class Problem:
    """Points to learn from. Labels run from 0 to `classes` − 1, and no class is empty."""

    features: Floats
    labels: Ints
    classes: int
    settings: Settings
    has_wild_values: bool = False
    warm_start: tuple[Floats | None, ...] = ()
