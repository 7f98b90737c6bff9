"""How much of the plane each class has, and in how many pieces, from a grid of predictions."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.features.plane import Bounds
from engine.pipeline.outcome import Outcome
from engine.regions.points import predict_points

_LINES = 100
_MOST_POINTS_WITH_LINES = 100
# A grid breaks the tip of a thin wedge into crumbs, which are no regions.
_LARGEST_CRUMB = 8


class Pieces(NamedTuple):
    """An island is a region that other classes surround."""

    regions: int
    islands: int


def _classes_on(outcome: Outcome, across: Floats, up: Floats) -> Ints:
    assert outcome.model is not None
    u, v = (each.ravel() for each in np.meshgrid(across, up))
    labels = np.empty(len(u), np.intp)
    for part in blocks(len(u), len(outcome.data.features)):
        labels[part] = predict_points(outcome.model, outcome.plane.points(u[part], v[part])).labels
    return labels.reshape(len(up), len(across))


def _lines(low: float, high: float) -> Floats:
    return low + (np.arange(_LINES) + 0.5) * (high - low) / _LINES


def classes_within(outcome: Outcome, bounds: Bounds) -> Ints:
    return _classes_on(outcome, _lines(*bounds[:2]), _lines(*bounds[2:]))


def shares(outcome: Outcome, bounds: Bounds) -> Floats:
    grid = classes_within(outcome, bounds)
    return np.bincount(grid.ravel(), minlength=len(outcome.data.classes)) / grid.size


def pieces(outcome: Outcome, bounds: Bounds) -> list[Pieces]:
    """By class, within `bounds` and around all the points."""
    from scipy.ndimage import label

    around, positions = outcome.bounds, outcome.positions
    across = _lines(min(bounds.left, around.left), max(bounds.right, around.right))
    up = _lines(min(bounds.bottom, around.bottom), max(bounds.top, around.top))
    # Lines through the points find even the smallest region around one.
    u, v = positions[:, -_MOST_POINTS_WITH_LINES:]
    across, up = np.union1d(across, u), v[:1] if outcome.plane.is_line else np.union1d(up, v)
    grid, found = _classes_on(outcome, across, up), []
    under_points = up.searchsorted(v).clip(max=len(up) - 1), across.searchsorted(u)
    for index in range(len(outcome.data.classes)):
        numbered, _ = label(grid == index, np.ones((3, 3)))
        is_large = np.bincount(numbered.ravel()) > _LARGEST_CRUMB * (len(up) > 1)
        regions = {*np.flatnonzero(is_large), *numbered[under_points]} - {0}
        edge = {*numbered[:, [0, -1]].flat, *(numbered[[0, -1]].flat if len(up) > 1 else ())}
        found.append(Pieces(len(regions), len(regions - edge)))
    return found
