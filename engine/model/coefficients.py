"""A linear model's weights in the data's own units."""

import itertools
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats, without_residue
from engine.core.errors import InputError
from engine.core.wording import raised
from engine.features.steps import Polynomial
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
        return [_term_name(self.variables, term) for term in self.terms]


def _term_name(names: tuple[str, ...], term: tuple[int, ...]) -> str:
    powers = Counter(term).items()
    return "·".join(raised(names[i], power) if power > 1 else names[i] for i, power in powers)


def feature_names(model: Model) -> list[str]:
    """A name for each of the features that the classifier sees."""
    names, last = ("u", "v") if model.projection else model.features, model.steps[-1]
    terms = (last if isinstance(last, Polynomial) else Polynomial(len(names), 1)).terms
    return [_term_name(names, term) for term in terms]


def in_own_units(model: Model, weights: Floats, bias: Floats) -> Coefficients:
    """Undo the feature steps for linear functions (one per row) of the classifier's features."""
    project, last = model.projection, model.steps[-1]
    expand = last if isinstance(last, Polynomial) else None
    terms = Polynomial(len(model.features), 1).terms
    if project and expand:
        plane = _unscaled(model, terms, project.matrix, np.zeros(2))
        return Coefficients(("u", "v"), expand.terms, weights, bias, plane)
    if project:
        weights = weights @ project.matrix
    elif expand:
        terms = expand.terms
    return _unscaled(model, terms, weights, bias)


def shown_in_own_units(model: Model, weights: Floats, bias: Floats) -> Coefficients:
    """With 0 for each coefficient that adds only rounding to a score, anywhere in the data."""
    sizes = np.maximum(model.summary.high, -model.summary.low)

    def cleared(found: Coefficients, sizes: Floats) -> Coefficients:
        with np.errstate(over="ignore", divide="ignore"):
            usual = 1 / np.hstack([sizes[np.array(t)].prod(1) for _, t in _by_degree(found.terms)])
        weights = without_residue(found.weights, np.where(np.isinf(usual), 0.0, usual))
        return replace(found, weights=weights, intercepts=without_residue(found.intercepts, 1))

    own = in_own_units(model, weights, bias)
    if own.plane is None:
        return cleared(own, sizes)
    on_plane = np.abs(own.plane.weights) @ sizes + np.abs(own.plane.intercepts)
    return replace(cleared(own, on_plane), plane=cleared(own.plane, sizes))


def _by_degree(terms: list[tuple[int, ...]]) -> Iterator[tuple[slice, list[tuple[int, ...]]]]:
    """Each run of terms with as many factors, and where it is."""
    end = 0
    for _, run in itertools.groupby(terms, len):
        alike = list(run)
        start, end = end, end + len(alike)
        yield slice(start, end), alike


def _unwritable(size: str) -> InputError:
    return InputError(f"In the data's own units the coefficients are too {size} to write down.")


def _unscaled(
    model: Model, terms: list[tuple[int, ...]], weights: Floats, bias: Floats
) -> Coefficients:
    """Multiply out each product of (x/spread − centre/spread) factors."""
    place = {term: index for index, term in enumerate([(), *terms])}
    result = np.zeros((len(weights), len(place)))
    result[:, 0] = bias
    with np.errstate(all="ignore"):
        slopes, shifts = 1 / model.scale.spread, -model.scale.centre / model.scale.spread
        for places, alike in _by_degree(terms):
            columns, factors = weights[:, places], np.array(alike)
            if (columns.any(0) & (slopes[factors].prod(1) < sys.float_info.min)).any():
                raise _unwritable("small")
            for kept in itertools.product((True, False), repeat=len(alike[0])):
                targets = [place[tuple(itertools.compress(term, kept))] for term in alike]
                products = np.where(kept, slopes[factors], shifts[factors]).prod(1)
                np.add.at(result.T, targets, (columns * products).T)
    if not np.isfinite(result).all():
        raise _unwritable("large")
    return Coefficients(model.features, terms, result[:, 1:], result[:, 0])
