"""Tiles in which the sign of one number decides the class, as along most of a boundary.

That number is a binary model's score, or one class's lead over another: a weighted sum of scores.
The rule is tried with each of its signs. If both decisions hold, it is all that a pixel needs.
"""

from typing import Protocol

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks, is_row
from engine.model.model import Model
from engine.model.rules import Scores, first_best
from engine.model.strategies import OneVsOne
from engine.regions.tiles import Raster, Tiles


class PixelScores(Protocol):
    """A `ScoreField` that is quick to read at all the pixels of a tile."""

    @property
    def width(self) -> int: ...

    def bounds(self, tiles: Tiles) -> tuple[Floats, Floats]: ...

    def sum_at_pixels(self, tiles: Tiles, weights: Floats) -> tuple[Floats, Floats]:
        """For each tile, a square of the scores' sum with its column of weights, and its error."""


def paint_by_sign(
    model: Model, scores: PixelScores, tiles: Tiles, raster: Raster
) -> tuple[Tiles, Tiles]:
    """Returns the tiles that this does not decide, and the pixels whose sign is in doubt."""
    rule, clear = model.rule, 2 * model.classifier.tolerance
    is_done, doubtful = np.zeros(len(tiles), bool), [tiles.corners[:, :0]]
    for block in blocks(len(tiles), max(2 * scores.width, tiles.size**2 // 4)):
        middle, spread = scores.bounds(tiles[block])
        weights, low, high = _with_each_sign(model, middle, spread)
        decision = rule.decide(low)
        done = np.flatnonzero(rule.holds(decision, low, high).reshape(2, -1).all(0))
        is_done[block][done], some = True, tiles[done + block.start]
        values, error = scores.sum_at_pixels(some, weights.take(done, 1))
        limit = (error + clear).astype(values.dtype)[:, None, None]
        is_positive, is_negative = values > limit, values < -limit
        labels = _chosen(model.present.astype(np.uint8).take(decision.labels), done, is_positive)
        is_ambiguous = decision.ambiguity.any()
        ambiguity = _chosen(decision.ambiguity, done, is_positive) if is_ambiguous else None
        raster.paint_pixels(some, labels, ambiguity)
        unclear = np.flatnonzero(is_positive == is_negative)
        owners, *within = np.unravel_index(unclear, values.shape)
        doubtful.append(some.corners.take(owners, 1) + within)
    view, pixels = tiles.viewport, np.hstack(doubtful)
    pixels = pixels[:, (pixels[0] < view.height) & (pixels[1] < view.width)]
    return tiles[np.flatnonzero(~is_done)], Tiles(view, pixels, 1)


def _with_each_sign(model: Model, middle: Floats, spread: Floats) -> tuple[Floats, Scores, Scores]:
    """Each tile's weights. Then the scores' bounds if all sums are positive, and if negative."""
    # Its axes are the lower and upper bound, the scores, the two signs, and the tiles.
    bounds = np.empty((2, len(middle), 2, middle.shape[1]))
    bounds[0], bounds[1] = (middle - spread)[:, None], (middle + spread)[:, None]
    _, strength, says_yes, tolerance, unit = model.classifier.as_scores(bounds)
    weights, others = np.zeros_like(middle), np.arange(middle.shape[1])
    if model.classifier.strategy:
        # A binary model that may change its answer comes before any lead.
        doubt = spread - np.abs(middle)
        is_tried = is_row(doubt.argmax(0), len(doubt)) & (doubt >= 0)
        says_yes[:, :, 0] |= is_tried
        says_yes[:, :, 1] &= ~is_tried
        weights[is_tried], others = 1, np.flatnonzero(~is_tried.any(0))
    if not isinstance(model.rule, OneVsOne):
        _try_lead(strength, weights, others)
    elif len(others):
        _try_tie_break(model, model.rule, strength, weights, others)
    ends = zip(*(each.reshape(2, len(middle), -1) for each in (strength, says_yes)), strict=True)
    low, high = (Scores(values, values, answers, tolerance, unit) for values, answers in ends)
    return weights, low, high


def _try_lead(bounds: Floats, weights: Floats, tiles: Ints) -> None:
    """Of the two top scores, the one behind drops out, and the one ahead is at least as high."""
    first, second = _two_best(bounds[1, :, 0].take(tiles, 1))
    weights[first, tiles], weights[second, tiles] = 1, -1
    least = np.maximum(bounds[0, first, 0, tiles], bounds[0, second, 0, tiles])
    for sign, (ahead, behind) in enumerate([(first, second), (second, first)]):
        bounds[0, ahead, sign, tiles], bounds[:, behind, sign, tiles] = least, -np.inf


def _try_tie_break(
    model: Model, rule: OneVsOne, bounds: Floats, weights: Floats, tiles: Ints
) -> None:
    """Of the two most confident in a tied vote, the one behind loses alike to all other classes."""
    low, high = bounds[:, :, 0].take(tiles, 2)
    scores = model.classifier.as_scores((low + high) / 2)
    votes, handicap = rule.votes(scores), 2 * (high - low).sum(0)
    ranks = np.where(votes == votes.max(0), rule.confidence(scores), -np.inf)
    first, second = (rule.signs.take(each, 0).T for each in _two_best(ranks))
    weights[:, tiles] = first - second
    for sign, behind in enumerate([second, first]):
        bounds[:, :, sign][..., tiles] -= behind * handicap


def _two_best(ranks: Floats) -> tuple[Ints, Ints]:
    """It overwrites the `ranks`."""
    first = first_best(ranks, 0)
    ranks[first, np.arange(len(first))] = -np.inf
    return first, first_best(ranks, 0)


def _chosen(answers: Ints, tiles: Ints, is_positive: Bools) -> Ints:
    """At each pixel of these tiles, the one of its tile's two answers that its sign picks."""
    positive, negative = answers.reshape(2, -1, 1, 1).take(tiles, 1)
    chosen: Ints = is_positive.view(np.uint8) * (positive - negative)
    chosen += negative
    return chosen
