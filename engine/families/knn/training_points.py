"""A k-NN model's training points as they are exported: in the data's own units where possible."""

import itertools
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, blocks
from engine.families.knn.fit import Neighbours
from engine.features.steps import Polynomial, Project, Scale, Transform


class TrainingPoints(NamedTuple):
    """`points`, one per row, become the classifier's features by way of `steps`."""

    points: Floats
    steps: tuple[Transform, ...]


def steps_after_storage(steps: tuple[Transform, ...]) -> tuple[Transform, ...]:
    """A projection cannot be undone, so its points are stored as positions on the plane."""
    return steps[2:] if any(isinstance(step, Project) for step in steps) else steps


def training_points(steps: tuple[Transform, ...], neighbours: Neighbours) -> TrainingPoints:
    remaining, features = steps_after_storage(steps), neighbours.features
    for step in reversed(remaining):
        if isinstance(step, Polynomial):
            features = features[: step.inputs]
        else:
            assert isinstance(step, Scale)
            parts = blocks(features.shape[1], 16 * len(features))
            features = np.hstack([_unscaled(step, features[:, part]) for part in parts])
    return TrainingPoints(features.T, remaining)


def _unscaled(scale: Scale, scaled: Floats) -> Floats:
    """Values that scale to exactly `scaled`: short decimals such as 5.1, where those do."""
    centre, offsets = scale.centre[:, None], scaled * scale.spread[:, None]
    best = offsets + centre
    nearby = itertools.chain.from_iterable(
        _and_adjacent(o + centre) for o in _and_adjacent(offsets)
    )
    for candidate in (*nearby, best.round(9) + 0.0):
        best = np.where(scale(candidate) == scaled, candidate, best)
    return best


def _and_adjacent(values: Floats) -> tuple[Floats, ...]:
    return np.nextafter(values, -np.inf), np.nextafter(values, np.inf), values
