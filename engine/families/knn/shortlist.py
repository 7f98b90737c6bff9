"""With many features, one matrix product in single precision finds who may be among the nearest."""

import numpy as np

from engine.core.arrays import Floats, Ints, blocks

# Single precision holds squared lengths up to this with room to spare.
_LARGEST = 1e30


class Shortlister:
    """Ranks points p by |p|² / 2 − p · q, which sorts as their Euclidean distance from q does."""

    def __init__(self, features: Floats) -> None:
        width, total = features.shape
        self._centre = np.median(features[:, :: 1 + total // 100], axis=1, keepdims=True)
        self._table = np.empty((width + 1, total), np.float32)
        with np.errstate(over="ignore"):
            for block in blocks(total, width // 8):
                points = self._table[:-1, block]
                np.subtract(features[:, block], self._centre, out=points, casting="same_kind")
                self._table[-1, block] = np.einsum("fn,fn->n", points, points) / 2
        self._fits = self._table[-1].max() < _LARGEST

    def shortlists(self, queries: Floats, count: int) -> tuple[Ints, Ints] | None:
        """A padded row per query that includes its `count` nearest, and the rows' own lengths.

        None if rounding leaves too many in doubt.
        """
        offsets = self._centre - queries
        squares = np.einsum("fn,fn->n", offsets, offsets)
        if not (self._fits and squares.max() < _LARGEST):
            return None
        ranks = np.vstack([offsets, np.ones(len(squares))], dtype=np.float32).T @ self._table
        # Deal the points into groups. `count` of these have a member that ranks within the limit.
        total = ranks.shape[1]
        groups = min(total, max(256, 8 * count))
        best = ranks[:, : total // groups * groups].reshape(len(ranks), -1, groups).min(1)
        limit = np.partition(best, count - 1)[:, count - 1]
        # A rank r is off by at most `rounding` × (|p|² + |q|² / 2), and |p|² ≤ 4 |q|² + 4 r.
        rounding = (len(queries) + 8) * float(np.finfo(np.float32).eps)
        limit = limit + 10 * rounding * (squares + np.abs(limit)) + 1 / _LARGEST
        places = np.flatnonzero(ranks <= limit.astype(np.float32)[:, None])
        lengths = np.diff(places.searchsorted(np.arange(len(ranks) + 1) * total))
        if lengths.max() > 2 * count + total // 16:
            return None
        rows = np.zeros((len(ranks), lengths.max()), np.intp)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = places % total
        return rows, lengths
