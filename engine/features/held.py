"""Where a plane of columns holds the columns that are not its axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import ROUNDING
from engine.core.errors import InputError
from engine.core.limits import MAX_MAGNITUDE
from engine.core.typed_numbers import typed_number
from engine.core.wording import listed, quoted
from engine.data.encoding import Encoding, Variable
from engine.features.steps import Summary
from engine.settings.hold import hold_values

_MOST_NAMED = 6
# A slider reaches no further from the mean, or one wild value would take up all of it.
_DEVIATIONS = 15
_FEWEST_STOPS = 60


@dataclass(frozen=True)
class Held:
    """A column, held at the cell that was `chosen` or else at the `usual` one.

    That is its mean, or the position of its commonest category. Its cells run from `low` to `high`.
    """

    variable: Variable
    first_term: int
    usual: float
    low: float
    high: float
    chosen: float | None = None

    @property
    def cell(self) -> float:
        return self.usual if self.chosen is None else self.chosen

    @property
    def text(self) -> str:
        """A mean has just the digits that matter within the column's range."""
        if self.variable.categories or self.chosen is not None:
            return cell_text(self.variable, self.cell)
        size = abs(self.usual) / min(self.high - self.low or abs(self.usual) or 1.0, 1000)
        digits = min(12, 4 + int(math.log10(max(size, 1))))
        usual = 0.0 if abs(self.usual) < ROUNDING * (self.high - self.low) else self.usual
        return cell_text(self.variable, float(f"{usual:.{digits}g}"))

    def stops(self) -> list[float]:
        """Round numbers that span the column, for a slider."""
        reach = abs(self.usual) or 1.0
        is_flat = self.high - self.low <= 1e-9 * reach * bool(self.usual) + 1e-300
        low, high = (self.usual - reach, self.usual + reach) if is_flat else (self.low, self.high)
        widest = (high - low) / _FEWEST_STOPS
        unit = 10.0 ** math.floor(math.log10(widest))
        step = next((unit * digit for digit in (5, 2) if unit * digit <= widest), unit)
        multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
        return [float(f"{multiple * step:.12g}") for multiple in multiples]


def cell_text(variable: Variable, cell: float) -> str:
    return variable.categories[int(cell)] if variable.categories else f"{cell:z.12g}"


def typed_cell(variable: Variable, text: str) -> float:
    """A number, or the position of a category."""
    if not (names := variable.categories):
        if not abs(number := typed_number(text)) <= MAX_MAGNITUDE:
            raise InputError(f"Type a number between -{MAX_MAGNITUDE:g} and {MAX_MAGNITUDE:g}.")
        return number
    alike = [name for name in names if name.strip().casefold() == text.strip().casefold()]
    if text not in names and len(alike) != 1:
        raise InputError(f"{quoted(text)} is not one of its categories, {listed(names)}.")
    return names.index(text if text in names else alike[0])


def usual_cells(encoding: Encoding, summary: Summary) -> list[Held]:
    """Every column, where it is held unless the user says otherwise."""
    found = []
    for variable, span in zip(encoding.variables, encoding.spans, strict=True):
        term = span.start
        if variable.categories:
            shares = np.round([1 - summary.mean[span].sum(), *summary.mean[span]], 9)
            found.append(Held(variable, term, float(shares.argmax()), 0, len(shares) - 1))
        else:
            mean, reach = float(summary.mean[term]), _DEVIATIONS * float(summary.deviation[term])
            low, high = float(summary.low[term]), float(summary.high[term])
            found.append(
                Held(variable, term, mean, max(low, mean - reach), min(high, mean + reach))
            )
    return found


def held_at(columns: Sequence[Held], hold: str) -> tuple[Held, ...]:
    """As the setting `hold` says. What it says of other columns, or of other kinds, is ignored."""
    values = hold_values(hold)

    def chosen(variable: Variable) -> float | None:
        try:
            return typed_cell(variable, values[variable.name]) if variable.name in values else None
        except InputError:
            return None

    return tuple(replace(each, chosen=chosen(each.variable)) for each in columns)


def slice_caption(columns: Sequence[Held]) -> str:
    """It names all the held columns or, of many, those that were moved."""
    moved = [each for each in columns if each.chosen is not None]
    named = columns if len(columns) <= _MOST_NAMED else moved[:_MOST_NAMED]
    parts = [", ".join(f"{each.variable.name} = {each.text}" for each in named)] if named else []
    if (more := len(moved) - len(named)) > 0:
        parts.append(f"{more} more at chosen values")
    if rest := [each for each in columns if each.chosen is None and each not in named]:
        kinds = {"commonest value" if each.variable.categories else "mean" for each in rest}
        usual = " or ".join(sorted(kinds, reverse=True))
        others = (
            "the other feature" if len(rest) == 1 else f"each of the other {len(rest)} features"
        )
        parts.append(f"{others} at its {usual}")
    return f"The regions are a slice, with {', and '.join(parts)}." if parts else ""
