"""The training points as seen from the view, and how their distances can change across a tile.

A key is a number that sorts as the distance does: its square for the Euclidean metric, else the
distance itself. Far from the data all distances grow together, which hides that their order
stays. So keys are bounded after taking off the key of an anchor, a point among the voters.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.families.knn.fast import VotingIndex
from engine.families.knn.search import look_up, norm
from engine.regions.field import Field

Range = tuple[Floats, Floats]


class Sight(NamedTuple):
    """Candidates as seen from the middles of tiles that reach `spread` to either side."""

    offsets: Floats
    keys: Floats
    base: Floats
    spread: Floats


def _euclidean_range(sight: Sight, anchor: Floats) -> Range:
    """A difference of squared distances is linear in the query."""
    apart = sight.offsets - anchor
    np.abs(apart, out=apart)
    apart *= 2 * sight.spread
    slack = apart.sum(0)
    return sight.keys - slack, sight.keys + slack


def _ranges_by_feature(sight: Sight, anchor: Floats) -> Range:
    """|point − q| − |anchor − q| is monotonic in q, so its extremes are at the tile's ends."""
    ends = -sight.spread, sight.spread
    one, other = (np.abs(sight.offsets - end) - np.abs(anchor - end) for end in ends)
    return np.minimum(one, other), np.maximum(one, other)


def _manhattan_range(sight: Sight, anchor: Floats) -> Range:
    low, high = _ranges_by_feature(sight, anchor)
    return low.sum(0) + sight.base, high.sum(0) + sight.base


def _chebyshev_range(sight: Sight, anchor: Floats) -> Range:
    """Whichever feature sets one of two distances, the other is at least as long in that one."""
    offsets, keys, base, spread = sight
    low, high = _ranges_by_feature(sight, anchor)
    sizes, anchor_sizes = np.abs(offsets), np.abs(anchor)
    least = np.maximum((sizes - spread).max(0), base)
    anchor_least = np.maximum((anchor_sizes - spread).max(0), 0)
    lowest = np.maximum(low, least - (anchor_sizes + spread)).min(0)
    highest = np.minimum(high, sizes + (spread - anchor_least)).max(0)
    highest = np.maximum(highest, base - anchor_least)
    # A distance set by a feature off the plane stands still, so there an anchor only does harm.
    still = ((keys == base) & np.isfinite(base)).any(0)
    if not still.any():
        return lowest, highest
    most = np.maximum((sizes + spread).max(0), base)
    return np.where(still, least, lowest), np.where(still, most, highest)


class Metric(NamedTuple):
    """`key` of a length, `length` of a key, and how the keys of features `join`."""

    key: np.ufunc
    length: np.ufunc
    join: np.ufunc
    key_range: Callable[[Sight, Floats], Range]


_METRICS = {
    "euclidean": Metric(np.square, np.sqrt, np.add, _euclidean_range),
    "manhattan": Metric(np.abs, np.positive, np.add, _manhattan_range),
    "chebyshev": Metric(np.abs, np.positive, np.maximum, _chebyshev_range),
}


@dataclass(frozen=True, eq=False)
class Space:
    """Only the directions that change across the `view` are kept as `coordinates`.

    All others make up a point's `base` key. No distance is off by more than `blur`.
    """

    index: VotingIndex
    view: Field
    coordinates: Floats
    base: Floats
    blur: float

    @property
    def metric(self) -> Metric:
        return _METRICS[self.index.metric]

    def measure(self, rows: Ints, queries: Floats) -> tuple[Floats, Floats, Floats]:
        """The offsets, keys and base keys of these rows, which have a column per query."""
        offsets, base = look_up(self.coordinates, rows), look_up(self.base, rows)
        offsets -= queries[:, None]
        keys = base
        for part in offsets:
            term = self.metric.key(part)
            keys = self.metric.join(keys, term, out=term)
        return offsets, keys, base


def space_for(index: VotingIndex, features: Field) -> Space:
    metric, count = _METRICS[index.metric], index.padding
    moving = np.count_nonzero(features.slopes, axis=1) > 0
    moving[0] |= not moving.any()
    # Only Euclidean distances survive a rotation, which lines the view up with a few axes.
    rotate = index.metric == "euclidean" and moving.sum() > features.slopes.shape[1]
    axes = np.linalg.qr(features.slopes)[0].T if rotate else None
    slopes = features.slopes[moving] if axes is None else axes @ features.slopes
    coordinates, base = np.zeros((len(slopes), count + 1)), np.zeros(count + 1)
    base[count] = np.inf
    for rows in blocks(count, len(moving)):
        offsets = index.features[:, rows] - features.level[:, None]
        if axes is None:
            coordinates[:, rows], rest = offsets[moving], offsets[~moving]
        else:
            coordinates[:, rows] = axes @ offsets
            rest = offsets - axes.T @ coordinates[:, rows]
        if len(rest):
            base[rows] = metric.join.reduce(metric.key(rest))
    nothing = np.zeros(len(slopes))
    view = replace(features, level=nothing, slopes=slopes, error=nothing)
    return Space(index, view, coordinates, base, 2 * float(norm(features.error, index.metric)))
