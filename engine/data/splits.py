"""Stratified, seeded ways to set points aside. None depends on the order of the rows."""

from typing import Literal

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.errors import InputError
from engine.core.limits import MAX_CLASSES, MAX_REFITS, MAX_REFITTED_ROWS, MAX_ROWS
from engine.data.dataset import Dataset, scramble

FOLDS = 5
FoldCount = int | Literal["loo"]
_CLASS_BITS, _ROW_BITS = MAX_CLASSES.bit_length(), MAX_ROWS.bit_length()


def _shuffled(data: Dataset, seed: int) -> Ints:
    """The rows class by class, in a random order within each class."""
    luck = scramble(data.tickets.astype(np.uint64) + (np.uint64(seed) << np.uint64(32)))
    # Class, luck and row share one number: sorting those is many times quicker than an argsort.
    keys = (luck >> np.uint64(_CLASS_BITS + _ROW_BITS) << np.uint64(_ROW_BITS)) | np.arange(
        len(data), dtype=np.uint64
    )
    keys |= data.labels.astype(np.uint64) << np.uint64(64 - _CLASS_BITS)
    keys.sort()
    return (keys & np.uint64(2**_ROW_BITS - 1)).astype(np.intp)


def held_out(data: Dataset, share: float, seed: int) -> Bools:
    """Mark `share` of each class as test points, always leaving one to train on."""
    marks = np.zeros(len(data), bool)
    if share and len(data):
        order = _shuffled(data, seed)
        for start, count in zip(data.counts.cumsum() - data.counts, data.counts, strict=True):
            marks[order[start : start + max(0, min(int(share * count + 0.5), count - 1))]] = True
    return marks


def affordable_rows(data: Dataset, most_rows: int, most_cells: int) -> int:
    """How many of the points stay within both limits."""
    return min(len(data), most_rows, most_cells // len(data.features))


def in_sample(data: Dataset, size: int, seed: int) -> Bools:
    """Mark about `size` points. Each class keeps its share, and at least one point."""
    return ~held_out(data, 1 - size / len(data) if size < len(data) else 0, seed)


def sample_of(data: Dataset, size: int, seed: int) -> Dataset:
    return data.subset(in_sample(data, size, seed)) if size < len(data) else data


def fold_count(data: Dataset, wanted: FoldCount) -> int:
    spare = int(data.counts[data.counts > 1].sum())
    return spare if wanted == "loo" else min(wanted, spare)


def check_refits(data: Dataset, wanted: FoldCount, nested: bool = False) -> None:
    """Refuse what would take hours. If `nested`, each fold has a cross-validation of its own."""
    count = fold_count(data, wanted)
    most = min(MAX_REFITS, MAX_REFITTED_ROWS // max(len(data), 1))
    most = int(most**0.5) if nested else most
    if count > most:
        what = "Leave-one-out" if count == fold_count(data, "loo") else "Cross-validation"
        inside = ", and a setting cross-validated inside each fold" * nested
        raise InputError(
            f"{what} would take too long: with {len(data):,} points{inside}, the limit is "
            f"{most:,} folds. Choose fewer folds (--folds)."
        )


def folds(data: Dataset, seed: int, wanted: FoldCount = FOLDS) -> Ints:
    """Deal the points into so many folds, or one each if there are fewer.

    A class's only point gets fold −1: it is always trained on and never tested, since no model
    could predict a class that it has not seen.
    """
    check_refits(data, wanted)
    order = _shuffled(data, 2**31 + seed)
    order = order[data.counts[data.labels[order]] > 1]
    dealt = np.full(len(data), -1, np.int32)
    dealt[order] = np.arange(len(order)) % max(fold_count(data, wanted), 1)
    return dealt


def fold_sizes(dealt: Ints) -> Ints:
    return np.bincount(dealt[dealt >= 0])
