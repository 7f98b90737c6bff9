"""Bounds on any kernel's scores over a tile: the value, the gradient, and the most it can curve."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.core.caching import cached_property
from engine.families.svm.kernels import LARGEST_BASE, decay, raised
from engine.families.svm.machine import Machine
from engine.regions.field import Field
from engine.regions.tiles import Tiles

ROUNDING = float(np.finfo(float).eps)
# The most that rounding changes an RBF sum, as a share of its terms' sizes.
RBF_NOISE = 1e-8
# Finding ‖w‖ takes the kernel of each vector with every other.
MOST_VECTORS_FOR_NORM = 3000
_MOST_MOMENTS = 20_000_000
_NO_BOUND = 1e290


def safe_norms(machine: Machine) -> Floats:
    """At least the RBF machines' ‖w‖, in a column."""
    total = np.abs(machine.weights).sum(1)
    if len(machine.labels) <= MOST_VECTORS_FOR_NORM:
        total = np.sqrt(machine.norms**2 + RBF_NOISE * total**2)
    norms: Floats = total[:, None]
    return norms


@dataclass(frozen=True, eq=False)
class TaylorBounds:
    machine: Machine
    features: Field

    @property
    def width(self) -> int:
        return self.machine.width

    def at(self, tiles: Tiles) -> Floats:
        return self.machine.score(self.features.at(tiles))

    def bounds(self, tiles: Tiles) -> tuple[Floats, Floats]:
        machine = self.machine
        bound = self._rbf if machine.kernel.kind == "rbf" else self._polynomial
        # Far out a bound may overflow, and then it proves nothing.
        with np.errstate(over="ignore", invalid="ignore"):
            sums, spread = bound(*self.features.bounds(tiles))
        values = sums + machine.bias[:, None]
        spread = np.fmin(spread + 4 * ROUNDING * np.abs(values), _NO_BOUND)
        return machine.per_side(values), np.abs(machine.per_side(spread))

    def _rbf(self, middle: Floats, spread: Floats) -> tuple[Floats, Floats]:
        machine, gamma = self.machine, self.machine.kernel.gamma
        exponent = machine.exponent(middle)
        radius = np.sqrt(gamma * (spread**2).sum(0))
        nearest = np.fmax(np.sqrt(np.abs(exponent)) * (1 - RBF_NOISE) - radius, 0)
        # The root of the most that each kernel reaches in the tile.
        root = decay(-0.5 * nearest**2)
        kernels, ceiling = decay(exponent), self._sizes @ root**2
        sums = machine.weights @ kernels
        gradient = 2 * gamma * (self._weighted_vectors(kernels) - sums[:, None] * middle)
        # A kernel's second derivative is at most 2.3 γ times its root, and f's √12 γ ‖w‖.
        curve = np.minimum(2.3 * (self._sizes @ root), 12**0.5 * self._norms) * radius**2 / 2
        lost = (
            ROUNDING * 4 * len(kernels) * gamma * ((np.abs(middle) + self._reach) * spread).sum(0)
        )
        taylor = (np.abs(gradient) * spread).sum(1) + curve + lost * ceiling
        return sums, np.fmin(taylor, ceiling) + RBF_NOISE * ceiling

    def _polynomial(self, middle: Floats, spread: Floats) -> tuple[Floats, Floats]:
        machine, kernel, power = self.machine, self.machine.kernel, self.machine.kernel.power
        base, sizes = kernel.base(machine.vectors, middle), np.abs(machine.vectors)
        moved = kernel.gamma * (sizes.T @ spread)
        lower = raised(base, power - 1)
        gradient = power * kernel.gamma * self._weighted_vectors(lower)
        curve = power * (power - 1) / 2 * raised(np.abs(base) + moved, power - 2) * moved**2
        largest = kernel.base(sizes, np.abs(middle) + spread)
        curve += 4 * ROUNDING * power * (sum(sizes.shape) + 8) * raised(largest, power)
        taylor = (np.abs(gradient) * spread).sum(1) + self._sizes @ curve
        taylor[:, largest.max(0) >= LARGEST_BASE] = np.inf
        return machine.weights @ (lower * base), taylor

    def _weighted_vectors(self, factors: Floats) -> Floats:
        """Σ weight · factor · vector: machines × features × tiles."""
        machine = self.machine
        if self._moments is not None:
            return (self._moments @ factors).reshape(len(machine.bias), len(machine.vectors), -1)
        used = map(np.flatnonzero, machine.weights)
        pairs = zip(machine.weights, used, strict=True)
        return np.array(
            [machine.vectors[:, own] @ (factors[own] * w[own, None]) for w, own in pairs]
        )

    @cached_property
    def _moments(self) -> Floats | None:
        weights, vectors = self.machine.weights, self.machine.vectors
        if len(weights) >= 10 or len(weights) * vectors.size > _MOST_MOMENTS:
            return None
        return (weights[:, None] * vectors).reshape(-1, vectors.shape[1])

    @cached_property
    def _sizes(self) -> Floats:
        return np.abs(self.machine.weights)

    @cached_property
    def _reach(self) -> Floats:
        reach: Floats = np.abs(self.machine.vectors).max(1, keepdims=True)
        return reach

    @cached_property
    def _norms(self) -> Floats:
        return safe_norms(self.machine)
