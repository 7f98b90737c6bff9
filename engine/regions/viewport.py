"""A rectangle of the plane, cut into pixels."""

from dataclasses import dataclass

from engine.core.arrays import Floats, Ints
from engine.features.plane import Bounds


@dataclass(frozen=True)
class Viewport:
    """`bounds` are the outer edges of the pixels. Row 0 is at the top."""

    bounds: Bounds
    width: int
    height: int

    def x(self, columns: Ints | Floats) -> Floats:
        """Where the centres of these columns lie."""
        return self.bounds.left + (columns + 0.5) * (self.bounds.width / self.width)

    def y(self, rows: Ints | Floats) -> Floats:
        """Where the centres of these rows lie."""
        return self.bounds.top - (rows + 0.5) * (self.bounds.height / self.height)

    def coarser(self, factor: int) -> "Viewport":
        """The same rectangle, with pixels about `factor` times as wide."""
        height, width = self.cells(factor)
        return Viewport(self.bounds, width, height)

    def cells(self, size: int) -> tuple[int, int]:
        """How many rows and columns of squares of `size` pixels it takes to cover the view."""
        return -(-self.height // size), -(-self.width // size)
