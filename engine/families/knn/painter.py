"""Regions of k-NN: each tile inherits its parent's candidates and drops those who cannot vote."""

import math
from dataclasses import replace

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.families.knn.changes import Changes, changes_between
from engine.families.knn.fit import Neighbours
from engine.families.knn.flat import FlatSpace
from engine.families.knn.lists import SMALL_BATCH, Lists, batches, runs
from engine.families.knn.pruning import Pruned, box_bounds, prune, prune_pairs
from engine.families.knn.search import Candidates, norm, repeat
from engine.families.knn.space import Space, space_for
from engine.model.rules import Decision
from engine.regions.field import Field
from engine.regions.painting import Painting, Target
from engine.regions.tiles import Raster, Tiles
from engine.regions.viewport import Viewport

# The most list entries that one round holds at once.
_BUDGET = 1 << 21
# Lists shorter than this are never worth planting a tree for.
_CROWD = 4096
# A larger tile remembers a longer reach, so that more edits redo it.
_LARGEST_SETTLED = 64
# Another round costs as much as this many list entries.
_ROUND = 2 * SMALL_BATCH
_ROUND_FLAT = 200_000
# Splitting a tile costs as much as voting with this many distances on a flat plane, or offsets.
_SPLIT_FLAT, _SPLIT = 1024, 400


def paint(target: Target, features: Field, previous: Painting | None) -> Painting:
    """The painting's memory is each cell's reach: no point further from its middle has a say."""
    classifier, viewport, cell = _classifier(target), target.viewport, target.cell
    changes = _changes(target, previous)
    if previous is None or previous.memory is None or changes is None:
        stale = np.ones(viewport.cells(cell), bool)
        # A vote's shares jump from place to place, so sample them finely where that is cheap.
        step = cell // 2 if _pixel_cost(classifier) <= 25 else cell
        confidence: Floats = np.ones(viewport.cells(step), np.float32)
        reach = np.empty((classifier.group_count, *stale.shape))
        painting = Painting(target, Raster.blank(viewport), confidence, step, reach)
    else:
        stale = _stale_cells(target, features, changes, previous.memory)
        corners = np.stack(np.divmod(np.flatnonzero(stale), stale.shape[1])) * cell
        cells, old = Tiles(viewport, corners, cell), previous.raster
        # Without a strategy the ambiguity stays blank, so it can be shared.
        ambiguity = old.ambiguity.copy() if classifier.strategy else old.ambiguity
        raster = Raster(old.labels.copy(), ambiguity)
        raster.clear(cells)
        confidence, step = previous.confidence.copy(), previous.confidence_step
        confidence.ravel()[_parts(cells, step).cells(confidence.shape[1])] = 1
        redone = _window_around(cells)
        painting = Painting(target, raster, confidence, step, previous.memory.copy(), redone)
    if stale.any():
        _Painter(painting, classifier, space_for(classifier.index, features), stale).paint()
    return painting


def is_slow(target: Target, previous: Painting | None) -> bool:
    classifier, settings = _classifier(target), target.model.settings
    count = len(classifier.labels)
    milliseconds = (2 + math.sqrt(count) / 5 + count / 300) * (_pixel_cost(classifier) / 8) ** 0.6
    flat = settings.degree == 1 and (classifier.metric == "euclidean" or target.plane.columns)
    milliseconds *= 1 if flat else len(classifier.features) / 2
    if not target.is_slow(milliseconds):
        return False
    if (changes := _changes(target, previous)) is None:
        return True
    # A point has a say in about k of n parts of the view, and further out at the rim.
    reached = min(1, 3 * len(changes.groups) * _pixel_cost(classifier) / count)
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


