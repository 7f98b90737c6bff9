"""Very many points, as dots written straight into an image. This runs on the worker."""

import numpy as np
from PySide6.QtGui import QColor

from engine.charts.look import MOST_MARKERS, crowd_diameter
from engine.core.arrays import Ints, blocks
from engine.regions.viewport import Viewport
from gui.plot.markers import Marks


def draw_crowd(
    pixels: Ints, viewport: Viewport, marks: Marks, tickets: Ints, ratio: float
) -> Marks | None:
    """If few enough points are in view to have markers, draw nothing and return those."""
    bounds, (u, v) = viewport.bounds, marks.positions
    inside = (u >= bounds.left) & (u <= bounds.right) & (v >= bounds.bottom) & (v <= bounds.top)
    rows = np.flatnonzero(inside)
    if len(rows) <= MOST_MARKERS:
        return marks.only(rows)
    # In ticket order no class lies on top, so the mix of colours shows the mix of classes.
    rows = rows[np.argsort(tickets[rows].astype(np.uint8), kind="stable")]
    height, width = pixels.shape
    diameter = round(ratio * crowd_diameter(len(rows)))
    diameter = min(diameter, height, width)
    down, across = np.indices((diameter, diameter))
    within = np.hypot(down - (diameter - 1) / 2, across - (diameter - 1) / 2) <= diameter / 2
    dot = (down * width + across)[within]
    colours = np.array([QColor(style.colour).rgb() for style in marks.classes], np.uint32)
    for block in blocks(len(rows), len(dot)):
        some = rows[block]
        left = (u[some] - bounds.left) * (width / bounds.width) - (diameter - 1) / 2
        top = (bounds.top - v[some]) * (height / bounds.height) - (diameter - 1) / 2
        corners = top.clip(0, height - diameter).astype(np.intp) * width
        corners += left.clip(0, width - diameter).astype(np.intp)
        pixels.ravel()[(corners[:, None] + dot).ravel()] = colours[marks.labels[some]].repeat(
            len(dot)
        )
    return None
