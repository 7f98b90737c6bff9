"""Notices about the rows and cells that a table lacks, each with its remedy."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from engine.core.wording import counted, joined, listed, quoted
from engine.data.columns import ChangeColumns, feature_cells
from engine.data.dataset import Dataset
from engine.data.edits import Edit
from engine.data.notices import Notice, Remedy
from engine.data.table import WholeTable

FILL = Remedy("Fill them in", edit=ChangeColumns(fills=True))
_DROP = Remedy("Leave those rows out", edit=ChangeColumns(fills=False))
_MOST_NOTICES = 2
# A table stays the same through all the edits of its points.
_known: WeakKeyDictionary[WholeTable, tuple[Notice, ...]] = WeakKeyDictionary()


@dataclass(frozen=True)
class _AddBlanks:
    name: str
    codes: tuple[str, ...]

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        columns = data.table.columns if data.table else ()
        before = [code for column in columns if column.name == self.name for code in column.blanks]
        return ChangeColumns(blanks={self.name: [*before, *self.codes]}).apply(data)


def as_blank(name: str, codes: Sequence[str]) -> Remedy:
    """The remedy that takes these codes in a column for missing values."""
    what = codes[0][:12] if len(codes) == 1 else "these"
    return Remedy(f"Treat {what} as blank", edit=_AddBlanks(name, tuple(codes)))


def blank_notices(data: Dataset) -> tuple[Notice, ...]:
    if (table := data.table) is None:
        return ()
    if table not in _known:
        _known[table] = (*_about_rows(table, data.fills), *_about_words(table)[:_MOST_NOTICES])
    return _known[table]


def _about_rows(table: WholeTable, fills: bool) -> list[Notice]:
    if not (len(table.aside) or fills):
        return []
    labels = table.columns[table.label].categories
    assert labels is not None
    counts, is_lost = {}, labels.codes < 0
    for column in (table.columns[index] for index in table.features):
        cells, is_word = feature_cells(column)
        counts[column.name] = int((np.isnan(cells) & ~is_word & (labels.codes >= 0)).sum())
        is_lost |= is_word
    gaps = [f"{count:,} in {quoted(name)}" for name, count in counts.items() if count]
    notices = []
    if len(table.aside):
        causes = [f"blanks: {joined(gaps, len(gaps))}"] * (bool(gaps) and not fills)
        causes += [
            f"{counted(int(is_lost.sum()), 'row')} with no label or an unreadable cell"
        ] * bool(is_lost.any())
        text = (
            table.account or f"Left out {counted(len(table.aside), 'row')} ({'; '.join(causes)})."
        )
        can_fill = len(table.aside) > is_lost.sum()
        notices.append(Notice("rows-skipped", text, FILL if can_fill else None))
    if fills and gaps:
        text = (
            f"Blanks ({joined(gaps, len(gaps))}) are filled in with the training rows' median or "
            "commonest category."
        )
        notices.append(Notice("blanks-filled", text, _DROP))
    return notices


def _about_words(table: WholeTable) -> list[Notice]:
    notices = []
    for index, column in enumerate(table.columns):
        if index != table.label and (words := column.stray_words):
            effect = "is read as categories" if column.is_categorical else "loses those rows"
            effect = effect if index in table.features else "is not used"
            text = f"{quoted(column.name)} has {listed(words)} among its numbers, and {effect}."
            if index in table.features or not column.is_categorical:
                notices.append(Notice("stray-words", text, as_blank(column.name, words)))
    return notices
