"""The settings of any family that is trained by a solver."""

from typing import Literal

from engine.settings.setting import Setting, Values


def _takes_steps(values: Values) -> bool:
    return values[SOLVER] in ("batch", "sgd")


def is_stochastic(values: Values) -> bool:
    return values[SOLVER] == "sgd"


def minds_units(values: Values) -> bool:
    """Unpenalised Newton does not care about the features' units; penalties and steps do."""
    return values[L2] > 0 or values[SOLVER] != "newton"


L2 = Setting(
    "l2",
    0.01,
    "L2 penalty",
    "How strongly large weights are held back. 0 is plain maximum likelihood.",
    bounds=(0, 1e9),
)
SOLVER = Setting(
    "solver",
    "newton",
    "Solver",
    "How the best weights are searched for. All four lower the same loss.",
    {
        "newton": "Newton",
        "batch": "Batch gradient",
        "sgd": "Stochastic gradient",
        "cg": "Conjugate gradient",
    },
)
LINE_SEARCH = Setting(
    "line_search",
    True,
    "Line search",
    "Shorten a Newton step until the loss falls. Without it a poor start can diverge.",
    when=lambda values: values[SOLVER] == "newton",
    group="solver",
)
STEP: Setting[float | Literal["auto"]] = Setting(
    "step",
    "auto",
    "Step size",
    "How far each update moves along the gradient. The automatic step is safe.",
    bounds=(1e-9, 1e6),
    word=("auto", "Auto"),
    first=0.5,
    when=_takes_steps,
    group="solver",
)
LOSS_TOTAL = Setting(
    "loss_total",
    "mean",
    "Loss",
    "Step along the gradient of the mean loss, or of the sum, which grows with the data.",
    {"mean": "Mean", "sum": "Sum"},
    when=lambda values: _takes_steps(values) and values[STEP] != "auto",
    group="solver",
)
BATCH_SIZE: Setting[int | Literal["auto"]] = Setting(
    "batch_size",
    "auto",
    "Batch size",
    "How many points each stochastic update looks at. Auto is a quarter of them, up to 32.",
    bounds=(1, 100_000),
    word=("auto", "Auto"),
    first=1,
    stops=(),
    when=is_stochastic,
    group="solver",
)
ITERATIONS: Setting[int | Literal["auto"]] = Setting(
    "iterations",
    "auto",
    "Iterations",
    "The most updates that the solver may make.",
    bounds=(1, 1_000_000),
    word=("auto", "Auto"),
    first=100,
    stops=(),
    group="solver",
)
SOLVER_SETTINGS = SOLVER, LINE_SEARCH, STEP, LOSS_TOTAL, BATCH_SIZE, ITERATIONS
