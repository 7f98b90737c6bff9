"""Regions where every leaf is a rectangle of pixels.

The edges of all the leaves cut the view into a grid of cells. Each leaf adds its vote at two of its
corners and takes it away at the other two, so running sums give each cell its scores.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.core.jobs import checkpoint
from engine.families.tree.trees import Trees
from engine.families.tree.votes import Votes
from engine.regions.painting import Painting, Target
from engine.regions.tiles import Raster, Tiles

_SHADING_STEP = 4


class _Corners(NamedTuple):
    """Sorted by row. Each adds its `amounts` at its `places` among the rows × scores × columns."""

    rows: Ints
    places: Ints
    amounts: Floats

    def within(self, band: slice) -> tuple[Ints, Floats]:
        some = slice(*self.rows.searchsorted([band.start, band.stop]))
        return self.places[:, some].ravel(), self.amounts[:, some].ravel()


def paint(target: Target, votes: Votes) -> Painting:
    view, (leaves, boxes) = target.viewport, _leaf_boxes(votes.trees, target)
    row_of, column_of = _cells(boxes[:2], view.height), _cells(boxes[2:], view.width)
    corners = [
        _corners(
            votes, leaves[some], row_of[boxes[:2, some]], column_of[boxes[2:, some]], column_of[-1]
        )
        for some in blocks(len(leaves), len(votes.values))
    ]
    row_of, column_of, shape = row_of[:-1], column_of[:-1], (row_of[-1], column_of[-1])
    shaded_rows, row_shade = np.unique(_shaded(row_of), return_inverse=True)
    shaded_columns, column_shade = np.unique(_shaded(column_of), return_inverse=True)
    (labels, ambiguity), shading = np.empty((2, *shape), np.uint8), []
    for band, scores in _running_sums(corners, votes.count, *shape):
        decision = votes.decide(scores.reshape(votes.count, -1))
        labels[band], ambiguity[band] = (each.reshape(-1, shape[1]) for each in decision)
        wanted = shaded_rows[slice(*shaded_rows.searchsorted([band.start, band.stop]))]
        sampled = scores.take(wanted - band.start, 1).take(shaded_columns, 2)
        shading.append(votes.confidence(sampled.reshape(votes.count, -1)))
    confidence = np.concatenate(shading, dtype=np.float32).reshape(len(shaded_rows), -1)
    labels = target.model.present.astype(np.uint8).take(labels)
    raster = Raster(*(each.take(column_of, 1).take(row_of, 0) for each in (labels, ambiguity)))
    return Painting(
        target, raster, confidence.take(column_shade, 1).take(row_shade, 0), _SHADING_STEP
    )


def _corners(votes: Votes, leaves: Ints, heights: Ints, sides: Ints, width: int) -> _Corners:
    """`heights` are the leaves' tops and bottoms, and `sides` their lefts and rights, in cells."""
    rows, columns = heights[[0, 1, 0, 1]].ravel(), sides[[0, 1, 1, 0]].ravel()
    order = np.flatnonzero(columns < width)
    order = order[rows[order].astype(np.uint16).argsort(kind="stable")]
    rows, nodes = rows[order], np.tile(leaves, 4)[order]
    amounts = votes.values.take(nodes, 1) * np.where(order < 2 * len(leaves), 1, -1)
    score_rows = votes.part[nodes] + np.arange(len(amounts))[:, None]
    return _Corners(rows, (rows * votes.count + score_rows) * width + columns[order], amounts)


def _running_sums(
    corners: list[_Corners], count: int, height: int, width: int
) -> Iterator[tuple[slice, Floats]]:
    """Bands of rows, each with its scores × rows × columns."""
    above = np.zeros((count, width))
    for band in blocks(height, above.size):
        places, amounts = map(np.concatenate, zip(*(c.within(band) for c in corners), strict=True))
        scores = np.empty((count, band.stop - band.start, width))
        steps = np.bincount(places - band.start * above.size, amounts, scores.size)
        for row, change in enumerate(steps.reshape(-1, count, width)):
            above = np.add(above, change, out=scores[:, row])
        above = above.copy()
        yield band, np.cumsum(scores, 2, out=scores)


def _shaded(cell_of: Ints) -> Ints:
    """The cell in the middle of each stretch of pixels that gets one shade."""
    starts = np.arange(0, len(cell_of), _SHADING_STEP)
    return cell_of.take(starts + _SHADING_STEP // 2, mode="clip")


def _cells(edges: Ints, pixels: int) -> Ints:
    """Along one axis, the cell that each pixel is in, and then the number of cells."""
    is_edge = np.zeros(pixels + 1, bool)
    is_edge[edges] = True
    cells: Ints = is_edge.cumsum() - 1
    return cells


def _leaf_boxes(trees: Trees, target: Target) -> tuple[Ints, Ints]:
    """The leaves in view, and the top, bottom, left and right edge of each, in pixels."""
    axis, cut, is_yes_first = _cuts(trees, target)
    nodes, found = trees.roots, []
    whole = np.array([[0], [target.viewport.height], [0], [target.viewport.width]], np.int32)
    boxes = whole.repeat(len(nodes), 1)
    while len(nodes):
        checkpoint()
        is_split = trees.is_split.take(nodes)
        found.append((nodes[~is_split], boxes[:, ~is_split]))
        splits, before = nodes[is_split], boxes[:, is_split]
        after, each, start = before.copy(), np.arange(len(splits)), 2 * axis.take(splits)
        edge = np.minimum(
            np.maximum(cut.take(splits), before[start, each]), before[start + 1, each]
        )
        before[start + 1, each] = after[start, each] = edge
        first = is_yes_first.take(splits)
        nodes = np.concatenate([trees.child(splits, ~first), trees.child(splits, first)])
        boxes = np.concatenate([before, after], 1)
        shows = (boxes[0] < boxes[1]) & (boxes[2] < boxes[3])
        nodes, boxes = nodes[shows], boxes[:, shows]
    leaves, edges = (np.concatenate(each, -1) for each in zip(*found, strict=True))
    return leaves, edges


def _cuts(trees: Trees, target: Target) -> tuple[Ints, Ints, Bools]:
    """For each split: the axis that it cuts (0 for the rows), where, and if yes comes first."""
    lines = _down_and_across(target)
    axis, cut = np.zeros((2, len(trees.feature)), np.int32)
    is_yes_first = np.zeros(len(trees.feature), bool)
    for nodes in blocks(len(trees.feature)):
        asked = trees.feature[nodes]
        for feature in np.flatnonzero(np.bincount(asked + 1)[1:]):
            splits = nodes.start + np.flatnonzero(asked == feature)
            along = int(lines[1][feature, 0] != lines[1][feature, -1])
            values = lines[along][feature]
            rises = values[0] <= values[-1]
            yes = (values if rises else values[::-1]).searchsorted(trees.threshold[splits], "right")
            axis[splits], is_yes_first[splits] = along, rises
            cut[splits] = yes if rises else len(values) - yes
    return axis, cut, is_yes_first


def _down_and_across(target: Target) -> list[Floats]:
    """The very features that `predict` computes, down the first column and along the first row."""
    view = target.viewport
    corners = np.outer([1, 0], range(view.height)), np.outer([0, 1], range(view.width))
    return [target.features(Tiles(view, each, 1)) for each in corners]
