"""A single tree's splits on the canvas, and the region of any one node."""

import numpy as np

from engine.charts.chart import Key, Layer, Line, Scene
from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.families.tree.trees import Trees
from engine.features.plane import Bounds, Plane
from engine.features.steps import FARTHEST
from engine.insight.bars import as_one_line
from engine.model.model import Model
from engine.regions.outlines import label_borders

MOST_SPLITS, _MOST_LEVELS = 1_000, 60
_LOOK = "faint", 0.7


def _tree_of(scene: Scene) -> Trees | None:
    """Many trees' splits would be a tangle, and curved ones take too long for every frame."""
    if scene.model is None or scene.model.settings.degree > 1:
        return None
    tree = scene.model.classifier
    return tree if isinstance(tree, Trees) and len(tree.roots) == 1 and tree.levels else None


def _drawn(tree: Trees) -> Ints:
    return np.concatenate([tree.roots[:0], *tree.levels[:_MOST_LEVELS]])[:MOST_SPLITS]


def keys(scene: Scene) -> list[Key]:
    if (tree := _tree_of(scene)) is None:
        return []
    count = len(_drawn(tree))
    label = "split" if count == tree.leaf_count - 1 else f"first {count:,} splits"
    return [Key(label, _LOOK[0], "line")]


def layers(scene: Scene, bounds: Bounds) -> tuple[Layer, ...]:
    if scene.model is None or (tree := _tree_of(scene)) is None:
        return ()
    return split_layers(tree, scene.model, scene.plane, bounds)


def split_layers(tree: Trees, model: Model, plane: Plane, bounds: Bounds) -> tuple[Layer, ...]:
    """Each split, as far as the questions above it let it run. `model` gives the feature steps."""
    if model.settings.degree > 1:
        lines = label_borders(lambda u, v: _leaves(tree, model, plane, u, v), bounds)
        return (as_one_line(lines, *_LOOK),)
    if (slopes := _slopes(model, plane, bounds)) is None:
        return ()
    splits = _drawn(tree)
    across, up, level = _sides(tree, splits, slopes)
    steepness = np.hypot(across, up)
    near = np.abs(level) < 2 * steepness
    splits = splits[near]
    across, up, level = np.array([across, up, level])[:, near] / steepness[near]
    # A line is foot + t · (−up, across), and each question above it limits t at one end.
    foot = -level * np.array([across, up])
    owners, children = _ancestry(tree, splits)
    parents = tree.parents[children]
    a, b, c = _sides(tree, parents, slopes) * np.where(children == parents + 1, 1, -1)
    rise = b * across[owners] - a * up[owners]
    height = a * foot[0, owners] + b * foot[1, owners] + c
    is_parallel = np.abs(rise) <= 1e-12 * np.hypot(a, b)
    with np.errstate(all="ignore"):
        limit = np.where(is_parallel, np.where(height > 0, -3.0, 3.0), -height / rise)
    ends, is_upper = np.tile([[-3.0], [3.0]], len(splits)), is_parallel | (rise > 0)
    np.maximum.at(ends[0], owners[~is_upper], limit[~is_upper])
    np.minimum.at(ends[1], owners[is_upper], limit[is_upper])
    shown = ends[0] < ends[1]
    t = np.vstack([ends, np.full(len(splits), np.nan)])
    x, y = (
        (start + t * way)[:, shown].T.ravel()
        for start, way in zip(foot, (-up, across), strict=True)
    )
    return (Line(*_placed(np.array([x, y]), bounds), *_LOOK),)


def region_layers(
    tree: Trees, node: int, model: Model, plane: Plane, bounds: Bounds
) -> tuple[Layer, ...]:
    """Where the plane passes through a node's box."""
    if model.settings.degree > 1:

        def is_inside(u: Floats, v: Floats) -> Bools:
            leaves = _leaves(tree, model, plane, u, v)
            return (node <= leaves) & (leaves < end)

        end = tree.end(node)
        return (as_one_line(label_borders(is_inside, bounds), "accent", 2.5),)
    if (slopes := _slopes(model, plane, bounds)) is None:
        return ()
    path = np.array(tree.path(node))
    sides = _sides(tree, path[:-1], slopes) * np.where(np.diff(path) == 1, 1, -1)
    corners = np.array([[-9.0, -9], [10, -9], [10, 10], [-9, 10]])
    for side in sides.T:
        corners = _clipped(corners, corners @ side[:2] + side[2])
        if not len(corners):
            return ()
    x, y = _placed(np.vstack([corners, corners[:1]]).T, bounds)
    return (Line(x, y, "accent", 2.5),)


def _clipped(corners: Floats, heights: Floats) -> Floats:
    """The part of a convex polygon in which the height is at most 0."""
    kept = []
    for index, (corner, height) in enumerate(zip(corners, heights, strict=True)):
        before, earlier = corners[index - 1], heights[index - 1]
        if (earlier > 0) != (height > 0):
            kept.append(before + (corner - before) * earlier / (earlier - height))
        if height <= 0:
            kept.append(corner)
    return np.array(kept)


def _leaves(tree: Trees, model: Model, plane: Plane, u: Floats, v: Floats) -> Ints:
    leaves = np.empty(len(u), np.intp)
    for part in blocks(len(u), len(model.transform(plane.points(u[:0], v[:0])))):
        leaves[part] = tree.leaves(model.transform(plane.points(u[part], v[part])))[0]
    return leaves


def _ancestry(tree: Trees, nodes: Ints) -> tuple[Ints, Ints]:
    """All nodes but the root on the way to each of these, and on whose way they are."""
    owners = np.arange(len(nodes))
    found = [(owners[:0], nodes[:0])]
    while len(nodes):
        owners, nodes = owners[nodes > 0], nodes[nodes > 0]
        found.append((owners, nodes))
        nodes = tree.parents[nodes]
    owners, nodes = map(np.concatenate, zip(*found, strict=True))
    return owners, nodes


def _slopes(model: Model, plane: Plane, bounds: Bounds) -> Floats | None:
    """Each feature's rise across the view, its rise up it, and its value at the bottom left."""
    values = model.transform(plane.points(*_placed(np.eye(2, 3), bounds)))
    if np.abs(values).max() >= FARTHEST:
        return None
    return np.vstack([values[:, :2].T - values[:, 2], values[:, 2]])


def _sides(tree: Trees, splits: Ints, slopes: Floats) -> Floats:
    """Rows a, b and c such that the answer is yes where a·x + b·y + c ≤ 0."""
    sides = slopes[:, tree.feature[splits]]
    sides[2] -= tree.threshold[splits]
    return sides


def _placed(spots: Floats, bounds: Bounds) -> tuple[Floats, Floats]:
    """From coordinates in which the view runs from 0 to 1."""
    return bounds.left + spots[0] * bounds.width, bounds.bottom + spots[1] * bounds.height
