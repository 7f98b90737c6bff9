"""Regions of models with linear scores: bound the scores over a tile, and ask the rule."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, blocks
from engine.families.linear.classifier import Linear
from engine.regions.field import Field
from engine.regions.painting import CONFIDENCE_STEP, Painting, PlainPainting, Target
from engine.regions.tiles import Raster, Tiles

# Single precision is plenty for shading, and its exponential is several times as quick.
_SINGLE_PRECISION_UP_TO = 80


def paint(target: Target, features: Field, previous: Painting | None) -> Painting:
    """Any edit moves every boundary, so the `previous` raster is of no use."""
    classifier = _classifier(target)
    scores = features.combined(classifier.weights, classifier.bias)
    painter = _Painter(target, classifier, scores, Raster.blank(target.viewport))
    # With curves or many scores, the tiles that small steps save are worth the extra rounds.
    few = [32, 4] if scores.degree == 1 else [32, 8, 2]
    sizes = few if len(scores.level) < 10 else [64, 32, 16, 8, 4, 2]
    # With many features, even a single pixel is quicker to bound than to compute.
    if max(len(target.model.features), len(features.level)) > 8 * len(scores.level):
        sizes.append(1)
    painter.cover(Tiles.covering(target.viewport, sizes[0]), sizes[1:])
    return PlainPainting(painter.raster, painter.confidence())


def is_slow(target: Target, previous: Painting | None) -> bool:
    classifier, degree = _classifier(target), target.model.settings.degree
    return target.is_slow(0.8 * max(len(classifier.bias), len(target.model.present)) * degree)


def _classifier(target: Target) -> Linear:
    assert isinstance(target.model.classifier, Linear)
    return target.model.classifier


@dataclass(frozen=True, eq=False)
class _Painter:
    target: Target
    classifier: Linear
    scores: Field
    raster: Raster

    def cover(self, tiles: Tiles, smaller: list[int]) -> None:
        unsettled = self._settle(tiles)
        size = smaller[0] if smaller else 1
        for block in blocks(len(unsettled), (tiles.size // size) ** 2):
            children = unsettled[block].split(size)[0]
            if smaller:
                self.cover(children, smaller[1:])
            else:
                self._predict(children)

    def _settle(self, tiles: Tiles) -> Tiles:
        """Paint the tiles that are of one class throughout, and return the others."""
        rule, as_scores = self.classifier.rule, self.classifier.as_scores
        sure = np.empty(len(tiles), bool)
        for block in blocks(len(tiles), 2 * self.scores.width):
            some = tiles[block]
            middle, spread = self.scores.at(some), self.scores.spread(some)
            spread += self.scores.error[:, None]
            decision = rule.decide(as_scores(middle))
            sure[block] = rule.holds(
                decision, as_scores(middle - spread), as_scores(middle + spread)
            )
            self.raster.settle(some, decision, sure[block], self.target.model.present)
        return tiles[np.flatnonzero(~sure)]

    def _predict(self, pixels: Tiles) -> None:
        model = self.target.model
        for block in blocks(len(pixels), max(self.classifier.width, len(model.features))):
            scores = self.classifier.scores(self.target.features(pixels[block]))
            self.raster.paint(pixels[block], self.classifier.rule.decide(scores), model.present)

    def confidence(self) -> Floats:
        rule, cells = self.classifier.rule, Tiles.covering(self.target.viewport, CONFIDENCE_STEP)
        confidence = np.empty(len(cells), np.float32)
        for block in blocks(len(cells), 2 * self.scores.width):
            values = self.scores.at(cells[block])
            if max(values.max(), -values.min()) < _SINGLE_PRECISION_UP_TO:
                values = values.astype(np.float32)
            confidence[block] = rule.probabilities(self.classifier.as_scores(values)).max(0)
        return confidence.reshape(self.target.viewport.cells(CONFIDENCE_STEP))
