"""A quicker way for the commonest case: equal votes and Euclidean distances on a flat plane.

There the difference of two squared distances is linear in the position. So one point beats
another all over a tile if it does so at the four corners, and one matrix product gives the keys
in all parts of a tile. Keys have single precision, and a difference within a margin proves nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.caching import cached_property
from engine.families.knn.lists import Lists, batches
from engine.families.knn.search import look_up, norm, repeat
from engine.families.knn.space import Space
from engine.families.knn.vote_bounds import VoteBounds
from engine.families.knn.voting import TIE, Ballot, count, kth_distances
from engine.model.rules import Decision, Rule
from engine.model.strategies import OneVsRest
from engine.regions.tiles import Tiles

# What single precision can do to the difference of two keys, relative to the largest in a tile.
_ROUNDING = 16 * float(np.finfo(np.float32).eps)
# In pixels. Farther points, or a coarser blur, leave too few digits to tell pixels apart.
_FARTHEST, _MOST_BLUR = 1e5, 1e-3
_HUGE = np.float32(1e28)
# A tile's list is held twenty times over, and worked on without a pause.
_MOST_POINTS = 50_000


@dataclass(frozen=True, eq=False)
class FlatSpace:
    """Lengths are in pixels, each `unit` long, and positions count from the view's middle.

    `steps` turns a position into coordinates. A point's key there is its column of the `table`
    times (row, column, 1), plus the squared length of those coordinates.
    """

    space: Space
    unit: float
    steps: Floats
    table: Floats

    @classmethod
    def of(cls, space: Space) -> "FlatSpace | None":
        """None where it does not apply, or would not be quicker."""
        index, view = space.index, space.view
        is_plain = index.metric == "euclidean" and not index.weighted and index.group_count == 1
        if not (is_plain and view.is_straight and index.k <= index.padding <= _MOST_POINTS):
            return None
        steps = view.slopes * 2 / [view.viewport.height, view.viewport.width]
        unit = float(norm(steps, "euclidean").max())
        lengths = np.sqrt(np.square(space.coordinates).sum(0) + space.base)
        ordered, lengths[-1] = np.sort(lengths[:-1]), 0
        is_far = ordered[index.k - 1] >= _FARTHEST * unit or ordered[-1] >= _FARTHEST**2 * unit
        # Rounded keys cannot order a crowd within one pixel, or prove that two points tie.
        is_crowd = ordered[index.padding * 3 // 4] - ordered[index.padding // 4] < unit
        has_heaps = 2 * np.count_nonzero(ordered[1:] == ordered[:-1]) > len(ordered)
        if is_far or is_crowd or has_heaps or space.blur >= _MOST_BLUR * unit:
            return None
        slopes = -2 * (steps.T / unit) @ (space.coordinates / unit)
        return cls(space, unit, steps / unit, np.vstack([slopes, (lengths / unit) ** 2]))

    def bounds(
        self, tiles: Tiles, larger: Tiles, parents: Ints, lists: Lists
    ) -> Iterator[tuple[Ints, VoteBounds]]:
        """For `tiles` cut from `larger` ones with these lists. Their other parts count as −1."""
        side = larger.size // tiles.size
        down, across = (tiles.corners - larger.corners.take(parents, 1)) // tiles.size
        places = np.full((side**2, len(larger)), -1)
        places[down * side + across, parents] = np.arange(len(tiles))
        for batch in batches(lists.counts[0], side**2):
            keys = _Keys(self, larger, lists, batch, tiles.size, has_corners=True)
            yield places.take(batch, 1).ravel(), _CornerBounds(keys)

    def samples(self, tiles: Tiles, lists: Lists, batch: Ints, size: int) -> Ballot:
        """The vote in each part of a batch of tiles, for shading: a near tie counts as a tie."""
        keys = _Keys(self, tiles, lists, batch, size)
        return keys.ballot(keys.kth + keys.margin)

    def decide(self, tiles: Tiles, lists: Lists, batch: Ints, rule: Rule) -> tuple[Decision, Bools]:
        """For each pixel of a batch of tiles. Marks the tiles where rounding changed none."""
        keys = _Keys(self, tiles, lists, batch, 1)
        ballot, is_clear = keys.ballot(keys.kth), keys.following > keys.kth + keys.margin
        for each in (ballot, ballot.claim) if isinstance(rule, OneVsRest) else (ballot,):
            tied, nearest = each.ties
            is_clear[tied] &= count(nearest <= nearest.min(0) + keys.margin[tied]) == 1
        return self.space.index.decide_ballot(ballot, rule), is_clear.reshape(-1, len(batch)).all(0)


@cache
def _spots(size: int, part: int) -> Floats:
    """(row, column, 1) from a tile's middle: for its parts' middles, then for their corners."""
    middles = (np.indices((size // part,) * 2).reshape(2, -1).T + 0.5) * part - size / 2
    corners = np.array([[0, 0], [-1, -1], [-1, 1], [1, -1], [1, 1]]) * (part - 1) / 2
    spots = np.ones((5, len(middles), 3), np.float32)
    spots[..., :2] = middles + corners[:, None]
    return spots


class _Keys:
    """The keys of a batch of tiles' candidates, in the `middles` and `corners` of square parts.

    The columns have every tile's first part, then every tile's second. Tiles are whole squares,
    even at the view's edge.
    """

    def __init__(
        self,
        flat: FlatSpace,
        tiles: Tiles,
        lists: Lists,
        batch: Ints,
        size: int,
        has_corners: bool = False,
    ) -> None:
        self._flat, self._half, self._size = flat, (tiles.size - 1) / 2, size
        view, self._spots = tiles.viewport, _spots(tiles.size, size)[: 5 if has_corners else 1]
        self.parts, self.rows = self._spots.shape[1], lists.padded(batch)
        middle = np.array([[view.height - 1], [view.width - 1]]) / 2
        self._places = tiles.corners.take(batch, 1) + (self._half - middle)
        self._terms, self._taken, self._margin = self._small_terms()
        self.margin, self._counted = (
            repeat(self._margin, self.parts),
            lists.counted_in(batch, self.parts),
        )
        keys = self._at_spots()
        self.middles, self.corners = keys[0], keys[1:]
        self.kth, self.following = kth_distances(self.middles, flat.space.index.k, self._counted)

    def _small_terms(self) -> tuple[Floats, Floats, Floats]:
        """The table for each tile's middle, what was taken off to keep it small, and the margin."""
        flat, half, places = self._flat, self._half, self._places
        terms, is_real = look_up(flat.table, self.rows), self.rows != flat.space.index.padding
        farthest = np.sqrt(terms[2].max(0)) + np.abs(places).sum(0) + 2 * half
        terms[2] += terms[0] * places[0] + terms[1] * places[1]
        taken = terms[:, 0].copy()
        terms = (terms - taken[:, None]).astype(np.float32)
        terms *= is_real
        down, across, level = np.abs(terms).max(1)
        largest = level + half * (down + across)
        # A ballot takes keys for distances, so they must be positive.
        lift = 1.01 * largest + 1e-6
        terms[2] += lift + _HUGE * ~is_real
        taken[2] -= lift
        leeway = 2 * flat.space.blur / flat.unit + 4 * TIE * farthest
        margin = _ROUNDING * lift + leeway * (2 * farthest + leeway)
        return terms, taken, margin.astype(np.float32)

    def _at_spots(self) -> Floats:
        """Either way keeps the longer side of the lists contiguous."""
        sets, length = len(self._spots), len(self.rows)
        if self.rows.flags.c_contiguous:
            keys: Floats = self._spots[:, None] @ self._terms.swapaxes(0, 1)
            return keys.reshape(sets, length, -1)
        keys = self._spots.reshape(-1, 3) @ self._terms.swapaxes(1, 2).reshape(3, -1)
        return keys.reshape(sets, -1, length).swapaxes(1, 2)

    def ballot(self, kth: Floats) -> Ballot:
        return self._flat.space.index.ballot(self.middles, self.rows, kth, self._counted)

    def reach(self) -> Floats:
        """For each part, in the space's own units."""
        flat, spots = self._flat, self._spots[0]
        squares = np.square(flat.steps @ (spots[:, :2, None] + self._places)).sum(1)
        kth = np.sqrt(self.kth + (spots @ self._taken + squares).ravel() + 2 * self.margin)
        across = norm(np.abs(flat.steps).sum(1), "euclidean") * (self._size - 1)
        reach: Floats = (kth + across) * flat.unit + 4 * flat.space.blur
        return reach

    def never_first(self, ballot: Ballot) -> Bools:
        """Those whom one of their own class beats all over the whole tile."""
        each = np.arange(len(self._margin))
        firsts = np.where(ballot.is_class[..., : len(each)], self._terms[2], np.inf).argmin(1)
        own = self._terms[:, firsts, each].reshape(3, -1)
        places = ballot.labels[:, : len(each)] * np.intp(len(each)) + each
        down, across, level = self._terms - look_up(own, places)
        marks: Bools = level > (np.abs(down) + np.abs(across)) * self._half + self._margin
        return repeat(marks, self.parts)


