"""How a family of models declares itself. docs/architecture.md says how to add one."""

import importlib
import importlib.util
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from engine.core.errors import InputError
from engine.settings.setting import Setting, Values
from engine.settings.tab import Tab


@dataclass(frozen=True, eq=False)
class Family:
    """`folders` are its own package, then any whose capabilities it shares."""

    folders: tuple[str, ...]
    title: str
    summary: str
    group: str
    # The main settings are always on show, and the others under "More".
    main_settings: tuple[Setting[Any], ...] = ()
    more_settings: tuple[Setting[Any], ...] = ()
    tabs: tuple[Tab, ...] = ()
    # The numbers among its `Fitted.facts`, with their titles, for reports and lessons.
    facts: Mapping[str, str] = field(default_factory=dict)
    # The readings that its `tuning.under_mouse` adds to the Tune tab.
    tune_readings: tuple[str, ...] = ()
    shortcut: str = ""

    # If not, it is only ever given two classes, and its native strategy is one-vs-one.
    is_multiclass: bool = True
    gives_probabilities: bool = True
    # If not, rescaling all features alike changes no answer.
    cares_about_scale: bool = True
    # Whether a feature with a small spread counts for little.
    favours_wide_features: Callable[[Values], bool] = lambda _: False
    # It takes the order of the classes as a ranking, so no strategy can wrap it.
    ranks_classes: bool = False
    # Its `fit` applies the chosen strategy itself.
    fits_strategies: bool = False
    # It measures only distances between points, which need no centre.
    uses_only_distances: bool = False
    # It only compares single features with thresholds, so columns need neither centre nor scale.
    uses_only_thresholds: bool = False
    # It can recall single points, so that repeated rows flatter it.
    memorises: bool = False
    # It must be given the rows in the order that they have in the data.
    needs_row_order: Callable[[Values], bool] = lambda _: False
    # Its solver stops short of the optimum, where the rows' order would show, so they are sorted.
    needs_sorted_rows: bool = False
    # With fewer training points, it cannot do what its settings say.
    fewest_rows: Callable[[Values], int] = lambda _: 0
    # Its answer follows the seed.
    is_random: bool = False
    # Two lone points give their perpendicular bisector.
    bisects: bool = False
    # Its boundaries are straight, so that only the degree can bend them.
    is_linear: bool = False

    @property
    def settings(self) -> tuple[Setting[Any], ...]:
        return self.main_settings + self.more_settings

    def code_setting(self) -> Setting[str] | None:
        """The setting that names the user's own code, if the family runs any."""
        return next((setting for setting in self.settings if setting.code_methods), None)

    def find(self, capability: str) -> Any:
        """What its folders offer under a name such as "why.working", or else None."""
        return _find(self.folders, capability)

    def module(self, name: str) -> Any:
        """That file of the first of its folders to have one, or else None."""
        return _module(self.folders, name)

    def require(self, capability: str, purpose: str) -> Any:
        """`purpose` completes the refusal: "be exported as ONNX"."""
        if (found := self.find(capability)) is None:
            raise InputError(f"“{self.title}” cannot {purpose}.")
        return found

    def offers(self, module: str) -> bool:
        """Whether it has this file, without the cost of importing it."""
        return any(_exists(f"{folder}.{module}") for folder in self.folders)


@cache
def _exists(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


@cache
def _module(folders: tuple[str, ...], name: str) -> Any:
    paths = filter(_exists, (f"{folder}.{name}" for folder in folders))
    return next(map(importlib.import_module, paths), None)


@cache
def _find(folders: tuple[str, ...], capability: str) -> Any:
    module, name = capability.split(".")
    for path in filter(_exists, (f"{folder}.{module}" for folder in folders)):
        if (found := getattr(importlib.import_module(path), name, None)) is not None:
            return found
    return None
