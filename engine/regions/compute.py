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
from engine.regions.viewport import Viewport


@dataclass(frozen=True, eq=False)
class Regions:
    """`labels` and `ambiguity` have an entry per pixel.

    `confidence` is the winner's `Model.shading`, or 1 without probabilities, with an entry per
    square of `confidence_step` pixels.
    `painting` is what the next frame can reuse.
    """

    viewport: Viewport
    labels: Ints
    ambiguity: Ints
    confidence: Floats
    confidence_step: int
    painting: Painting | None = None

    def shares(self) -> dict[Ambiguity, float]:
        """The fraction of the view that each kind of ambiguity takes up."""
        size = self.ambiguity.size
        return {kind: np.count_nonzero(self.ambiguity == kind.value) / size for kind in Ambiguity}


def compute_regions(
    model: Model, plane: Plane, viewport: Viewport, previous: Regions | None = None
) -> Regions:
    """What `predict` says at each pixel's centre. Any `previous` result may speed this up."""
    target = _target(model, plane, viewport)
    painter = None if plane.has_bands else _painter(model)
    features = painter and feature_field(model, plane, target.viewport)
    painting: Painting
    if plane.has_bands:
        painting = banded.paint(target)
    elif painter is None or features is None:
        painting = paint_each_pixel(target)
    else:
        painting = painter.paint(target, features, previous.painting if previous else None)

    def fitted(grid: NDArray[Any], step: int) -> NDArray[Any]:
        painted_rows, columns = target.viewport.cells(step)
        whole = np.broadcast_to(grid[:painted_rows, :columns], viewport.cells(step))
        return np.ascontiguousarray(whole)

    raster, step = painting.raster, painting.confidence_step
    labels, ambiguity = fitted(raster.labels, 1), fitted(raster.ambiguity, 1)
    return Regions(viewport, labels, ambiguity, fitted(painting.confidence, step), step, painting)


def is_slow(
    model: Model, plane: Plane, viewport: Viewport, previous: Regions | None = None
) -> bool:
    """Guess whether the exact frame takes long enough to be worth a coarse one first."""
    painter, target = _painter(model), _target(model, plane, viewport)
    if plane.has_bands:
        return banded.is_slow(target)
    return not painter or painter.is_slow(target, previous.painting if previous else None)


def _painter(model: Model) -> Any:
    """The module with `paint` and `is_slow`, or None if every pixel has to be predicted."""
    family = model.settings.family
    return family.module("painter") or (bounded if family.offers("bounds") else None)


def _target(model: Model, plane: Plane, viewport: Viewport) -> Target:
    """With one feature all rows are alike, so only one is painted."""
    return Target(model, plane, replace(viewport, height=1) if plane.is_line else viewport)
