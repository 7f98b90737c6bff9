"""Nothing is known of the estimator, so every pixel is predicted. Scores are asked sparsely."""

import numpy as np

from engine.core.arrays import blocks
from engine.families.estimator.fit import decide
from engine.regions.field import Field
from engine.regions.painting import Painting, Target
from engine.regions.tiles import Raster, Tiles


def paint(target: Target, features: Field, previous: Painting | None) -> Painting:
    model, view = target.model, target.viewport
    raster, across = Raster.blank(view), view.x(np.arange(view.width))
    numbers = max(len(model.features), len(features.level), model.classifier.width)
    for rows in blocks(view.height, view.width * numbers // 4):
        up = view.y(np.arange(rows.start, rows.stop))
        points = target.plane.points(np.tile(across, len(up)), np.repeat(up, view.width))
        asked = model.transform(points)
        is_plain = model.threshold is None
        labels, ambiguity = (
            decide(model.classifier, asked) if is_plain else model.classify(asked)[0]
        )
        raster.labels[rows, : view.width] = model.present.take(labels).reshape(len(up), -1)
        raster.ambiguity[rows, : view.width] = ambiguity.reshape(len(up), -1)
    cells = Tiles.covering(view, target.cell)
    confidence = np.ones(len(cells), np.float32)
    for block in blocks(len(cells) * model.has_probabilities, numbers):
        rows_at, columns_at = cells[block].middles
        points = target.plane.points(view.x(columns_at), view.y(rows_at))
        decision, per_class = model.classify(model.transform(points))
        confidence[block] = model.shading(per_class)[decision.labels, np.arange(len(rows_at))]
    return Painting(target, raster, confidence.reshape(view.cells(cells.size)), cells.size)


def is_slow(target: Target, previous: Painting | None) -> bool:
    return True
