"""Polygons and polylines."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Bools, Floats


def inside_polygon(x: Floats, y: Floats, corners: Floats) -> Bools:
    """By the even-odd rule. Points are sorted by height, so an edge meets only those beside it."""
    (left, low), (right, high) = corners.min(0), corners.max(0)
    rows = np.flatnonzero((x >= left) & (x <= right) & (y >= low) & (y <= high))
    rows = rows[np.argsort(y[rows])]
    across, up, odd = x[rows], y[rows], np.zeros(len(rows), bool)
    for (x0, y0), (x1, y1) in zip(corners.tolist(), np.roll(corners, 1, 0).tolist(), strict=True):
        if y0 != y1:
            beside = slice(*np.searchsorted(up, sorted((y0, y1))))
            odd[beside] ^= across[beside] < x0 + (up[beside] - y0) * (x1 - x0) / (y1 - y0)
    inside = np.zeros(len(x), bool)
    inside[rows] = odd
    return inside


def box(left: float, right: float, bottom: float, top: float) -> tuple[Floats, Floats]:
    """The x and the y of a rectangle's corners."""
    return np.array([left, right, right, left]), np.array([bottom, bottom, top, top])


def with_gaps(lines: Sequence[Floats]) -> Floats:
    """N × 2 polylines as a row of x above a row of y, with a NaN after each line."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap, *(part for line in lines for part in (line, gap))]).T
