"""Features and linear scores as polynomials in the position on screen, with bounds per tile."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.core.caching import cached_property
from engine.features.plane import Plane
from engine.features.steps import FARTHEST, Polynomial, Projector
from engine.model.model import Model
from engine.regions.tiles import Tiles
from engine.regions.viewport import Viewport

_ROUNDING = float(np.finfo(float).eps)
# Small tiles are many, so they share one bound on the gradient per patch. Both are in pixels.
_SMALL_TILE, _PATCH = 8, 32
# The square of a quantity past the first gets the second as its error, so that nothing is proved.
_LARGEST, _UNKNOWN = 1e130, 1e290


class _Basis(NamedTuple):
    """`fit` turns values at the `nodes` into coefficients, the constant first.

    `shift[t, m, c]` is how much coefficient c times term m adds to Taylor coefficient t + 1.
    `powers` are those of the row and of the column in each term.
    """

    terms: Polynomial
    nodes: Floats
    fit: Floats
    shift: Floats
    powers: Ints


@cache
def _basis(degree: int) -> _Basis:
    terms = Polynomial(2, degree)
    line = np.polynomial.chebyshev.chebpts1(degree + 1)
    nodes = np.stack(np.meshgrid(line, line)).reshape(2, -1)
    fit = np.linalg.pinv(np.vstack([np.ones(nodes.shape[1]), terms(nodes)]))
    powers = [(term.count(0), term.count(1)) for term in [(), *terms.terms]]
    shift = np.zeros((len(powers),) * 3)
    for taylor, (i, j) in enumerate(powers):
        for term, (m, n) in enumerate(powers):
            if i + j + m + n <= degree:
                source = powers.index((i + m, j + n))
                shift[taylor, term, source] = math.comb(i + m, i) * math.comb(j + n, j)
    return _Basis(terms, nodes, fit, shift[1:], np.array(powers).T)


@cache
def _products(degree: int) -> Ints:
    """For each pair of terms, the place of their product among the terms of twice the degree."""
    terms, doubled = ([(), *Polynomial(2, most).terms] for most in (degree, 2 * degree))
    return np.array([doubled.index(tuple(sorted(a + b))) for a in terms for b in terms])


@dataclass(frozen=True, eq=False)
class Field:
    """Some quantities, each `level` + `slopes` · terms, with the view running from −1 to 1.

    At every pixel, what `predict` computes for a quantity lies within `error` of this.
    """

    viewport: Viewport
    degree: int
    level: Floats
    slopes: Floats
    error: Floats

    def combined(self, weights: Floats, bias: Floats) -> "Field":
        """The field of weights · quantities + bias."""
        error = np.abs(weights) @ self.error + 4 * _ROUNDING * np.abs(bias)
        level, slopes = weights @ self.level + bias, weights @ self.slopes
        return replace(self, level=level, slopes=slopes, error=error)

    def with_twice_the_degree(self) -> "Field":
        """The same quantities, in a form that can be added to squares."""
        places = _products(self.degree)
        coefficients = np.zeros((len(self.level), places.max() + 1))
        coefficients[:, places[1 : self.slopes.shape[1] + 1]] = self.slopes
        return replace(self, degree=2 * self.degree, slopes=coefficients[:, 1:])

    def squared_length(self) -> "Field":
        """The field of the sum of the quantities' squares, which has twice the degree."""
        coefficients = np.column_stack([self.level, self.slopes]).clip(-_LARGEST, _LARGEST)
        products = (coefficients.T @ coefficients).ravel()
        total = np.bincount(_products(self.degree), products).astype(float)
        reach = np.abs(coefficients).sum(1) + self.error.clip(max=_LARGEST)
        error = _UNKNOWN
        if reach.max() < _LARGEST:
            steps = len(reach) + coefficients.shape[1] ** 2
            error = float(reach @ (2 * self.error + steps * _ROUNDING * reach))
        return Field(self.viewport, 2 * self.degree, total[:1], total[None, 1:], np.array([error]))

    @property
    def width(self) -> int:
        """About how many numbers it takes to bound one tile."""
        return int(max(self.slopes.shape))

    @property
    def is_straight(self) -> bool:
        return self.degree == 1

    def bounds(self, tiles: Tiles) -> tuple[Floats, Floats]:
        """The values in the middle of each tile, and the most that `predict`'s differ from them."""
        return self.at(tiles), self.spread(tiles) + self.error[:, None]

    @cached_property
    def _pixel(self) -> Floats:
        return np.divide(2.0, [[self.viewport.height], [self.viewport.width]])

    def _terms(self, middles: Floats) -> Floats:
        return _basis(self.degree).terms((middles + 0.5) * self._pixel - 1)

    def at(self, tiles: Tiles) -> Floats:
        """The values in the middle of each tile."""
        values = self.slopes @ self._terms(tiles.middles)
        values += self.level[:, None]
        return values

    def sum_at_pixels(self, tiles: Tiles, weights: Floats) -> tuple[Floats, Floats]:
        """For each tile, a square of the quantities' sum with its weights, and its error."""
        coefficients = np.column_stack([self.level, self.slopes])
        table = np.zeros((len(tiles), self.degree + 1, self.degree + 1))
        table[:, *_basis(self.degree).powers] = weights.T @ coefficients
        pixels = (tiles.corners[:, :, None] + (np.arange(tiles.size) + 0.5)) * self._pixel[:, None]
        down, across = np.polynomial.polynomial.polyvander(pixels - 1, self.degree)
        error = self.error + (64 + len(weights)) * _ROUNDING * np.abs(coefficients).sum(1)
        return down @ table @ across.swapaxes(1, 2), error @ np.abs(weights)

    def spread(self, tiles: Tiles) -> Floats:
        """The most that the values at a tile's pixels differ from those in its middle."""
        if self.degree == 1:
            return np.abs(self.slopes) @ (tiles.half_spans * self._pixel)
        if tiles.size > _SMALL_TILE:
            return self._taylor_sum(
                tiles, _basis(self.degree).terms(tiles.half_spans * self._pixel)
            )
        rows, columns = tiles.corners // _PATCH
        patches = rows * self.viewport.cells(_PATCH)[1] + columns
        steepness: Floats = self._steepness.take(patches, 1)
        return steepness * ((tiles.size - 1) / 2)

    @cached_property
    def _taylor(self) -> Floats:
        table: Floats = (_basis(self.degree).shift[:, :, 1:] @ self.slopes.T).transpose(2, 0, 1)
        return table.reshape(-1, table.shape[2])

    def _taylor_sum(self, tiles: Tiles, weights: Floats) -> Floats:
        """The sizes of the Taylor coefficients in each tile's middle, weighted and added up."""
        terms = np.vstack([np.ones(len(tiles)), self._terms(tiles.middles)])
        total = np.empty((len(self.slopes), len(tiles)))
        for block in blocks(len(tiles), self.slopes.size):
            taylor = self._taylor @ terms[:, block]
            sizes = np.abs(taylor, out=taylor).reshape(*self.slopes.shape, -1)
            total[:, block] = np.einsum("qtn,tn->qn", sizes, weights[:, block])
        return total

    @cached_property
    def _steepness(self) -> Floats:
        """For each patch, the most that values change in a step of one row and one column."""
        patches, terms = Tiles.covering(self.viewport, _PATCH), _basis(self.degree).terms
        half_spans = patches.half_spans
        sizes, weights = half_spans * self._pixel, np.zeros((len(terms.terms), len(patches)))
        for weight, term in zip(weights, terms.terms, strict=True):
            # The product rule. Along a side of one pixel there is no step to take.
            for axis in set(term):
                others = list(term)
                others.remove(axis)
                step = self._pixel[axis] * (half_spans[axis] > 0)
                weight += term.count(axis) * sizes[others].prod(0) * step
        return self._taylor_sum(patches, weights)


