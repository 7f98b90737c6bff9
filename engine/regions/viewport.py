"""A rectangle of the plane, cut into pixels."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.features.plane import Bounds

# A view that is this near to lying on a grid of pixels differs from it only by rounding.
_SAME_PIXEL = 1e-4


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


@dataclass(frozen=True)
class Viewport:
    """`bounds` are the outer edges of the pixels. Row 0 is at the top.

    A window onto another's pixels has that one as its `source`, and starts at its row and column
    `corner`. All windows onto one source put a pixel's centre at the very same numbers.
    """

    bounds: Bounds
    width: int
    height: int
    source: "Viewport | None" = None
    corner: tuple[int, int] = (0, 0)

    def x(self, columns: Ints | Floats) -> Floats:
        """Where the centres of these columns lie."""
        if self.source is not None:
            return self.source.x(columns + self.corner[1])
        return self.bounds.left + (columns + 0.5) * (self.bounds.width / self.width)

    def y(self, rows: Ints | Floats) -> Floats:
        """Where the centres of these rows lie."""
        if self.source is not None:
            return self.source.y(rows + self.corner[0])
        return self.bounds.top - (rows + 0.5) * (self.bounds.height / self.height)

    @property
    def grid(self) -> "Viewport":
        """The viewport from which `corner` is counted."""
        return self.source or self

    @property
    def rows(self) -> range:
        """Those of the `grid` that it covers."""
        return range(self.corner[0], self.corner[0] + self.height)

    @property
    def columns(self) -> range:
        return range(self.corner[1], self.corner[1] + self.width)

    def window(self, rows: range, columns: range) -> "Viewport":
        """Onto these pixels of the `grid`, which runs on beyond its own bounds."""
        grid = self.grid
        across = grid.x(np.array([columns.start, columns.stop]) - 0.5).tolist()
        up = grid.y(np.array([rows.stop, rows.start]) - 0.5).tolist()
        corner = rows.start, columns.start
        return Viewport(Bounds(*across, *up), len(columns), len(rows), grid, corner)

    def around(self, part: "Viewport", margin: int) -> "Viewport":
        """A `part` of the same grid with a margin around it, as far as that lies in this one."""
        rows, columns = (
            overlap(own, range(some.start - margin, some.stop + margin))
            for own, some in ((self.rows, part.rows), (self.columns, part.columns))
        )
        return self.window(rows, columns)

    def placed_on(self, grid: "Viewport") -> "Viewport | None":
        """The same view as a window onto `grid`, if it has just been moved by whole pixels."""
        if self == grid:
            return self
        own, other = self.bounds, grid.bounds
        top, bottom = ((other.top - y) / other.height * grid.height for y in (own.top, own.bottom))
        left, right = ((x - other.left) / other.width * grid.width for x in (own.left, own.right))
        starts = top, bottom - self.height, left, right - self.width
        if not all(abs(start) < 1 << 30 for start in starts):
            return None
        row, column = round(top), round(left)
        misses = np.abs(np.subtract(starts, [row, row, column, column]))
        is_on_grid = misses.max() < _SAME_PIXEL
        return replace(self, source=grid, corner=(row, column)) if is_on_grid else None

    def coarser(self, factor: int) -> "Viewport":
        """The same rectangle, with pixels about `factor` times as wide."""
        height, width = self.cells(factor)
        return Viewport(self.bounds, width, height)

    def cells(self, size: int) -> tuple[int, int]:
        """How many rows and columns of squares of `size` pixels it takes to cover the view."""
        return -(-self.height // size), -(-self.width // size)
