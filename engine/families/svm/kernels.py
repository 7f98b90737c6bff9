"""The three kernels. Points and vectors have a column each."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats

# A polynomial kernel's base is capped here, so that sums of its sixth power are finite.
LARGEST_BASE = 1e40
# Smaller powers of e count as this, since numbers near underflow slow the processor severalfold.
NEGLIGIBLE = -300.0


@dataclass(frozen=True)
class Kernel:
    """`kind` is a choice of the kernel setting. Only "poly" has a use for `power` and `offset`."""

    kind: str
    gamma: float
    power: int
    offset: float

    def __call__(self, vectors: Floats, points: Floats) -> Floats:
        """A row for each vector, and a column for each point."""
        if self.kind == "linear":
            return vectors.T @ points
        if self.kind == "poly":
            return raised(self.base(vectors, points), self.power)
        return decay(self.exponent(vectors, points))

    def base(self, vectors: Floats, points: Floats) -> Floats:
        """γ s·x + offset."""
        with np.errstate(over="ignore"):
            base: Floats = self.gamma * (vectors.T @ points) + self.offset
        return base.clip(-LARGEST_BASE, LARGEST_BASE, out=base)

    def exponent(self, vectors: Floats, points: Floats) -> Floats:
        """−γ‖x − s‖²."""
        total = np.zeros((vectors.shape[1], points.shape[1]))
        with np.errstate(over="ignore"):
            for of_vectors, of_points in zip(vectors, points, strict=True):
                total += np.subtract.outer(of_vectors, of_points) ** 2
            total *= -self.gamma
        return total


def decay(exponent: Floats) -> Floats:
    """e to this power, in place."""
    return np.exp(np.maximum(exponent, NEGLIGIBLE, out=exponent), out=exponent)


def raised(base: Floats, power: int) -> Floats:
    """By multiplying, which is many times as quick as `**` on negative numbers."""
    product = np.ones_like(base)
    for _ in range(power):
        product *= base
    return product
