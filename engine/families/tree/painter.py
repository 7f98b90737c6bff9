"""The regions of trees: as rectangles where the splits run along the axes, or else by tiles."""

import numpy as np

from engine.families.tree import rectangles, tiling
from engine.families.tree.votes import Votes
from engine.regions.field import Field
from engine.regions.painting import Painting, Target


def _is_aligned(target: Target) -> bool:
    """Whether each of the classifier's features changes along one axis of the screen at most."""
    model, axes = target.model, target.plane.axes
    reach = np.abs(axes) if model.projection is None else np.abs(axes @ model.projection.matrix.T)
    is_exact = model.projection is None or np.count_nonzero(model.projection.matrix, 1).max() <= 1
    return bool(model.settings.degree == 1 and is_exact and not reach.all(0).any())


def paint(target: Target, features: Field, previous: Painting | None) -> Painting:
    votes = Votes.of(target.model)
    if _is_aligned(target):
        return rectangles.paint(target, votes)
    return tiling.paint(target, votes, features)


def is_slow(target: Target, previous: Painting | None) -> bool:
    classifier = target.model.classifier
    models = len(classifier.strategy.duels) if classifier.strategy else 1
    aligned = models + classifier.stored_numbers / 20_000
    by_tiles = (aligned + classifier.width / 6) * target.model.settings.degree
    return target.is_slow(aligned if _is_aligned(target) else by_tiles)
