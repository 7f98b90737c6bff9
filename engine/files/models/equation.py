"""A fitted model's equation, in the data's own units."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from engine.charts.digits import tidied
from engine.core.arrays import Floats
from engine.core.caching import cached_property
from engine.core.jobs import checkpoint
from engine.features.steps import Scale
from engine.files.models.notation import LATEX, TEXT, Notation
from engine.model.classifier import Combined
from engine.model.coefficients import Coefficients, shown_in_own_units
from engine.model.model import REST, Model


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
    return "\n".join(Writer(model, TEXT, _FULL).lines())


def equation_latex(model: Model) -> str:
    """The whole equation, to paste into display mathematics. It needs amsmath."""
    lines = " \\\\\n".join(f"& {line}" for line in Writer(model, LATEX, _FULL).lines())
    return f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"


def equation_lines(model: Model) -> list[str]:
    """A few short lines of LaTeX, for the screen. Dots mark what is left out."""
    return Writer(model, LATEX, _BRIEF).lines()


def equation_outline(model: Model) -> list[str]:
    """A few lines of printable text, with dots for what is left out."""
    return Writer(model, TEXT, replace(_BRIEF, digits=_FULL.digits, terms=14)).lines()


def text_writer(model: Model, digits: int) -> "Writer":
    """For a family to word parts of its equation on the screen."""
    return Writer(model, replace(TEXT, number=tidied), _Detail(digits, terms=_BRIEF.terms))


@dataclass(frozen=True, eq=False)
class Writer:
    """What a family's `equation.lines(writer)` writes with, in either notation.

    `definitions` are of any letters in the lines. They come last, and are never left out.
    """

    model: Model
    notation: Notation
    detail: _Detail
    definitions: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        lines = self._all_lines()
        shown = list(islice(lines, self.detail.lines))
        more = [self.notation.more for _ in islice(lines, 1)]
        return shown + more + list(dict.fromkeys(self.definitions)) + self._threshold_lines()

    def _threshold_lines(self) -> list[str]:
        if self.model.threshold is None:
            return []
        (first, second), words = self.classes, self.notation.name
        level = self.notation.number(f"{self.model.threshold:.12g}")
        return [f"{second}{words(' if ')}P({second}) > {level}{words(', else ')}{first}"]

    def _all_lines(self) -> Iterator[str]:
        write = self.model.settings.family.require("equation.lines", "be written as an equation")
        if not isinstance(self.model.classifier, Combined):
            yield from write(self)
            return
        for index, (positive, negative) in enumerate(self.duels):
            yield f"{positive}{self.notation.name(' against ')}{negative}:"
            yield from write(replace(self, model=self.model.binary(index)))

    @property
    def classes(self) -> list[str]:
        return [self.name(style.name) for style in self.model.trained_classes]

    @property
    def duels(self) -> list[tuple[str, str]]:
        """The positive and the negative side of each binary model."""
        strategy, names, rest = self.model.classifier.strategy, self.classes, self.name(REST.name)
        duels = strategy.duels if strategy else []
        return [(names[yes], rest if no is None else names[no]) for yes, no in duels]

    @property
    def features_in_words(self) -> str:
        """What the classifier sees, for an equation that is written in terms of that."""
        model, degree = self.model, self.model.settings.degree
        what = "the features" if model.settings.keeps_angles else "the standardised features"
        what += ", projected onto the plane" * bool(model.projection)
        what += f", and their products up to degree {degree}" * (degree > 1)
        return self.notation.name(what)

    def either(self, text: str, latex: str) -> str:
        return latex if self.notation is LATEX else text

    def sums(self, sides: list[str], weights: Floats, bias: Floats) -> Iterator[str]:
        """side = bias + weights · the classifier's features, in the data's own units."""
        found = shown_in_own_units(self._shifted, weights, bias)
        if found.plane is None:
            return self._sums(sides, found, self.variables)
        self.definitions.extend(self._sums(["u", "v"], found.plane, self.variables))
        return self._sums(sides, found, ["u", "v"])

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
            total = "".join(self.signed(weight) + product for weight, product in terms)
            yield f"{side} = {self.number(intercept + 0.0)}{total}{more}"

    def signed(self, value: float) -> str:
        return (" - " if value < 0 else " + ") + self.number(abs(value))

    def number(self, value: float) -> str:
        return self.notation.number(f"{value:.{self._digits}g}")

    def name(self, name: str) -> str:
        most = self.detail.letters
        name = name if most is None or len(name) <= most else name[: most - 1] + "…"
        return self.notation.name("".join(c if c.isprintable() else " " for c in name))

    @cached_property
    def origin(self) -> Floats:
        """Far from zero, (x − origin) is written for x."""
        return self.model.summary.origin(self.model.settings.degree)

    @cached_property
    def _shifted(self) -> Model:
        scale = Scale(self.model.scale.centre - self.origin, self.model.scale.spread)
        return replace(self.model, steps=(scale, *self.model.steps[1:]))

    @cached_property
    def _digits(self) -> int:
        lost = self.model.summary.digits_lost(self.origin, self.model.settings.degree).max()
        return self.detail.digits + int(lost)

    @cached_property
    def variables(self) -> list[str]:
        def measured_from(name: str, origin: float) -> str:
            distance = self.notation.number(repr(abs(origin)).removesuffix(".0"))
            return f"({name} {'-' if origin > 0 else '+'} {distance})" if origin else name

        # In brackets, an indicator is 1 if it holds and 0 if not.
        names = [
            f"[{self.name(name)}]" if self.model.encoding.indicated(term) else self.name(name)
            for term, name in enumerate(self.model.features)
        ]
        return list(map(measured_from, names, self.origin.tolist()))
