"""The label and the features of a table: as the options say, else as guessed."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field

import numpy as np

import engine.files.tables.vocabulary as vocabulary
from engine.core.errors import InputError
from engine.core.limits import MAX_CATEGORIES, MAX_CLASSES, MAX_FEATURES, MAX_INDICATOR_CELLS
from engine.core.wording import quoted
from engine.files.tables.cells import is_number
from engine.files.tables.meaning.classes import check_label
from engine.files.tables.options import OptionError, TableOptions, resolve
from engine.files.tables.structure.columns import MOST_TEXTS, Column
from engine.files.tables.structure.scan import Scan

_ROWS_TO_JUDGE_WIDTH = 10
_MOST_GUESSED_CATEGORIES = 30
_LONGEST_SCALE = 12
_CONVINCING = 1.0
_CLEAR_LEAD = 1.0
_DATE = re.compile(r"\d{1,4}[-./]\d\d?[-./]\d{1,4}")
_WITH_UNIT = re.compile(r"[-+]?[\d.,]+\s?[^\d\s.,]\S{0,9}(?<!\d)")


@dataclass
class Roles:
    """Column indices. `unused` gives the reason for each column that the guess left out.

    `rivals` could have been the label too, and it is `doubtful` if the guess was close or weak.
    The options say that the `marked` columns are categories.
    """

    label: int | None = None
    features: list[int] | None = None
    unused: dict[int, str] = field(default_factory=dict)
    rivals: list[int] = field(default_factory=list)
    doubtful: bool = False
    marked: frozenset[int] = frozenset()

    def choose(self, names: Sequence[str], options: TableOptions) -> None:
        """Take the columns that the options name."""
        self.marked = frozenset(resolve(name, names, "categorical") for name in options.categorical)
        if options.label is not None:
            self.label = resolve(options.label, names, "label")
        if options.features is None:
            return
        features = [resolve(feature, names, "features") for feature in options.features]
        if not features:
            raise OptionError("features", "Choose at least one feature.")
        _check_count(len(features))
        for place, index in enumerate(features):
            if index == self.label or index in features[:place]:
                again = "the label and a feature" if index == self.label else "a feature twice"
                raise OptionError("features", f"{quoted(names[index])} cannot be {again}.")
        self.features = features

    def wanted(self) -> list[int] | None:
        """The columns that must be read, or None for all."""
        return None if self.label is None or not self.features else [self.label, *self.features]

    def check_early(self, scan: Scan) -> None:
        """Refuse what is past the limits without reading to the end."""
        if self.label is not None:
            check_label(scan.columns[self.label])
        # A few of the columns may yet prove to be ids or the label.
        most = MAX_FEATURES + 10
        if self.features is None and len(scan.names) > most:
            rows = scan.first_rows[:_ROWS_TO_JUDGE_WIDTH]
            numeric = sum(all(map(is_number, cells)) for cells in zip(*rows, strict=True))
            if numeric > most:
                _check_count(numeric, "numeric columns")

    def guess(self, scan: Scan) -> tuple[int, list[int]]:
        """Fill in what was not chosen. After an error, whatever could be guessed is still set."""
        if len(scan.names) == 1:
            raise InputError(
                f"The table has one column, {quoted(scan.names[0])}. It needs a column of numbers "
                "and one of classes, with commas, semicolons, tabs or spaces between them."
            )
        ids = set() if self.wanted() else find_ids(scan)
        for index in self.features or ():
            column = scan.columns[index]
            if not (len(column.numbers) or 0 < column.levels <= MAX_CATEGORIES):
                text = next(iter(column.unreadable.values()), "")
                held = f"text, such as {quoted(text)}, with over {MAX_CATEGORIES} different values"
                message = f"The feature {quoted(column.name)} holds {held if text else 'nothing'}."
                raise OptionError("features", message)
        try:
            if self.label is None:
                taken = set(self.features or ()) | self.marked
                self.label, self.rivals, self.doubtful = guess_label(scan, taken, ids)
        finally:
            if self.features is None:
                self.features, self.unused = _guess_features(scan, self.label, ids, self.marked)
        if not self.features:
            label = quoted(scan.names[self.label])
            needed = f"a column of numbers or of categories as well as the label {label}"
            raise OptionError("features", f"The table needs {needed}, and has none.")
        _check_count(len(self.features))
        check_label(scan.columns[self.label])
        return self.label, self.features


def _check_count(count: int, things: str = "features") -> None:
    if count > MAX_FEATURES:
        message = f"The table has {count:,} {things}, and the limit is {MAX_FEATURES} features."
        raise OptionError("features", f"{message} Choose some of them (--features).")


def guess_label(scan: Scan, taken: Set[int], ids: Set[int]) -> tuple[int, list[int], bool]:
    """The likeliest column not `taken` as a feature, its rivals, and whether it is in doubt."""
    if scan.layout.declared.label is not None and scan.layout.declared.label not in taken:
        return scan.layout.declared.label, [], False
    free = {i: c for i, c in scan.columns.items() if i not in taken and not c.is_empty}
    # Row numbers, names and stray notes do not count as the first or last column.
    places = [i for i, c in scan.columns.items() if i not in ids and _is_substantial(c)] or [-1]
    headings = {column.heading.lower() for column in scan.columns.values()}
    # Where many features are text, a last column of two numbers is as likely a label as they are.
    many_texts = sum(not scan.columns[i].is_numeric for i in places if i in free) > 2
    scores, unwanted = {}, ids | scan.layout.declared.ignored
    for index, column in free.items():
        named = name_score(column, headings)
        text = not column.is_numeric or index in scan.layout.declared.categorical
        last = index == places[-1]
        contents = _contents_score(column, text, named, last, scan.complete)
        if contents is not None:
            place = 3 if last else 1.5 if index == places[0] else 0
            place += last and many_texts and not text and column.levels == 2
            scores[index] = named + contents + place - 8 * (index in unwanted)
    if not scores:
        raise OptionError(
            "label",
            f"No column looks like classes: text or whole numbers with at most {MAX_CLASSES} "
            "different values, which is the limit. Add one, or choose the label column (--label).",
        )
    best, *others = sorted(scores, key=lambda index: (scores[index], index), reverse=True)
    weak = scores[best] < _CONVINCING and bool(others or not taken)
    close = any(scores[best] - scores[index] < _CLEAR_LEAD for index in others)
    # The only column of numbers is needed as a feature.
    numeric = [index for index, column in scan.columns.items() if column.is_numeric]
    # Measurements with a fraction are no rivals, however few values they take.
    unwanted |= {i for i in numeric if not (scan.columns[i].is_whole or weak or close)}
    unwanted |= {i for i in others if free[i].levels < 2 or free[i].is_mostly_unlabelled}
    return best, [i for i in others if i not in unwanted and numeric != [i]], weak or close


def is_named_as_label(column: Column) -> bool:
    return not vocabulary.LABELS.isdisjoint(vocabulary.words(column.heading))


def _is_substantial(column: Column) -> bool:
    all_different = column.levels > MOST_TEXTS or column.levels == len(column.values) > 5
    return column.is_numeric or not (all_different or column.is_mostly_unlabelled)


def name_score(column: Column, headings: Set[str]) -> float:
    words = vocabulary.words(column.heading)
    if column.heading.lower() == "y":
        return -1.5 if "x" in headings else 5
    for known, alone, among_others in (
        (vocabulary.LABELS, 7, 4),
        (vocabulary.OUTCOMES, 6.5, 2),
        (vocabulary.GROUPINGS, 3, 1.5),
        (vocabulary.COVARIATES, -3, -1),
    ):
        if known.intersection(words):
            return alone if len(words) == 1 else among_others
    return 2 if words[:1] in (["is"], ["has"]) else 0


def _contents_score(
    column: Column, text: bool, named: float, last: bool, complete: bool
) -> float | None:
    """None if the column cannot be the label."""
    rows, levels = len(column.values), column.levels
    if levels > MAX_CLASSES:
        # A refusal is better than classes taken from a column that was not meant for them.
        meant = named >= 7 or (text and (last or named > 5) and levels <= min(rows / 2, MOST_TEXTS))
        return 0 if meant else None
    if not levels or not (text or column.is_whole or named > 5 or 4 * levels <= rows):
        return None
    if levels == rows > 8 and not text and named <= 0:
        return None
    score = 2.5 if text else 0 if column.is_whole else -3
    if text and all(_DATE.match(cell) for cell in column.unreadable.values() or [""]):
        score = -3
    if levels == 1 and complete and rows > 1:
        return score - 5
    if levels == rows > 3:
        score -= 5
    elif 2 * levels > rows > 5 or (levels > 12 and not text):
        score -= 1.5
    if text and column.is_mostly_unlabelled:
        score -= 5
    # Tables are often sorted by class.
    runs = 1 + np.count_nonzero(column.codes[1:] != column.codes[:-1])
    return score + (1 if runs == levels and 3 * levels <= rows else 0)


def find_ids(scan: Scan) -> set[int]:
    columns = {} if scan.raw.verbatim else scan.columns
    return {index for index, c in columns.items() if c.is_whole and _is_id(scan, index)}


def holds_categories(scan: Scan, index: int) -> bool:
    """Text, values that the file declares, or a few counts among words such as "more"."""
    column = scan.columns[index]
    if column.levels > MAX_CATEGORIES:
        return False
    if not column.is_numeric or index in scan.layout.declared.categorical:
        return True
    is_short_scale = column.is_whole and column.levels <= _LONGEST_SCALE
    words = [word for word in column.words if word.strip() not in scan.options.blanks]
    return is_short_scale and len(words) >= max(3, len(column.values) / 10)


def _guess_features(
    scan: Scan, label: int | None, ids: Set[int], marked: Set[int]
) -> tuple[list[int], dict[int, str]]:
    """The features, and a reason for each other column that holds something."""
    others = [i for i, c in scan.columns.items() if i != label and (c.heading or not c.is_empty)]
    reasons = {i: reason for i in others if (reason := _objection(scan, i, label, ids))}
    reasons = {index: reason for index, reason in reasons.items() if index not in marked}
    features = [index for index in others if index not in reasons]
    widths = {i: scan.columns[i].levels - 1 for i in features if holds_categories(scan, i)}
    room = min(MAX_FEATURES - len(features) + len(widths), MAX_INDICATOR_CELLS // len(scan.lines))
    while widths and sum(widths.values()) > room:
        widest = max(widths, key=lambda index: (widths[index], index))
        reasons[widest] = "too many categories"
        features.remove(widest)
        del widths[widest]
    if not features:
        # A doubtful feature is better than none.
        barred = scan.layout.declared.ignored | {i for i in ids if _is_named_as_id(scan.columns[i])}
        features = [i for i in others if scan.columns[i].is_numeric and i not in barred]
    return features, {index: reason for index, reason in reasons.items() if index not in features}


def _objection(scan: Scan, index: int, label: int | None, ids: Set[int]) -> str | None:
    column, rows = scan.columns[index], len(scan.lines)
    if not column.is_numeric or index in scan.layout.declared.categorical:
        return _objection_to_categories(scan, index, label)
    if scan.raw.verbatim:
        return None
    # R and pandas leave the row names without a heading, and these may repeat or be like 7.1.
    unnamed = [i for i, other in scan.columns.items() if not other.heading and not other.is_empty]
    if index in ids or (index == 0 and unnamed == [0]):
        return "row numbers or ids"
    if index in scan.layout.declared.ignored:
        return "not marked as features"
    if 2 * len(column.numbers) < rows and (rows >= 20 or not column.heading):
        return "mostly empty"
    if label is not None and is_named_as_label(column) and _recodes(column, scan.columns[label]):
        return "the label again"
    return None


def _objection_to_categories(scan: Scan, index: int, label: int | None) -> str | None:
    column, declared = scan.columns[index], scan.layout.declared
    texts, rows = [*column.unreadable.values()], len(column.values)
    if column.is_empty or not column.levels:
        return "empty"
    if index in declared.ignored:
        return "not marked as features"
    if label is not None and _recodes(column, scan.columns[label]):
        return "the label again"
    if index in declared.categorical and column.levels > 1:
        return "too many categories" if column.levels > MAX_CATEGORIES else None
    is_few = 1 < column.levels <= min(_MOST_GUESSED_CATEGORIES, rows / 2)
    is_scale = is_few and column.levels <= _LONGEST_SCALE
    if texts and not is_scale and all(map(_WITH_UNIT.fullmatch, texts)):
        return f"numbers with text in the same cell, such as {quoted(texts[0])}"
    if column.levels == 1:
        return "one value"
    if not is_few or _is_named_as_id(column) or all(map(_DATE.match, texts)):
        return "text"
    if index == 0 and not column.heading and scan.layout.header:
        return "row numbers or ids"
    return "mostly empty" if column.is_mostly_unlabelled else None


def _recodes(column: Column, label: Column) -> bool:
    if column.texts is None or label.texts is None or column.levels != label.levels:
        return False
    pairs = column.codes.astype(np.int32) * len(label.texts) + label.codes
    return bool(np.count_nonzero(np.bincount(pairs)) == label.levels < len(pairs))


def _is_named_as_id(column: Column) -> bool:
    words = vocabulary.words(column.heading)
    ends = {*words[:1], *words[-1:], "".join(words)}
    return bool(ends & vocabulary.IDS) or column.heading in ("#", "№", "Unnamed: 0")


def _is_id(scan: Scan, index: int) -> bool:
    """Judge a column of whole numbers."""
    column = scan.columns[index]
    numbers, words = column.numbers, vocabulary.words(column.heading)
    if _is_named_as_id(column):
        return True
    count = len(numbers)
    if column.texts is not None and column.levels < 0.85 * count:
        return False
    if index == 0 and not column.heading and scan.layout.header:
        return True
    # A sample keeps the sort short.
    sample = numbers[:50_000]
    distinct = len(np.unique(sample)) / len(sample)
    span = numbers.max() - numbers.min() + 1
    steps = np.diff(numbers)
    rising, unbroken = bool((steps > 0).all()), bool((steps == 1).all())
    if words and words[-1] in vocabulary.SERIALS and distinct >= 0.85:
        only_serial_words = set(words) <= vocabulary.SERIALS and words != ["n"]
        return only_serial_words or rising or bool(numbers.min() >= 10_000)
    headings = {other.heading for other in scan.columns.values()}
    # Alone, X and X1 are what R calls row numbers that it has read back.
    pairs = ({"X", "Y"}, {"X1", "X2"})
    axis = column.heading in ("x", "y", "x1", "x2") or any(
        column.heading in pair and pair <= headings for pair in pairs
    )
    if axis or vocabulary.MEASURES.intersection(words):
        return False
    # A short table typed by hand may well have 1, 2, 3 as one of its two coordinates.
    enough = 20 if len(scan.names) <= 3 else 10 if column.heading else 5
    if unbroken and numbers[0] in (0, 1) and count >= enough:
        return True
    if distinct == 1 and count >= 20 and span <= 1.25 * count:
        # Marks too may be all different and close together, but they are few, and start anywhere.
        from_one = numbers.min() <= 1 and (rising or span == count)
        return bool(from_one or (unbroken and index == 0) or count > 100 or numbers.min() > 1000)
    return index == 0 and not column.heading and distinct >= 0.85 and _are_long_codes(scan, column)


def _are_long_codes(scan: Scan, column: Column) -> bool:
    """Long numbers that, unlike prices, are not round, beside several far smaller measurements."""
    numbers = column.numbers[:1000]
    others = [c.numbers[:1000] for c in scan.columns.values() if c is not column and c.is_numeric]
    if len(numbers) < 20 or len(others) < 3 or np.mean(numbers % 10 == 0) > 0.5:
        return False
    return bool(np.median(numbers) >= 100 * max(1000, *(np.median(np.abs(o)) for o in others)))