def feature_field(model: Model, plane: Plane, viewport: Viewport) -> Field | None:
    """What the classifier sees across the view, or None if that is too far out to be polynomial."""
    degree = math.prod(step.degree for step in model.steps if isinstance(step, Polynomial))
    limits = _feature_limits(model, plane, viewport)
    if limits is None:
        return None
    size, noise = limits
    values = model.transform(plane.points(*fitting_nodes(viewport, degree)))
    return fitted_field(viewport, degree, values, size, noise)


def fitting_nodes(viewport: Viewport, degree: int) -> tuple[Floats, Floats]:
    """The positions in the view whose values fix a polynomial of this degree."""
    rows, columns = (_basis(degree).nodes + 1) / 2 * [[viewport.height], [viewport.width]] - 0.5
    return viewport.x(columns), viewport.y(rows)


def fitted_field(
    viewport: Viewport, degree: int, values: Floats, size: Floats, noise: Floats
) -> Field:
    """From `values` at the `fitting_nodes`, how large each gets, and how far rounding moves it."""
    basis = _basis(degree)
    # Measured from one of its own values, a constant feature has slopes of exactly zero.
    coefficients = (values - values[:, :1]) @ basis.fit
    # A fit at Chebyshev nodes magnifies noise by at most twice the root of its number of terms.
    error = noise * (1 + 2 * math.sqrt(coefficients.shape[1]))
    error += _ROUNDING * size * (len(size) + 8 * np.abs(basis.fit).sum())
    return Field(viewport, degree, coefficients[:, 0] + values[:, 0], coefficients[:, 1:], error)


def _feature_limits(model: Model, plane: Plane, viewport: Viewport) -> tuple[Floats, Floats] | None:
    """How large each feature gets in the view, and how far rounding can move it."""
    scale, later = model.scale, model.steps[1:]
    u, v = np.reshape(viewport.bounds, (2, 2))
    size = np.abs(scale(plane.points(np.repeat(u, 2), np.tile(v, 2)).T)).max(1)
    if size.max() >= FARTHEST:
        return None
    raw = np.abs(plane.origin) + np.array([np.abs(u).max(), np.abs(v).max()]) @ np.abs(plane.axes)
    noise = _ROUNDING * (8 * raw / scale.spread + (len(size) + 8) * size)
    # Products and sums of magnitudes only grow, so the gap between these two bounds the noise.
    limits = np.stack([size, size + noise], 1)
    for step in later:
        limits = np.abs(step.matrix) @ limits if isinstance(step, Projector) else step(limits)
    return limits[:, 1], limits[:, 1] - limits[:, 0]
