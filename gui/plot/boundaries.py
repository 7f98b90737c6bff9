"""Smooth lines over the regions' exact pixels. This runs on the worker.

Between pixels of different classes, a sloping boundary is a flight of steps. It passes through the
middle of each riser, which places it within the pixels along each tread.
"""

import math

import numpy as np

from engine.core.arrays import Floats, Ints


def boundary_ink(labels: Ints, thickness: float) -> tuple[Ints, Ints]:
    """The flat places of the pixels under a line this thick, and their cover out of 255."""
    (height, width), size = labels.shape, labels.size
    reach = round((thickness + 1) / math.sqrt(2))
    flat = np.empty(size + width + 8, np.uint8)
    flat[:size].reshape(labels.shape)[:], flat[size:] = labels, 0
    # Each edge is named by the pixel above it, or to its left. Along the rim, a line would spill.
    level, upright = _changes(flat, size, width), _changes(flat, size, 1)
    level = level[slice(*level.searchsorted([(reach - 1) * width, (height - reach) * width]))]
    columns = upright % width
    inside = np.flatnonzero((columns >= reach - 1) & (columns < width - reach))
    # Upright edges are put in order down each column, as level ones are along each row.
    upright = upright.take(
        inside.take(columns.take(inside).astype(np.uint16).argsort(kind="stable"))
    )
    edges = np.concatenate([level, upright])
    along, across = np.repeat([[1, width], [width, 1]], [len(level), len(upright)], 1)
    offset, slope = _sub_pixel_places(flat, edges, along, across)

    steps = np.arange(1 - reach, reach + 1)[:, None]
    distance = np.abs(np.float32(steps - 0.5) - offset)
    cover = 255 * (thickness + 1) / 2 - distance * (255 / np.sqrt(1 + slope * slope))
    cover = cover.clip(0, 255, out=cover).astype(np.uint8).ravel()
    places = (edges + steps * across).ravel()
    # Where several edges reach one pixel, the nearest counts.
    deepest = flat
    deepest[places] = 0
    np.maximum.at(deepest, places, cover)
    places = places[cover > 0]
    return places, deepest.take(places)


def _changes(flat: Ints, size: int, step: int) -> Ints:
    """The places whose entry differs from the one `step` later. Eight are compared at a time."""
    here, there = (np.ndarray(-(-size // 8), np.uint64, flat.data, start) for start in (0, step))
    some = np.flatnonzero(here != there)
    within = np.flatnonzero(here[some].view(np.uint8) != there[some].view(np.uint8))
    places: Ints = some.take(within >> 3) * 8 + (within & 7)
    return places[: places.searchsorted(size)]


def _sub_pixel_places(flat: Ints, edges: Ints, along: Ints, across: Ints) -> tuple[Floats, Floats]:
    """How far the line lies from each edge, and its slope there.

    A lone edge is put out of reach: it is a riser, or belongs to a single pixel on an exact tie.
    """
    is_break = np.ones(len(edges) + 1, bool)
    is_break[1:-1] = edges[1:] - edges[:-1] != along[1:]
    breaks = is_break.nonzero()[0]
    starts, lengths = breaks[:-1], breaks[1:] - breaks[:-1]
    forward, sideways = along.take(starts), across.take(starts)
    beyond = edges.take(starts) + np.stack([-forward, lengths * forward])
    # A tread's end lies half a pixel towards the next tread. At a true corner there is none.
    row = flat.take(beyond + np.arange(-1, 3)[:, None, None] * sideways, mode="clip")
    up, down = row[2] != row[3], row[0] != row[1]
    is_lone = (lengths == 1) & ~(up | down).any(0)
    first, last = ((up.astype(np.float32) - down) / 2).repeat(lengths, 1)
    length = lengths.astype(np.float32).repeat(lengths)
    position = (np.arange(len(edges)) - starts.repeat(lengths)).astype(np.float32)
    # From −1 at the tread's start to 1 at its end.
    position = (2 * position + 1) / length - 1
    offset = np.where(position < 0, first, last) * np.abs(position)
    offset[starts[is_lone]] = np.inf
    return offset, (last - first) / length
