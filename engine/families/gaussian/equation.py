"""Gaussian scores as equations: a constant, less half a sum of squares."""

from collections.abc import Callable, Iterator

import numpy as np

from engine.core.arrays import Ints
from engine.families.gaussian.classifier import gaussians_of
from engine.families.gaussian.units import gaussian_names, log_determinants
from engine.files.models.equation import Writer

# For a Gaussian and some of its whitened features: how each is written, and lines that define them.
Whitened = Callable[[Writer, int, Ints], tuple[list[str], Iterator[str]]]


def as_letters(writer: Writer, index: int, rows: Ints) -> tuple[list[str], Iterator[str]]:
    gaussians = gaussians_of(writer.model.classifier)
    letters = [writer.either("z%d", "z_{%d}") % number for number in range(1, len(rows) + 1)]
    weights = gaussians.whitening(index)[rows]
    sides = [writer.either("  ", r"\quad ") + letter for letter in letters]
    return letters, writer.sums(sides, weights, -weights @ gaussians.means[index])


def lines(writer: Writer, whitened: Whitened = as_letters) -> Iterator[str]:
    model, most = writer.model, writer.detail.terms
    gaussians = gaussians_of(model.classifier)
    if gaussians.strategy is None:
        yield writer.either("P(c) ∝ exp(s(c))", r"P(c) \propto \exp s(c)")
    else:
        yield writer.either(
            "log(P(a) / P(b)) = s(a) - s(b)", r"\log \frac{P(a)}{P(b)} = s(a) - s(b)"
        )
    peaks = np.log(gaussians.priors) - log_determinants(model) / 2
    for index, name in enumerate(gaussian_names(model)):
        rows = np.flatnonzero(gaussians.variances[index])
        terms, definitions = whitened(writer, index, rows[:most])
        squares = [writer.notation.power(term, 2) for term in terms]
        total = " + ".join(squares + [writer.notation.more] * (len(terms) < len(rows)))
        less = f" - ({total}) / 2" if total else ""
        side = f"s({writer.name(name)})"
        if gaussians.linear_part is None:
            yield f"{side} = {writer.number(peaks[index])}{less}"
        else:
            weights, bias = (each[index : index + 1] for each in gaussians.linear_part)
            yield next(writer.sums([side], weights, bias + peaks[index])) + less
        yield from definitions
