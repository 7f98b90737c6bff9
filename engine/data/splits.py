"""Stratified, seeded ways to set points aside. None depends on the order of the rows."""

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.limits import MAX_CLASSES, MAX_ROWS
from engine.data.dataset import Dataset, scramble

FOLDS = 5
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


def folds(data: Dataset, seed: int) -> Ints:
    """Deal the points into five folds, or one each if there are fewer.

    A class's only point gets fold −1: it is always trained on and never tested, since no model
    could predict a class that it has not seen.
    """
    order = _shuffled(data, 2**31 + seed)
    order = order[data.counts[data.labels[order]] > 1]
    dealt = np.full(len(data), -1, np.int8)
    dealt[order] = np.arange(len(order)) % FOLDS
    return dealt
