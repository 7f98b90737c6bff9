"""Tiles in which just two classes can win, under the rule that the highest score wins.

One number decides such a tile's pixels, the first class's lead, whatever the number of classes.
"""

import numpy as np

from engine.core.arrays import Ints, blocks, is_row
from engine.model.model import Model
from engine.model.rules import first_true
from engine.regions.field import Field
from engine.regions.tiles import Raster, Tiles


def paint_pairs(model: Model, scores: Field, tiles: Tiles, raster: Raster) -> tuple[Tiles, Tiles]:
    """Paint the tiles where the lead is clear at every pixel, and leave the others whole."""
    is_done = np.zeros(len(tiles), bool)
    tolerance, present = 2 * model.classifier.tolerance, model.present.astype(np.uint8)
    for block in blocks(len(tiles), max(scores.width, tiles.size**2 // 2)):
        middle, spread = scores.bounds(tiles[block])
        may_win = middle + spread >= (middle - spread).max(0) - tolerance
        paired = np.flatnonzero(may_win.sum(0, dtype=np.uint8) == 2)
        may_win, paired = may_win.take(paired, 1), paired + block.start
        first = first_true(may_win)
        second = first_true(may_win & ~is_row(first, len(may_win)))
        lead, error = scores.difference_at_pixels(tiles[paired], first, second)
        wins: Ints = (lead > 0).view(np.uint8)
        is_clear = np.abs(lead, out=lead).min((1, 2)) > error + tolerance
        winner, loser = (present.take(side[is_clear])[:, None, None] for side in (first, second))
        raster.paint_pixels(tiles[paired[is_clear]], loser + wins[is_clear] * (winner - loser))
        is_done[paired[is_clear]] = True
    return tiles[np.flatnonzero(~is_done)], Tiles(tiles.viewport, tiles.corners[:, :0], 1)
