"""Coefficients with their Wald statistics, for the window, the report and other programs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, NamedTuple, Self

from engine.data.notices import Notice
from engine.insight.reports.findings import NumberTable
from engine.insight.sheet import NOTHING, Cell, Sheet, figure
from engine.model.standard_errors import StandardErrors

_Z_95 = NormalDist().inv_cdf(0.975)
NO_ERRORS = Notice("no-errors", "The model's file holds no standard errors.")
_ERRORS_TO_COME = Notice("errors-to-come", "The standard errors are being worked out…")
_TITLES = {
    "estimate": "Estimate",
    "se": "Std. error",
    "z": "z",
    "p": "p",
    "low": "95% from",
    "high": "95% to",
    "odds_ratio": "Odds ratio",
}
_HELP = {
    "estimate": "The change in the log-odds for one more of the term, in the data's own units.",
    "se": "How much the estimate would vary from sample to sample.",
    "z": "The estimate divided by its standard error.",
    "p": "The chance of a z this far from 0, to either side, if the true coefficient were 0.",
    "low": "The estimate less 1.96 standard errors.",
    "high": "The estimate plus 1.96 standard errors.",
    "odds_ratio": "What one more of the term multiplies the odds by. For an intercept, the odds "
    "where every term is 0.",
}


def _exp(power: float) -> float | None:
    return math.exp(power) if abs(power) < 700 else None


class Estimate(NamedTuple):
    """None is a number that cannot be given. A `cause` says why there is no standard error."""

    term: str
    estimate: float
    se: float | None = None
    z: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None
    odds_ratio: float | None = None
    cause: str | None = None

    @classmethod
    def of(cls, term: str, value: float, error: float | str | None, has_odds: bool) -> Self:
        if isinstance(error, str):
            return cls(term, value, cause=error)
        ratio = _exp(value) if has_odds else None
        if error is None:
            return cls(term, value, odds_ratio=ratio)
        z, reach = value / error, _Z_95 * error
        p = math.erfc(abs(z) / math.sqrt(2))
        return cls(term, value, error, z, p, value - reach, value + reach, ratio)


class Equation(NamedTuple):
    name: str
    rows: Sequence[Estimate]
    meaning: str


class FittedPart(NamedTuple):
    """What was fitted at once: the whole model, or one binary model of a strategy."""

    equations: Sequence[Equation]
    errors: StandardErrors | None

    @property
    def summary(self) -> str:
        errors = self.errors
        return "" if errors is None else f"Deviance {errors.deviance:,.2f}, AIC {errors.aic:,.2f}"


@dataclass(frozen=True)
class CoefficientTable:
    parts: Sequence[FittedPart]
    notices: Sequence[Notice]

    @property
    def equations(self) -> list[Equation]:
        return [equation for part in self.parts for equation in part.equations]

    def awaiting_errors(self) -> Self:
        """For a fit whose standard errors, if it can have any, are yet to be worked out."""
        notices = [_ERRORS_TO_COME if each is NO_ERRORS else each for each in self.notices]
        return replace(self, notices=notices)

    @property
    def is_unfinished(self) -> bool:
        return _ERRORS_TO_COME in self.notices

    @property
    def _columns(self) -> list[str]:
        has_errors = any(part.errors for part in self.parts)
        return list(_TITLES) if has_errors else ["estimate", "odds_ratio"]

    def records(self) -> list[dict[str, Any]]:
        return [{"equation": e.name, **row._asdict()} for e in self.equations for row in e.rows]

    def cells(self) -> Iterator[Sequence[str | float | None]]:
        """Everything at full precision, under a header."""
        yield "Equation", "Term", *_TITLES.values(), "Note", "Deviance", "AIC"
        for equations, errors in self.parts:
            totals = (errors.deviance, errors.aic) if errors else (None, None)
            yield from ((each.name, *row, *totals) for each in equations for row in each.rows)

    def number_tables(self) -> Iterator[NumberTable]:
        for part in self.parts:
            for _, rows, meaning in part.equations:
                columns = [
                    (_TITLES[name], [_written(row, name) for row in rows]) for name in self._columns
                ]
                summary = f" ({part.summary})" if part.errors and len(self.parts) > 1 else ""
                yield NumberTable(meaning + summary, [row.term for row in rows], columns)

    def sheet(self, index: int) -> Sheet:
        """One of the `equations`, for the screen."""
        columns = self._columns
        headers = [Cell(_TITLES[name], help=_HELP[name]) for name in columns]
        rows: list[list[str | Cell]] = [
            [row.term, *(_shown(row, name) for name in columns)]
            for row in self.equations[index].rows
        ]
        return Sheet(["Term", *headers], rows)


def _written(row: Estimate, column: str) -> str | float:
    value: float | None = getattr(row, column)
    if value is None:
        return (column == "se" and row.cause) or "-"
    if column == "p":
        return f"{value:.3g}" if value > 1e-300 else "<1e-300"
    return f"{value:.4g}" if column == "z" else value


def _shown(row: Estimate, column: str) -> Cell:
    value: float | None = getattr(row, column)
    if value is None:
        return Cell((column == "se" and row.cause) or NOTHING)
    if column == "p":
        text = f"{value:.4f}" if value >= 1e-4 else "<0.0001"
    elif column == "odds_ratio" and 0 < abs(value - 1) < 0.01:
        # Enough digits to tell it from 1.
        text = figure(value, min(2 - math.floor(math.log10(abs(value - 1))), 12))
    else:
        text = figure(round(value, 2), 4) if column == "z" else figure(value, 4)
    return Cell(text, help=f"{value:.10g}" if value or column != "p" else "<1e-300")
