"""Standard errors: the roots of the diagonal of the inverse information matrix at the optimum.

The parameters are some intercepts, followed by one or more rows of weights. The information is
singular along combinations of them that change no probability (collinear terms), and along those
that only make sure points surer (separated classes). A coefficient has a standard error only if
none of these combinations moves it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks, gather
from engine.features.steps import Scale, summarise
from engine.model.standard_errors import StandardError, StandardErrors

# Standardised terms that agree to this many digits are collinear.
_COLLINEAR = 1e-6
# A solver leaves the wrong classes of separated points with probabilities below one of these.
_NEGLIGIBLE = (1e-10, 1e-7, 1e-5)


class Likelihood(Protocol):
    """The likelihood of some points, at the fitted parameters."""

    intercepts: int
    weight_rows: int
    # Of each point's own class.
    log_probabilities: Floats

    def derivatives(self, x: Floats, rows: Ints, negligible: float) -> tuple[Floats, Floats]:
        """The gradient and the information of these rows, were their features `x`.

        Wrong classes whose probability is `negligible` count as impossible.
        """


@dataclass(frozen=True, eq=False)
class _Basis:
    """Directions among the standardised features: `white` ones of unit spread, and `flat` ones."""

    scale: Scale
    white: Floats
    flat: Floats


class _Covariance(NamedTuple):
    """It is root · rootᵀ, and infinite along the columns of `unknown`."""

    basis: _Basis
    root: Floats
    unknown: Floats


def standard_errors(
    features: Floats, likelihood: Likelihood, own_units: Callable[[Floats, Floats], Floats]
) -> StandardErrors | None:
    """None if the fit is not at the optimum.

    `own_units` turns weights and a bias into an intercept and coefficients, a row for each row.
    """
    doubt = -np.expm1(likelihood.log_probabilities)
    tries = (_covariance(features, np.flatnonzero(doubt > n), likelihood, n) for n in _NEGLIGIBLE)
    if (found := next(filter(None, tries), None)) is None:
        return None
    intercepts, weight_rows = likelihood.intercepts, likelihood.weight_rows

    def contrasts(basis: _Basis) -> tuple[Floats, Floats]:
        """Each coefficient as a combination of the parameters, and the size taken out of that."""
        scale = basis.scale
        own = own_units(np.diag(1 / scale.spread), -scale.centre / scale.spread).T
        shift = np.kron(np.eye(weight_rows), own[0]).repeat(intercepts // weight_rows, 0)
        whole = _for_all_parameters(own[1:], likelihood)
        whole[:intercepts, intercepts:] = shift
        sizes = np.abs(whole).max(1)
        return whole / np.where(sizes > 0, sizes, 1)[:, None], sizes

    combinations, sizes = contrasts(found.basis)
    spreads = sizes * np.linalg.norm(combinations @ found.root, axis=1)
    errors: list[StandardError] = [spread or "unused" for spread in spreads.tolist()]
    parameters = len(found.root)
    if found.unknown.size:
        every = _basis(features, np.arange(features.shape[1]))
        aliased = _flat_directions(every, likelihood)
        parameters -= aliased.shape[1]
        is_collinear = _is_moved(contrasts(every)[0], aliased)
        for index in np.flatnonzero(is_collinear | _is_moved(combinations, found.unknown)):
            errors[index] = "collinear" if is_collinear[index] else "separated"
    terms = (len(errors) - intercepts) // weight_rows
    coef = [errors[start : start + terms] for start in range(intercepts, len(errors), terms)]
    deviance = 2 * abs(float(likelihood.log_probabilities.sum()))
    return StandardErrors(errors[:intercepts], coef, deviance, parameters)


def _covariance(
    features: Floats, rows: Ints, likelihood: Likelihood, negligible: float
) -> _Covariance | None:
    """From the `rows` that are in any doubt. None if a Newton step would still move the fit."""
    basis = _basis(features, rows)
    lift = _for_all_parameters(basis.white, likelihood)
    size = lift.shape[1]
    gradient, information, reach = np.zeros(size), np.zeros((size, size)), 1.0
    for part in blocks(len(rows), len(features) + likelihood.intercepts):
        x = basis.white.T @ basis.scale(features[:, rows[part]])
        slope, curvature = likelihood.derivatives(x, rows[part], negligible)
        gradient, information = gradient + slope, information + curvature
        reach = max(reach, float(np.linalg.norm(x, axis=0).max()))
    values, vectors = np.linalg.eigh(information)
    known, along = values > 1e-12 * values.max(), vectors.T @ gradient
    step = along[known] / values[known]
    # A step moves a separated point's score by 1, however little the likelihood gains by it.
    moves_scores = reach * np.linalg.norm(step) > 0.25
    # The estimates must be within a hundredth of a standard error.
    if moves_scores or step @ along[known] > 1e-4 or np.linalg.norm(along[~known]) > 1e-4:
        return None
    unknown = np.hstack([_flat_directions(basis, likelihood), lift @ vectors[:, ~known]])
    return _Covariance(basis, lift @ (vectors[:, known] / np.sqrt(values[known])), unknown)


def _basis(features: Floats, rows: Ints) -> _Basis:
    """By QR, since the features' covariance would lose twice the digits."""
    width = len(features)
    if len(rows) == 0:
        return _Basis(Scale(np.zeros(width), np.ones(width)), np.empty((width, 0)), np.eye(width))
    points = gather(features.T, rows)
    summary = summarise(points)
    # The square of a feature that is ±1 varies only by rounding.
    varies = summary.deviation > 1e-10 * np.abs(summary.mean)
    scale = Scale(summary.mean, np.where(varies, summary.deviation, 1 + np.abs(summary.mean)))
    triangle = np.zeros((width, width))
    for part in blocks(len(rows), min(width, 32)):
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, scale(points[part].T).T]), "r"))
    _, spreads, directions = np.linalg.svd(triangle / np.sqrt(len(rows)))
    kept = spreads > _COLLINEAR
    return _Basis(scale, directions[kept].T / spreads[kept], directions[~kept].T)


def _for_all_parameters(matrix: Floats, likelihood: Likelihood) -> Floats:
    """The map that applies `matrix` to each row of weights, and leaves the intercepts alone."""
    count = likelihood.intercepts
    whole = np.pad(np.kron(np.eye(likelihood.weight_rows), matrix), (count, 0))
    whole[:count, :count] = np.eye(count)
    return whole


def _flat_directions(basis: _Basis, likelihood: Likelihood) -> Floats:
    return _for_all_parameters(basis.flat, likelihood)[:, likelihood.intercepts :]


def _is_moved(combinations: Floats, directions: Floats) -> Bools:
    """Each is judged by the parameters that take part, since one near 1e9 would swamp those."""
    unit = np.linalg.qr(directions).Q
    involved = np.linalg.norm(unit, axis=1) > 100 * _COLLINEAR
    part = combinations[:, involved]
    moved = np.linalg.norm(part @ unit[involved], axis=1)
    is_moved: Bools = moved > 100 * _COLLINEAR * np.linalg.norm(part, axis=1) + 1e-14
    return is_moved
