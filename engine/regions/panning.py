"""After a pan, keep the pixels that stay in view, and paint only the new strips."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.regions.painting import Painting, Target
from engine.regions.tiles import Raster
from engine.regions.viewport import Viewport, overlap

# Strips begin and end on multiples of this many pixels, so that their shading lines up.
_BLOCK = 32


def area_around(view: Viewport, painted: Viewport) -> Viewport:
    """What to paint for a `view` on the grid of what was `painted` last."""
    pairs = (view.rows, painted.rows), (view.columns, painted.columns)
    if all(overlap(wanted, had) == wanted for wanted, had in pairs):
        return painted
    return view.window(_outer_blocks(view.rows), _outer_blocks(view.columns))


def kept_share(target: Target, previous: Painting) -> float:
    """How much of the target the previous painting has already."""
    if target.model is not previous.target.model or not target.same_grid(previous.target):
        return 0.0
    if target.viewport == previous.target.viewport:
        return 1.0
    rows, columns = _kept(target.viewport, previous.target.viewport)
    return len(rows) * len(columns) / target.pixels


def panned(target: Target, previous: Painting, paint: Callable[[Target], Painting]) -> Painting:
    """For a target with a `kept_share`."""
    area = target.viewport
    if area == previous.target.viewport:
        return replace(previous, redone=None)
    rows, columns = _kept(area, previous.target.viewport)
    strips = [(some, area.columns) for some in _beside(rows, area.rows)]
    strips += [(rows, some) for some in _beside(columns, area.columns)]
    parts = [paint(replace(target, viewport=area.window(*strip))) for strip in strips]
    # Far enough out, the painter gives way to the plain method, which keeps other things.
    if len({(each.confidence_step, each.memory is None) for each in (previous, *parts)}) > 1:
        return paint(target)
    pieces = list(zip([previous, *parts], [(rows, columns), *strips], strict=True))

    def joined(grid_of: Callable[[Painting], Any], step: int, whole: NDArray[Any]) -> NDArray[Any]:
        for painting, piece in pieces:
            source = _cells_of(piece, painting.target.viewport, step)
            whole[_cells_of(piece, area, step)] = grid_of(painting)[source]
        return whole

    raster, step = Raster.blank(area), previous.confidence_step
    joined(lambda each: each.raster.labels, 1, raster.labels)
    joined(lambda each: each.raster.ambiguity, 1, raster.ambiguity)
    confidence = joined(lambda each: each.confidence, step, np.empty(area.cells(step), np.float32))
    if (memory := previous.memory) is not None:
        blank = np.empty((len(memory), *area.cells(target.cell)))
        memory = joined(lambda each: each.memory, target.cell, blank)
    return Painting(target, raster, confidence, step, memory)


def cropped(painting: Painting, view: Viewport) -> Painting:
    """Enough of a painting to show this part of it."""
    whole, step = painting.target.viewport, painting.confidence_step
    piece = _outer_blocks(view.rows), _outer_blocks(view.columns)
    pixels, cells = _cells_of(piece, whole, 1), _cells_of(piece, whole, step)
    raster = Raster(painting.raster.labels[pixels], painting.raster.ambiguity[pixels])
    target = replace(painting.target, viewport=whole.window(*piece))
    return Painting(target, raster, painting.confidence[cells], step)


def _kept(area: Viewport, painted: Viewport) -> tuple[range, range]:
    """The whole blocks that both have."""
    rows, columns = overlap(area.rows, painted.rows), overlap(area.columns, painted.columns)
    return rows[: len(rows) // _BLOCK * _BLOCK], columns[: len(columns) // _BLOCK * _BLOCK]


def _outer_blocks(pixels: range) -> range:
    return range(pixels.start - pixels.start % _BLOCK, pixels.stop + -pixels.stop % _BLOCK)


def _beside(part: range, whole: range) -> list[range]:
    return [side for side in (range(whole.start, part.start), range(part.stop, whole.stop)) if side]


def _cells_of(piece: tuple[range, range], area: Viewport, step: int) -> tuple[Any, ...]:
    spans = zip(piece, area.corner, strict=True)
    return ..., *(slice((of.start - at) // step, (of.stop - at) // step) for of, at in spans)
