"""Least squares: regress each class's 0/1 indicator on the features. The highest fit wins.

With the features X and the indicators Y centred, the weights solve the normal equations
(X Xᵀ) Wᵀ = X Yᵀ. The fits add up to 1, but they are not probabilities: they pass 0 and 1.
"""

import numpy as np

from engine.core.algebra import eigen
from engine.core.arrays import Floats, blocks, is_row
from engine.families.least_squares.fast import solve_if_regular, sums_of_pairs
from engine.families.least_squares.masking import masking
from engine.families.linear.classifier import Linear
from engine.features.moments import Moments, moments
from engine.features.problem import Problem
from engine.model.classifier import Fitted
from engine.model.rules import Unit
from engine.model.strategies import OneVsRest, strategy_for


def fit(problem: Problem) -> Fitted:
    strategy = strategy_for(problem.settings, problem.classes)
    if strategy is None:
        linear = regress(problem)
    elif isinstance(strategy, OneVsRest):
        # A class has the same indicator against the rest, whose fit is 1 less its own.
        own, count = regress(problem), len(strategy.duels)
        margins = 2 * own.weights[:count], 2 * own.bias[:count] - 1
        linear = Linear(*margins, strategy, unit=Unit.SCORE)
    else:
        parts = [solve(*sums) for sums in sums_of_pairs(problem, strategy.duels)]
        linear = Linear.combine(parts, strategy)
    return masking(linear, problem)


def regress(problem: Problem) -> Linear:
    features, (width, count) = problem.features, problem.features.shape
    points, products = moments(features), np.zeros((width, problem.classes))
    shares = np.bincount(problem.labels) / count
    for rows in blocks(count, width + problem.classes):
        indicators = is_row(problem.labels[rows], problem.classes) - shares[:, None]
        products += (features[:, rows] - points.mean[:, None]) @ indicators.T
    return solve(points, shares, products)


def solve(points: Moments, shares: Floats, products: Floats) -> Linear:
    """The points' scatter is X Xᵀ, and `products` is X Yᵀ."""
    count, mean, total = points
    # A feature that is constant, but for rounding, gets no weight.
    used = np.flatnonzero(total.diagonal() > 1e-24 * count * mean**2 + 1e-250)
    weights = np.zeros((len(shares), len(mean)))
    if len(used):
        weights[:, used] = _shortest_solution(total[used[:, None], used], products[used]).T
    return Linear(weights, shares - weights @ mean, unit=Unit.SCORE)


def _shortest_solution(matrix: Floats, right: Floats) -> Floats:
    """The pseudo-inverse's answer, with the rank judged on one scale for all features."""
    unit = np.sqrt(matrix.diagonal())[:, None]
    even = matrix / unit / unit.T
    if (only := solve_if_regular(even, right / unit)) is not None:
        return only / unit
    values, vectors = eigen(even)
    kept = values > 1e-12 * values[-1]
    basis, flat = vectors[:, kept], vectors[:, ~kept]
    solution: Floats = (basis / values[kept]) @ (basis.T @ (right / unit))
    if flat.size:
        # Steps along `flat` change no fit, so take those that leave the weights shortest. The
        # floor keeps a tiny feature's rounding from setting them.
        lengths = np.maximum(unit / unit.max(), 1e-4)
        solution -= flat @ np.linalg.lstsq(flat / lengths, solution / lengths, rcond=None)[0]
    return solution / unit
