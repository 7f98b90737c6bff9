"""The steps between a table's columns and what a classifier sees.

Features are stored one row per feature and one column per point, which keeps numpy's loops long.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.core.arrays import Floats, allocate, blocks
from engine.core.caching import cached_property
from engine.core.errors import InputError
from engine.core.limits import MAX_POLYNOMIAL_CELLS, MAX_POLYNOMIAL_TERMS
from engine.data.encoding import filled

# Scaled values are capped here, so that the square of a sixth power is still finite.
FARTHEST = 1e24
_FEW_POINTS = 256
_SMALLEST_UNIT = 1e-300
# Past this, a polynomial's terms are huge numbers that all but cancel.
_MOST_DIGITS_LOST = 4


class Transform(Protocol):
    def __call__(self, features: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Scale:
    """z = (x − centre) / spread. With `fill`, a blank x is first taken from that."""

    centre: Floats
    spread: Floats
    fill: Floats | None = None

    def __call__(self, features: Floats) -> Floats:
        with np.errstate(over="ignore"):
            scaled = np.array(filled(features.T, self.fill).T, float, order="C")
            scaled -= self.centre[:, None]
            scaled /= self.spread[:, None]
        np.minimum(np.maximum(scaled, -FARTHEST, out=scaled), FARTHEST, out=scaled)
        return scaled


@dataclass(frozen=True, eq=False)
class Projector:
    """z = matrix · x."""

    matrix: Floats

    def __call__(self, features: Floats) -> Floats:
        return self.matrix @ features


@dataclass(frozen=True)
class Polynomial:
    """All products of the inputs up to `degree`, lowest degree first, without the constant."""

    inputs: int
    degree: int

    @cached_property
    def terms(self) -> list[tuple[int, ...]]:
        """Each term as the inputs that it multiplies: (0, 0, 1) is x₀²·x₁."""
        return [
            term
            for degree in range(1, self.degree + 1)
            for term in itertools.combinations_with_replacement(range(self.inputs), degree)
        ]

    def __call__(self, features: Floats) -> Floats:
        products = np.empty((len(self.terms), features.shape[1]))
        done: dict[tuple[int, ...], Floats | float] = {(): 1.0}
        for term, row in zip(self.terms, products, strict=True):
            done[term] = np.multiply(done[term[:-1]], features[term[-1]], out=row)
        return products


def polynomial(inputs: int, degree: int, rows: int) -> Polynomial:
    """Return the expansion, or refuse one that is too large to train on."""
    terms = math.comb(inputs + degree, degree) - 1
    made = f"Degree {degree} on {inputs} features makes {terms:,} terms"
    advice = "Lower the degree, use fewer features, or reduce to a plane."
    if terms > MAX_POLYNOMIAL_TERMS:
        raise InputError(f"{made}, and the limit is {MAX_POLYNOMIAL_TERMS:,}. {advice}")
    if terms * rows > MAX_POLYNOMIAL_CELLS:
        raise InputError(
            f"{made} for each of {rows:,} points, and the limit is "
            f"{MAX_POLYNOMIAL_CELLS:,} numbers in all. {advice}"
        )
    return Polynomial(inputs, degree)


def transform(steps: Sequence[Transform], points: Floats) -> Floats:
    """Run points (one per row) through the steps; the result has one column per point."""

    def run(features: Floats) -> Floats:
        for step in steps:
            features = step(features)
        return features

    if len(points) <= _FEW_POINTS:
        return np.ascontiguousarray(run(points.T), float)
    width = len(run(points[:0].T))
    result = allocate(width, len(points))
    for rows in blocks(len(points), max(width, points.shape[1])):
        result[:, rows] = run(points[rows].T)
    return result


@dataclass(frozen=True, eq=False)
class Summary:
    """Each feature's range, mean and standard deviation."""

    low: Floats
    high: Floats
    mean: Floats
    deviation: Floats

    @property
    def common_spread(self) -> float:
        """The root mean square of the deviations, or 1 if nothing varies."""
        return math.hypot(*self.deviation) / math.sqrt(len(self.deviation)) or 1.0

    def scale(self, each: bool) -> Scale:
        """Centre, then divide each feature by its own spread or all by a common one."""
        own = np.where(self.deviation > 0, self.deviation, 1.0)
        return Scale(self.mean, own if each else np.full(len(own), self.common_spread))

    def digits_lost(self, origin: Floats, degree: int) -> Floats:
        """How many digits cancel among the powers of each feature, measured from `origin`."""
        spread = self.scale(each=True).spread
        orders = np.log10(np.maximum(np.abs(self.mean - origin), spread)) - np.log10(spread)
        lost: Floats = degree * orders
        return lost

    def origin(self, degree: int) -> Floats:
        """Zero, or a round number near the mean for a feature that is too far from zero."""
        pairs = zip(self.mean.tolist(), self.scale(each=True).spread.tolist(), strict=True)
        rounded = [round(mean, -math.floor(math.log10(spread))) for mean, spread in pairs]
        is_far = self.digits_lost(np.zeros_like(self.mean), degree) > _MOST_DIGITS_LOST
        return np.where(is_far, rounded, 0.0)

    def own_units(self) -> Scale:
        """Leave each feature as it is or, if it comes near `FARTHEST`, divide by a power of two."""
        excess = np.maximum(self.high, -self.low) / (FARTHEST / 1e6)
        return Scale(np.zeros_like(self.mean), np.ldexp(1.0, np.frexp(excess)[1].clip(0)))

    def exact_scale(self) -> Scale:
        """Divide by a power of two, which rounds nothing: no edit changes other distances."""
        near_one = 1e-6 < self.common_spread < 1e6
        spread = 1.0 if near_one else 2.0 ** round(math.log2(self.common_spread))
        return Scale(np.zeros_like(self.mean), np.full(len(self.mean), spread))


def summarise(points: Floats) -> Summary:
    count, width = points.shape
    # Measured from a point of the data, a constant feature has exactly that point's mean.
    origin, cuts = points[0], list(blocks(count, width))
    lows, highs, means, deviations = np.empty((4, len(cuts), width))
    for index, rows in enumerate(blocks(count, width)):
        block = np.array(points[rows].T, order="C")
        lows[index], highs[index] = block.min(1), block.max(1)
        block -= origin[:, None]
        means[index] = block.sum(1) / block.shape[1]
        block -= means[index, :, None]
        # Squaring in units of the range neither overflows nor underflows.
        unit = np.maximum(highs[index] - lows[index], _SMALLEST_UNIT)
        block *= 1 / unit[:, None]
        deviations[index] = unit * np.sqrt(np.einsum("fn,fn->f", block, block) / block.shape[1])
    shares = np.array([[(rows.stop - rows.start) / count] for rows in cuts])
    mean = (shares * means).sum(0)
    deviation = np.hypot.reduce(np.sqrt(shares) * np.hypot(deviations, means - mean))
    return Summary(lows.min(0), highs.max(0), origin + mean, deviation)
