"""How columns become numbers: a category is one 0/1 indicator for each value after its first."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.core.arrays import Floats, blocks
from engine.core.caching import cached_property
from engine.core.errors import InputError
from engine.core.typed_numbers import typed_number
from engine.core.wording import quoted


@dataclass(frozen=True)
class Variable:
    """A column that is a feature: numbers, unless it has `categories`.

    `blanks` are codes, such as 999, that stand for a missing value in it.
    """

    name: str
    categories: tuple[str, ...] = ()
    blanks: tuple[str, ...] = ()

    @property
    def terms(self) -> list[str]:
        return [f"{self.name}={each}" for each in self.categories[1:]] or [self.name]

    def typed(self, text: str, fills: bool) -> float:
        """The cell for a number or a category's name. No text is a blank, if the model `fills`."""
        if text in self.categories:
            return float(self.categories.index(text))
        if not text.strip() or text.strip() in self.blanks:
            if fills:
                return np.nan
            raise InputError(f"{quoted(self.name)} needs a value, as blanks are not filled in.")
        if self.categories:
            raise InputError(f"{quoted(text)} is not a category of {quoted(self.name)}.")
        return typed_number(text)


@dataclass(frozen=True)
class Encoding:
    """Cells have a column per variable, with a category as its position. Points have one per term.

    A blank is NaN: as a cell, and in all of its terms.
    """

    variables: tuple[Variable, ...]

    @staticmethod
    def of_numbers(names: Sequence[str]) -> "Encoding":
        return _of_numbers(tuple(names))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @cached_property
    def terms(self) -> tuple[str, ...]:
        return tuple(term for variable in self.variables for term in variable.terms)

    @cached_property
    def spans(self) -> list[slice]:
        """Each variable's terms."""
        ends = np.cumsum([0, *(len(variable.terms) for variable in self.variables)]).tolist()
        return list(map(slice, ends, ends[1:]))

    @cached_property
    def has_categories(self) -> bool:
        return any(variable.categories for variable in self.variables)

    def indicated(self, term: int) -> tuple[Variable, int] | None:
        """The variable and the position of the category, if this term is an indicator."""
        for variable, span in zip(self.variables, self.spans, strict=True):
            if variable.categories and span.start <= term < span.stop:
                return variable, term - span.start + 1
        return None

    def encode(self, columns: Sequence[Floats]) -> Floats:
        """From the cells of each variable to points."""
        points = np.empty((len(columns[0]), len(self.terms)))
        for rows in blocks(*points.shape):
            terms = []
            for variable, column in zip(self.variables, columns, strict=True):
                cells = column[rows][None]
                if variable.categories:
                    # Nought times a blank keeps it one.
                    cells = (cells == np.arange(1, len(variable.categories))[:, None]) + 0 * cells
                terms.append(cells)
            points[rows] = np.vstack(terms).T
        return points

    def decode(self, points: Floats) -> list[Floats]:
        """From points to the cells of each variable."""
        return [
            points[:, span] @ np.arange(1.0, len(each.categories))
            if each.categories
            else points[:, span.start]
            for each, span in zip(self.variables, self.spans, strict=True)
        ]

    def typical(self, points: Floats) -> Floats:
        """The point of each variable's median or commonest category, blanks aside."""
        cells = []
        for variable, column in zip(self.variables, self.decode(points), strict=True):
            known = column[~np.isnan(column)]
            if not len(known):
                cells.append(0.0)
            elif variable.categories:
                cells.append(float(np.bincount(known.astype(np.intp)).argmax()))
            else:
                cells.append(float(np.median(known)))
        return self.point_of(cells)

    def point_of(self, cells: Sequence[float]) -> Floats:
        point: Floats = self.encode(list(np.array(cells, float)[:, None]))[0]
        return point

    def nearest_cells(self, point: Floats) -> list[float]:
        """One point's cells. If it lies between categories, it gets the one with most weight."""
        return [
            float(np.argmax([1 - point[span].sum(), *point[span]]))
            if each.categories
            else float(point[span.start])
            for each, span in zip(self.variables, self.spans, strict=True)
        ]

    def texts(self, points: Floats) -> list[list[str]]:
        """Each variable's cells as they are written. A blank is empty."""
        return [
            ["" if cell != cell else each.categories[int(cell)] for cell in cells.tolist()]
            if each.categories
            else ["" if cell != cell else repr(cell) for cell in cells.tolist()]
            for each, cells in zip(self.variables, self.decode(points), strict=True)
        ]


@lru_cache(maxsize=8)
def _of_numbers(names: tuple[str, ...]) -> Encoding:
    """Every edit makes new data, which need not work its encoding out again."""
    return Encoding(tuple(map(Variable, names)))


def filled(points: Floats, fill: Floats | None) -> Floats:
    """With each blank taken from the point `fill`."""
    if fill is None or not (gaps := np.isnan(points)).any():
        return points
    return np.where(gaps, fill, points)
