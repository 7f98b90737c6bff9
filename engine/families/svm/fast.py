"""The RBF kernel by matrix products: at any points, and over a grid on a plane."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.core.arrays import Floats, blocks
from engine.core.jobs import checkpoint
from engine.families.svm.kernels import decay

# With γ‖s − centre‖² beyond this, the expansion would lose digits that show.
_MOST_REACH = 1e3
FARTHEST_OFFSET = 1e100
_LARGEST_EXPONENT = 100


@dataclass(frozen=True, eq=False)
class Expansion:
    """−‖x − s‖² = 2 s·x − ‖s‖² − ‖x‖², with x and s measured from `centre` and times `root` = √γ.

    The `table` has 2s, −‖s‖² and −1 in each vector's row.
    """

    centre: Floats
    root: float
    table: Floats

    @classmethod
    def of(cls, vectors: Floats, gamma: float) -> Self | None:
        centre, root = vectors.mean(1, keepdims=True), gamma**0.5
        offsets = (vectors - centre) * root
        squares = (offsets.clip(-FARTHEST_OFFSET, FARTHEST_OFFSET) ** 2).sum(0)
        if squares.max() > _MOST_REACH:
            return None
        return cls(centre, root, np.vstack([2 * offsets, -squares, -np.ones_like(squares)]).T)

    def exponent(self, points: Floats) -> Floats:
        lifted = np.ones((len(points) + 2, points.shape[1]))
        offsets = lifted[:-2]
        np.clip((points - self.centre) * self.root, -FARTHEST_OFFSET, FARTHEST_OFFSET, out=offsets)
        np.einsum("fn,fn->n", offsets, offsets, out=lifted[-1])
        return self.table @ lifted


@dataclass(frozen=True, eq=False)
class FlatKernel:
    """The RBF kernel on a flat plane, in units in which γ is 1.

    The spot (row, column) lies at x = column·across + row·shear and y = row·down. The vectors lie
    at (`x`, `y`), and `off` is the square of their distance from the plane.
    """

    across: float
    shear: float
    down: float
    x: Floats
    y: Floats
    off: Floats

    @classmethod
    def of(cls, vectors: Floats, gamma: float, origin: Floats, steps: Floats) -> Self:
        """`steps` has two columns: how the features change per row, and per column."""
        root = gamma**0.5
        padded = np.vstack([steps[:, ::-1], np.zeros(2)])
        axes, ((across, shear), (_, down)) = np.linalg.qr(padded * root)
        offsets = np.vstack([(vectors - origin[:, None]) * root, np.zeros(vectors.shape[1])])
        offsets.clip(-FARTHEST_OFFSET, FARTHEST_OFFSET, out=offsets)
        x, y = within = axes.T @ offsets
        return cls(across, shear, down, x, y, ((offsets - axes @ within) ** 2).sum(0))

    @property
    def strides(self) -> tuple[float, float]:
        """The length of a step of one row, and of one column."""
        return float(np.hypot(self.shear, self.down)), abs(self.across)

    def squares(self, rows: Floats, columns: Floats) -> Floats:
        """The squared distances from a grid's spots: vectors × (rows · columns)."""
        x = (rows[:, None] * self.shear + columns * self.across).ravel()
        squares: Floats = np.subtract.outer(self.x, x) ** 2
        by_row = np.subtract.outer(self.y, rows * self.down) ** 2 + self.off[:, None]
        squares.reshape(*by_row.shape, -1)[:] += by_row[:, :, None]
        return squares

    def sums(self, weights: Floats, rows: Floats, columns: Floats) -> Floats:
        """Σ weight · kernel on a grid: (a grid per row of `weights`) × rows × columns.

        Each kernel is a factor for the row times one for the column, so a grid is one product.
        On a slanted plane there is a third factor, which is the same for all vectors.
        """
        sums = np.zeros((len(weights), len(rows), len(columns)))
        x, shift = columns * self.across, rows * self.shear
        if 2 * np.abs(shift).max() * max(np.abs(x).max(), np.abs(self.x).max()) > _LARGEST_EXPONENT:
            for row in range(len(rows)):
                checkpoint()
                sums[:, row] = weights @ decay(-self.squares(rows[row : row + 1], columns))
            return sums
        for part in blocks(len(self.x), (len(rows) + len(columns)) // 4):
            by_column = decay(-(np.subtract.outer(self.x[part], x) ** 2))
            by_row = shift * (2 * self.x[part, None] - shift) - self.off[part, None]
            by_row = decay(by_row - np.subtract.outer(self.y[part], rows * self.down) ** 2)
            for own, total in zip(weights[:, part], sums, strict=True):
                used = np.flatnonzero(own)
                total += (by_row[used] * own[used, None]).T @ by_column[used]
        if self.shear:
            sums *= np.exp(np.multiply.outer(-2 * shift, x))
        return sums
