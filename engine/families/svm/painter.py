"""Exact regions: the quickest bounds that the kernel and the plane allow."""

import numpy as np

from engine.families.svm.grid_bounds import grid_bounds
from engine.families.svm.kernels import LARGEST_BASE
from engine.families.svm.machine import Machine, machine_of
from engine.families.svm.taylor_bounds import ROUNDING, TaylorBounds
from engine.regions.bounded import ScoreField, paint_bounded
from engine.regions.field import Field, fitted_field, fitting_nodes
from engine.regions.painting import Painting, Target
from engine.regions.tiles import Tiles

_HIGHEST_FITTED_DEGREE = 6


def paint(target: Target, features: Field, previous: Painting | None) -> Painting:
    """Any edit moves every boundary, so the `previous` raster is of no use."""
    return paint_bounded(target, *score_field(target, features))


def score_field(target: Target, features: Field) -> tuple[ScoreField, list[int]]:
    """The bounds, and the sizes of tile to try them on."""
    machine = machine_of(target.model.classifier)
    kind, sizes = machine.kernel.kind, [32, 8, 2]
    if kind == "linear":
        field = features.combined(machine.per_side(machine.normals), machine.per_side(machine.bias))
        return field, sizes
    if kind == "poly" and (polynomial := _polynomial_field(target, machine, features)):
        return polynomial, [*sizes, 1]
    if kind == "rbf" and features.is_straight and (grid := grid_bounds(machine, features)):
        return grid, sizes
    return TaylorBounds(machine, features), [32, 16, 8, 4]


def is_slow(target: Target, previous: Painting | None) -> bool:
    machine = machine_of(target.model.classifier)
    milliseconds = 0.8 * len(machine.bias) * target.model.settings.degree
    if machine.kernel.kind != "linear":
        per_vector = 0.01 if target.model.settings.degree == 1 else 0.2
        if machine.kernel.kind == "rbf":
            # A kernel that is only a few pixels wide leaves many of them to be predicted.
            pair = target.features(Tiles(target.viewport, np.array([[0, 0], [0, 1]]), 1))
            per_vector -= 50 * max(machine.kernel.exponent(pair[:, :1], pair[:, 1:]).item(), -0.03)
        milliseconds += per_vector * len(machine.labels) * (1 + len(machine.vectors) / 100)
    return target.is_slow(milliseconds)


def _polynomial_field(target: Target, machine: Machine, features: Field) -> Field | None:
    """A polynomial kernel's scores are themselves polynomials in the position on screen."""
    kernel, degree = machine.kernel, features.degree * machine.kernel.power
    if degree > _HIGHEST_FITTED_DEGREE:
        return None
    reach = np.abs(features.level) + np.abs(features.slopes).sum(1) + features.error
    largest = kernel.base(np.abs(machine.vectors), reach[:, None])[:, 0]
    if largest.max() >= LARGEST_BASE:
        return None
    moved = kernel.gamma * (features.error @ np.abs(machine.vectors))
    moved += ROUNDING * (len(reach) + 8) * largest
    weights = np.abs(machine.per_side(machine.weights))
    size = weights @ largest**kernel.power + np.abs(machine.per_side(machine.bias))
    noise = weights @ (kernel.power * largest ** (kernel.power - 1) * moved)
    noise += ROUNDING * (len(largest) + 8) * size
    nodes = target.plane.points(*fitting_nodes(target.viewport, degree))
    values = machine.score(target.model.transform(nodes))
    return fitted_field(target.viewport, degree, values, size, noise)
