"""Tidying traced outlines. All rings lie end to end in one array of complex points."""

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Bools, Floats, Ints
from engine.core.jobs import checkpoint

Points = NDArray[np.complexfloating]

# Lengths are in grid cells.
_TOLERANCE = 0.04
_STRAIGHT = 0.015
_SHORTEST_RUN = 0.7
_FURTHEST_CORNER = 3.0
# The sine of the slightest curvature that counts as a corner.
_LEAST_TURN = 0.2


def essential(points: Points, pinned: Bools) -> Ints:
    """The points that shape the line, by Douglas and Peucker's method on all spans at once."""
    kept = pinned.copy()
    pending = np.flatnonzero(~kept)
    while len(pending):
        checkpoint()
        anchors = np.flatnonzero(kept)
        span = anchors.searchsorted(pending)
        start = points[anchors[span - 1]]
        chord, offset = points[anchors[span]] - start, points[pending] - start
        along = (offset * chord.conj()).real / np.maximum(np.abs(chord) ** 2, 1e-18)
        distance = np.abs(offset - along.clip(0, 1) * chord)
        is_first = np.diff(span, prepend=-1) > 0
        furthest = np.maximum.reduceat(distance, np.flatnonzero(is_first))[is_first.cumsum() - 1]
        is_bent = furthest > _TOLERANCE
        kept[pending[is_bent & (distance == furthest)]] = True
        pending = pending[is_bent & (distance < furthest)]
    return np.flatnonzero(kept)


def _cross(first: Points, second: Points) -> Floats:
    product: Floats = (first.conj() * second).imag
    return product


def sharpened(points: Points, pinned: Bools, starts: Ints) -> Points:
    """Restore the corners that the grid cut off: where two straight runs would have met."""
    ahead = np.arange(1, len(points) + 1)
    ahead[np.append(starts[1:], len(points)) - 1] = starts
    # From each point: a run of three points, a bevel, and another run of three.
    run = points[ahead[ahead]] - points
    is_straight = np.abs(_cross(run, points[ahead] - points)) < _STRAIGHT * np.abs(run)
    is_straight &= (np.abs(run) > _SHORTEST_RUN) & ~pinned & ~pinned[ahead] & ~pinned[ahead[ahead]]
    first = np.flatnonzero(is_straight & is_straight[ahead[ahead[ahead]]])
    end = ahead[ahead[first]]
    before, after = (side / np.abs(side) for side in (run[first], run[ahead[end]]))
    bevel, turn = points[ahead[end]] - points[end], _cross(before, after)
    turn[np.abs(turn) < _LEAST_TURN] = np.nan
    reaches = np.array([_cross(bevel, after), _cross(before, bevel)]) / turn
    is_cut = ((reaches > 0) & (reaches < _FURTHEST_CORNER)).all(0)
    result = points.copy()
    result[end[is_cut]] = result[ahead[end[is_cut]]] = (points[end] + reaches[0] * before)[is_cut]
    return result
