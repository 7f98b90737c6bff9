"""Tiles in which the sign of a single machine decides the class, as along most of a boundary."""

import numpy as np

from engine.core.arrays import Bools, Floats, blocks, is_row
from engine.families.svm.grid_bounds import GridBounds
from engine.model.model import Model
from engine.model.rules import Decision
from engine.regions.tiles import Raster, Tiles


def paint_by_sign(
    model: Model, grid: GridBounds, tiles: Tiles, raster: Raster
) -> tuple[Tiles, Tiles]:
    """Returns the tiles that this does not decide, and the pixels whose sign is in doubt."""
    clear, present = 2 * grid.machine.tolerance, model.present.astype(np.uint8)
    is_done, doubtful = np.zeros(len(tiles), bool), [tiles.corners[:, :0]]
    for block in blocks(len(tiles), max(4 * grid.width, tiles.size**2 // 2)):
        middle, spread = grid.machine_bounds(tiles[block])
        # The machine that is least sure of its sign is tried both ways.
        which = (np.abs(middle) - spread).argmin(0)
        low, high, is_tried = middle - spread, middle + spread, is_row(which, len(middle))
        least_yes, most_no = np.where(is_tried, clear, low), np.where(is_tried, -clear, high)
        yes, yes_holds = _decided(model, grid, least_yes, np.maximum(high, least_yes))
        no, no_holds = _decided(model, grid, np.minimum(low, most_no), most_no)
        done = np.flatnonzero(yes_holds & no_holds)
        is_done[block][done], some = True, tiles[block][done]
        values, error = grid.at_pixels(some, which[done])
        says_yes = (values > 0).view(np.uint8)
        labels, ambiguity = (
            if_no[done, None, None] + says_yes * (if_yes - if_no)[done, None, None]
            for if_yes, if_no in (
                (present.take(yes.labels), present.take(no.labels)),
                (yes.ambiguity, no.ambiguity),
            )
        )
        raster.paint_pixels(some, labels, ambiguity if grid.machine.strategy else None)
        owners, *within = np.nonzero(np.abs(values) <= (error + clear)[:, None, None])
        doubtful.append(some.corners.take(owners, 1) + within)
    view, pixels = tiles.viewport, np.hstack(doubtful)
    pixels = pixels[:, (pixels[0] < view.height) & (pixels[1] < view.width)]
    return tiles[np.flatnonzero(~is_done)], Tiles(view, pixels, 1)


def _decided(model: Model, grid: GridBounds, low: Floats, high: Floats) -> tuple[Decision, Bools]:
    """For machines' values between these, and whether the decision holds for them all."""
    as_scores = model.classifier.as_scores
    decision = model.rule.decide(as_scores(grid.machine.per_side((high + low) / 2)))
    ends = (low, high) if grid.machine.strategy else (np.r_[-high, low], np.r_[-low, high])
    return decision, model.rule.holds(decision, *map(as_scores, ends))
