"""Outlines of a grid of labels, placed between the samples by asking the labeller itself.

Contouring draws one level of one number. Here any number of labels meet, and neighbours share
their crossings and junctions, so the regions tile the view with no gap and no false sliver.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.core.jobs import checkpoint
from engine.features.plane import Bounds
from engine.regions.polylines import Points, essential, sharpened

# Gives the label of each view position (u, v).
Labeller = Callable[[Floats, Floats], Ints | Bools]

_OUTSIDE = -1
# A cell's corners in turn, as column + row·i. Side s runs from corner s to corner s + 1.
_CORNERS = np.array([0, 1, 1 + 1j, 1j])


@dataclass(frozen=True, eq=False)
class Ring:
    """A closed N × 2 outline; a hole runs the other way. `across` is the label beyond each side."""

    label: int
    points: Floats
    across: Ints

    def borders(self) -> list[Floats]:
        """The stretches along higher labels, so that all rings give each border once."""
        ends = np.flatnonzero(np.diff(self.across > self.label, prepend=False, append=False))
        return [self.points[start : stop + 1] for start, stop in ends.reshape(-1, 2)]


@dataclass(frozen=True)
class Grid:
    """Samples whose outermost rows and columns lie on the bounds. Row 0 is the top.

    A crossing between two samples is narrowed down by this many `halvings`.
    """

    bounds: Bounds
    columns: int
    rows: int
    halvings: int = 7

    @classmethod
    def of_about(cls, samples: float, bounds: Bounds, aspect: float) -> "Grid":
        """A grid with square cells when the view is drawn `aspect` times as wide as high."""
        rows = (samples / aspect) ** 0.5
        return cls(bounds, max(2, round(rows * aspect)), max(2, round(rows)))

    def place(self, spots: Points) -> tuple[Floats, Floats]:
        """The view positions of spots given as column + row·i."""
        u = self.bounds.left + spots.real * (self.bounds.width / (self.columns - 1))
        return u, self.bounds.top - spots.imag * (self.bounds.height / (self.rows - 1))

    def positions(self) -> tuple[Floats, Floats]:
        """Every sample's position, row after row."""
        return self.place((np.arange(self.columns) + 1j * np.arange(self.rows)[:, None]).ravel())


def trace(grid: Grid, labels: Ints | Bools, labeller: Labeller, lowest: int = 0) -> list[Ring]:
    """Outline every label from `lowest` up, given the labeller's answers on the grid."""
    cells = _Cells(grid, labels, labeller)
    cell, entry = np.nonzero(cells.is_crossed & (cells.ahead >= lowest))
    if len(cell) == 0:
        return []
    order, starts = _cycles(cells.successors(cell, entry))
    cell, entry = cell[order], entry[order]
    # Each piece gives its entry point and, if its cell has one, the junction that it turns at.
    turns = cells.is_junction[cell]
    piece = np.repeat(np.arange(len(cell)), 1 + turns)
    is_turn = np.diff(piece, prepend=-1) == 0
    crossings = cells.crossings()
    points = np.where(
        is_turn, cells.junctions(crossings)[cell][piece], crossings[cell, entry][piece]
    )
    beyond = cells.ahead[cell, cells.exits(cell, entry)]
    across = np.where(is_turn, beyond[piece], cells.corners[cell, entry][piece])
    openings = piece.searchsorted(starts)
    points = sharpened(points, is_turn, openings)
    path, firsts = _closed(openings, is_turn)
    pinned = is_turn[path]
    pinned[firsts] = pinned[firsts - 1] = True
    kept = essential(points[path], pinned)
    placed = np.column_stack(grid.place(points[path[kept]]))
    across, cuts = across[path[kept]], [*kept.searchsorted(firsts).tolist(), len(kept)]
    owners = cells.ahead[cell[starts], entry[starts]].tolist()
    return [
        Ring(label, placed[start:stop], across[start : stop - 1])
        for label, start, stop in zip(owners, cuts, cuts[1:], strict=False)
    ]


def _cycles(successors: Ints) -> tuple[Ints, Ints]:
    """List a permutation cycle by cycle, and say where in the list each cycle starts."""
    following: list[int] = successors.tolist()
    order: list[int] = []
    starts = []
    for block in blocks(len(following), 8):
        for piece in range(block.start, block.stop):
            if following[piece] >= 0:
                starts.append(len(order))
            while (after := following[piece]) >= 0:
                order.append(piece)
                following[piece], piece = -1, after
    return np.array(order), np.array(starts)


def _closed(starts: Ints, is_turn: Bools) -> tuple[Ints, Ints]:
    """Indices that walk each ring back to its start, which is a junction if it has one."""
    sizes = np.diff(starts, append=len(is_turn))
    turn = np.maximum.reduceat(np.arange(len(is_turn)) * is_turn, starts)
    firsts = starts + np.arange(len(starts))
    ring = np.repeat(np.arange(len(starts)), sizes + 1)
    steps = np.arange(len(ring)) - firsts[ring] + np.maximum(turn - starts, 0)[ring]
    return starts[ring] + steps % sizes[ring], firsts


