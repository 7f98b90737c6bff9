"""Bounds on RBF scores over a flat plane, from their values at the corners of small cells.

Within a cell, a score differs from the bilinear blend of its corners by at most an eighth of its
second differences across and down, plus h⁴/16 times its largest fourth derivative, where h is the
cell's side. That follows from the error of the cubic through four corners in a row. From the
bicubic through sixteen corners it differs by the second term alone.
"""

from dataclasses import dataclass, field
from functools import cache, reduce

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.families.svm.fast import FlatKernel
from engine.families.svm.kernels import decay
from engine.families.svm.machine import Machine
from engine.families.svm.taylor_bounds import RBF_NOISE, ROUNDING, safe_norms
from engine.regions.field import Field
from engine.regions.tiles import Tiles

# In pixels. The cells of a patch share one bound on the error, and those of a block one on the
# fourth derivative.
_PATCH, _BLOCK = 32, 64
_MOST_CORNERS = 6_000_000
# Cells are made about this long where they can be, in units in which γ is 1.
_FINE = 0.12
_NEGLIGIBLE_ERROR = 1e-3
_SINGLE_ROUNDING = 32 * float(np.finfo(np.float32).eps)


@dataclass(frozen=True, eq=False)
class GridBounds:
    """Each array has a grid per score.

    A corner lies just before its cell's first pixel, and there is one more all round. The errors
    are those of the two blends, for each patch.
    """

    step: int
    corners: Floats
    error: Floats
    cubic_error: Floats
    _extremes: dict[int, list[Floats]] = field(default_factory=dict)

    @property
    def width(self) -> int:
        return 2 * len(self.corners)

    def at(self, tiles: Tiles) -> Floats:
        return self.bounds(tiles)[0]

    def bounds(self, tiles: Tiles) -> tuple[Floats, Floats]:
        middle, spread = self._blend(tiles) if tiles.size < self.step else self._range(tiles)
        spread += _take(self.error, *(tiles.corners // _PATCH))
        return middle, spread

    def sum_at_pixels(self, tiles: Tiles, weights: Floats) -> tuple[Floats, Floats]:
        """The bicubic is a product of three small matrices, for which single precision will do."""
        cubics, length = _cubics(self.step, tiles.size), self.corners.shape[2]
        around, (rows, columns) = np.arange(cubics.shape[2]), tiles.corners // self.step
        places = (rows * length + columns)[:, None, None] + (around[:, None] * length + around)
        corners = self.corners.reshape(len(weights), -1).take(places, 1)
        table = np.einsum("sn,snrc->nrc", weights, corners).astype(np.float32)
        down, across = cubics.take(tiles.corners % self.step // tiles.size, 0)
        error = (np.abs(weights) * _take(self.cubic_error, *(tiles.corners // _PATCH))).sum(0)
        error += _SINGLE_ROUNDING * np.abs(table).max((1, 2))
        return down @ table @ across.swapaxes(1, 2), error

    def _range(self, tiles: Tiles) -> tuple[Floats, Floats]:
        """For tiles made of whole cells."""
        if tiles.size == self.step:
            a, b, c, d = self._around(tiles)
            low = np.minimum(np.minimum(a, b), np.minimum(c, d))
            high = np.maximum(np.maximum(a, b), np.maximum(c, d))
        else:
            if tiles.size not in self._extremes:
                inner, cells = self.corners[:, 1:-1, 1:-1], tiles.size // self.step
                self._extremes[tiles.size] = [
                    _pooled(pick, inner, cells) for pick in (np.minimum, np.maximum)
                ]
            low, high = (
                _take(each, *(tiles.corners // tiles.size)) for each in self._extremes[tiles.size]
            )
        return (high + low) / 2, (high - low) / 2

    def _blend(self, tiles: Tiles) -> tuple[Floats, Floats]:
        """For tiles within one cell."""
        first, right, below, last = self._around(tiles)
        down, across = (tiles.corners % self.step + tiles.size / 2) / self.step
        right -= first
        below -= first
        twist = last - first - right - below
        right += twist * down
        middle = first + right * across + below * down
        if tiles.size == 1:
            return middle, np.zeros_like(middle)
        half = (tiles.size - 1) / 2 / self.step
        below += twist * across
        return middle, (np.abs(right) + np.abs(below) + np.abs(twist) * half) * half

    def _around(self, tiles: Tiles) -> list[Floats]:
        rows, columns = tiles.corners // self.step
        length, flat = self.corners.shape[2], self.corners.reshape(len(self.corners), -1)
        first = (rows + 1) * length + columns + 1
        return [flat.take(first + shift, 1) for shift in (0, 1, length, length + 1)]


def grid_bounds(machine: Machine, features: Field) -> GridBounds | None:
    """None if a grid would take too much memory."""
    view, gamma = features.viewport, machine.kernel.gamma
    size = np.array([view.height, view.width])
    flat = FlatKernel.of(machine.vectors, gamma, features.level, features.slopes * (2 / size))
    padded, stride = np.array(view.cells(_BLOCK)) * _BLOCK, max(flat.strides)
    numbers = padded.prod() * len(machine.bias)
    steps = [step for step in (2, 4, 8, 16, 32) if numbers <= _MOST_CORNERS * step**2]
    if not steps or stride > 1e50:
        return None
    # Between corners that lie further apart than these, too many pixels would be left to predict.
    wanted = min(_FINE / max(stride, 1e-9), 8 if size.prod() < 2e6 else 16)
    step = max([steps[0], *(step for step in steps if step <= wanted)])

    rows, columns = (
        np.arange(-step, whole + 2 * step, step) - shown / 2
        for whole, shown in zip(padded, size, strict=True)
    )
    sums = flat.sums(machine.weights, rows, columns)
    inner, cells = sums[:, 1:-1, 1:-1], _PATCH // step
    twice = 2 * inner
    curvatures = (sums[:, 2:, 1:-1] + sums[:, :-2, 1:-1], sums[:, 1:-1, 2:] + sums[:, 1:-1, :-2])
    for curvature in curvatures:
        np.abs(np.subtract(curvature, twice, out=curvature), out=curvature)
    error = sum(_pooled(np.maximum, curvature, cells) for curvature in curvatures) / 8

    # A kernel's fourth derivative is at most 100 times its ¾ power, and f's at most √1680 ‖w‖.
    side, bias = step * stride, machine.bias[:, None, None]
    rest = 1680**0.5 * safe_norms(machine)[:, :, None] * side**4 / 16
    ceiling = np.abs(machine.weights).sum(1)[:, None, None]
    # Far from all vectors the scores are their biases, which the error must not blur.
    if rest.max() > min(_NEGLIGIBLE_ERROR, np.diff(np.sort([0, *machine.bias])).min() / 8):
        ceiling = _ceiling(machine, flat, step, padded, size)
        ceiling = ceiling.repeat(_BLOCK // _PATCH, 1).repeat(_BLOCK // _PATCH, 2)
        rest = np.minimum(rest, min(100 * side**4 / 16, 3) * ceiling)
    moved = gamma**0.5 * np.hypot.reduce(features.error) + 64 * ROUNDING * stride * padded.sum()
    rest = rest + (RBF_NOISE + 4 * moved) * ceiling + 16 * ROUNDING * np.abs(bias)
    sums += bias
    corners = machine.per_side(sums)
    shape = len(corners), *padded // _PATCH
    errors = np.broadcast_to(error + rest, shape), np.broadcast_to(rest, shape)
    return GridBounds(step, corners, *errors)


@cache
def _cubics(step: int, size: int) -> Floats:
    """For each place of a tile along a cell, and each of its pixels, the weights of the corners."""
    span = max(step, size)
    apart = np.abs((np.arange(span)[:, None] + 0.5) / step - np.arange(-1, span // step + 2))
    # Lagrange's polynomials, by the distance from their own corner.
    weights = (1 - apart) * (2 - apart) * np.where(apart < 1, (1 + apart) / 2, (3 - apart) / 6)
    cubics: Floats = (weights * (apart < 2)).astype(np.float32).reshape(span // size, size, -1)
    return cubics


def _ceiling(machine: Machine, flat: FlatKernel, step: int, padded: Ints, size: Ints) -> Floats:
    """In and just around each block, the most that Σ |weight| · kernel^¾ reaches."""
    rows, columns = (
        np.arange(_BLOCK / 2, whole, _BLOCK) - shown / 2
        for whole, shown in zip(padded, size, strict=True)
    )
    radius = (_BLOCK / 2 + step + 1) * float(
        np.hypot(abs(flat.across) + abs(flat.shear), flat.down)
    )
    sizes, grids = np.abs(machine.weights), []
    for part in blocks(len(rows), len(columns) * len(machine.labels)):
        nearest = np.maximum(np.sqrt(flat.squares(rows[part], columns)) - radius, 0)
        grids.append(sizes @ decay(-0.75 * nearest**2))
    return np.hstack(grids).reshape(len(sizes), len(rows), len(columns))


def _take(grids: Floats, rows: Ints, columns: Ints) -> Floats:
    taken: Floats = grids.reshape(len(grids), -1).take(rows * grids.shape[2] + columns, 1)
    return taken


def _pooled(pick: np.ufunc, grids: Floats, cells: int) -> Floats:
    """The least or the greatest corner in each square of so many cells a side."""
    for _ in range(2):
        end = grids.shape[1] - cells
        grids = reduce(pick, (grids[:, at : at + end : cells] for at in range(cells + 1)))
        grids = grids.swapaxes(1, 2)
    return np.ascontiguousarray(grids)
