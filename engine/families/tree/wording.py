"""Splits and rules in words, in the data's own units."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from engine.core.arrays import ROUNDING, Ints
from engine.core.caching import cached_property
from engine.core.jobs import checkpoint
from engine.families.tree.trees import Trees
from engine.features.steps import Polynomial
from engine.files.models.equation import Writer, text_writer
from engine.model.model import Model

_UNEQUAL = r"\ne"


def fewest_digits(value: float, within: float, least: int) -> str:
    """Rounded by less than `within`, to no fewer than `least` significant digits."""
    value = 0.0 if abs(value) < ROUNDING * within else value
    for digits in range(least, 18):
        rounded = float(f"{value:.{digits}g}")
        if abs(rounded - value) < within:
            break
    return repr(rounded + 0.0).removesuffix(".0")


@dataclass(frozen=True)
class Term:
    """One of the classifier's features. In the data's units its value z is origin + unit · z."""

    name: str
    unit: float = 1.0
    origin: float = 0.0
    # Of an indicator: its column, and the category for which it is 1.
    indicates: tuple[str, str] | None = None

    def own(self, value: float) -> float:
        return self.origin + self.unit * value


@dataclass(frozen=True, eq=False)
class Wording:
    writer: Writer

    @classmethod
    def of(cls, model: Model) -> "Wording":
        """For the screen."""
        return cls(text_writer(model, digits=3))

    def condition(self, trees: Trees, split: int, yes: bool = True, at: float | None = None) -> str:
        """What is true on one side of a split. Every split is worded here.

        The threshold has the digits that keep the training points, and a value `at`, on their side.
        """
        term, threshold = self.terms[trees.feature[split]], float(trees.threshold[split])
        # On a slice, a position can lie between two categories.
        if term.indicates and (at is None or term.own(at) in (0, 1)):
            return f" {self.writer.either('≠', _UNEQUAL) if yes else '='} ".join(term.indicates)
        within = float(trees.gap[split]) / 4
        within = within if at is None else min(within, abs(at - threshold) / 2)
        sign = self.writer.either("≤", r"\le") if yes else ">"
        return f"{term.name} {sign} {self._number(trees, split, threshold, within)}"

    def value(self, trees: Trees, split: int, at: float) -> str:
        """A value of the split's feature, with the digits that keep it on its side."""
        threshold = float(trees.threshold[split])
        within = abs(at - threshold) / 2
        text = self._number(trees, split, at, within)
        looks_equal = at > threshold and text == self._number(trees, split, threshold, within)
        return "just above " * looks_equal + text

    def _number(self, trees: Trees, split: int, value: float, within: float) -> str:
        """Without the digits that are only rounding, beside the gap between the split's sides."""
        term = self.terms[trees.feature[split]]
        own, noise = term.own(value), ROUNDING * float(trees.gap[split]) * term.unit
        within = max(within * term.unit, noise)
        digits = fewest_digits(own * (abs(own) >= noise), within, self.writer.detail.digits)
        return self.writer.notation.number(digits)

    def rule(self, trees: Trees, node: int) -> str:
        """All that leads to a node, less what a later question makes needless."""
        path = trees.path(node)
        tightest = {
            (int(trees.feature[split]), child == split + 1): split
            for split, child in pairwise(path)
        }
        conditions = [self.condition(trees, split, yes) for (_, yes), split in tightest.items()]
        name = self.writer.notation.name
        return name(" and ").join(conditions) or name("always")

    def winners(self, tree: Trees, nodes: Ints) -> Ints:
        """The class that the model gives in each of these nodes, were it a leaf."""
        return self.writer.model.rule.decide(tree.as_scores(tree.shares(nodes))).labels

    def rules(self, tree: Trees) -> Iterator[str]:
        """A line for each leaf."""
        classes, arrow = self.writer.classes, self.writer.either("→", r"\Rightarrow")
        winners = self.winners(tree, np.arange(len(tree.feature)))
        for leaf in np.flatnonzero(~tree.is_split).tolist():
            checkpoint()
            counts, winner = tree.counts[:, leaf], winners[leaf]
            tally = self.writer.notation.name(f" ({counts[winner]} of {counts.sum()})")
            yield f"{self.rule(tree, leaf)} {arrow} {classes[winner]}{tally}"

    @cached_property
    def terms(self) -> list[Term]:
        """In a product, x′ stands for x measured from its centre."""
        variables, notation = self._variables, self.writer.notation
        terms = list(variables)
        polynomial = Polynomial(len(variables), self.writer.model.settings.degree)
        for term in polynomial.terms[len(variables) :]:
            factors = [(self._centred(variables[i]), power) for i, power in Counter(term).items()]
            name = notation.times.join(notation.power(x, n) if n > 1 else x for x, n in factors)
            unit = math.prod(variables[index].unit for index in term)
            if not 1e-290 < unit < 1e290:
                name, unit = name + notation.name(" (rescaled)"), 1.0
            terms.append(Term(name, unit))
        return terms

    def definitions(self) -> list[str]:
        """Of the names in the terms that are not the data's own."""
        writer, model, lines = self.writer, self.writer.model, list[str]()
        if self._columns is None:
            on_plane = replace(writer, model=replace(model, steps=model.steps[:2]))
            lines += on_plane.sums(["u", "v"], np.eye(2), np.zeros(2))
        for each in self._variables * (model.settings.degree > 1):
            if each.origin:
                digits = fewest_digits(abs(each.origin), 1e-6 * each.unit, 1)
                sign, centre = "-" if each.origin > 0 else "+", writer.notation.number(digits)
                lines.append(f"{self._centred(each)} = {each.name} {sign} {centre}")
        return lines

    def _centred(self, variable: Term) -> str:
        primed = self.writer.either(f"{variable.name}′", f"{{{variable.name}'}}")
        return primed if variable.origin else variable.name

    @cached_property
    def _columns(self) -> list[int] | None:
        """The columns that the model sees, unless it mixes them."""
        model = self.writer.model
        if model.projection is None:
            return list(range(len(model.features)))
        matrix = model.projection.matrix
        columns: list[int] = matrix.argmax(1).tolist()
        return columns if np.array_equal(matrix, np.eye(matrix.shape[1])[columns]) else None

    @cached_property
    def _variables(self) -> list[Term]:
        if self._columns is None:
            return [Term("u"), Term("v")]
        return list(map(self._column, self._columns))

    def _column(self, index: int) -> Term:
        model, name = self.writer.model, self.writer.name
        spread, centre = float(model.scale.spread[index]), float(model.scale.centre[index])
        if (found := model.encoding.indicated(index)) is None:
            return Term(name(model.features[index]), spread, centre)
        indicates = name(found[0].name), name(found[0].categories[found[1]])
        return Term(f"[{name(model.features[index])}]", spread, centre, indicates)
