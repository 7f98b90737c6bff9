"""Smooth lines over the regions' exact pixels. This runs on the worker.

Between pixels of different classes, a sloping boundary is a flight of steps. It passes through the
middle of each riser, which places it within the pixels along each tread.
"""

import math

import numpy as np

from engine.core.arrays import Bools, Floats, Ints


def boundary_ink(labels: Ints, thickness: float) -> tuple[Ints, Ints]:
    """The flat places of the pixels under a line this thick, and their cover out of 255."""
    width, size = labels.shape[1], labels.size
    reach = round((thickness + 1) / math.sqrt(2))
    is_edge = _edges(labels, reach)
    edges = _marked(is_edge)
    level = int(edges.searchsorted(size))
    # Upright edges are put in order down each column, as level ones are along each row.
    upright = edges[level:]
    edges[level:] = upright[(upright % width).astype(np.uint16).argsort(kind="stable")]
    along, across = np.repeat([[1, width], [width, 1]], [level, len(upright)], 1)
    offset, slope = _sub_pixel_places(is_edge, edges, along, across)

    steps = np.arange(1 - reach, reach + 1)[:, None]
    distance = np.abs(np.float32(steps - 0.5) - offset)
    cover = 255 * (thickness + 1) / 2 - distance * (255 / np.sqrt(1 + slope * slope))
    cover = cover.clip(0, 255, out=cover).astype(np.uint8).ravel()
    edges[level:] -= size
    places = (edges + steps * across).ravel()
    # Where several edges reach one pixel, the nearest counts.
    deepest = np.zeros(size, np.uint8)
    np.maximum.at(deepest, places, cover)
    places = places[cover > 0]
    return places, deepest.take(places)


def _edges(labels: Ints, margin: int) -> Bools:
    """Flat: the pixels whose class differs from the one below, then from the one to the right."""
    height, width = labels.shape
    flat = np.ascontiguousarray(labels).ravel()
    marks = np.zeros(-(-labels.size // 4) * 8, bool)
    below, right = marks[: 2 * labels.size].reshape(2, -1)
    np.not_equal(flat[:-width], flat[width:], out=below[:-width])
    np.not_equal(flat[:-1], flat[1:], out=right[:-1])
    # A line along the rim would spill over it.
    for lines in (below.reshape(height, width), right.reshape(height, width).T):
        lines[: margin - 1] = lines[-margin:] = False
    return marks


def _marked(marks: Bools) -> Ints:
    """`flatnonzero`, but skipping eight unmarked entries at a time."""
    words = marks.view(np.uint64)
    some = np.flatnonzero(words != 0)
    within = np.flatnonzero(words.take(some).view(bool))
    places: Ints = some.take(within >> 3) * 8 + (within & 7)
    return places


def _sub_pixel_places(
    is_edge: Bools, edges: Ints, along: Ints, across: Ints
) -> tuple[Floats, Floats]:
    """How far the line lies from each edge, and its slope there.

    A lone edge is put out of reach: it is a riser, or belongs to a single pixel on an exact tie.
    """
    starts = np.flatnonzero(np.diff(edges, prepend=-2 * len(is_edge)) != along)
    lengths = np.diff(starts, append=len(edges))
    forward, sideways = along.take(starts), across.take(starts)
    beyond = edges.take(starts) + np.stack([-forward, lengths * forward])
    # A tread's end lies half a pixel towards the next tread. At a true corner there is none.
    up, down = (is_edge.take(beyond + side, mode="clip") for side in (sideways, -sideways))
    is_lone = (lengths == 1) & ~(up | down).any(0)
    first, last = ((up.astype(np.float32) - down) / 2).repeat(lengths, 1)
    length = lengths.astype(np.float32).repeat(lengths)
    position = (np.arange(len(edges)) - starts.repeat(lengths)).astype(np.float32)
    # From −1 at the tread's start to 1 at its end.
    position = (2 * position + 1) / length - 1
    offset = np.where(position < 0, first, last) * np.abs(position)
    offset[starts[is_lone]] = np.inf
    return offset, (last - first) / length
