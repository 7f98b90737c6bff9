"""The inspectors that belong to no one family."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from engine.core.limits import MOST_MODELS
from engine.settings.tab import Options, Tab

Count = Annotated[int, Meta(ge=0, le=10**6)]
FEWEST_REFITS, MOST_REFITS = 2, 100
_Start = Annotated[float, Meta(ge=-1e4, le=1e4)]


class PartOptions(Options, frozen=True):
    part: Count = 0


class _Replay(PartOptions, frozen=True):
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
    bowl: bool = True


class _Hand(PartOptions, frozen=True):
    through: tuple[float, float] | None = None
    angle: Annotated[float, Meta(ge=-360, le=360)] | None = None
    steepness: Annotated[float, Meta(gt=0)] | None = None
    moved: bool = False
    carry_on: bool = False
    step: Count | Literal["end"] = "end"
    play: bool = False


class _Equation(_Replay, frozen=True):
    show: Literal["equation", "coefficients", "derivatives"] = "equation"
    of_class: Count = 0


class _Binaries(Options, frozen=True):
    selected: Count | None = None
    boundaries: bool = True
    worst_first: bool = False


class _Scores(Options, frozen=True):
    basis: Literal["training", "test", "cv"] = "training"
    cell: tuple[Count, Count] | None = None


class _Tune(Options, frozen=True):
    setting: str | None = None
    largest: Annotated[float, Meta(ge=0, le=1e30)] | None = None
    fold: Count | Literal["end"] = "end"
    all_points: bool = False

    def __post_init__(self) -> None:
        # The families import this file, and the settings import them.
        from engine.settings.settings import SETTINGS

        if self.setting is not None and self.setting not in SETTINGS:
            raise ValueError(f"There is no setting named {self.setting!r}")

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """One setting's largest value means nothing to another."""
        return super().changed({"largest": None, **changes} if "setting" in changes else changes)


class _Compare(Options, frozen=True):
    pins: Annotated[
        tuple[dict[str, bool | int | float | str], ...], Meta(max_length=MOST_MODELS)
    ] = ()
    bayes: bool = True
    disagreement: bool = True


class _Variance(Options, frozen=True):
    refits: Annotated[int, Meta(ge=FEWEST_REFITS, le=MOST_REFITS)] = 20
    bayes: bool = True
    bootstrap: bool = False


# A family that is trained by a solver may list these three among its own.
TRAINING = Tab("training", "Training", "Play the solver's steps, or race all four.", _Training)
SURFACE = Tab(
    "surface", "Loss surface", "The loss over two weights, with each solver's path.", _Surface
)
EQUATION = Tab(
    "equation",
    "Model",
    "The equation, the coefficients and their errors, the gradient and the Hessian.",
    _Equation,
)
# For a family with a `hand.py`.
HAND = Tab("hand", "By hand", "Drag your own line, and see how near it comes to the best.", _Hand)

BINARIES = Tab(
    "binaries", "Binary models", "Each of the two-class models that are combined.", _Binaries
)
STRATEGIES = Tab(
    "strategies",
    "Strategies",
    "What each multi-class strategy costs, and where it has no clear answer.",
)
WHY = Tab("why", "Why this class?", "The arithmetic at the probe.")
SCORES = Tab(
    "scores", "Scores", "The confusion matrix, precision, recall, log-loss and ROC curves.", _Scores
)
VARIANCE = Tab(
    "variance",
    "Variance",
    "How the boundary changes from one sample to the next, and the learning curve.",
    _Variance,
    "engine.insight.variance:show",
)
TUNE = Tab(
    "tune",
    "Tune",
    "The training and cross-validated error against a setting, and the folds one by one.",
    _Tune,
    "engine.insight.tune:show",
    follows="mouse",
)
COMPARE = Tab("compare", "Compare", "Up to four models side by side, live.", _Compare)
POINTS = Tab("points", "Points", "Exact values and predictions, and new cases to classify.")
