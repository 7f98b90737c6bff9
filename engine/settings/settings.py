"""The settings that all families share, and a value for every setting."""

from collections.abc import Mapping
from typing import Any, TypeVar

from engine.core.caching import cached_property
from engine.core.errors import InputError
from engine.core.limits import MAX_FEATURES, MAX_ROWS
from engine.data.splits import FOLDS, FoldCount
from engine.settings.family import Family
from engine.settings.hold import tidy_hold
from engine.settings.registry import FAMILIES
from engine.settings.setting import Setting

T = TypeVar("T")

_ALGORITHMS: dict[str, str] = {}
_STRATEGIES = {"native": "Built-in", "ovr": "One-vs-rest", "ovo": "One-vs-one"}


class Settings:
    """Immutable. A shared setting is an attribute, and a family's own is `settings[SETTING]`."""

    algorithm = Setting("algorithm", "logistic", "Algorithm", "The kind of model.", _ALGORITHMS)
    strategy = Setting(
        "strategy",
        "native",
        "Strategy",
        "With three or more classes: the algorithm's own way, one model per class, or one per "
        "pair. An SVM's own way is one per pair. The others use one model for all classes.",
        _STRATEGIES,
        when=lambda values: not FAMILIES[values[Settings.algorithm]].ranks_classes,
        titled=lambda value: _STRATEGIES[value].lower() * (value != "native"),
        keys={"native": "Ctrl+5", "ovr": "Ctrl+6", "ovo": "Ctrl+7"},
    )
    last_takes_rest = Setting(
        "last_takes_rest",
        False,
        "Use C − 1 models",
        "Train no model for the last class: it takes what no other class claims.",
        when=lambda values: values[Settings.strategy] == "ovr" and Settings.strategy.when(values),
    )
    degree = Setting(
        "degree",
        1,
        "Degree",
        "Add all products of the features up to this degree, so that boundaries can curve.",
        bounds=(1, 6),
        titled=lambda value: f"degree {value}" * (value > 1),
        keys={"raise": ".", "lower": ","},
    )
    scale = Setting(
        "scale",
        "common",
        "Scaling",
        "What the model sees: each feature divided by its own spread (for tables), all divided by "
        "one spread (for drawn points), or the data's own coordinates.",
        {"standard": "Standardise", "common": "Common scale", "none": "None"},
        flags={"standard": "--scale", "common": "--common-scale", "none": "--no-scale"},
    )
    threshold = Setting(
        "threshold",
        0.5,
        "Threshold",
        "With two classes, the second wins above this probability.",
        bounds=(0.000001, 0.999999),
        when=lambda values: FAMILIES[values[Settings.algorithm]].gives_probabilities,
        group="decision",
        titled=lambda value: f"threshold {value:.12g}" * (value != 0.5),
        stops=[step / 100 for step in range(1, 100)],
    )
    test_share = Setting(
        "test_share",
        0.0,
        "Test share",
        "The share of each class that is kept out of training and scored apart.",
        bounds=(0, 0.9),
        group="data",
    )
    folds: Setting[FoldCount] = Setting(
        "folds",
        FOLDS,
        "Folds",
        "Cross-validation leaves out each of this many parts in turn. Leave-one-out (LOO) leaves "
        "out each single point.",
        bounds=(2, MAX_ROWS),
        word=("loo", "LOO"),
        stops=(),
        group="data",
    )
    seed = Setting(
        "seed",
        0,
        "Seed",
        "Fixes the test share, the folds, and whatever is random in training.",
        bounds=(0, 2**31 - 1),
        stops=(),
        group="data",
    )
    plane = Setting(
        "plane",
        "fisher",
        "Plane",
        "With more than two features: the plane through them that is drawn.",
        {"fisher": "Fisher's plane", "principal": "Principal plane", "columns": "Columns"},
        group="plane",
    )
    x_feature = Setting(
        "x_feature",
        1,
        "Across",
        "The feature drawn across.",
        names_column=True,
        bounds=(1, MAX_FEATURES),
        when=lambda values: values[Settings.plane] == "columns",
        group="plane",
    )
    y_feature = Setting(
        "y_feature",
        2,
        "Up",
        "The feature drawn upwards.",
        names_column=True,
        bounds=(1, MAX_FEATURES),
        when=lambda values: values[Settings.plane] == "columns",
        group="plane",
    )
    reduce = Setting(
        "reduce",
        False,
        "Reduce to this plane",
        "Make the projection part of the model, so that the picture shows all that it does.",
        group="plane",
    )
    hold = Setting(
        "hold",
        "",
        "Held values",
        "Where the slice holds the other features, such as Sex=female,Age=30. Any that is left out "
        "is at its mean, or its commonest category.",
        tidy=tidy_hold,
        when=lambda values: values[Settings.plane] == "columns" and not values[Settings.reduce],
        group="plane",
    )

    def __init__(self, **values: Any) -> None:
        if unknown := values.keys() - SETTINGS.keys():
            raise InputError(f"There is no setting named {min(unknown)!r}.")
        checked = {name: SETTINGS[name].checked(value) for name, value in values.items()}
        self._changes = {n: value for n, value in checked.items() if value != SETTINGS[n].default}

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = self._changes.get(setting.name, setting.default)
        return value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self._changes == other._changes

    def __hash__(self) -> int:
        return hash(frozenset(self._changes.items()))

    def __repr__(self) -> str:
        return f"Settings(**{self._changes})"

    def value(self, name: str) -> Any:
        return self[SETTINGS[name]]

    def as_dict(self) -> dict[str, Any]:
        return {name: self[setting] for name, setting in SETTINGS.items()}

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        return Settings(**{**self._changes, **changes})

    def for_new_table(self) -> "Settings":
        """A table's features are in units of their own, and its first two columns come first."""
        changes = {"scale": "standard", "x_feature": 1, "y_feature": 2, "hold": ""}
        return self.at_threshold(None).changed(changes)

    def without_test_share(self) -> "Settings":
        """For training again on points that are all training points."""
        return self.changed({"test_share": 0.0})

    def at_threshold(self, threshold: float | None) -> "Settings":
        """None stands for the default, at which the likelier class wins."""
        wanted = threshold or Settings.threshold.default
        return self if wanted == self.threshold else self.changed({"threshold": wanted})

    @property
    def family(self) -> Family:
        return FAMILIES[self.algorithm]

    @cached_property
    def code(self) -> str:
        """The name of the user's own code that this model runs, or ""."""
        setting = self.family.code_setting()
        return "" if setting is None else self[setting]

    @property
    def keeps_angles(self) -> bool:
        """Whether all features are measured in one unit."""
        return self.scale != "standard"

    @property
    def strategy_in_use(self) -> str:
        """For three or more classes."""
        chosen = self.strategy if self.applies("strategy") else "native"
        return "ovo" if chosen == "native" and not self.family.is_multiclass else chosen

    @property
    def in_effect(self) -> list[Setting[Any]]:
        """The settings that have an effect, in the order that they are shown."""
        ordered = (*_SHARED[:3], *self.family.settings, *_SHARED[3:])
        return [setting for setting in ordered if setting.when(self)]

    def applies(self, name: str) -> bool:
        setting = SETTINGS[name]
        return (setting in _SHARED or setting in self.family.settings) and setting.when(self)

    @property
    def details(self) -> list[str]:
        """What a title says after the family."""
        return [words for setting in self.in_effect if (words := setting.titled(self[setting]))]

    @property
    def title(self) -> str:
        """The model in a few words, such as "k-NN, one-vs-one, k = 5"."""
        return ", ".join([self.family.title, *self.details])


_SHARED = [each for each in vars(Settings).values() if isinstance(each, Setting)]
SETTINGS: dict[str, Setting[Any]] = {setting.name: setting for setting in _SHARED[:3]}


def register(name: str, family: Family) -> None:
    """Families may share a setting, but not just its name."""
    FAMILIES[name], _ALGORITHMS[name] = family, family.title
    for setting in family.settings:
        if SETTINGS.setdefault(setting.name, setting) is not setting:
            raise ValueError(f"Two settings are named {setting.name!r}.")


for _name, _family in FAMILIES.items():
    register(_name, _family)
SETTINGS |= {setting.name: setting for setting in _SHARED[3:]}
