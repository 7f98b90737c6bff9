"""A scene's points: markers, or plain dots when they are a crowd."""

import numpy as np

from engine.charts import look
from engine.charts.chart import Scene
from engine.charts.figure.surface import Surface
from engine.charts.options import MAX_VECTOR_POINTS
from engine.core.arrays import Floats, Ints
from engine.features.plane import Bounds

# A crowd is laid down in this many rounds of all classes, so that no class lies on top.
_ROUNDS = 24


def is_crowd(scene: Scene, bounds: Bounds) -> bool:
    return len(_within(scene.positions, bounds)) > look.MOST_MARKERS


def _within(positions: Floats, bounds: Bounds, across: float = 0, up: float = 0) -> Ints:
    """The rows inside the bounds, or at most so far outside."""
    u, v = positions
    inside = (u >= bounds.left - across) & (u <= bounds.right + across)
    return np.flatnonzero(inside & (v >= bounds.bottom - up) & (v <= bounds.top + up))


def draw_markers(scene: Scene, surface: Surface) -> None:
    positions = scene.positions
    data, pen, bounds = scene.data, surface.pen, surface.bounds
    side = min(surface.width, surface.height) / pen.unit
    radius = look.marker_radius(len(data)) * look.shrinkage(side)
    # A marker just outside the view still shows in part.
    reach = radius * pen.unit
    across, up = reach * bounds.width / surface.width, reach * bounds.height / surface.height
    rows = _within(positions, bounds, across, up)
    x, y = positions[:, rows]
    is_test = np.zeros(len(rows), bool) if scene.is_test is None else scene.is_test[rows]
    for label, style in enumerate(data.classes):
        for hollow in (False, True):
            chosen = (data.labels[rows] == label) & (is_test == hollow)
            pen.dots(x[chosen], y[chosen], style.colour, style.marker, radius, hollow)
    if scene.display.rings and scene.wrong is not None:
        wrong = scene.wrong[rows]
        pen.dots(x[wrong], y[wrong], "ink", "ring", look.ring_radius(radius))


def draw_crowd(scene: Scene, surface: Surface) -> None:
    positions = scene.positions
    rows = _within(positions, surface.bounds)
    data, radius = scene.data, look.crowd_diameter(len(rows)) / 2
    rows = rows[np.argsort(data.tickets[rows].astype(np.uint8), kind="stable")]
    as_bitmap = len(rows) > MAX_VECTOR_POINTS
    if as_bitmap:
        rows = rows[_uppermost(positions[:, rows], surface)]
    for some in np.array_split(rows, _ROUNDS):
        for label, style in enumerate(data.classes):
            x, y = positions[:, some[data.labels[some] == label]]
            surface.pen.dots(x, y, style.colour, "speck", radius, as_bitmap=as_bitmap)


def _uppermost(positions: Floats, surface: Surface) -> Ints:
    """Which point comes last in each screen pixel's worth of the view, and so hides the others."""
    bounds, grid = surface.bounds, surface.grid(1 / (surface.detail * surface.pen.unit) ** 2, 1e6)
    column = ((positions[0] - bounds.left) / bounds.width * (grid.columns - 1)).astype(np.intp)
    row = ((positions[1] - bounds.bottom) / bounds.height * (grid.rows - 1)).astype(np.intp)
    last = np.full(grid.rows * grid.columns, -1)
    np.maximum.at(last, row * grid.columns + column, np.arange(len(row)))
    return np.sort(last[last >= 0])
