"""Fitting the feature steps (scale, project, expand) that come before any classifier."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.features import Project, Summary, Transform, polynomial, summarise, transform
from engine.models.base import Classifier, Problem
from engine.models.model import Model
from engine.projection import plane_directions
from engine.settings import Settings


@dataclass(frozen=True, eq=False)
class Prepared:
    data: Dataset
    summary: Summary
    steps: tuple[Transform, ...]
    present: Ints
    problem: Problem

    def model(self, classifier: Classifier) -> Model:
        """Wrap a classifier that was trained on `problem`."""
        data = self.data
        return Model(
            self.problem.settings,
            data.features,
            data.label_name,
            data.classes,
            self.present,
            self.summary,
            self.steps,
            classifier,
        )


def is_reduced(settings: Settings, width: int) -> bool:
    return settings.reduce and width > 2


def _projection(directions: Floats, scaled: Floats) -> Project:
    """Collinear points spread along the second direction only by rounding: leave that out."""
    flat = summarise(transform([Project(directions)], scaled.T).T)
    rounding = 1e-13 * np.abs(directions) @ summarise(scaled.T).deviation
    return Project(directions * (flat.deviation >= rounding)[:, None] / flat.common_spread)


def prepare(data: Dataset, settings: Settings) -> Prepared:
    reduced = is_reduced(settings, len(data.features))
    inputs = 2 if reduced else len(data.features)
    expand = [polynomial(inputs, settings.degree, len(data))] if settings.degree > 1 else []
    summary = summarise(data.points)
    # Distances between raw points need no centre, and are more exact without one.
    raw_distances = settings.applies("k") and settings.keeps_angles and not (reduced or expand)
    steps: list[Transform] = [
        summary.exact_scale() if raw_distances else summary.scale(not settings.keeps_angles)
    ]
    if reduced:
        scaled = transform(steps, data.points)
        directions = plane_directions(scaled, data.labels, settings)[0]
        steps.append(_projection(directions, scaled))
    steps += expand
    present = np.flatnonzero(data.counts)
    labels = (np.cumsum(data.counts > 0) - 1).astype(np.int8).take(data.labels)
    problem = Problem(transform(steps, data.points), labels, len(present), settings)
    return Prepared(data, summary, tuple(steps), present, problem)
