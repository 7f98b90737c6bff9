"""The named values that a lesson can watch and quote. One that does not exist just now is None."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.caching import cached_property
from engine.core.errors import InputError
from engine.data.dataset import Dataset, row_hashes
from engine.features.plane import Bounds, Position
from engine.files.stored import require
from engine.insight.answers.probe import Probe
from engine.insight.tab_choice import all_tabs
from engine.lessons import areas
from engine.lessons.work import StepState, Value
from engine.model.strategies import OneVsOne
from engine.pipeline.evaluation import cross_validation_or_reason, training_log_likelihood
from engine.pipeline.outcome import Outcome, compute_outcome
from engine.pipeline.training import Fit
from engine.settings.registry import FAMILIES
from engine.settings.settings import SETTINGS

READING = "inspector."
# In a question that asks for a number: the number that was typed.
ANSWER = "answer"
_SINCE_START = "start", "change"
_NOTICES = ("separable", "diverged", "unconverged", "singular", "k-reduced", "uneven-scales")


@dataclass(frozen=True, eq=False)
class Baseline:
    """What a step's changes are measured from: its `setup`, and the state after any `experiment`.

    `data_sets` are the lesson's, by name. `free` are the settings that the task is about.
    """

    setup: StepState
    experiment: StepState
    data_sets: Mapping[str, Dataset]
    free: frozenset[str] = frozenset()

    @cached_property
    def start(self) -> "Situation":
        return self.situation(self.setup)

    def situation(self, state: StepState) -> "Situation":
        """Without a window, and so without readings."""
        outcome = compute_outcome(state.data, state.settings)
        return Situation(outcome, self, state.data_name, state.probe, state.inspector)


@dataclass(frozen=True)
class Situation:
    """The window at one moment."""

    outcome: Outcome
    baseline: Baseline
    data_name: str
    probe_position: Position | None
    inspector: str
    readings: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def probe(self) -> Probe | None:
        fit = self.outcome.fit
        return (
            Probe(fit, self.outcome.plane, self.probe_position)
            if fit and self.probe_position
            else None
        )

    @cached_property
    def unedited(self) -> Dataset:
        """The data set on show, as the student got it."""
        given = self.baseline.experiment
        others = {} if self.data_name == given.data_name else self.baseline.data_sets
        return others.get(self.data_name, given.data)

    @property
    def bounds(self) -> Bounds:
        """The step's own view, so that no measure depends on the zoom or the window's size."""
        setup = self.baseline.setup
        is_same_plane = self.data_name == setup.data_name and len(setup.data.features) <= 2
        return (setup.view.bounds if is_same_plane else None) or self.outcome.bounds

    @cached_property
    def shares(self) -> Floats:
        return areas.shares(self.outcome, self.bounds)

    @cached_property
    def pieces(self) -> list[areas.Pieces]:
        return areas.pieces(self.outcome, self.bounds)


def _fingerprints(data: Dataset) -> Ints:
    """By the class's colour, which stays when it is renamed or the list is reordered."""
    colours = np.array([int(style.colour[1:], 16) for style in data.classes], float)
    return row_hashes(np.column_stack([data.points, colours[data.labels]]))


def _not_in(data: Dataset, other: Dataset) -> int:
    return int((~np.isin(_fingerprints(data), _fingerprints(other))).sum())


def _points_kept(now: Situation) -> bool:
    shown, given = (np.sort(_fingerprints(data)) for data in (now.outcome.data, now.unedited))
    return np.array_equal(shown, given)


def _settings_kept(now: Situation) -> bool:
    settings, given = now.outcome.settings, now.baseline.experiment.settings
    fixed = filter(settings.applies, SETTINGS.keys() - now.baseline.free)
    return all(settings.value(name) == given.value(name) for name in fixed)


def _changed_share(now: Situation) -> Value:
    both = now.baseline.start.outcome, now.outcome
    if any(each.model is None for each in both):
        return None
    before, after = (
        np.array(each.data.class_names)[areas.classes_within(each, now.bounds)] for each in both
    )
    return float((before != after).mean())


def _share_right(outcome: Outcome, rows: Bools) -> Value:
    """Among the test points if there are any, as in the score panel."""
    rows = rows & (outcome.is_test == outcome.is_test.any())
    return 1 - outcome.wrong[rows].mean() if outcome.wrong is not None and rows.any() else None


def _probability(now: Situation, index: int) -> Value:
    has_one = now.probe is not None and now.probe.probability is not None
    return now.probe.prediction.per_class[0, index] if now.probe and has_one else None


def _votes(now: Situation, index: int) -> Value:
    if (probe := now.probe) is None:
        return None
    model = probe.fit.model
    if not isinstance(strategy := model.classifier.strategy, OneVsOne):
        return None
    return float(strategy.votes(probe.scores)[model.present == index].sum())


def _cv_accuracy(fit: Fit) -> Value:
    crossed = cross_validation_or_reason(fit)
    return None if isinstance(crossed, str) else crossed.accuracy


def _cross_entropy(fit: Fit) -> Value:
    total = training_log_likelihood(fit)
    return None if total is None else -total / len(fit.training)


def _fact(name: str, fit: Fit) -> Value:
    return float(fit.facts[name]) if name in fit.facts else None


def _weight_size(fit: Fit) -> Value:
    size = fit.model.settings.family.find("report.weight_size")
    return float(size(fit.model.classifier)) if size else None


def _has_notice(kind: str, fit: Fit) -> bool:
    return any(notice.kind == kind for notice in fit.notices)


def _setting(name: str, now: Situation) -> Value:
    value: Value = now.outcome.settings.value(name)
    return value


