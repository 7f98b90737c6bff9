"""The inspectors that belong to no one family."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from engine.core.limits import MOST_MODELS
from engine.optimise.settings import SOLVER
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

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Setting the line counts as a move."""
        is_move = changes.keys() & {"through", "angle", "steepness"}
        return super().changed(
            {"moved": True, "carry_on": False, **changes} if is_move else changes
        )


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
    large: bool = False


class RankingOptions(Options, frozen=True):
    # Without any, all are ranked.
    algorithms: tuple[str, ...] = ()
    order: Literal["accuracy", "time"] = "accuracy"


class _Variance(Options, frozen=True):
    refits: Annotated[int, Meta(ge=FEWEST_REFITS, le=MOST_REFITS)] = 20
    bayes: bool = True
    bootstrap: bool = False


_OF_A_RACER = "steps", "passes", "diverged", "finish"
_OF_A_RUN = (
    *("step", "steps", "loss", "first_loss", "gradient_norm", "weight_size", "converged"),
    *("diverged", "at_end", "playing", "own_start", "part", "parameters"),
    *(f"{solver}_{name}" for solver in SOLVER.choices for name in _OF_A_RACER),
)
_OF_A_LINE = "log_likelihood", "cost", "penalty", "errors", "margin_width"
_COSTS = "models", "rows", "stored", "fit_seconds", "predict_seconds"
_DOUBTS = "unclaimed", "contested", "tied", "ambiguous"
_VARIANTS = "", "_native", "_ovr", "_ovr_short", "_ovo"
_RATES = "precision", "recall", "f1", "auc"

# A family that is trained by a solver may list these three among its own.
TRAINING = Tab(
    "training",
    "Training",
    "Play the solver's steps, or race all four.",
    _Training,
    readings=(*_OF_A_RUN, "race", "against"),
    joined_by=("surface", "hand"),
    page_title="Steps",
)
SURFACE = Tab(
    "surface",
    "Loss surface",
    "The loss over two weights, with each solver's path.",
    _Surface,
    readings=(
        *_OF_A_RUN,
        *("start_x", "start_y", "optimum_x", "optimum_y", "lowest_loss", "bowl_x", "bowl_y"),
    ),
)
EQUATION = Tab(
    "equation",
    "Model",
    "The equation, the coefficients and their errors, the gradient and the Hessian.",
    _Equation,
    readings=(*_OF_A_RUN, "derivatives", "coefficients", "of_class", "first_curvature"),
)
# For a family with a `hand.py`.
HAND = Tab(
    "hand",
    "By hand",
    "Drag your own line, and see how near it comes to the best.",
    _Hand,
    readings=(
        *("across", "up", "angle", "steepness", "moved", "carry_on", "gap", "shown_gap"),
        *(whose + name for whose in ("", "best_") for name in _OF_A_LINE),
        *_OF_A_RUN,
    ),
)

PER_ALGORITHM = "accuracy", "spread", "seconds", "rank"
BINARIES = Tab(
    "binaries",
    "Binary models",
    "Each of the two-class models that are combined.",
    _Binaries,
    readings=(
        *("models", "rows", "worst", "worst_accuracy"),
        *("selected", "accuracy", "selected_rows", "balance"),
    ),
)
STRATEGIES = Tab(
    "strategies",
    "Strategies",
    "What each multi-class strategy costs, and where it has no clear answer.",
    joined_by=("binaries",),
    page_title="Costs and gaps",
    readings=tuple(name + variant for name in _COSTS + _DOUBTS for variant in _VARIANTS),
)
WHY = Tab(
    "why",
    "Why this class?",
    "The arithmetic at the probe.",
    readings=("pinned", "x", "y", "class", "probability", "ambiguity"),
)
SCORES = Tab(
    "scores",
    "Scores",
    "The confusion matrix, precision, recall, log-loss and ROC curves.",
    _Scores,
    readings=(
        *("basis", "points", "accuracy", "baseline", "log_loss", "highlighted"),
        *(name + end for name in _RATES for end in ("", "_N")),
    ),
)
VARIANCE = Tab(
    "variance",
    "Variance",
    "How the boundary changes from one sample to the next, and the learning curve.",
    _Variance,
    "engine.insight.validation.variance:show",
    readings=(
        *("refits", "fresh", "bayes", "variance", "bias", "bayes_error"),
        *("training_error", "held_out_error"),
    ),
)
TUNE = Tab(
    "tune",
    "Tune",
    "The training and cross-validated error against a setting, and the folds one by one.",
    _Tune,
    "engine.insight.validation.tune:show",
    follows="mouse",
    readings=(
        *("setting", "value", "training_error", "cv_error", "spread", "curve_error", "best_value"),
        *("best_error", "largest", "folds", "fold", "fold_error"),
    ),
)
COMPARE = Tab(
    "compare",
    "Compare",
    "Up to four models side by side, live.",
    _Compare,
    joined_by=("ranking",),
    page_title="Side by side",
    readings=(
        *("pinned", "models", "large", "disagreement", "bayes", "bayes_accuracy"),
        *("train_N", "test_N", "cv_N"),
    ),
)
RANKING = Tab(
    "ranking",
    "Every algorithm",
    "All the algorithms, ranked by cross-validated accuracy on these points.",
    RankingOptions,
    readings=("ranked", "waiting", "rows", "pinned", "best_accuracy", *PER_ALGORITHM),
)
POINTS = Tab("points", "Points", "Exact values and predictions, and new cases to classify.")


def ranking_reading(what: str, algorithm: str) -> str:
    """The name under which the ranking gives one of `PER_ALGORITHM`."""
    return f"{what}_{algorithm.replace('-', '_')}"
