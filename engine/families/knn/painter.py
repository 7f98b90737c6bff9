"""Regions of k-NN: each tile inherits its parent's candidates and drops those who cannot vote."""

import math
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Floats, blocks
from engine.families.knn.changes import changes_between
from engine.families.knn.fit import Neighbours
from engine.families.knn.lists import SMALL_BATCH, Lists, batches, runs
from engine.families.knn.pruning import prune
from engine.families.knn.search import Candidates, norm
from engine.families.knn.space import Space, space_for
from engine.model.rules import Decision
from engine.regions.field import Field, feature_field
from engine.regions.painting import CONFIDENCE_STEP, Painting, Target
from engine.regions.tiles import Raster, Tiles

# The side of the squares that an edit redraws, in pixels.
_CELL = 8
# The most list entries that one round holds at once.
_BUDGET = 1 << 21
# Lists shorter than this are never worth planting a tree for.
_CROWD = 4096


@dataclass(frozen=True, eq=False)
class _Painting:
    """No training point further than `reach` from a cell's middle has a say anywhere in it."""

    target: Target
    raster: Raster
    confidence: Floats
    confidence_step: int
    reach: Floats


def paint(target: Target, features: Field, previous: Painting | None) -> Painting:
    classifier, viewport = _classifier(target), target.viewport
    stale = _stale_cells(target, features, previous)
    if stale is None:
        stale = np.ones(viewport.cells(_CELL), bool)
        # A vote's shares jump from place to place, so sample them finely where that is cheap.
        step = 4 if target.pixels * _pixel_cost(classifier) < 2e7 else CONFIDENCE_STEP
        confidence: Floats = np.empty(viewport.cells(step), np.float32)
        reach: Floats = np.empty((classifier.group_count, stale.size))
        painting = _Painting(target, Raster.blank(viewport), confidence, step, reach)
    else:
        assert isinstance(previous, _Painting)
        corners = np.stack(np.divmod(np.flatnonzero(stale), stale.shape[1])) * _CELL
        raster = previous.raster.cleared(Tiles(viewport, corners, _CELL))
        confidence, reach = previous.confidence.copy(), previous.reach.copy()
        painting = _Painting(target, raster, confidence, previous.confidence_step, reach)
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
    features = feature_field(target.model, target.plane, target.viewport)
    stale = None if features is None else _stale_cells(target, features, previous)
    if stale is None:
        return True
    # However little an edit reaches, every point is looked at once.
    return target.is_slow(milliseconds * float(stale.mean()) + classifier.features.size * 5e-5)


def _classifier(target: Target) -> Neighbours:
    assert isinstance(target.model.classifier, Neighbours)
    return target.model.classifier


def _pixel_cost(classifier: Neighbours) -> int:
    return (classifier.k + 3) * classifier.group_count


def _stale_cells(target: Target, features: Field, previous: Painting | None) -> Bools | None:
    """The cells that may differ from the previous painting, or None if it is of no use."""
    if not isinstance(previous, _Painting) or not target.same_view(previous.target):
        return None
    changes = changes_between(previous.target.model, target.model)
    if changes is None:
        return None
    cells = Tiles.covering(target.viewport, _CELL)
    stale = np.empty(len(cells), bool)
    for block in blocks(len(cells), len(features.level)):
        stale[block] = changes.reached(features.at(cells[block]), previous.reach[:, block])
    return stale.reshape(target.viewport.cells(_CELL))


class _Painter:
    def __init__(
        self, painting: _Painting, classifier: Neighbours, space: Space, stale: Bools
    ) -> None:
        self._painting, self._classifier, self._space = painting, classifier, space
        self._target, self._columns = painting.target, stale.shape[1]
        self._cold = bool(stale.all())
        rows, columns = np.flatnonzero(stale.any(1)), np.flatnonzero(stale.any(0))
        self._corner = np.array([[rows[0]], [columns[0]]]) * _CELL
        self._stale = _pyramid(stale[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
        # With many features, even a single pixel is quicker to bound than to compute.
        self._smallest = 1 if len(classifier.features) > 4 * len(space.coordinates) else 2

    def paint(self) -> None:
        index = self._classifier.index
        root = Tiles(self._target.viewport, self._corner, max(self._stale))
        self._cover(root, Lists.of(index.members, index.padding))

    def _cover(self, tiles: Tiles, lists: Lists) -> None:
        """Paint these tiles, given lists that hold all their voters."""
        rule = self._target.model.rule if tiles.size <= _CELL else None
        found = prune(self._classifier, self._space, tiles, lists, rule)
        lists, unsettled = found.lists, np.flatnonzero(~found.sure)
        if tiles.size <= _CELL:
            present = self._target.model.present
            self._painting.raster.settle(tiles, found.decision, found.sure, present)
        if tiles.size == _CELL:
            self._painting.reach[:, tiles.cells(self._columns)] = found.reach
            self._shade(tiles, lists, found.unanimous)
        lengths = lists.counts.sum(0)[unsettled]
        if (crowded := lengths > self._most_candidates(tiles.size)).any():
            self._search(tiles[unsettled[crowded]])
            unsettled, lengths = unsettled[~crowded], lengths[~crowded]
        size = self._next_size(tiles.size, int(lengths.sum()))
        for run in runs(lengths * (tiles.size // size) ** 2, _BUDGET):
            children, parents = tiles[unsettled[run]].split(size)
            if size >= _CELL:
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
        if not (self._cold and _CELL < size <= 128 and self._classifier.index.has_trees):
            return np.inf
        return max(_CROWD, size**2 * _pixel_cost(self._classifier) / 4)

    def _search(self, tiles: Tiles) -> None:
        painting, index, space = self._painting, self._classifier.index, self._space
        all_cells, step, model = tiles.split(_CELL)[0], painting.confidence_step, self._target.model
        for block in blocks(len(all_cells), _CELL**2 * len(painting.reach) * 4):
            cells = all_cells[block]
            pixels, parents = cells.split(1)
            samples = Tiles(cells.viewport, pixels.corners, step).cells(
                painting.confidence.shape[1]
            )
            farthest = np.zeros((len(painting.reach), len(cells)))
            for batch, found in index.search(self._target.features(pixels)):
                painting.confidence.ravel()[samples[batch]] = model.confidence(index.scores(found))
                painting.raster.paint(pixels[batch], index.decide(found, model.rule), model.present)
                for row, horizon in zip(farthest, index.horizon(found.distances), strict=True):
                    np.maximum.at(row, parents[batch], horizon)
            radius = norm(space.view.spread(cells), index.metric) + 2 * space.blur
            painting.reach[:, cells.cells(self._columns)] = farthest + radius

    def _next_size(self, size: int, entries: int) -> int:
        """Halve the tiles, or go further at once if there is too little work for another round."""
        smaller, least = max(1, size // 2), _CELL if size > _CELL else 1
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


def _pyramid(cells: Bools) -> dict[int, Bools]:
    """For each size of tile up to one that covers them all, which tiles hold a marked cell."""
    side = 1 << (max(cells.shape) - 1).bit_length()
    marks = np.zeros((side, side), bool)
    marks[: cells.shape[0], : cells.shape[1]] = cells
    levels = {_CELL: marks}
    while len(marks) > 1:
        marks = marks[::2] | marks[1::2]
        marks = levels[max(levels) * 2] = marks[:, ::2] | marks[:, 1::2]
    return levels
