"""The regions' tints, shading and hatching. This runs on the worker.

A pixel is one byte: its class in the high bits, and its depth of shade in the others. A colour
table then does in one pass what blending layers would do in several. With more classes there are
fewer shades, from 127 down to 7.
"""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from engine.charts.chart import Display
from engine.charts.look import (
    DEEPEST_VEIL,
    HATCH_OPACITY,
    HATCH_SPACING,
    HATCHES,
    Look,
    rgb,
    veil,
)
from engine.core.arrays import Floats, Ints
from engine.model.model import Model
from engine.model.rules import Ambiguity
from engine.regions.compute import Regions

# Shades are interpolated in seven bits, so that two of them add up within a byte.
_FINE_BITS = 7


def fill_regions(
    regions: Regions, model: Model, display: Display, look: Look, hatch_ratio: float | None
) -> QImage:
    """`hatch_ratio` is the pixels per logical pixel, or None for a picture too coarse to hatch."""
    height, width = regions.labels.shape
    colours = tuple(style.colour for style in model.classes[: model.present[-1] + 1])
    bits = min(_FINE_BITS, 8 - (len(colours) - 1).bit_length())
    hatch_shade = 2**bits - 1
    codes = np.multiply(regions.labels, np.uint8(2**bits), order="C")
    if display.regions and display.shading and model.has_probabilities:
        depth = veil(regions.confidence, len(model.present)) / DEEPEST_VEIL
        step, is_dense = regions.confidence_step, regions.painting.target.is_dense
        codes |= regions.in_view(_shades(depth, step, bits, is_dense))
    if hatch_ratio and display.hatching and (strategy := model.classifier.strategy):
        _hatch(codes, regions.ambiguity, strategy.ambiguities, hatch_shade, hatch_ratio)
    indexed = QImage(codes.data, width, height, width, QImage.Format.Format_Indexed8)
    indexed.setColorTable(_colour_table(colours, hatch_shade, display.regions, look))
    return indexed.convertToFormat(QImage.Format.Format_RGB32)


@lru_cache(maxsize=16)
def _colour_table(colours: tuple[str, ...], shades: int, filled: bool, look: Look) -> list[int]:
    """For each class, its shades from certain to doubtful, and then the colour of its hatching."""
    ink, table = rgb(look.ink), []
    for colour in colours:
        tints = look.tints(colour, np.linspace(0, 1, shades))
        if not filled:
            tints[:] = rgb(look.background)
        hatching = tints[-1] + (ink - tints[-1]) * HATCH_OPACITY * (1 - DEEPEST_VEIL / 2)
        table += np.rint([*tints, hatching]).astype(int).tolist()
    return [QColor(*entry).rgb() for entry in table]


def _shades(depth: Floats, step: int, bits: int, is_dense: bool) -> Ints:
    """A shade for each pixel, from a depth between 0 and 1 for each square of `step` pixels."""
    unit = 2 ** (_FINE_BITS - bits)
    fine = (depth * ((2**bits - 2) * unit) + unit / 2).astype(np.uint8)
    # On a dense screen, two rows of pixels may as well share their shades.
    alike = 2 if is_dense and step >= 8 else 1
    shades = _stretched(_stretched(fine.T, step).T, step // alike)
    np.right_shift(shades, _FINE_BITS - bits, out=shades)
    return shades if alike == 1 else shades.repeat(alike, 0)


def _stretched(cells: Ints, step: int) -> Ints:
    """`step` rows for each one, a power of two, by filling in midpoints between their centres."""
    rows = np.empty(((len(cells) + 1) * step + 1, cells.shape[1]), np.uint8)
    rows[0], rows[step:-1:step], rows[-1] = cells[0], cells, cells[-1]
    gap = step
    while gap > 1:
        middles = rows[:-1:gap] + rows[gap::gap]
        np.right_shift(middles, 1, out=rows[gap // 2 :: gap])
        gap //= 2
    return rows[step // 2 :][: len(cells) * step]


def _hatch(
    codes: Ints, ambiguity: Ints, kinds: tuple[Ambiguity, ...], hatch_shade: int, ratio: float
) -> None:
    if len(some := np.flatnonzero(ambiguity.max(1))):
        rows = slice(some[0], some[-1] + 1)
        lines = (ambiguity[rows] >= _least_hatched(kinds, *codes.shape, ratio)[rows]).view(np.uint8)
        codes[rows] |= np.multiply(lines, np.uint8(hatch_shade), out=lines)


@lru_cache(maxsize=8)
def _least_hatched(kinds: tuple[Ambiguity, ...], height: int, width: int, ratio: float) -> Ints:
    """The first kind with a line through each pixel. A later one has all of its lines, and more."""
    row = np.arange(height + width - 1) % round(HATCH_SPACING * 1.4 * ratio) < max(1, round(ratio))
    rising = np.lib.stride_tricks.sliding_window_view(row, width)
    least = np.full((height, width), 255, np.uint8)
    for kind in reversed(kinds):
        for lines, patterns in ((rising, "/x"), (rising[::-1], "\\x")):
            if HATCHES[kind] in patterns:
                least[lines] = kind
    return least
