"""Regions of any classifier whose scores can be bounded over a tile: ask the rule if it holds."""

from dataclasses import dataclass, field
from typing import Protocol, TypeGuard

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.model.classifier import Combined
from engine.model.model import Model
from engine.model.rules import Decision, Highest
from engine.model.strategies import Strategy
from engine.regions.field import Field
from engine.regions.painting import Painting, Target
from engine.regions.sign_tiles import PixelScores, paint_by_sign
from engine.regions.tiles import Raster, Tiles

# Single precision is plenty for shading, and its exponential is several times as quick.
_SINGLE_PRECISION_UP_TO = 80
_BY_SIGN_SIZES = range(8, 33)
_FEW_TILES, _FEW_PIXELS = 500, 2000


class ScoreField(Protocol):
    """A classifier's scores across the view, a row each. A family's `bounds.py` makes one."""

    @property
    def width(self) -> int:
        """About how many numbers it takes to bound one tile."""

    def at(self, tiles: Tiles) -> Floats:
        """About the scores in the middle of each tile."""

    def bounds(self, tiles: Tiles) -> tuple[Floats, Floats]:
        """Some scores, and the most by which those that `predict` computes in the tile differ."""


@dataclass(frozen=True, eq=False)
class _Margins:
    """Of binary models that are bounded one by one."""

    parts: list[ScoreField]

    @property
    def width(self) -> int:
        return len(self.parts) + self.parts[0].width

    def at(self, tiles: Tiles) -> Floats:
        return np.concatenate([np.diff(part.at(tiles), axis=0) for part in self.parts])

    def bounds(self, tiles: Tiles) -> tuple[Floats, Floats]:
        middles, spreads = np.array([part.bounds(tiles) for part in self.parts]).swapaxes(0, 1)
        return middles[:, 1] - middles[:, 0], spreads.sum(1)


def _score_field(model: Model, features: Field) -> ScoreField:
    classifier, field_of = model.classifier, model.settings.family.find("bounds.score_field")
    if isinstance(classifier, Combined):
        return _Margins([field_of(part, features) for part in classifier.parts])
    whole: ScoreField = field_of(classifier, features)
    return whole


def _score_count(model: Model) -> int:
    strategy = model.classifier.strategy
    return max(len(strategy.duels) if strategy else 0, len(model.present))


def paint(target: Target, features: Field, previous: Painting | None) -> Painting:
    """Any edit moves every boundary, so the `previous` raster is of no use."""
    model, count = target.model, _score_count(target.model)
    scores = _score_field(model, features)
    # With curves or many scores, the tiles that small steps save are worth the extra rounds.
    is_curved = isinstance(scores, Field) and not scores.is_straight
    if _goes_by_sign(scores, model):
        is_intricate = count >= 10 or (is_curved and model.classifier.strategy)
        sizes = [32, 8, 2] if is_intricate else [32, 4]
    elif count >= 10:
        sizes = [64, 32, 16, 8, 4, 2]
    elif isinstance(scores, Field):
        sizes = [32, 8, 2] if is_curved else [64, 16, 4]
    else:
        sizes = [32, 16, 8, 4]
    # With many features or weights, even a single pixel is quicker to bound than to compute.
    is_heavy = isinstance(scores, Field) and model.classifier.stored_numbers > 250 * count
    if is_heavy or max(len(model.features), len(features.level)) > 8 * count:
        sizes.append(1)
    return paint_bounded(target, scores, sizes)


def _goes_by_sign(scores: ScoreField, model: Model) -> TypeGuard[PixelScores]:
    """Other rules do not just rank the scores and count those above zero."""
    return isinstance(model.rule, Highest | Strategy) and hasattr(scores, "sum_at_pixels")


def paint_bounded(target: Target, scores: ScoreField, sizes: list[int]) -> Painting:
    """Try tiles of each size in turn, and predict the pixels that are left."""
    model, tiles = target.model, Tiles.covering(target.viewport, sizes[0])
    decision, sure = _decide(model, scores, tiles)
    raster = Raster.of_tiles(tiles, decision, model.present, bool(model.classifier.strategy))
    painter = _Painter(target, scores, raster)
    painter.refine(tiles, sure, sizes[1:])
    painter.predict_left()
    return Painting(target, raster, painter.confidence(), target.cell)


def is_slow(target: Target, previous: Painting | None) -> bool:
    return target.is_slow(0.8 * _score_count(target.model) * target.model.settings.degree)


def _decide(model: Model, scores: ScoreField, tiles: Tiles) -> tuple[Decision, Bools]:
    """The decision in the middle of each tile, and whether it holds throughout."""
    rule, as_scores = model.rule, model.classifier.as_scores
    (labels, ambiguity), sure = np.empty((2, len(tiles)), np.uint8), np.empty(len(tiles), bool)
    for block in blocks(len(tiles), 4 * scores.width):
        middle, spread = scores.bounds(tiles[block])
        labels[block], ambiguity[block] = decision = rule.decide(as_scores(middle))
        sure[block] = rule.holds(decision, as_scores(middle - spread), as_scores(middle + spread))
    return Decision(labels, ambiguity), sure


@dataclass(frozen=True, eq=False)
class _Painter:
    """The pixels that no bound decides are `left`, and predicted together."""

    target: Target
    scores: ScoreField
    raster: Raster
    left: list[Ints] = field(default_factory=list)

    def refine(self, tiles: Tiles, sure: Bools, smaller: list[int]) -> None:
        """Each tile has the class of its middle so far. Those that are not `sure` are gone into."""
        unsettled = tiles[np.flatnonzero(~sure)]
        size, model, scores = smaller[0] if smaller else 1, self.target.model, self.scores
        # Where most tiles are on a boundary, few of them are on only one.
        is_sparse = 0 < 2 * len(unsettled) <= max(len(tiles), _FEW_TILES)
        if is_sparse and tiles.size in _BY_SIGN_SIZES and _goes_by_sign(scores, model):
            unsettled, pixels = paint_by_sign(model, scores, unsettled, self.raster)
            self._leave(pixels)
        for block in blocks(len(unsettled), (unsettled.size // size) ** 2):
            parts = unsettled[block].split(size)[0]
            if smaller:
                decision, holds = _decide(model, scores, parts)
                self.raster.paint(parts, decision, model.present)
                self.refine(parts, holds, smaller[1:])
            else:
                self._leave(parts)

    def _leave(self, pixels: Tiles) -> None:
        if len(pixels) > _FEW_PIXELS:
            self._predict(pixels)
        else:
            self.left.append(pixels.corners)

    def predict_left(self) -> None:
        if self.left:
            self._predict(Tiles(self.target.viewport, np.hstack(self.left), 1))

    def _predict(self, pixels: Tiles) -> None:
        model = self.target.model
        for block in blocks(len(pixels), max(model.classifier.width, len(model.features))):
            scores = model.classifier.scores(self.target.features(pixels[block]))
            self.raster.paint(pixels[block], model.rule.decide(scores), model.present)

    def confidence(self) -> Floats:
        model, cells = self.target.model, Tiles.covering(self.target.viewport, self.target.cell)
        confidence = np.ones(len(cells), np.float32)
        for block in blocks(len(cells) * model.has_probabilities, 2 * self.scores.width):
            values = self.scores.at(cells[block])
            if max(values.max(), -values.min()) < _SINGLE_PRECISION_UP_TO:
                values = values.astype(np.float32)
            confidence[block] = model.confidence(model.classifier.as_scores(values))
        return confidence.reshape(self.target.viewport.cells(cells.size))
