"""Squares of pixels, and the raster that they are painted into."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.caching import cached_property
from engine.model.rules import Decision
from engine.regions.viewport import Viewport

# No tile larger than this is painted.
LARGEST = 64


@dataclass(frozen=True, eq=False)
class Tiles:
    """`corners` has each tile's top row above its left column. Tiles are cut at the view's edge."""

    viewport: Viewport
    corners: Ints
    size: int

    @staticmethod
    @lru_cache(maxsize=6)
    def covering(viewport: Viewport, size: int) -> "Tiles":
        rows, columns = viewport.cells(size)
        corners = np.empty((2, rows, columns), np.intp)
        corners[0], corners[1] = np.arange(rows)[:, None] * size, np.arange(columns) * size
        return Tiles(viewport, corners.reshape(2, -1), size)

    def __len__(self) -> int:
        return len(self.corners[0])

    def __getitem__(self, which: Ints | slice) -> "Tiles":
        if not isinstance(which, slice):
            return Tiles(self.viewport, self.corners.take(which, 1), self.size)
        whole = which == slice(0, len(self))
        return self if whole else Tiles(self.viewport, self.corners[:, which], self.size)

    @property
    def _limits(self) -> Ints:
        return np.array([[self.viewport.height], [self.viewport.width]])

    @cached_property
    def half_spans(self) -> Floats:
        """How many rows and columns the outermost pixel centres lie from each tile's middle."""
        spans: Floats = (np.minimum(self._limits - self.corners, self.size) - 1) * 0.5
        return spans

    @cached_property
    def middles(self) -> Floats:
        return self.corners + self.half_spans

    def split(self, size: int) -> tuple["Tiles", Ints]:
        """Cut into smaller tiles, and say which tile each came from."""
        offsets = _offsets(self.size // size) * size
        corners = np.empty((2, len(self), offsets.shape[1]), np.intp)
        np.add(self.corners[:, None], offsets[:, :, None], out=corners.transpose(0, 2, 1))
        children = Tiles(self.viewport, corners.reshape(2, -1), size)
        parents = np.repeat(np.arange(len(self)), offsets.shape[1])
        inside: Bools = children.corners < self._limits
        if inside.all():
            return children, parents
        kept = np.flatnonzero(inside[0] & inside[1])
        return children[kept], parents[kept]

    def positions(self) -> tuple[Floats, Floats]:
        """The view coordinates of each tile's first pixel."""
        return self.viewport.x(self.corners[1]), self.viewport.y(self.corners[0])

    def cells(self, width: int) -> Ints:
        """Each tile's place in a flat grid of tiles, `width` of them to a row."""
        rows, columns = self.corners // self.size
        places: Ints = rows * width + columns
        return places


@cache
def _offsets(count: int) -> Ints:
    return np.indices((count, count)).reshape(2, -1)


@dataclass(frozen=True, eq=False)
class Raster:
    """Classes and ambiguity per pixel, with a margin so that every tile fits whole."""

    labels: Ints
    ambiguity: Ints

    @classmethod
    def blank(cls, viewport: Viewport) -> "Raster":
        shape = _padded_shape(viewport)
        return cls(np.zeros(shape, np.uint8), np.zeros(shape, np.uint8))

    @classmethod
    def of_tiles(
        cls, tiles: Tiles, decision: Decision, present: Ints, is_ambiguous: bool
    ) -> "Raster":
        """From the tiles that cover the view. Unless `is_ambiguous`, that stays blank for good."""
        (rows, columns), size = tiles.viewport.cells(tiles.size), tiles.size
        shape = _padded_shape(tiles.viewport)

        def grid(values: Ints) -> Ints:
            whole, lines = np.empty(shape, np.uint8), values.reshape(rows, 1, -1).repeat(size, 2)
            whole.reshape(-1, size, shape[1])[:rows, :, : columns * size] = lines
            return whole

        labels = grid(present.astype(np.uint8).take(decision.labels))
        return cls(labels, grid(decision.ambiguity) if is_ambiguous else _blank(shape))

    def paint(self, tiles: Tiles, decision: Decision, present: Ints) -> None:
        """Fill tiles that are each uniform so far. `present` gives the model's own classes.

        Only those that differ are written to, so a right guess for a larger tile saves work.
        """
        first = self._first_pixels(tiles)
        labels = present.astype(np.uint8).take(decision.labels)
        for grid, values in ((self.labels, labels), (self.ambiguity, decision.ambiguity)):
            if len(new := np.flatnonzero(grid.take(first) != values)):
                _fill(grid, first.take(new), values.take(new), tiles.size)

    def _first_pixels(self, tiles: Tiles) -> Ints:
        places: Ints = tiles.corners[0] * self.labels.shape[1] + tiles.corners[1]
        return places

    def clear(self, tiles: Tiles) -> None:
        first = self._first_pixels(tiles)
        for grid in (self.labels, self.ambiguity):
            _fill(grid, first, np.zeros(len(tiles), np.uint8), tiles.size)

    def paint_pixels(self, tiles: Tiles, labels: Ints, ambiguity: Ints | None = None) -> None:
        """`labels` has a square of the model's own classes for each tile."""
        size = tiles.size
        rows, columns = tiles.corners // size
        for grid, values in ((self.labels, labels), (self.ambiguity, ambiguity)):
            if values is not None:
                grid.reshape(len(grid) // size, size, -1, size)[rows, :, columns] = values

    def settle(self, tiles: Tiles, decision: Decision, sure: Bools, present: Ints) -> None:
        """Paint the tiles whose decision is `sure` to hold all over."""
        done = np.flatnonzero(sure)
        self.paint(tiles[done], Decision(decision.labels[done], decision.ambiguity[done]), present)


def _padded_shape(viewport: Viewport) -> tuple[int, ...]:
    return tuple(count * LARGEST for count in viewport.cells(LARGEST))


@lru_cache(maxsize=2)
def _blank(shape: tuple[int, ...]) -> Ints:
    return np.zeros(shape, np.uint8)


def _fill(grid: Ints, first: Ints, values: Ints, size: int) -> None:
    """`first` is the flat place of each square's first pixel."""
    if size == 1:
        grid.ravel()[first] = values
        return
    # Each row of a square is written as one item.
    lines = grid.view(f"V{size}")
    places = first // size + np.arange(size)[:, None] * lines.shape[1]
    lines.ravel()[places] = values.astype(np.uint8).repeat(size).view(lines.dtype)
