"""From a model and a view to the class at every pixel."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Ints
from engine.features.plane import Plane
from engine.model.model import Model
from engine.model.rules import Ambiguity
from engine.regions import banded, bounded
from engine.regions.field import feature_field
from engine.regions.painting import Painting, Target, paint_each_pixel
from engine.regions.panning import area_around, kept_share, panned
from engine.regions.viewport import Viewport


@dataclass(frozen=True, eq=False)
class Regions:
    """The part of a `painting` that is in view. The next frame may reuse all of it."""

    viewport: Viewport
    painting: Painting

    @property
    def corner(self) -> tuple[int, int]:
        """The row and column of the painting at which the view begins."""
        (row, column), (top, left) = self.viewport.corner, self.painting.target.viewport.corner
        return row - top, column - left

    def in_view(self, pixels: NDArray[Any]) -> NDArray[Any]:
        """From an array with an entry for each pixel of the painting."""
        (row, column), view = self.corner, self.viewport
        if self.painting.target.plane.is_line:
            return np.broadcast_to(pixels[0, : view.width], (view.height, view.width))
        return pixels[row : row + view.height, column : column + view.width]

    @property
    def labels(self) -> Ints:
        return self.in_view(self.painting.raster.labels)

    @property
    def ambiguity(self) -> Ints:
        return self.in_view(self.painting.raster.ambiguity)

    @property
    def confidence(self) -> Floats:
        """The winner's `Model.shading`, or 1 without probabilities, for the painting's squares."""
        return self.painting.confidence

    @property
    def confidence_step(self) -> int:
        return self.painting.confidence_step

    def shares(self) -> dict[Ambiguity, float]:
        """The fraction of the view that each kind of ambiguity takes up."""
        size = self.ambiguity.size
        return {kind: np.count_nonzero(self.ambiguity == kind.value) / size for kind in Ambiguity}


def compute_regions(
    model: Model, plane: Plane, viewport: Viewport, previous: Regions | None = None
) -> Regions:
    """What `predict` says at each pixel's centre. Any `previous` result may speed this up."""
    viewport, target = _placed(model, plane, viewport, previous)
    last = previous.painting if previous else None
    if last is not None and kept_share(target, last):
        return Regions(viewport, panned(target, last, _paint))
    return Regions(viewport, _paint(target, last))


def _paint(target: Target, previous: Painting | None = None) -> Painting:
    if target.plane.has_bands:
        return banded.paint(target)
    painter = _painter(target.model)
    features = painter and feature_field(target.model, target.plane, target.viewport)
    if painter is None or features is None:
        return paint_each_pixel(target)
    painting: Painting = painter.paint(target, features, previous)
    return painting


def is_slow(
    model: Model, plane: Plane, viewport: Viewport, previous: Regions | None = None
) -> bool:
    """Guess whether the exact frame takes long enough to be worth a coarse one first."""
    painter, target = _painter(model), _placed(model, plane, viewport, previous)[1]
    last = previous.painting if previous else None
    if last is not None and kept_share(target, last) > 0.5:
        return False
    if plane.has_bands:
        return banded.is_slow(target)
    return not painter or painter.is_slow(target, last)


def _painter(model: Model) -> Any:
    """The module with `paint` and `is_slow`, or None if every pixel has to be predicted."""
    family = model.settings.family
    return family.module("painter") or (bounded if family.offers("bounds") else None)


def _placed(
    model: Model, plane: Plane, view: Viewport, previous: Regions | None
) -> tuple[Viewport, Target]:
    """The view, on the previous grid of pixels if it lies on that, and what to paint for it."""
    if plane.is_line:
        # With one feature all rows are alike, so only one is painted.
        return view, Target(model, plane, replace(view, height=1))
    if previous is not None and not plane.has_bands:
        last = previous.painting.target
        if plane.same_as(last.plane) and (placed := view.placed_on(last.viewport.grid)):
            return placed, Target(model, plane, area_around(placed, last.viewport))
    return view, Target(model, plane, view)