_OF_THE_WINDOW: dict[str, Callable[[Situation], Value]] = {
    "data": lambda now: now.data_name,
    "inspector": lambda now: now.inspector,
    "points": lambda now: len(now.outcome.data),
    "changed_points": lambda now: _not_in(now.outcome.data, now.unedited),
    "removed_points": lambda now: _not_in(now.unedited, now.outcome.data),
    "changed_share": _changed_share,
    "kept.points": _points_kept,
    "kept.settings": _settings_kept,
    "kept.probe": lambda now: now.probe_position == now.baseline.experiment.probe,
    "classes": lambda now: int(np.count_nonzero(now.outcome.data.counts)),
    "class_order": lambda now: ", ".join(now.outcome.data.class_names),
    "accuracy": lambda now: now.outcome.accuracy(),
    "test_accuracy": lambda now: now.outcome.accuracy(on_test=True),
    **{f"settings.{name}": partial(_setting, name) for name in SETTINGS},
}
_OF_THE_FIT: dict[str, Callable[[Fit], Value]] = {
    "errors": lambda fit: int(
        (fit.model.predict(fit.training.points).labels != fit.training.labels).sum()
    ),
    "cv_accuracy": _cv_accuracy,
    "log_likelihood": training_log_likelihood,
    "cross_entropy": _cross_entropy,
    "weight_size": _weight_size,
    **{name: partial(_fact, name) for family in FAMILIES.values() for name in family.facts},
    **{f"notice.{kind.replace('-', '_')}": partial(_has_notice, kind) for kind in _NOTICES},
}
_OF_THE_PROBE: dict[str, Callable[[Probe], Value]] = {
    "probe.x": lambda probe: probe.position[0],
    "probe.y": lambda probe: probe.position[1],
    "probe.class": lambda probe: probe.classes[probe.winner].name,
    "probe.probability": lambda probe: probe.probability,
    "probe.lead": lambda probe: np.diff(np.sort(probe.per_class))[-1],
    "probe.ambiguity": lambda probe: probe.ambiguity.name.lower(),
}
_OF_A_CLASS: dict[str, Callable[[Situation, int], Value]] = {
    "count": lambda now, index: now.outcome.data.counts[index],
    "recall": lambda now, index: _share_right(now.outcome, now.outcome.data.labels == index),
    "precision": lambda now, index: _share_right(
        now.outcome, np.asarray(now.outcome.predicted) == index
    ),
    "share": lambda now, index: now.shares[index],
    "regions": lambda now, index: now.pieces[index].regions,
    "islands": lambda now, index: now.pieces[index].islands,
    "probability": _probability,
    "votes": _votes,
}
_ERRORS = {"training_error": "accuracy", "test_error": "test_accuracy", "cv_error": "cv_accuracy"}
MEASURES = (*_OF_THE_WINDOW, *_OF_THE_FIT, *_OF_THE_PROBE, *_ERRORS)


def known(name: str, among: Iterable[str], thing: str) -> str:
    """Refuse an unknown name, and suggest the nearest."""
    names = list(among)
    if name in names:
        return name
    nearest = get_close_matches(name, names, 1)
    advice = f"Did you mean “{nearest[0]}”?" if nearest else f"Choose from {', '.join(names)}."
    raise InputError(f"There is no {thing} named “{name}”. {advice}")


def _as_word(class_name: str) -> str:
    return re.sub(r"\W", "_", class_name)


def check_measure(name: str, classes: Collection[str], inspector: str) -> None:
    """`classes` are those of the step's data sets, and `inspector` is the step's own."""
    prefix, _, rest = name.partition(".")
    if prefix in _SINCE_START and rest:
        require(not rest.startswith(READING), f"`{prefix}.` cannot go before a reading: “{name}”")
        check_measure(rest, classes, inspector)
    elif name.startswith(READING):
        require(inspector, f"“{name}” needs an `inspector` in the step's setup")
        readings = all_tabs()[inspector].readings
        require(readings, f"The inspector “{inspector}” has no readings, so no “{name}”")
        if re.sub(r"_\d+$", "_N", rest) not in readings or rest.endswith("_N"):
            examples = (each.replace("_N", "_0") for each in readings)
            known(rest, examples, f"reading of “{inspector}”")
    elif prefix in _OF_A_CLASS:
        known(name, (f"{prefix}.{_as_word(each)}" for each in classes), "measure")
    else:
        known(name, MEASURES, "measure")


def _measure(name: str, now: Situation) -> Value:
    prefix, _, rest = name.partition(".")
    if name in _OF_THE_WINDOW:
        return _OF_THE_WINDOW[name](now)
    if name in _OF_THE_FIT:
        return None if now.outcome.fit is None else _OF_THE_FIT[name](now.outcome.fit)
    if name in _OF_THE_PROBE:
        return None if now.probe is None else _OF_THE_PROBE[name](now.probe)
    if prefix in _OF_A_CLASS:
        words = list(map(_as_word, now.outcome.data.class_names))
        exists = rest in words and (now.outcome.fit is not None or prefix == "count")
        return _OF_A_CLASS[prefix](now, words.index(rest)) if exists else None
    if name in _ERRORS:
        right = measure(_ERRORS[name], now)
        return 1 - right if isinstance(right, float) else None
    if prefix == "start":
        return measure(rest, now.baseline.start)
    if prefix == "change":
        before, after = measure(rest, now.baseline.start), measure(rest, now)
        return after - before if isinstance(before, float) and isinstance(after, float) else None
    return now.readings.get(rest)


def measure(name: str, now: Situation) -> Value:
    value = _measure(name, now)
    if value is None or isinstance(value, str | bool):
        return value
    return None if np.isnan(value) else float(value)


def measured(names: Iterable[str], now: Situation) -> dict[str, Value]:
    return {name: measure(name, now) for name in names}
