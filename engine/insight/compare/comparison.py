"""Several models of the same data: their scores, and where they disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Area
from engine.charts.look import REGION_OPACITY
from engine.core.arrays import Bools, Floats
from engine.core.limits import MOST_MODELS
from engine.core.polygons import with_gaps
from engine.core.wording import percent
from engine.features.plane import Bounds, Plane
from engine.model.model import Model
from engine.pipeline.evaluation import FEW_FOLDS, CrossValidation
from engine.pipeline.outcome import Outcome, compute_outcome
from engine.regions.points import predict_points
from engine.regions.tracing import Grid, trace
from engine.settings.settings import SETTINGS, Settings

_SAMPLES = 30_000
# These are the same for all models, or their folds and their planes would differ.
_SHARED = [name for name, each in SETTINGS.items() if each.group in ("data", "plane")]


def with_shared_settings(pinned: Settings, current: Settings) -> Settings:
    return pinned.changed({name: current.value(name) for name in _SHARED})


def effective(settings: Settings) -> dict[str, object]:
    """The settings that make this model what it is. Models that agree in these are the same."""
    return {s.name: settings[s] for s in settings.in_effect if s.name not in _SHARED}


def distinct(models: Sequence[Settings]) -> list[Settings]:
    """The first few different models."""
    kinds = [effective(model) for model in models]
    return [model for i, model in enumerate(models) if kinds[i] not in kinds[:i]][:MOST_MODELS]


def is_among(model: Settings, models: Sequence[Settings]) -> bool:
    return effective(model) in map(effective, models)


def toggled(pins: Sequence[Settings], model: Settings) -> tuple[Settings, ...]:
    """The pins without this model if it is one of them, or else with it, if there is room."""
    others = [pin for pin in pins if not is_among(pin, [model])]
    return tuple(others if len(others) < len(pins) else distinct([*others, model]))


def titles(models: Sequence[Settings]) -> list[tuple[str, str]]:
    """Each model's algorithm and its details. What tells it from its kin comes first in those."""
    found = []
    for settings in models:
        kin = [effective(other) for other in models if other.algorithm == settings.algorithm]
        differences = [
            SETTINGS[name].worded(value)
            for name, value in effective(settings).items()
            if any(other.get(name, value) != value for other in kin)
        ]
        details = dict.fromkeys([*differences, *settings.details])
        found.append((settings.family.title, ", ".join(details)))
    return found


def outcomes_for(
    current: Outcome, models: Sequence[Settings], previous: Sequence[Outcome] = ()
) -> list[Outcome]:
    """Each model on the current data and plane. Those already trained are not trained again."""
    found = []
    for settings in (with_shared_settings(model, current.settings) for model in models):
        moved = (outcome.holding(settings.hold) for outcome in (*previous, current))
        plain = settings.at_threshold(None)
        known = [o for o in moved if o.settings.at_threshold(None) == plain]
        last = max(
            known,
            key=lambda o: (o.is_of(current.data, settings), o.data is current.data),
            default=None,
        )
        if last is None or not last.is_of(current.data, settings):
            last = compute_outcome(current.data, settings, previous=last)
        found.append(
            last if last.plane.same_as(current.plane) else replace(last, plane=current.plane)
        )
    return found


def accuracies(outcome: Outcome) -> dict[str, float]:
    """On the training points and, if there are any, on the test points."""
    parts = {"train": outcome.accuracy(), "test": outcome.accuracy(on_test=True)}
    return {name: share for name, share in parts.items() if share is not None}


def by_fold(crossed: CrossValidation) -> str:
    shares = crossed.fold_accuracies
    if crossed.leaves_one_out:
        return f"Left out one at a time, {int(shares.sum()):,} of {len(shares):,} points are right."
    if len(shares) > FEW_FOLDS:
        return (
            f"The {len(shares):,} folds score {percent(shares.min())} to {percent(shares.max())}."
        )
    return "By fold: " + ", ".join(map(percent, shares))


@dataclass(frozen=True, eq=False)
class Disagreement:
    """`share` of the view, as sampled on a grid, where not all the models give one class."""

    share: float
    area: Area | None


def disagreement(models: Sequence[Model], plane: Plane, bounds: Bounds) -> Disagreement:
    def differ(u: Floats, v: Floats) -> Bools:
        points = plane.points(u, v)
        labels = np.array([predict_points(model, points).labels for model in models])
        differs: Bools = (labels != labels[0]).any(0)
        return differs

    grid = Grid(bounds, 2000, 2) if plane.is_line else Grid.of_about(_SAMPLES, bounds, 3 / 2)
    differs = differ(*grid.positions())
    rings = [ring.points for ring in trace(grid, differs, differ, lowest=1)]
    if not rings:
        return Disagreement(0.0, None)
    x, y = with_gaps(rings)
    area = Area(x, y, "accent", REGION_OPACITY, "models disagree")
    return Disagreement(float(differs.mean()), area)
