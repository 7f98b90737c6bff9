"""Regions of k-NN: each tile inherits its parent's candidates and drops those who cannot vote."""

import math

import numpy as np

from engine.core.arrays import Bools, Floats, blocks
from engine.families.knn.changes import Changes, changes_between
from engine.families.knn.fit import Neighbours
from engine.families.knn.lists import SMALL_BATCH, Lists, batches, runs
from engine.families.knn.pruning import prune
from engine.families.knn.search import Candidates, norm
from engine.families.knn.space import Space, space_for
from engine.model.rules import Decision
from engine.regions.field import Field
from engine.regions.painting import Painting, Target
from engine.regions.tiles import Raster, Tiles

# The most list entries that one round holds at once.
_BUDGET = 1 << 21
# Lists shorter than this are never worth planting a tree for.
_CROWD = 4096


def paint(target: Target, features: Field, previous: Painting | None) -> Painting:
    """The painting's memory is each cell's reach: no point further from its middle has a say."""
    classifier, viewport, cell = _classifier(target), target.viewport, target.cell
    changes = _changes(target, previous)
    if previous is None or previous.memory is None or changes is None:
        stale = np.ones(viewport.cells(cell), bool)
        # A vote's shares jump from place to place, so sample them finely where that is cheap.
        step = cell // 2 if _pixel_cost(classifier) <= 25 else cell
        confidence: Floats = np.empty(viewport.cells(step), np.float32)
        reach = np.empty((classifier.group_count, *stale.shape))
        painting = Painting(target, Raster.blank(viewport), confidence, step, reach)
    else:
        stale = _stale_cells(target, features, changes, previous.memory)
        corners = np.stack(np.divmod(np.flatnonzero(stale), stale.shape[1])) * cell
        raster = previous.raster.copy()
        raster.clear(Tiles(viewport, corners, cell))
        confidence, step = previous.confidence.copy(), previous.confidence_step
        painting = Painting(target, raster, confidence, step, previous.memory.copy())
    if stale.any():
        _Painter(painting, classifier, space_for(classifier.index, features), stale).paint()
    return painting


def is_slow(target: Target, previous: Painting | None) -> bool:
    classifier, settings = _classifier(target), target.model.settings
    milliseconds = (15 + math.sqrt(len(classifier.labels))) * (_pixel_cost(classifier) / 8) ** 0.6
    flat = settings.degree == 1 and (classifier.metric == "euclidean" or target.plane.columns)
    milliseconds *= 1 if flat else len(classifier.features) / 2
    if not target.is_slow(milliseconds):
        return False
    if (changes := _changes(target, previous)) is None:
        return True
    # A point has a say in about k of n parts of the view, and further out at the rim.
    reached = min(1, 3 * len(changes.groups) * _pixel_cost(classifier) / len(classifier.labels))
    # However little an edit reaches, every point is looked at once.
    return target.is_slow(milliseconds * reached + classifier.features.size * 5e-5)


def _classifier(target: Target) -> Neighbours:
    assert isinstance(target.model.classifier, Neighbours)
    return target.model.classifier


def _pixel_cost(classifier: Neighbours) -> int:
    return (classifier.k + 3) * classifier.group_count


def _changes(target: Target, previous: Painting | None) -> Changes | None:
    """Since the previous painting, or None if that is of no use."""
    if previous is None or not target.same_view(previous.target):
        return None
    return changes_between(previous.target.model, target.model)


def _stale_cells(target: Target, features: Field, changes: Changes, reach: Floats) -> Bools:
    """The cells that may differ from the previous painting."""
    cells, flat = Tiles.covering(target.viewport, target.cell), reach.reshape(len(reach), -1)
    stale = np.empty(len(cells), bool)
    for block in blocks(len(cells), len(features.level)):
        stale[block] = changes.reached(features.at(cells[block]), flat[:, block])
    return stale.reshape(reach.shape[1:])