class _CornerBounds(VoteBounds):
    def __init__(self, keys: _Keys) -> None:
        self._keys, self.rows, self.reach = keys, repeat(keys.rows, keys.parts), keys.reach()

    @cached_property
    def ballot(self) -> Ballot:
        return self._keys.ballot(self._keys.kth)

    @cached_property
    def maybe(self) -> Bools:
        keys = self._keys
        inner = (keys.middles <= keys.kth).astype(np.float32)
        worst = (keys.corners * inner).max(1, keepdims=True)
        marks: Bools = (keys.corners <= worst + keys.margin).any(0)
        return marks

    @cached_property
    def surely(self) -> Bools:
        keys = self._keys
        return _beat(keys.corners, keys.middles >= keys.following, keys.margin)

    def countable(self) -> Bools:
        keys = self._keys
        inside = _beat(keys.corners, keys.middles >= keys.kth, keys.margin)
        return inside & keys.never_first(self.ballot)

    def _is_nearer(self, tiles: Ints, own: Bools, rivals: Bools) -> Bools:
        keys = self._keys
        return count(_beat(keys.corners.take(tiles, 2), rivals, keys.margin[tiles]) & own) > 0


def _beat(corners: Floats, others: Bools, margin: Floats) -> Bools:
    """Those who beat all the `others` all over a tile."""
    best = (corners + _HUGE * ~others).min(1, keepdims=True)
    marks: Bools = (corners < best - margin).all(0)
    return marks
