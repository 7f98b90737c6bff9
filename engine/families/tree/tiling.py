"""Regions on any plane. A tile goes down each tree until a split runs through it.

The leaves below that split bound the tree's vote. If the class is still open, the tile's quarters
go on from where it stopped.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.core.jobs import checkpoint
from engine.families.tree.votes import Votes
from engine.regions.field import Field
from engine.regions.painting import Painting, Target
from engine.regions.tiles import Raster, Tiles

_LARGEST = 32


@dataclass(frozen=True, eq=False)
class _Descent:
    """The `scores` of the trees that have answered, and the `nodes` at which the others wait.

    `owners` says whose each node is, among the `tiles`.
    """

    tiles: Tiles
    scores: Floats
    nodes: Ints
    owners: Ints

    def halved(self, which: Ints) -> "_Descent":
        """The quarters of these tiles. Beyond the view's edge, a quarter is its neighbour again."""
        some, view, size = self.tiles[which], self.tiles.viewport, self.tiles.size // 2
        moved = some.corners[:, None] + size * np.indices((2, 2)).reshape(2, 4, 1)
        is_inside = moved < np.reshape([view.height, view.width], (2, 1, 1))
        corners = np.where(is_inside, moved, some.corners[:, None]).reshape(2, -1)
        place = np.full(len(self.tiles), -1)
        place[which] = np.arange(len(which))
        owners = place.take(self.owners)
        kept = np.flatnonzero(owners >= 0)
        return _Descent(
            Tiles(view, corners, size),
            np.tile(self.scores.take(which, 1), 4),
            np.tile(self.nodes.take(kept), 4),
            (owners.take(kept) + len(which) * np.arange(4)[:, None]).ravel(),
        )


def paint(target: Target, votes: Votes, features: Field) -> Painting:
    view, roots = target.viewport, votes.trees.roots
    shading = np.ones(view.cells(target.cell), np.float32)
    painter = _Painter(target, votes, features, Raster.blank(view), shading)
    tiles = Tiles.covering(view, _LARGEST)
    for block in blocks(len(tiles), len(roots) + painter.width):
        count = len(some := tiles[block])
        owners, scores = np.tile(np.arange(count), len(roots)), np.zeros((votes.count, count))
        painter.cover(_Descent(some, scores, roots.repeat(count), owners))
    return Painting(target, painter.raster, shading, target.cell)


@dataclass(frozen=True, eq=False)
class _Painter:
    target: Target
    votes: Votes
    features: Field
    raster: Raster
    shading: Floats

    @property
    def width(self) -> int:
        return self.votes.count + self.features.width

    def cover(self, descent: _Descent) -> None:
        tiles, present, cell = descent.tiles, self.target.model.present, self.target.cell
        if tiles.size == 1:
            scores = self._finished(descent, self.target.features(tiles))
            self.raster.paint(tiles, self.votes.decide(scores), present)
            return
        middle, spread = self.features.bounds(tiles)
        descent = self._advanced(descent, middle - spread, middle + spread)
        if tiles.size == cell:
            rows, columns = tiles.corners // cell
            self.shading[rows, columns] = self.votes.confidence(self._finished(descent, middle))
        # Every tile is followed down to the size at which it is shaded.
        rest = np.arange(len(tiles)) if tiles.size > cell else self._settle(descent)
        for block in blocks(len(rest), len(descent.nodes) // len(tiles) + self.width):
            self.cover(descent.halved(rest[block]))

    def _advanced(self, descent: _Descent, low: Floats, high: Floats) -> _Descent:
        """Go down for as long as all features between `low` and `high` give one answer."""
        trees, count = self.votes.trees, len(descent.tiles)
        nodes = descent.nodes.copy()
        moving = np.flatnonzero(trees.is_split.take(nodes))
        at, owners = nodes.take(moving), descent.owners.take(moving)
        while len(moving):
            checkpoint()
            asked, threshold = trees.feature.take(at) * count + owners, trees.threshold.take(at)
            is_no = low.take(asked) > threshold
            sure = np.flatnonzero(is_no | (high.take(asked) <= threshold))
            moving = moving.take(sure)
            nodes[moving] = at = trees.child(at.take(sure), is_no.take(sure))
            kept = np.flatnonzero(trees.is_split.take(at))
            moving, at, owners = moving.take(kept), at.take(kept), owners.take(sure.take(kept))
        is_split = trees.is_split.take(nodes)
        waiting, done = np.flatnonzero(is_split), np.flatnonzero(~is_split)
        new = self.votes.total(self.votes.values, nodes[done], descent.owners[done], count)
        return replace(
            descent,
            scores=descent.scores + new,
            nodes=nodes[waiting],
            owners=descent.owners[waiting],
        )

    def _finished(self, descent: _Descent, features: Floats) -> Floats:
        """The scores at one point of each tile."""
        nodes, votes = descent.nodes.copy(), self.votes
        for _ in votes.trees.descend(nodes, descent.owners, features):
            pass
        return descent.scores + votes.total(votes.values, nodes, descent.owners, len(descent.tiles))

    def _settle(self, descent: _Descent) -> Ints:
        """Paint the tiles that are of one class throughout, and say which are not."""
        votes, model, count = self.votes, self.target.model, len(descent.tiles)
        low, high = (
            descent.scores + votes.total(limit, descent.nodes, descent.owners, count)
            for limit in votes.limits
        )
        decision = votes.decide((low + high) / 2)
        sure = model.rule.holds(decision, *map(model.classifier.as_scores, (low, high)))
        self.raster.settle(descent.tiles, decision, sure, self.target.model.present)
        return np.flatnonzero(~sure)
