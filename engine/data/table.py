"""A whole table, with the columns and the rows that are not in use."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.caching import cached_property
from engine.core.limits import MAX_CATEGORIES, MAX_MAGNITUDE
from engine.core.typed_numbers import parse_number
from engine.data.order import natural_order

Cell = float | str | None


def number_text(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def number_in(text: str) -> float:
    """NaN unless the text is a number that can be used."""
    number = parse_number(text)
    return number.value if number and abs(number.value) <= MAX_MAGNITUDE else np.nan


def split_cells(cells: Sequence[Cell], places: dict[str, int]) -> tuple[Floats, Ints]:
    """Their numbers, and their texts' codes. A new text is added to `places`."""
    if str not in set(map(type, cells)):
        return np.array(cells, float), np.full(len(cells), -1, np.int32)
    codes = [places.setdefault(c, len(places)) if isinstance(c, str) else -1 for c in cells]
    numbers = np.array([None if isinstance(c, str) else c for c in cells], float)
    return numbers, np.array(codes, np.int32)


class Categories(NamedTuple):
    """`codes` index into `names`, and are −1 for a blank. `are_ranked` if that order is meant."""

    names: tuple[str, ...]
    codes: Ints
    are_ranked: bool


@dataclass(frozen=True, eq=False)
class TableColumn:
    """A cell is a number, or else the text that its code picks, or else a blank (NaN and −1).

    Cells that read as one of the `blanks` count as blank. `order` lists its categories, if someone
    has declared them. `doubt` says why it cannot be read as numbers, if it cannot.
    """

    name: str
    numbers: Floats
    codes: Ints
    texts: Sequence[str] = ()
    is_categorical: bool = False
    order: tuple[str, ...] = ()
    blanks: tuple[str, ...] = ()
    doubt: str = ""

    @classmethod
    def of_numbers(cls, name: str, numbers: Floats) -> "TableColumn":
        return cls(name, numbers, np.broadcast_to(np.int32(-1), len(numbers)))

    @classmethod
    def of_texts(cls, name: str, codes: Ints, texts: Sequence[str]) -> "TableColumn":
        return cls(name, np.broadcast_to(np.nan, len(codes)), codes, texts, is_categorical=True)

    @classmethod
    def of_cells(cls, name: str, cells: Sequence[Cell]) -> "TableColumn":
        places: dict[str, int] = {}
        return cls(name, *split_cells(cells, places), [*places])

    def cells(self, rows: slice | Ints) -> list[Cell]:
        pairs = zip(self.numbers[rows].tolist(), self.codes[rows].tolist(), strict=True)
        return [self.texts[code] if code >= 0 else n if n == n else None for n, code in pairs]

    def taken(self, rows: Ints) -> "TableColumn":
        """Row −1 is a new, blank one."""
        numbers, codes = np.append(self.numbers, np.nan), np.append(self.codes, -1)
        return replace(self, numbers=numbers[rows], codes=codes[rows].astype(np.int32))

    def _by_text(self, values: Sequence[object], otherwise: object) -> Floats:
        """Look each cell's text up in `values`."""
        found: Floats = np.array([*values, otherwise])[self.codes]
        return found

    def as_numbers(self) -> tuple[Floats, Bools]:
        """The values, NaN for a blank, and where a cell is a word that is not a blank."""
        values, is_word = self.numbers, np.zeros(len(self.numbers), bool)
        if self.texts:
            read = self._by_text(list(map(number_in, self.texts)), np.nan)
            values = np.where(self.codes < 0, values, read)
            is_word = np.isnan(values) & self._by_text(
                [t not in self.blanks for t in self.texts], False
            )
        if self.blanks:
            values = np.where(np.isin(values, list(map(number_in, self.blanks))), np.nan, values)
        return values, is_word

    @cached_property
    def categories(self) -> Categories | None:
        """None if there are more than anyone would call categories."""
        known = self.numbers[~np.isnan(self.numbers)]
        used = np.flatnonzero(np.bincount(self.codes + 1, minlength=1)[1:])[: 50 * MAX_CATEGORIES]
        # A sample shows most columns of measurements for what they are, without a long sort.
        if len(np.unique(known[: 50 * MAX_CATEGORIES])) > MAX_CATEGORIES + len(self.blanks):
            return None
        values = np.unique(known)
        spelt = list(map(number_text, values[: 50 * MAX_CATEGORIES].tolist()))
        present = {*spelt, *(self.texts[code] for code in used)} - set(self.blanks)
        if len(present) > MAX_CATEGORIES:
            return None
        names, are_ranked = natural_order(present)
        if present <= set(self.order):
            names, are_ranked = [name for name in self.order if name in present], True
        places = {name: place for place, name in enumerate(names)}
        of_numbers = np.array([*(places.get(text, -1) for text in spelt), -1])
        of_texts = self._by_text([places.get(text, -1) for text in self.texts], -1)
        codes = np.where(self.codes < 0, of_numbers[values.searchsorted(self.numbers)], of_texts)
        return Categories(tuple(names), codes.astype(np.int16), are_ranked)

    @cached_property
    def stray_words(self) -> tuple[str, ...]:
        """The few texts that keep it from being all numbers, such as a code for "missing"."""
        counts = np.bincount(self.codes + 1, minlength=1)[1:]
        words: set[str] = set()
        has_numbers = not np.isnan(self.numbers).all()
        for code in np.flatnonzero(counts).tolist():
            if not np.isnan(number_in(text := self.texts[code])):
                has_numbers = True
            elif text not in self.blanks:
                words.add(text)
            if len(words) > 3:
                return ()
        return tuple(sorted(words)) * has_numbers


@dataclass(frozen=True, eq=False)
class WholeTable:
    """`features` and `label` are positions among the `columns`.

    The rows `aside` are not among the data's points, for want of a value or a label. `account` is
    what the reader said of them, with their lines in the file. It lasts until the columns change.
    """

    columns: tuple[TableColumn, ...]
    features: tuple[int, ...]
    label: int
    tickets: Ints | None = None
    aside: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    account: str = ""

    def __len__(self) -> int:
        return len(self.columns[0].codes)

    def __bool__(self) -> bool:
        """A table with no rows still has its columns."""
        return True

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)