def _window_around(cells: Tiles) -> Viewport:
    view = cells.viewport
    corners = (cells.corners if len(cells) else np.zeros((2, 1), int)) + np.c_[list(view.corner)]
    return view.window(*map(range, corners.min(1).tolist(), (corners.max(1) + cells.size).tolist()))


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
        self._flat = FlatSpace.of(space)
        self._area = painting.target.viewport
        if self._flat:
            # It shades whole cells, even at the view's edge.
            height, width = (cells * self._cell for cells in stale.shape)
            self._area = replace(self._area, width=width, height=height)

    def paint(self) -> None:
        index = self._classifier.index
        root = Tiles(self._target.viewport, self._corner, max(self._stale))
        self._cover(root, root, np.zeros(1, np.intp), Lists.of(index.members, index.padding))

    def _cover(self, tiles: Tiles, larger: Tiles, parents: Ints, lists: Lists) -> None:
        """Paint these parts of `larger` tiles, whose lists hold all their voters."""
        found = self._prune(tiles, larger, parents, lists)
        lists, unsettled = found.lists, np.arange(len(tiles))
        if tiles.size <= _LARGEST_SETTLED // (1 if self._cold else 2):
            self._settle(tiles, found)
            unsettled = np.flatnonzero(~found.sure)
        lengths = lists.counts.sum(0)[unsettled]
        if (crowded := lengths > self._most_candidates(tiles.size)).any():
            self._search(tiles[unsettled[crowded]])
            unsettled, lengths = unsettled[~crowded], lengths[~crowded]
        size = self._next_size(tiles.size, lengths)
        if size is None:
            self._vote(tiles[unsettled], lists.of_tiles(unsettled))
            return
        for run in runs(lengths * (tiles.size // size) ** 2, _BUDGET):
            larger = tiles[unsettled[run]]
            children, parents = larger.split(size)
            if size >= self._cell and not self._cold:
                rows, columns = (children.corners - self._corner) // size
                wanted = np.flatnonzero(self._stale[size][rows, columns])
                children, parents = children[wanted], parents[wanted]
            self._cover(children, larger, parents, lists.of_tiles(unsettled[run]))

    def _prune(self, tiles: Tiles, larger: Tiles, parents: Ints, lists: Lists) -> Pruned:
        is_thorough = tiles.size <= self._cell
        if len(lists.counts) > 1:
            return prune_pairs(self._space, tiles, lists.of_tiles(parents), is_thorough)
        # The flat way bounds all parts of a tile at once, which pays if most of them are wanted.
        share = len(tiles) * tiles.size**2 / (len(larger) * larger.size**2)
        if self._flat and share > 0.5 and tiles is not larger:
            bounds = self._flat.bounds(tiles, larger, parents, lists)
        else:
            boxes = replace(tiles, viewport=self._area)
            bounds = box_bounds(self._space, boxes, lists.of_tiles(parents))
        return prune(self._classifier, bounds, len(tiles), self._target.model.rule, is_thorough)

    def _settle(self, tiles: Tiles, found: Pruned) -> None:
        """Paint the sure tiles. Cells get their reach, and their shade if the vote is split."""
        raster, present, cell = self._painting.raster, self._target.model.present, self._cell
        if tiles.size == cell:
            self._reach[:, tiles.cells(self._columns)] = found.reach
            split = np.flatnonzero(~found.unanimous)
            self._shade(tiles[split], found.lists.of_tiles(split))
        if tiles.size <= cell:
            raster.settle(tiles, found.decision, found.sure, present)
        elif len(done := np.flatnonzero(found.sure)):
            cells, parents = tiles[done].split(cell)
            self._reach[:, cells.cells(self._columns)] = found.reach.take(done[parents], 1)
            raster.paint(cells, Decision(*np.take(found.decision, done[parents], 1)), present)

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

    def _next_size(self, size: int, lengths: Ints) -> int | None:
        """Halve the tiles, or go further at once if there is too little work for another round.

        None if it is quicker to hold the vote at every pixel.
        """
        entries, width = int(lengths.sum()), len(self._classifier.features)
        if self._flat:
            # Bounding a tile takes five keys a candidate, so voting on a small one costs no more.
            is_quick = entries * size**2 <= max(_ROUND_FLAT, _SPLIT_FLAT * len(lengths))
            if size <= self._cell:
                return None if is_quick or size <= 4 else size // 2
        # With many features, even a single pixel is quicker to bound than to compute.
        smallest = 1 if width > 4 * len(self._space.coordinates) else 2
        is_quick = size <= self._cell and entries * width * size**2 <= max(
            _ROUND, _SPLIT * len(lengths)
        )
        if is_quick or size <= smallest:
            return None
        smaller, least = size // 2, self._cell if size > self._cell else smallest
        while smaller > least and entries * (2 * size // smaller) ** 2 < _ROUND:
            smaller //= 2
        return smaller

    def _shade(self, cells: Tiles, lists: Lists) -> None:
        confidence, step = self._painting.confidence, self._painting.confidence_step
        space, index, count = self._space, self._space.index, (self._cell // step) ** 2
        width = count * len(lists.counts) * len(space.coordinates) // 2
        for batch in batches(lists.counts.max(0), width + 1):
            samples = _parts(cells[batch], step)
            if self._flat:
                scores = index.ballot_scores(self._flat.samples(cells, lists, batch, step))
            else:
                rows, middles = repeat(lists.by_group(batch), count), space.view.at(samples)
                keys = np.stack([space.measure(group, middles)[1] for group in rows])
                found = Candidates(space.metric.length(keys), rows)
                scores = index.scores(found, lists.counted_in(batch, count))
            shades = self._target.model.confidence(scores)
            confidence.ravel()[samples.cells(confidence.shape[1])] = shades

    def _vote(self, tiles: Tiles, lists: Lists) -> None:
        """Hold the real vote at each pixel, with the distances that `predict` would measure."""
        index, rule, count = self._classifier.index, self._target.model.rule, tiles.size**2
        if self._flat:
            is_clear = np.zeros(len(tiles), bool)
            for batch in batches(lists.counts[0], count // 2 + 1):
                decision, is_clear[batch] = self._flat.decide(tiles, lists, batch, rule)
                self._paint_pixels(tiles[batch], decision)
            unclear = np.flatnonzero(~is_clear)
            tiles, lists = tiles[unclear], lists.of_tiles(unclear)
        width = count * len(lists.counts) * (len(index.features) + 1) // 2
        for batch in batches(lists.counts.max(0), width):
            rows, queries = lists.by_group(batch), self._target.features(_parts(tiles[batch], 1))
            points = index.features.take(rows[:, :, None], 1)
            distances = norm(points - queries.reshape(-1, 1, 1, count, len(batch)), index.metric)
            found = Candidates(distances.reshape(*rows.shape[:2], -1), repeat(rows, count))
            decision = index.decide(found, rule, lists.counted_in(batch, count))
            self._paint_pixels(tiles[batch], decision)

    def _paint_pixels(self, tiles: Tiles, decision: Decision) -> None:
        """Given the decisions for their `_parts`."""
        labels, ambiguity = (
            np.moveaxis(part.reshape(tiles.size, tiles.size, -1), 2, 0) for part in decision
        )
        labels = self._target.model.present.astype(np.uint8).take(labels)
        self._painting.raster.paint_pixels(
            tiles, labels, ambiguity if self._classifier.strategy else None
        )


def _parts(tiles: Tiles, size: int) -> Tiles:
    """Every tile's first part, then every tile's second. Those past the edge are moved in."""
    offsets = np.indices((tiles.size // size,) * 2).reshape(2, -1, 1) * size
    last = (np.array(tiles.viewport.cells(size))[:, None] - 1) * size
    corners = (tiles.corners[:, None] + offsets).reshape(2, -1)
    return Tiles(tiles.viewport, np.minimum(corners, last, out=corners), size)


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
