"""The named values that a lesson can watch and quote. One that does not exist just now is None."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial

import numpy as np

from engine.core.arrays import Ints
from engine.core.caching import cached_property
from engine.core.errors import InputError
from engine.data.dataset import Dataset, row_hashes
from engine.insight.probe import Probe
from engine.pipeline.evaluation import cross_validation_or_reason, training_log_likelihood
from engine.pipeline.outcome import Outcome
from engine.pipeline.training import Fit
from engine.settings.registry import FAMILIES
from engine.settings.settings import SETTINGS

Value = float | str | bool | None
_READING = "inspector."
_NOTICES = ("separable", "diverged", "unconverged", "singular", "k-reduced", "uneven-scales")


@dataclass(frozen=True)
class Situation:
    """The window at one moment. `start` is the lesson's data set, `data_name`, before any edit."""

    outcome: Outcome
    start: Dataset
    data_name: str
    pin: tuple[float, float] | None
    inspector: str
    readings: Mapping[str, float]

    @cached_property
    def probe(self) -> Probe | None:
        fit = self.outcome.fit
        return Probe(fit, self.outcome.plane, self.pin) if fit and self.pin else None


def _fingerprints(data: Dataset) -> Ints:
    """By the class's colour, which stays when it is renamed or the list is reordered."""
    colours = np.array([int(style.colour[1:], 16) for style in data.classes], float)
    return row_hashes(np.column_stack([data.points, colours[data.labels]]))


def _changed(now: Situation) -> int:
    """Points that are not in the lesson's data set with this class: added, moved or relabelled."""
    return int((~np.isin(_fingerprints(now.outcome.data), _fingerprints(now.start))).sum())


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
    "changed_points": _changed,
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
MEASURES = (*_OF_THE_WINDOW, *_OF_THE_FIT, *_OF_THE_PROBE)


def known(name: str, among: Iterable[str], thing: str) -> str:
    """Refuse an unknown name, and suggest the nearest."""
    names = list(among)
    if name in names:
        return name
    nearest = get_close_matches(name, names, 1)
    advice = f"Did you mean “{nearest[0]}”?" if nearest else f"Choose from {', '.join(names)}."
    raise InputError(f"There is no {thing} named “{name}”. {advice}")


def checked_measure(name: str) -> str:
    """An inspector's readings depend on what it shows, so any may be asked for."""
    return name if name.startswith(_READING) else known(name, MEASURES, "measure")


def measure(name: str, now: Situation) -> Value:
    if name in _OF_THE_WINDOW:
        return _OF_THE_WINDOW[name](now)
    if name in _OF_THE_FIT:
        return None if now.outcome.fit is None else _OF_THE_FIT[name](now.outcome.fit)
    if name in _OF_THE_PROBE:
        return None if now.probe is None else _OF_THE_PROBE[name](now.probe)
    return now.readings.get(name.removeprefix(_READING))
