"""A linear model's weights in the data's own units."""

import itertools
import math
import sys
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats, without_residue
from engine.core.errors import InputError
from engine.core.wording import raised
from engine.features.steps import Polynomial, Scale
from engine.model.model import Model


@dataclass(frozen=True, eq=False)
class Coefficients:
    """Each row is intercept + Σ weight · term, where a term is a product of `variables`.

    The variables are the model's features, except for a polynomial on a plane. Written out in
    all the features that would be endless, so they are then u and v, as `plane` defines them.
    """

    variables: tuple[str, ...]
    terms: list[tuple[int, ...]]
    weights: Floats
    intercepts: Floats
    plane: "Coefficients | None" = None

    @property
    def term_names(self) -> list[str]:
        return [
            "·".join(
                raised(self.variables[index], power) if power > 1 else self.variables[index]
                for index, power in Counter(term).items()
            )
            for term in self.terms
        ]


def feature_names(model: Model) -> list[str]:
    """A name for each of the features that the classifier sees."""
    names, last = ("u", "v") if model.projection else model.features, model.steps[-1]
    terms = (last if isinstance(last, Polynomial) else Polynomial(len(names), 1)).terms
    return Coefficients(names, terms, np.empty(0), np.empty(0)).term_names


def in_own_units(model: Model, weights: Floats, bias: Floats) -> Coefficients:
    """Undo the feature steps for linear functions (one per row) of the classifier's features."""
    scale, project, last = model.scale, model.projection, model.steps[-1]
    expand = last if isinstance(last, Polynomial) else None
    terms = Polynomial(len(model.features), 1).terms
    if project and expand:
        plane = _unscaled(model, scale, terms, project.matrix, np.zeros(2))
        return Coefficients(("u", "v"), expand.terms, weights, bias, plane)
    if project:
        weights = weights @ project.matrix
    elif expand:
        terms = expand.terms
    return _unscaled(model, scale, terms, weights, bias)


def shown_in_own_units(model: Model, weights: Floats, bias: Floats) -> Coefficients:
    """With 0 for each coefficient that adds only rounding to a score, anywhere in the data."""
    sizes = np.maximum(model.summary.high, -model.summary.low)

    def cleared(found: Coefficients, sizes: Floats) -> Coefficients:
        with np.errstate(over="ignore", divide="ignore"):
            usual = 1 / np.array([sizes[list(term)].prod() for term in found.terms])
        weights = without_residue(found.weights, np.where(np.isinf(usual), 0.0, usual))
        return replace(found, weights=weights, intercepts=without_residue(found.intercepts, 1))

    own = in_own_units(model, weights, bias)
    if own.plane is None:
        return cleared(own, sizes)
    on_plane = np.abs(own.plane.weights) @ sizes + np.abs(own.plane.intercepts)
    return replace(cleared(own, on_plane), plane=cleared(own.plane, sizes))


def _unwritable(size: str) -> InputError:
    return InputError(f"In the data's own units the coefficients are too {size} to write down.")


def _unscaled(
    model: Model, scale: Scale, terms: list[tuple[int, ...]], weights: Floats, bias: Floats
) -> Coefficients:
    """Multiply out each product of (x/spread − centre/spread) factors."""
    place = {term: index for index, term in enumerate([(), *terms])}
    result = np.zeros((len(weights), len(place)))
    result[:, 0] = bias
    with np.errstate(all="ignore"):
        slopes, shifts = 1 / scale.spread, -scale.centre / scale.spread
        for term, column in zip(terms, weights.T, strict=True):
            if column.any() and slopes[list(term)].prod() < sys.float_info.min:
                raise _unwritable("small")
            for kept in itertools.product((True, False), repeat=len(term)):
                factors = (
                    (slopes if keep else shifts)[i] for i, keep in zip(term, kept, strict=True)
                )
                result[:, place[tuple(itertools.compress(term, kept))]] += column * math.prod(
                    factors
                )
    if not np.isfinite(result).all():
        raise _unwritable("large")
    return Coefficients(model.features, terms, result[:, 1:], result[:, 0])
