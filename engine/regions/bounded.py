"""Regions of any classifier whose scores can be bounded over a tile: ask the rule if it holds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from engine.core.arrays import Bools, Floats, blocks
from engine.model.classifier import Combined
from engine.model.model import Model
from engine.model.rules import Decision, Highest
from engine.regions.field import Field
from engine.regions.painting import Painting, Target
from engine.regions.tiles import Raster, Tiles
from engine.regions.two_class_tiles import paint_pairs

# Single precision is plenty for shading, and its exponential is several times as quick.
_SINGLE_PRECISION_UP_TO = 80


class ScoreField(Protocol):
    """A classifier's scores across the view, a row each. A family's `bounds.py` makes one."""

    @property
    def width(self) -> int:
        """About how many numbers it takes to bound one tile."""

    def at(self, tiles: Tiles) -> Floats:
        """About the scores in the middle of each tile."""

    def bounds(self, tiles: Tiles) -> tuple[Floats, Floats]:
        """Some scores, and the most by which those that `predict` computes in the tile differ."""


class ShortCut(NamedTuple):
    """`paint` takes unsettled tiles of this size. It leaves some tiles, and some single pixels."""

    size: int
    paint: Callable[[Tiles, Raster], tuple[Tiles, Tiles]]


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
    few = [32, 8, 2] if isinstance(scores, Field) and scores.degree > 1 else [64, 16, 4]
    sizes = few if count < 10 else [64, 32, 16, 8, 4, 2]
    short_cut = None
    if isinstance(scores, Field) and isinstance(model.rule, Highest):
        # Most tiles of this size have no more than two classes in them.
        sizes, size = ([32, 4], 32) if count < 10 else ([32, 8, 2], 8)
        short_cut = ShortCut(size, partial(paint_pairs, model, scores))
    # With many features or weights, even a single pixel is quicker to bound than to compute.
    is_heavy = isinstance(scores, Field) and model.classifier.stored_numbers > 250 * count
    if is_heavy or max(len(model.features), len(features.level)) > 8 * count:
        sizes.append(1)
    return paint_bounded(target, scores, sizes, short_cut)


def paint_bounded(
    target: Target, scores: ScoreField, sizes: list[int], short_cut: ShortCut | None = None
) -> Painting:
    """Try tiles of each size in turn, and predict the pixels that are left."""
    model, tiles = target.model, Tiles.covering(target.viewport, sizes[0])
    decision, sure = _decide(model, scores, tiles)
    raster = Raster.of_tiles(tiles, decision, model.present, bool(model.classifier.strategy))
    painter = _Painter(target, scores, raster, short_cut)
    painter.refine(tiles[np.flatnonzero(~sure)], sizes[1:])
    return Painting(target, painter.raster, painter.confidence(), target.cell)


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
    target: Target
    scores: ScoreField
    raster: Raster
    short_cut: ShortCut | None

    def refine(self, unsettled: Tiles, smaller: list[int]) -> None:
        """Each part gets the class of its middle. Those that may differ from it are gone into."""
        if self.short_cut and unsettled.size == self.short_cut.size:
            unsettled, pixels = self.short_cut.paint(unsettled, self.raster)
            self._predict(pixels)
        size, model = smaller[0] if smaller else 1, self.target.model
        for block in blocks(len(unsettled), (unsettled.size // size) ** 2):
            parts = unsettled[block].split(size)[0]
            if smaller:
                decision, sure = _decide(model, self.scores, parts)
                self.raster.paint(parts, decision, model.present)
                self.refine(parts[np.flatnonzero(~sure)], smaller[1:])
            else:
                self._predict(parts)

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
