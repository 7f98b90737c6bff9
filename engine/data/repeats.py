"""Rows that repeat one another, which flatter any model that can remember a point."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Ints
from engine.data.dataset import Dataset, row_hashes
from engine.data.edits import Edit, Remove
from engine.data.notices import Notice, Remedy

_LEAST_SHARE, _FEWEST = 0.05, 5


def _repeats(data: Dataset) -> Ints:
    """The rows that equal an earlier one, in their features and their class."""
    keys = row_hashes(data.points) + data.labels.astype(np.uint64)
    firsts = np.unique(keys, return_index=True)[1]
    return np.delete(np.arange(len(data)), firsts)


@dataclass(frozen=True)
class _RemoveRepeats:
    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        return Remove(_repeats(data)).apply(data)


def repeat_notices(data: Dataset) -> list[Notice]:
    least = max(_FEWEST, _LEAST_SHARE * len(data))
    # Equal rows draw equal tickets, which are much quicker to compare.
    tickets = np.sort(data.tickets)
    may_repeat = np.count_nonzero(tickets[1:] == tickets[:-1]) >= least
    if not may_repeat or (count := len(_repeats(data))) < least:
        return []
    text = (
        f"{count:,} of the {len(data):,} rows repeat another row. A point that is left out of "
        "training then finds its own copy there, so the cross-validated and test scores are too "
        "good if the copies are not separate cases."
    )
    return [Notice("repeated-rows", text, Remedy("Remove the repeats", edit=_RemoveRepeats()))]
