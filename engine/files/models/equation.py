"""A fitted model's equation, in the data's own units."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from engine.core.arrays import Floats
from engine.core.jobs import checkpoint
from engine.families.knn.fit import Neighbours
from engine.families.linear.classifier import Linear
from engine.features.steps import Scale
from engine.files.models.notation import LATEX, TEXT, Notation
from engine.model.coefficients import Coefficients, in_own_units
from engine.model.model import REST, Model
from engine.model.rules import Thresholds


@dataclass(frozen=True)
class _Detail:
    """How many significant digits, and at most how many lines, terms and letters of a name."""

    digits: int
    lines: int | None = None
    terms: int | None = None
    letters: int | None = None


_FULL = _Detail(digits=6)
_BRIEF = _Detail(digits=3, lines=10, terms=6, letters=24)


def equation_text(model: Model) -> str:
    return "\n".join(_Writer(model, TEXT, _FULL).lines())


def equation_latex(model: Model) -> str:
    """The whole equation, to paste into display mathematics. It needs amsmath."""
    lines = " \\\\\n".join(f"& {line}" for line in _Writer(model, LATEX, _FULL).lines())
    return f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"


def equation_lines(model: Model) -> list[str]:
    """A few short lines of LaTeX, for the screen. Dots mark what is left out."""
    return _Writer(model, LATEX, _BRIEF).lines()


def equation_outline(model: Model) -> list[str]:
    """A few lines of printable text, with dots for what is left out."""
    return _Writer(model, TEXT, replace(_BRIEF, digits=_FULL.digits, terms=14)).lines()


@dataclass(frozen=True, eq=False)
class _Writer:
    model: Model
    notation: Notation
    detail: _Detail

    def lines(self) -> list[str]:
        classifier, most = self.model.classifier, self.detail.lines
        if isinstance(classifier, Neighbours):
            return list(self._neighbours(classifier))
        assert isinstance(classifier, Linear)
        lines, definitions = self._linear(classifier)
        shown = list(islice(lines, most))
        return shown + [self.notation.more for _ in islice(lines, 1)] + definitions

    def _linear(self, linear: Linear) -> tuple[Iterator[str], list[str]]:
        """The equations, and the definitions of any letters in them."""
        names = [self._name(style.name) for style in self.model.trained_classes]
        weights, bias, ratio = linear.weights, linear.bias, self.notation.log_ratio
        if isinstance(linear.rule, Thresholds):
            label = self._name(self.model.label_name)
            sides = [self.notation.at_most % (label, name) for name in names[:-1]]
            weights, bias = np.tile(-weights, (len(sides), 1)), linear.rule.thresholds - bias
        elif linear.strategy is None:
            sides = [ratio % (name, names[0]) for name in names[1:]]
            weights, bias = weights[1:] - weights[0], bias[1:] - bias[0]
        else:
            rest = self._name(REST.name)
            sides = [
                ratio % (names[positive], rest if negative is None else names[negative])
                for positive, negative in linear.strategy.duels
            ]
        found = in_own_units(self._shifted, weights, bias)
        if found.plane is None:
            return self._sums(sides, found, self._variables), []
        return self._sums(sides, found, ["u", "v"]), self._plane(found.plane)

    def _neighbours(self, neighbours: Neighbours) -> Iterator[str]:
        notation, model = self.notation, self.model
        yield notation.neighbours % neighbours.k
        yield notation.weights[neighbours.weighted]
        yield notation.distances[neighbours.metric]
        features = "standardised features" if not model.settings.keeps_angles else "features"
        what = f"the {features}" + (", projected onto the plane" if model.projection else "")
        if model.settings.degree > 1:
            what += f", and their products up to degree {model.settings.degree}"
        yield f"z = {notation.name(what)}"
        if neighbours.strategy is not None:
            count = len(neighbours.strategy.duels)
            yield notation.name(f"Each of the {count} binary models holds its own vote.")

    def _plane(self, plane: Coefficients) -> list[str]:
        return list(self._sums(["u", "v"], plane, self._variables))

    def _sums(self, sides: list[str], found: Coefficients, variables: list[str]) -> Iterator[str]:
        times, power, most = self.notation.times, self.notation.power, self.detail.terms
        products = [
            "".join(
                times + (power(variables[index], count) if count > 1 else variables[index])
                for index, count in Counter(term).items()
            )
            for term in found.terms[:most]
        ]
        more = f" + {self.notation.more}" if len(products) < len(found.terms) else ""
        for side, intercept, weights in zip(sides, found.intercepts, found.weights, strict=True):
            checkpoint()
            terms = zip(weights.tolist(), products, strict=False)
            total = "".join(self._signed(weight) + product for weight, product in terms)
            yield f"{side} = {self._number(intercept + 0.0)}{total}{more}"

    def _signed(self, value: float) -> str:
        return (" - " if value < 0 else " + ") + self._number(abs(value))

    def _number(self, value: float) -> str:
        return self.notation.number(f"{value:.{self._digits}g}")

    def _name(self, name: str) -> str:
        most = self.detail.letters
        name = name if most is None or len(name) <= most else name[: most - 1] + "…"
        return self.notation.name("".join(c if c.isprintable() else " " for c in name))

    @cached_property
    def _origin(self) -> Floats:
        """Far from zero, (x − origin) is written for x."""
        return self.model.summary.origin(self.model.settings.degree)

    @cached_property
    def _shifted(self) -> Model:
        scale = Scale(self.model.scale.centre - self._origin, self.model.scale.spread)
        return replace(self.model, steps=(scale, *self.model.steps[1:]))

    @cached_property
    def _digits(self) -> int:
        lost = self.model.summary.digits_lost(self._origin, self.model.settings.degree).max()
        return self.detail.digits + int(lost)

    @cached_property
    def _variables(self) -> list[str]:
        def measured_from(name: str, origin: float) -> str:
            distance = self.notation.number(repr(abs(origin)).removesuffix(".0"))
            return f"({name} {'-' if origin > 0 else '+'} {distance})" if origin else name

        names = map(self._name, self.model.features)
        return list(map(measured_from, names, self._origin.tolist()))