class _Painter:
    def __init__(
        self, painting: Painting, classifier: Neighbours, space: Space, stale: Bools
    ) -> None:
        self._painting, self._classifier, self._space = painting, classifier, space
        self._target, self._columns = painting.target, stale.shape[1]
        assert painting.memory is not None
        self._cell, self._reach = painting.target.cell, painting.memory.reshape(-1, stale.size)
        self._cold = bool(stale.all())
        rows, columns = np.flatnonzero(stale.any(1)), np.flatnonzero(stale.any(0))
        self._corner = np.array([[rows[0]], [columns[0]]]) * self._cell
        around = stale[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        self._stale = _pyramid(around, self._cell)
        # With many features, even a single pixel is quicker to bound than to compute.
        self._smallest = 1 if len(classifier.features) > 4 * len(space.coordinates) else 2

    def paint(self) -> None:
        index = self._classifier.index
        root = Tiles(self._target.viewport, self._corner, max(self._stale))
        self._cover(root, Lists.of(index.members, index.padding))

    def _cover(self, tiles: Tiles, lists: Lists) -> None:
        """Paint these tiles, given lists that hold all their voters."""
        rule = self._target.model.rule if tiles.size <= self._cell else None
        found = prune(self._classifier, self._space, tiles, lists, rule)
        lists, unsettled = found.lists, np.flatnonzero(~found.sure)
        if tiles.size <= self._cell:
            present = self._target.model.present
            self._painting.raster.settle(tiles, found.decision, found.sure, present)
        if tiles.size == self._cell:
            self._reach[:, tiles.cells(self._columns)] = found.reach
            self._shade(tiles, lists, found.unanimous)
        lengths = lists.counts.sum(0)[unsettled]
        if (crowded := lengths > self._most_candidates(tiles.size)).any():
            self._search(tiles[unsettled[crowded]])
            unsettled, lengths = unsettled[~crowded], lengths[~crowded]
        size = self._next_size(tiles.size, int(lengths.sum()))
        for run in runs(lengths * (tiles.size // size) ** 2, _BUDGET):
            children, parents = tiles[unsettled[run]].split(size)
            if size >= self._cell:
                rows, columns = (children.corners - self._corner) // size
                wanted = np.flatnonzero(self._stale[size][rows, columns])
                children, parents = children[wanted], parents[wanted]
            inherited = lists.of_tiles(unsettled[run][parents])
            if size < self._smallest or tiles.size == 1:
                self._vote(children, inherited)
            else:
                self._cover(children, inherited)

    def _most_candidates(self, size: int) -> float:
        """With more candidates than this in a tile, asking the tree about each pixel is quicker."""
        if not (self._cold and self._cell < size <= 128 and self._classifier.index.has_trees):
            return np.inf
        return max(_CROWD, size**2 * _pixel_cost(self._classifier) / 4)

    def _search(self, tiles: Tiles) -> None:
        painting, index, space = self._painting, self._classifier.index, self._space
        all_cells, step, model = (
            tiles.split(self._cell)[0],
            painting.confidence_step,
            self._target.model,
        )
        for block in blocks(len(all_cells), self._cell**2 * len(self._reach) * 4):
            cells = all_cells[block]
            pixels, parents = cells.split(1)
            samples = Tiles(cells.viewport, pixels.corners, step).cells(
                painting.confidence.shape[1]
            )
            farthest = np.zeros((len(self._reach), len(cells)))
            for batch, found in index.search(self._target.features(pixels)):
                painting.confidence.ravel()[samples[batch]] = model.confidence(index.scores(found))
                painting.raster.paint(pixels[batch], index.decide(found, model.rule), model.present)
                for row, horizon in zip(farthest, index.horizon(found.distances), strict=True):
                    np.maximum.at(row, parents[batch], horizon)
            radius = norm(space.view.spread(cells), index.metric) + 2 * space.blur
            self._reach[:, cells.cells(self._columns)] = farthest + radius

    def _next_size(self, size: int, entries: int) -> int:
        """Halve the tiles, or go further at once if there is too little work for another round."""
        smaller, least = max(1, size // 2), self._cell if size > self._cell else 1
        while smaller > least and entries * (2 * size // smaller) ** 2 < 2 * SMALL_BATCH:
            smaller //= 2
        return smaller

    def _shade(self, cells: Tiles, lists: Lists, unanimous: Bools) -> None:
        confidence, space = self._painting.confidence, self._space
        samples, parents = cells.split(self._painting.confidence_step)
        places, split = samples.cells(confidence.shape[1]), np.flatnonzero(~unanimous[parents])
        confidence.ravel()[places] = 1
        samples, places, lists = samples[split], places[split], lists.of_tiles(parents[split])
        groups = len(lists.counts)
        for batch in batches(lists.counts.max(0), groups * len(space.coordinates) // 2 + 1):
            rows, middles = lists.by_group(batch), space.view.at(samples[batch])
            keys = np.stack([space.measure(group, middles)[1] for group in rows])
            found = Candidates(space.metric.length(keys), rows)
            scores = self._classifier.index.scores(found)
            confidence.ravel()[places[batch]] = self._target.model.confidence(scores)

    def _vote(self, pixels: Tiles, lists: Lists) -> None:
        """Hold the real vote at each pixel, with the distances that `predict` would measure."""
        index, model = self._classifier.index, self._target.model
        decision = Decision(*np.empty((2, len(pixels)), np.uint8))
        for batch in batches(
            lists.counts.max(0), len(lists.counts) * (len(index.features) + 1) // 2
        ):
            rows = lists.by_group(batch)
            distances = index.measure(rows, self._target.features(pixels[batch])[:, None, None])
            decision.labels[batch], decision.ambiguity[batch] = index.decide(
                Candidates(distances, rows), model.rule
            )
        self._painting.raster.paint(pixels, decision, model.present)


def _pyramid(cells: Bools, size: int) -> dict[int, Bools]:
    """For each size of tile up to one that covers them all, which tiles hold a marked cell."""
    side = 1 << (max(cells.shape) - 1).bit_length()
    marks = np.zeros((side, side), bool)
    marks[: cells.shape[0], : cells.shape[1]] = cells
    levels = {size: marks}
    while len(marks) > 1:
        marks = marks[::2] | marks[1::2]
        marks = levels[max(levels) * 2] = marks[:, ::2] | marks[:, 1::2]
    return levels
