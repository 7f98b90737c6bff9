"""With many features, products in single precision find who may be among the nearest."""

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.core.jobs import checkpoint

# Single precision holds squared lengths up to this with room to spare.
_LARGEST = 1e30
# The ranks of so many points for so many queries stay in the processor's cache.
_POINTS_AT_ONCE = 1024
QUERIES_AT_ONCE = 256


class Shortlister:
    """Ranks points p by |p|² / 2 − p · q, which sorts as their Euclidean distance from q does."""

    def __init__(self, points: Floats) -> None:
        """`points` have a row each."""
        total, width = points.shape
        self._centre = np.median(points[:: 1 + total // 100], axis=0)
        # Shuffled, so that the first few already say roughly how near the nearest are.
        self._order = np.random.default_rng(0).permutation(total)
        self._table = np.empty((total, width + 1), np.float32)
        with np.errstate(over="ignore"):
            for block in blocks(total, width):
                centred = self._table[block, :-1]
                centred[:] = points[self._order[block]] - self._centre
                self._table[block, -1] = np.einsum("nf,nf->n", centred, centred) / 2
        self._fits = self._table[:, -1].max() < _LARGEST

    def shortlists(self, queries: Floats, count: int) -> tuple[Ints, Ints] | None:
        """A padded row per query that includes its `count` nearest, and the rows' own lengths.

        None if rounding leaves too many in doubt.
        """
        offsets = self._centre[:, None] - queries
        squares = np.einsum("fn,fn->n", offsets, offsets)
        if not (self._fits and squares.max() < _LARGEST):
            return None
        weights = np.vstack([offsets, np.ones(len(squares))], dtype=np.float32)
        total, asked = len(self._table), len(squares)
        # Deal the points into groups, and keep the best rank of each.
        groups = min(total, max(32, 8 * count))
        best = np.full((groups, asked), np.inf, np.float32)
        size, places, kept = max(4, _POINTS_AT_ONCE // groups) * groups, [], []
        for number, start in enumerate(range(0, total, size), 1):
            checkpoint()
            ranks = self._table[start : start + size] @ weights
            dealt = ranks[: len(ranks) // groups * groups].reshape(-1, groups, asked)
            np.minimum(best, dealt.min(0, initial=np.inf), out=best)
            # The limit can only fall, and does so ever more slowly.
            if number.bit_count() == 1:
                limit = self._limit(best, count, squares)
            within = np.flatnonzero(ranks <= limit)
            if len(within) > asked * (2 * count + size // 16):
                return None
            places.append(within + start * asked)
            kept.append(ranks.take(within))
        point, query = np.divmod(np.concatenate(places), asked)
        stays = np.concatenate(kept) <= self._limit(best, count, squares)[query]
        point, query = point[stays], query[stays]
        lengths = np.bincount(query, minlength=asked)
        if lengths.max() > 2 * count + total // 16:
            return None
        rows = np.zeros((asked, lengths.max()), np.intp)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = self._order[point[query.argsort()]]
        return rows, lengths

    def _limit(self, best: Floats, count: int, squares: Floats) -> Floats:
        """No query's `count` nearest rank above this, since that many groups have one below."""
        limit = np.partition(best.T, count - 1)[:, count - 1]
        # A rank r is off by at most `rounding` × (|p|² + |q|² / 2), and |p|² ≤ 4 |q|² + 4 r.
        rounding = (len(self._centre) + 8) * float(np.finfo(np.float32).eps)
        widened: Floats = limit + 10 * rounding * (squares + np.abs(limit)) + 1 / _LARGEST
        return widened.astype(np.float32)
