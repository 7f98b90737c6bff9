"""One column, gathered chunk by chunk both as numbers and as a few distinct texts."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress, tee

import msgspec
import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.caching import cached_property
from engine.core.limits import MAX_MAGNITUDE
from engine.core.typed_numbers import parse_number
from engine.files.tables.cells import NO_LABEL, NO_NUMBER, tidied
from engine.files.tables.formats.raw import WorkbookNumber

MOST_TEXTS = 1000

# A JSON parser reads full-precision numbers exactly, and several times faster than `float`.
_JSON = msgspec.json.Decoder(list[float | None])
_NULLS = dict.fromkeys(NO_NUMBER, "null")
# Finds a point that cannot be a thousands separator.
_DECIMAL_POINT = re.compile(r"\.(?:(?!\d{3}\b)|(?<=\d{4}\.)|(?<!\d\.)|(?<=\D0\.))")
# A letter that no spelling of a number has, not even 1e5 or infinity.
_LETTER = re.compile(r"[^\W\d_einfty]", re.IGNORECASE)
_NOT_PLAIN = re.compile(r"[^-+.,\deE ]")


def _plain_numbers(cells: Sequence[str], text: str) -> Floats | None:
    """Parse `text`, the cells joined by commas, if it holds only plain numbers."""
    try:
        numbers = _JSON.decode(f"[{text}]")
    except (msgspec.MsgspecError, UnicodeError):
        if _NOT_PLAIN.search(text.replace("null", "")):
            return None
        try:
            numbers = list(map(float, text.replace("null", "nan").split(",")))
        except ValueError:
            return None
    return np.array(numbers, float) if len(numbers) == len(cells) else None


class Column:
    """Call `add` with each chunk of cells, then `close`."""

    def __init__(self, name: str, heading: str, decimal: str | None, is_workbook: bool) -> None:
        # The text of each row that is `wordy`.
        self.words: list[str] = []
        # The heading is the name as the header gives it, which may be nothing.
        self.name, self.heading = name, heading
        # The values that the file lists for the column, in their order.
        self.declared: list[str] = []
        self.values: Floats = np.empty(0)
        # Rows that hold a word, and the texts of the first that could not be read.
        self.wordy: Bools = np.empty(0, bool)
        self.unreadable: dict[int, str] = {}
        # The decimal mark that the cells prove, and whether some prove the other one.
        self.mark = decimal or ""
        self.mixed = False
        # For each mark, the rows spelt like 1,234 and the first such spelling.
        self.doubtful: dict[str, tuple[list[Ints], str]] = {}
        # `codes` index into `texts`, which is None once there are too many.
        self.texts: dict[str, int] | None = {}
        self.codes: Ints = np.empty(0, np.int16)
        # Equal words share one string.
        self._spellings: dict[str, str] = {}
        self._is_workbook, self._size = is_workbook, 0
        self._values: list[Floats] = []
        self._wordy: list[Bools] = []
        self._codes: list[Ints] = []

    def add(self, cells: Sequence[str]) -> None:
        if self.texts is not None:
            for text in dict.fromkeys(cells):
                self.texts.setdefault(text, len(self.texts))
            if len(self.texts) > MOST_TEXTS:
                self.texts, self._codes = None, []
            else:
                self._codes.append(np.fromiter(map(self.texts.get, cells), np.int16, len(cells)))
        stored, typed = [], cells
        if self._is_workbook:
            stored = [row for row, cell in enumerate(cells) if type(cell) is WorkbookNumber]
            typed = ["0" if type(cell) is WorkbookNumber else cell for cell in cells]
        wordy = np.zeros(len(cells), bool)
        values = self._parse_together(typed)
        # If there are few different cells, `_parse_each` is as quick: it reads each of them once.
        if values is None and self.texts is None:
            values = self._parse_around_words(typed, wordy)
        if values is None:
            values = self._parse_each(typed, wordy)
        if stored:
            values[stored] = [float(cells[row]) for row in stored]
        huge = np.abs(values) > MAX_MAGNITUDE
        values[huge] = np.nan
        wordy |= huge
        if wordy.any():
            self.words += map(self._spellings.setdefault, *tee(compress(cells, wordy.tolist())))
            if len(self._spellings) > MOST_TEXTS:
                self._spellings.clear()
        for row in np.flatnonzero(wordy)[: MOST_TEXTS - len(self.unreadable)].tolist():
            self.unreadable[self._size + row] = cells[row].strip()
        self._values.append(values)
        self._wordy.append(wordy)
        self._size += len(cells)

    def _parse_together(self, cells: Sequence[str]) -> Floats | None:
        """The quick way, for plain numbers and gaps with one decimal mark."""
        for attempt in (cells, map(_NULLS.get, cells, cells)):
            text = ",".join(attempt)
            mark = "." if "." in text else ""
            if self.mark == "," or (not self.mark and text.count(",") >= len(cells)):
                if mark:
                    return None
                text = "\0".join(map(_NULLS.get, cells, cells))
                mark = "," if "," in text else ""
                text = text.replace(",", ".").replace("\0", ",")
            values = _plain_numbers(cells, text)
            if values is None:
                continue
            if mark and not self.mark:
                if _DECIMAL_POINT.search("," + text):
                    self.mark = mark
                else:
                    marked = np.array([mark in cell for cell in cells]) & ~np.isnan(values)
                    self._doubt(mark, np.flatnonzero(marked), cells)
            return values
        return None

    def _parse_around_words(self, cells: Sequence[str], wordy: Bools) -> Floats | None:
        """The quick way again, with gaps in place of the cells that are plainly words."""
        lettered = np.fromiter(map(bool, map(_LETTER.search, cells)), bool, len(cells))
        rest = list(cells)
        for row in np.flatnonzero(lettered).tolist():
            wordy[row], rest[row] = cells[row].strip() not in NO_NUMBER, ""
        return self._parse_together(rest)

    def _parse_each(self, cells: Sequence[str], wordy: Bools) -> Floats:
        places = {text: place for place, text in enumerate(dict.fromkeys(cells))}
        codes = np.fromiter(map(places.get, cells), np.intp, len(cells))
        numbers = [parse_number(text) for text in places]
        for number in filter(None, numbers):
            if number.mark and not number.ambiguous:
                self.mark = self.mark or number.mark
                self.mixed |= number.mark != self.mark
        for mark in {n.mark for n in numbers if n and n.ambiguous} - {self.mark}:
            doubtful = np.array([bool(n and n.ambiguous and n.mark == mark) for n in numbers])
            self._doubt(mark, np.flatnonzero(doubtful[codes]), cells)
        pairs = zip(places, numbers, strict=True)
        wordy[:] = np.array([not n and text.strip() not in NO_NUMBER for text, n in pairs])[codes]
        return np.array([number.value if number else np.nan for number in numbers])[codes]

    def _doubt(self, mark: str, rows: Ints, cells: Sequence[str]) -> None:
        if len(rows):
            parts, _ = self.doubtful.setdefault(mark, ([], cells[rows[0]].strip()))
            parts.append(self._size + rows)

    def close(self, size: int) -> None:
        """Join the chunks, and keep the first `size` rows."""
        self.values = np.concatenate([self.values, *self._values])[:size]
        self.wordy = np.concatenate([self.wordy, *self._wordy])[:size]
        self.codes = np.concatenate([self.codes, *self._codes])[:size]
        self._values, self._wordy, self._codes = [], [], []
        self.unreadable = {row: text for row, text in self.unreadable.items() if row < size}

    @cached_property
    def numbers(self) -> Floats:
        """The values that could be read."""
        gaps = np.isnan(self.values)
        return self.values[~gaps] if gaps.any() else self.values

    @cached_property
    def is_empty(self) -> bool:
        return not len(self.numbers) and not self.unreadable and not self.levels

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers. Many different words among them make it a column of codes."""
        numbers, words = len(self.numbers), int(self.wordy.sum())
        few_kinds = len(set(self.unreadable.values())) <= 5
        return numbers > 0 and words <= (numbers if few_kinds else numbers / 5)

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and bool((self.numbers == np.rint(self.numbers)).all())

    @cached_property
    def _labels(self) -> Counter[str]:
        """The rows in each class, if the column were the label."""
        texts, labels = self.texts or {}, Counter[str]()
        for text, count in zip(texts, np.bincount(self.codes).tolist(), strict=False):
            if count and (tidied(text) not in NO_LABEL or tidied(text) in self.declared):
                labels[tidied(text)] += count
        return labels

    @property
    def levels(self) -> int:
        """How many classes the column would give, counted up to just past `MOST_TEXTS`."""
        return MOST_TEXTS + 1 if self.texts is None else len(self._labels)

    @property
    def is_mostly_unlabelled(self) -> bool:
        return 2 * self._labels.total() < len(self.values)
