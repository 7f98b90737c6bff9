"""Every setting, declared once. The panel, the command line and the files are derived from this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeVar

from engine.core.errors import InputError
from engine.core.limits import MAX_FEATURES
from engine.core.typed_numbers import typed_number
from engine.settings.registry import ALGORITHMS

T = TypeVar("T")


@dataclass(frozen=True)
class Spec:
    """How a setting is shown and checked.

    A `str` setting has `choices` (value to title). A number has `bounds`, and may also take
    `word` (value, title), which leaves the choice to the engine. With `flags`, each choice is an
    option of its own on the command line.
    """

    label: str
    help: str
    kind: type
    choices: Mapping[str, str] = field(default_factory=dict)
    bounds: tuple[float, float] = (0, 0)
    word: tuple[str, str] | None = None
    flags: Mapping[str, str] = field(default_factory=dict)
    when: Callable[["Settings"], bool] = lambda _: True
    group: Literal["model", "solver", "data", "plane"] = "model"

    def accepts(self, value: object) -> bool:
        if self.kind is bool or isinstance(value, bool):
            return type(value) is self.kind
        if isinstance(value, str):
            return value in self.choices or (self.word is not None and value == self.word[0])
        if self.kind is str or not isinstance(value, int | float):
            return False
        whole_enough = self.kind is float or isinstance(value, int)
        return whole_enough and self.bounds[0] <= value <= self.bounds[1]

    @property
    def allowed(self) -> str:
        if self.kind is bool:
            return "true or false"
        if self.choices:
            return "one of " + ", ".join(self.choices)
        number = "a whole number" if self.kind is int else "a number"
        word = f", or {self.word[0]}" if self.word else ""
        return f"{number} from {self.bounds[0]:,.10g} to {self.bounds[1]:,.10g}{word}"


def _setting(default: T, label: str, help: str, **more: Any) -> T:
    more.setdefault("kind", type(default))
    return field(default=default, metadata={"spec": Spec(label, help, **more)})


def _takes_steps(settings: "Settings") -> bool:
    return settings.solver in ("batch", "sgd")


@dataclass(frozen=True)
class Settings:
    algorithm: str = _setting(
        "logistic",
        "Algorithm",
        "The kind of model. The ordinal model takes the classes to be ranked in their list order.",
        choices={name: algorithm.title for name, algorithm in ALGORITHMS.items()},
    )
    strategy: str = _setting(
        "native",
        "Strategy",
        "With three or more classes: one model for all, one per class, or one per pair.",
        choices={"native": "Native", "ovr": "One-vs-rest", "ovo": "One-vs-one"},
    )
    last_takes_rest: bool = _setting(
        False,
        "Use C − 1 models",
        "Train no model for the last class: it takes what no other class claims.",
        when=lambda settings: settings.strategy == "ovr",
    )
    l2: float = _setting(
        0.01,
        "L2 penalty",
        "How strongly large weights are held back. 0 is plain maximum likelihood.",
        bounds=(0, 1e9),
    )
    solver: str = _setting(
        "newton",
        "Solver",
        "How the best weights are searched for. All four aim at the same optimum.",
        choices={
            "newton": "Newton",
            "batch": "Batch gradient",
            "sgd": "Stochastic gradient",
            "cg": "Conjugate gradient",
        },
    )
    line_search: bool = _setting(
        True,
        "Line search",
        "Shorten a Newton step until the loss falls. Without it a poor start can diverge.",
        when=lambda settings: settings.solver == "newton",
        group="solver",
    )
    step: float | Literal["auto"] = _setting(
        "auto",
        "Step size",
        "How far each update moves along the gradient. The automatic step is safe.",
        kind=float,
        bounds=(1e-9, 1e6),
        word=("auto", "Auto"),
        when=_takes_steps,
        group="solver",
    )
    loss_total: str = _setting(
        "mean",
        "Loss",
        "Step along the gradient of the mean loss, or of the sum, which grows with the data.",
        choices={"mean": "Mean", "sum": "Sum"},
        when=lambda settings: _takes_steps(settings) and settings.step != "auto",
        group="solver",
    )
    batch_size: int | Literal["auto"] = _setting(
        "auto",
        "Batch size",
        "How many points each stochastic update looks at. Auto is a quarter of them, up to 32.",
        kind=int,
        bounds=(1, 100_000),
        word=("auto", "Auto"),
        when=lambda settings: settings.solver == "sgd",
        group="solver",
    )
    iterations: int | Literal["auto"] = _setting(
        "auto",
        "Iterations",
        "The most updates that the solver may make.",
        kind=int,
        bounds=(1, 1_000_000),
        word=("auto", "Auto"),
        group="solver",
    )
    priors: str = _setting(
        "frequency",
        "Priors",
        "How likely each class is before a point is seen.",
        choices={"frequency": "Class frequency", "equal": "Equal"},
    )
    k: int | Literal["cv"] = _setting(
        5,
        "k",
        "How many nearest points vote. Cross-validation can choose it.",
        bounds=(1, 1e9),
        word=("cv", "By CV"),
    )
    metric: str = _setting(
        "euclidean",
        "Metric",
        "Distance as the straight line, the sum of the differences, or the largest difference.",
        choices={"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev"},
    )
    weighted: bool = _setting(
        False, "Weight by distance", "Each neighbour's vote counts as 1 / distance."
    )
    degree: int = _setting(
        1,
        "Degree",
        "Add all products of the features up to this degree, so that boundaries can curve.",
        bounds=(1, 6),
    )
    scale: str = _setting(
        "common",
        "Scaling",
        "What the model sees: each feature divided by its own spread (for tables), all divided by "
        "one spread (for drawn points), or the data's own coordinates.",
        choices={"standard": "Standardise", "common": "Common scale", "none": "None"},
        flags={"standard": "--scale", "common": "--common-scale", "none": "--no-scale"},
    )
    test_share: float = _setting(
        0.0,
        "Test share",
        "The share of each class that is kept out of training and scored apart.",
        bounds=(0, 0.9),
        group="data",
    )
    seed: int = _setting(
        0,
        "Seed",
        "Fixes the test share, the folds and the stochastic solver.",
        bounds=(0, 2**31 - 1),
        group="data",
    )
    plane: str = _setting(
        "fisher",
        "Plane",
        "With more than two features: the plane through them that is drawn.",
        choices={"fisher": "Fisher's plane", "principal": "Principal plane", "columns": "Columns"},
        group="plane",
    )
    x_feature: int = _setting(
        1,
        "Across",
        "The position, among the features, of the column drawn across.",
        bounds=(1, MAX_FEATURES),
        when=lambda settings: settings.plane == "columns",
        group="plane",
    )
    y_feature: int = _setting(
        2,
        "Up",
        "The position, among the features, of the column drawn upwards.",
        bounds=(1, MAX_FEATURES),
        when=lambda settings: settings.plane == "columns",
        group="plane",
    )
    reduce: bool = _setting(
        False,
        "Reduce to this plane",
        "Make the projection part of the model, so that the picture is the whole truth.",
        group="plane",
    )

    def __post_init__(self) -> None:
        for name, spec in SPECS.items():
            if not spec.accepts(value := getattr(self, name)):
                raise InputError(f"{name} must be {spec.allowed}, not {value!r}.")

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        if unknown := changes.keys() - SPECS.keys():
            raise InputError(f"There is no setting named {min(unknown)!r}.")
        return replace(self, **changes)

    def for_new_table(self) -> "Settings":
        """A table's features are in units of their own, and its first two columns come first."""
        return replace(self, scale="standard", x_feature=1, y_feature=2)

    @property
    def keeps_angles(self) -> bool:
        """Whether all features are measured in one unit."""
        return self.scale != "standard"

    def applies(self, name: str) -> bool:
        """Whether the setting has any effect, given the others."""
        is_ours = name not in _SPECIFIC or name in ALGORITHMS[self.algorithm].uses
        return is_ours and SPECS[name].when(self)

    @property
    def title(self) -> str:
        """The model in a few words, such as "k-NN, one-vs-one, k = 5"."""
        words = [ALGORITHMS[self.algorithm].title]
        if self.applies("strategy") and self.strategy != "native":
            words.append(SPECS["strategy"].choices[self.strategy].lower())
        if self.applies("k"):
            words.append("k by cross-validation" if self.k == "cv" else f"k = {self.k}")
        if self.degree > 1:
            words.append(f"degree {self.degree}")
        return ", ".join(words)


SPECS: dict[str, Spec] = {item.name: item.metadata["spec"] for item in fields(Settings)}
_SPECIFIC = {name for algorithm in ALGORITHMS.values() for name in algorithm.uses}


def parse_setting(name: str, text: str) -> object:
    """Read a number or a choice as a person types it."""
    spec = SPECS[name]
    value: object = text.strip().lower()
    # Without a digit it is a word, and the message below lists those that would do.
    if spec.kind in (int, float) and any(map(str.isdigit, text)):
        value = typed_number(text, whole=spec.kind is int)
    if not spec.accepts(value):
        raise InputError(f"{name} must be {spec.allowed}, not {text!r}.")
    return value