class _Cells:
    """The squares between four samples that are not all alike, in a frame of outside samples.

    An outline passes through them in pieces. A piece enters by a side whose ends differ, and
    belongs to the label at that side's far end.
    """

    def __init__(self, grid: Grid, labels: Ints | Bools, labeller: Labeller) -> None:
        self._grid, self._labeller = grid, labeller
        self._last = complex(grid.columns - 1, grid.rows - 1)
        inner = labels.reshape(grid.rows, grid.columns).astype(np.int16)
        framed = np.pad(inner, 1, constant_values=_OUTSIDE)
        views = (framed[:-1, :-1], framed[:-1, 1:], framed[1:, 1:], framed[1:, :-1])
        mixed = (views[0] != views[1]) | (views[0] != views[2]) | (views[0] != views[3])
        self._ids = np.flatnonzero(mixed)
        row, column = np.divmod(self._ids, grid.columns + 1)
        self._origins = (column - 1) + 1j * (row - 1)
        self.corners = np.column_stack([view[row, column] for view in views])
        self.ahead = np.roll(self.corners, -1, 1)
        self.is_crossed = self.corners != self.ahead
        self._bridges = self._find_bridges()
        self.is_junction = (self.is_crossed.sum(1) > 2) & (self._bridges == _OUTSIDE)

    def _inside(self, spots: Points) -> Points:
        columns, rows = spots.real.clip(0, self._last.real), spots.imag.clip(0, self._last.imag)
        return np.asarray(columns + 1j * rows)

    def _ask(self, spots: Points) -> Ints:
        checkpoint()
        if spots.size == 0:
            return np.empty(spots.shape, np.int16)
        labels = self._labeller(*self._grid.place(self._inside(spots).ravel()))
        return labels.astype(np.int16).reshape(spots.shape)

    def _find_bridges(self) -> Ints:
        """The label, if any, that joins two opposite corners through the middle of each cell."""
        is_pair = self.corners[:, :2] == self.corners[:, 2:]
        saddles = np.flatnonzero(self.is_crossed.all(1) & is_pair.any(1))
        middle = self._ask(self._origins[saddles] + (0.5 + 0.5j))
        joins = (is_pair[saddles] & (self.corners[saddles, :2] == middle[:, None])).any(1)
        bridges = np.full(len(self._ids), _OUTSIDE)
        bridges[saddles[joins]] = middle[joins]
        return bridges

    def _neighbours(self, cell: Ints, side: Ints) -> tuple[Ints, Ints]:
        """The same sides, as the cells next door know them."""
        stride = self._grid.columns + 1
        steps = np.array([-stride, 1, stride, -1])
        return self._ids.searchsorted(self._ids[cell] + steps[side]), (side + 2) % 4

    def exits(self, cell: Ints, entry: Ints) -> Ints:
        later = self.is_crossed[cell[:, None], (entry[:, None] + np.arange(1, 4)) % 4]
        is_bridge = self._bridges[cell] == self.ahead[cell, entry]
        sides: Ints = (entry + np.where(is_bridge, 3, 1 + later.argmax(1))) % 4
        return sides

    def successors(self, cell: Ints, entry: Ints) -> Ints:
        """For each of these pieces, which of them comes next."""
        next_cell, next_entry = self._neighbours(cell, self.exits(cell, entry))
        return np.searchsorted(4 * cell + entry, 4 * next_cell + next_entry)

    def crossings(self) -> Points:
        """Where the label changes along each side, found by halving."""
        cell, side = np.nonzero(self.corners > self.ahead)
        label = self.corners[cell, side]
        spots = self._origins[cell] + _CORNERS[side]
        inner = np.flatnonzero(self.ahead[cell, side] != _OUTSIDE)
        step = (_CORNERS[(side + 1) % 4] - _CORNERS[side])[inner] / 2
        spots[inner] += step
        for _ in range(self._grid.halvings):
            step /= 2
            spots[inner] += np.where(self._ask(spots[inner]) == label[inner], step, -step)
        crossings = np.zeros(self.corners.shape, complex)
        crossings[cell, side] = crossings[self._neighbours(cell, side)] = spots
        return crossings

    def junctions(self, crossings: Points) -> Points:
        """Where three labels meet, found by moving into whichever quarter still has three."""
        is_inner = self.is_crossed & (np.minimum(self.corners, self.ahead) != _OUTSIDE)
        spots: Points = (crossings * is_inner).sum(1) / np.maximum(is_inner.sum(1), 1)
        cell = np.flatnonzero(self.is_junction)
        origins = self._origins[cell]
        for size in 0.5 ** np.arange(1, 5):
            quarters = origins[:, None] + size * _CORNERS
            labels = np.sort(self._ask(quarters[:, :, None] + size * _CORNERS))
            has_three = np.count_nonzero(np.diff(labels), axis=2) >= 2
            found = np.flatnonzero(has_three.any(1))
            cell, origins = cell[found], quarters[found, has_three[found].argmax(1)]
            spots[cell] = origins + size * (0.5 + 0.5j)
        return spots
