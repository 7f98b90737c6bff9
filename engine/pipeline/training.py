"""From a data set and settings to a fitted model."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.core.errors import InputError
from engine.core.jobs import checkpoint, progress
from engine.core.wording import listed
from engine.data.dataset import Dataset
from engine.data.notices import Notice
from engine.data.repeats import repeat_notices
from engine.data.splits import held_out
from engine.features.notices import scaling_notices
from engine.features.preparation import prepare, problem_of
from engine.features.problem import Problem, WarmStart
from engine.model.model import Model
from engine.pipeline.combining import fit_with_strategy
from engine.settings.settings import Settings

T = TypeVar("T")
_FEW_POINTS = 100


class TooFewClasses(InputError):
    """The only kind of data that cannot be fitted."""


class UnknownOrder(InputError):
    """A model that ranks the classes has not been told how."""


@dataclass(frozen=True, eq=False)
class Fit:
    """A model with what it was trained on. `is_test` marks the rows of `data` that it never saw.

    `chosen` are the model's settings, with a value for any that was left to cross-validation.
    """

    model: Model
    data: Dataset
    is_test: Bools
    training: Dataset
    chosen: Settings
    notices: tuple[Notice, ...]
    facts: Mapping[str, Floats | float]
    seconds: float
    warm_start: WarmStart
    has_wild_values: bool = False
    _memory: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    def has_choice(self) -> bool:
        """Whether cross-validation chose a setting, by the errors at this fit's threshold."""
        return self.chosen != self.model.settings

    def problem(self) -> Problem:
        """What it learnt from, in the rows' own order. It is as large as the data, so not kept."""
        model = self.model
        return problem_of(self.training, model.steps, model.settings_in_use, self.has_wild_values)

    def at_threshold(self, threshold: float) -> "Fit":
        model, chosen = self.model.at_threshold(threshold), self.chosen.at_threshold(threshold)
        moved = replace(self, model=model, chosen=chosen)
        object.__setattr__(moved, "_memory", self._memory)
        return moved

    def remembered(self, name: str, make: Callable[["Fit"], T]) -> T:
        """Made from this fit without a threshold, and kept for as long as only that moves.

        A fit that `has_choice` keeps its threshold, since it is trained anew for another.
        """
        plain = self if self.has_choice else self.at_threshold(Settings.threshold.default)
        if not self.model.takes_threshold:
            return make(plain)
        if name not in self._memory:
            self._memory[name] = make(plain)
        found: T = self._memory[name]
        return found

    @property
    def model_with_errors(self) -> Model:
        """With standard errors, if it can have them. They cost about as much as the fit."""
        # In `_memory`, they outlast a move of the threshold.
        if (known := self._memory.get("errors")) is None:
            add = self.model.settings.family.find("coefficients.with_errors")
            known = self._memory["errors"] = add(self) if add else self.model
        model: Model = known.at_threshold(self.model.settings.threshold)
        return model


def train(data: Dataset, settings: Settings, previous: Fit | None = None) -> Fit:
    """Fit a model. A `previous` fit to similar data makes it quicker, and changes nothing else."""
    started = time.perf_counter()
    _require_two_classes(data)
    family = settings.family
    if family.ranks_classes:
        _require_order(data)
    progress("Training")
    is_test = held_out(data, settings.test_share, settings.seed)
    training = data.subset(~is_test) if is_test.any() else data
    if check_rows := family.find("fit.check_rows"):
        check_rows(len(training))
    chosen, notices = settings, list[Notice]()
    if choose := family.find("choice.choose_settings"):
        chosen, notices = choose(training, settings)
    prepared = prepare(_in_fixed_order(training, settings), chosen)
    notices += scaling_notices(data, prepared)
    if family.memorises:
        notices += repeat_notices(data)
    problem = prepared.problem
    if previous is not None and _shape(previous.model.settings) == _shape(settings):
        problem = replace(problem, warm_start=previous.warm_start)
    fitted = fit_with_strategy(problem)
    names = data.features, data.label_name, data.classes, prepared.present
    return Fit(
        Model(
            settings, *names, prepared.summary, prepared.steps, fitted.classifier, data.variables
        ).at_threshold(settings.threshold),
        data,
        is_test,
        training,
        chosen,
        (*fitted.notices, *notices),
        fitted.facts,
        time.perf_counter() - started,
        fitted.warm_start,
        problem.has_wild_values,
    )


def _shape(settings: Settings) -> tuple[object, ...]:
    """While this stays, one fit's parameters mean the same to the next."""
    return settings.algorithm, settings.strategy, settings.degree


def _in_fixed_order(data: Dataset, settings: Settings) -> Dataset:
    """A few points can leave a fit so loosely determined that rounding, and so row order, shows."""
    family = settings.family
    shows_order = len(data) <= _FEW_POINTS or family.needs_sorted_rows
    if not shows_order or family.needs_row_order(settings):
        return data
    order = np.arange(len(data))
    for key in (*data.points.T, data.labels):
        checkpoint()
        order = order[key[order].argsort(kind="stable")]
    return data.subset(order)


def _require_two_classes(data: Dataset) -> None:
    present = np.flatnonzero(data.counts)
    if len(present) == 0:
        raise TooFewClasses("There are no points to train on.")
    if len(present) == 1:
        name = data.classes[present[0]].name
        raise TooFewClasses(
            f"Every point is in class “{name}”. A model needs at least two classes."
        )


def _require_order(data: Dataset) -> None:
    names = [data.classes[index].name for index in np.flatnonzero(data.counts)]
    if len(names) > 2 and not data.order_known:
        raise UnknownOrder(
            f"This model ranks the classes, and nothing says how {listed(names)} are ranked. "
            "Give their order, from lowest to highest (--classes)."
        )
