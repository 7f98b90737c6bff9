"""What a lesson may set in each inspector. Every step starts from these defaults."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from engine.families.knn.choice import LARGEST_K
from engine.files.stored import Record
from engine.lessons.schema import Changes, Count, Number
from engine.settings.settings import Settings

_Start = Annotated[float, Meta(ge=-1e4, le=1e4)]


class _Linear(Record, frozen=True):
    part: Count = 0


class _Replay(_Linear, frozen=True):
    step: Count | Literal["end"] = "end"
    play: bool = False
    start: tuple[_Start, ...] | None = None


class _Training(_Replay, frozen=True):
    race: bool = False
    against: Literal["iterations", "passes", "time"] = "iterations"


class _Surface(_Replay, frozen=True):
    start: tuple[_Start, _Start] | None = None
    pair: tuple[Count, Count] | None = None
    zoom: Annotated[float, Meta(ge=0.25, le=8)] = 1.0


class _Equation(_Replay, frozen=True):
    show: Literal["equation", "derivatives"] = "equation"
    of_class: Count = 0


class _Projection(_Linear, frozen=True):
    direction: Count = 0
    ellipses: Literal["own", "pooled", "none"] = "own"


class _Axis(_Linear, frozen=True):
    angle: Number = 0.0
    snap: Literal["fisher", "principal", "means"] | None = None


class _K(Record, frozen=True):
    largest: Count = LARGEST_K


class _Binaries(Record, frozen=True):
    selected: Count | None = None
    boundaries: bool = True
    worst_first: bool = False


class _Scores(Record, frozen=True):
    basis: Literal["training", "test", "cv"] = "training"
    cell: tuple[Count, Count] | None = None


class _Compare(Record, frozen=True):
    pins: Annotated[tuple[Changes, ...], Meta(max_length=4)] = ()
    bayes: bool = True
    disagreement: bool = True

    def __post_init__(self) -> None:
        for pin in self.pins:
            Settings().changed(pin)


OPTIONS: dict[str, type[Record]] = {
    "training": _Training,
    "surface": _Surface,
    "equation": _Equation,
    "projection": _Projection,
    "axis": _Axis,
    "k": _K,
    "binaries": _Binaries,
    "scores": _Scores,
    "compare": _Compare,
}


def all_options(inspector: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given options, checked, with the defaults of the others."""
    return msgspec.structs.asdict(msgspec.convert(given, OPTIONS.get(inspector, Record)))
