"""Array types, and the block size that keeps long loops in cache and cancellable."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.jobs import checkpoint

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

_NUMBERS_PER_BLOCK = 1 << 17
# A share of a number that can be rounding alone, after many sums.
ROUNDING = 1e-12


def blocks(count: int, width: int = 1) -> Iterator[slice]:
    """Cut `count` items of `width` numbers each into slices, stopping if the job is cancelled."""
    size = max(16, _NUMBERS_PER_BLOCK // max(width, 1))
    for start in range(0, count, size):
        checkpoint()
        yield slice(start, min(start + size, count))


def allocate(rows: int, columns: int) -> Floats:
    """An unfilled table. A large one is claimed from the system bit by bit, between checkpoints.

    Filling it column by column would claim a huge page for every row at once.
    """
    table = np.empty((rows, columns))
    if table.size > 16 * _NUMBERS_PER_BLOCK:
        for part in blocks(table.size):
            table.reshape(-1)[part.start] = 0
    return table


def gather(table: Floats, rows: Ints) -> Floats:
    """`table[rows]`, cancellably. The transpose of a table with long rows gives another such."""
    width = table.shape[1]
    if table.flags.c_contiguous:
        taken: Floats = np.empty((len(rows), width))
        for part in blocks(len(rows), width):
            taken[part] = table.take(rows[part], 0)
        return taken
    taken = allocate(width, len(rows))
    for part in blocks(len(rows), width):
        taken[:, part] = (
            table.T.take(rows[part], 1) if table.flags.f_contiguous else table[rows[part]].T
        )
    return taken.T


def sample_rows(count: int, most: int) -> Ints:
    """At most this many of the rows, the same ones each time, in order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def without_residue(values: Floats, beside: Floats | float) -> Floats:
    """With 0 for what rounding alone leaves over from numbers of the size `beside`."""
    return np.where(np.abs(values) < ROUNDING * np.abs(beside), 0.0, values)


def is_row(rows: Ints, count: int) -> Bools:
    """Mark row `rows[n]` in each column n of a table with `count` rows."""
    marks: Bools = np.arange(count, dtype=rows.dtype)[:, None] == rows
    return marks
