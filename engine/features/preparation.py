"""Fitting the feature steps (scale, project, expand) that come before any classifier."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.errors import InputError
from engine.data.dataset import Dataset
from engine.data.encoding import Encoding, filled
from engine.features.moments import moments
from engine.features.problem import Indicators, Problem
from engine.features.projection import column_directions, plane_directions
from engine.features.steps import (
    FARTHEST,
    Projector,
    Scale,
    Summary,
    Transform,
    polynomial,
    summarise,
    transform,
)
from engine.features.wild import Wild, summarise_tame
from engine.settings.settings import Settings


@dataclass(frozen=True, eq=False)
class Prepared:
    summary: Summary
    steps: tuple[Transform, ...]
    present: Ints
    problem: Problem
    wild: list[Wild]


def is_reduced(settings: Settings, encoding: Encoding) -> bool:
    return settings.reduce and len(encoding.names) > 2


def in_own_coordinates(settings: Settings) -> bool:
    """A family that gives one answer in any units always takes those that round the least."""
    return settings.scale == "none" and settings.family.cares_about_scale


def _scale(data: Dataset, summary: Summary, settings: Settings) -> Scale:
    reduced = is_reduced(settings, data.encoding)
    if settings.family.uses_only_thresholds and not reduced and settings.degree == 1:
        return summary.own_units()
    # Distances between raw points need no centre, and are more exact without one.
    is_plain = settings.keeps_angles and not reduced and settings.degree == 1
    if settings.family.uses_only_distances and is_plain:
        return summary.exact_scale()
    if not in_own_coordinates(settings):
        return summary.scale(each=not settings.keeps_angles)
    # Fisher's plane and the principal one are measured from the mean.
    from_mean = reduced and settings.plane != "columns"
    origin = summary.mean if from_mean else summary.origin(settings.degree)
    size = np.maximum(summary.high - origin, origin - summary.low)
    is_tiny = (summary.deviation > 0) & (size < FARTHEST ** (-1 / settings.degree))
    for feature in np.flatnonzero(is_tiny | (size >= FARTHEST)):
        raise InputError(
            f"The values of “{data.features[feature]}” are too "
            f"{'small' if is_tiny[feature] else 'large'} to work with unscaled. "
            "Standardise the features (--scale)."
        )
    return Scale(origin, np.ones_like(origin))


def _projection(directions: Floats, scaled: Floats, settings: Settings) -> Projector:
    """Collinear points spread along the second direction only by rounding: leave that out."""
    positions = transform([Projector(directions)], scaled.T)
    flat = summarise(positions.T)
    rounding = 1e-13 * np.abs(directions) @ summarise(scaled.T).deviation
    # Thresholds can then be read off the axes of the canvas.
    is_unscaled = in_own_coordinates(settings) or settings.family.uses_only_thresholds
    spread = 1.0 if is_unscaled else flat.common_spread
    kept = flat.deviation >= rounding
    if settings.plane == "fisher" and flat.deviation.all():
        # Or it merely repeats the first, which would then count twice.
        across, up = flat.scale(each=True)(positions)
        kept[1] &= abs(across @ up) < (1 - 1e-12) * np.sqrt((across @ across) * (up @ up))
    return Projector(directions * kept[:, None] / spread)


def _categories(encoding: Encoding, steps: Sequence[Transform]) -> tuple[Indicators, ...]:
    off, on = transform(steps, np.outer([0.0, 1.0], np.ones(len(encoding.terms)))).T
    spans = zip(encoding.variables, encoding.spans, strict=True)
    return tuple(Indicators(span, off[span], on[span]) for each, span in spans if each.categories)


def prepare(data: Dataset, settings: Settings) -> Prepared:
    reduced = is_reduced(settings, data.encoding)
    inputs = 2 if reduced else len(data.features)
    expand = [polynomial(inputs, settings.degree, len(data))] if settings.degree > 1 else []
    summary, wild = summarise_tame(filled(data.points, data.fill), settings.keeps_angles)
    steps: list[Transform] = [replace(_scale(data, summary, settings), fill=data.fill)]
    if reduced:
        scaled = transform(steps, data.points)
        if settings.plane == "columns":
            directions = column_directions(data.encoding, settings)
        else:
            directions = plane_directions(scaled, data.labels, moments(scaled).scatter, settings)[0]
        steps.append(_projection(directions, scaled, settings))
    steps += expand
    problem = problem_of(data, steps, settings, bool(wild))
    return Prepared(summary, tuple(steps), np.flatnonzero(data.counts), problem, wild)


def problem_of(
    data: Dataset, steps: Sequence[Transform], settings: Settings, has_wild_values: bool
) -> Problem:
    """The points, run through steps that were fitted to them."""
    names = tuple(itertools.compress(data.class_names, data.counts))
    labels = (np.cumsum(data.counts > 0) - 1).astype(np.int8).take(data.labels)
    has_categories = data.encoding.has_categories and len(steps) == 1
    return Problem(
        transform(steps, data.points),
        labels,
        len(names),
        settings,
        has_wild_values,
        categories=_categories(data.encoding, steps) if has_categories else (),
        class_names=names,
        tickets=data.tickets,
    )
