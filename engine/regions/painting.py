"""What is to be drawn, and the plain way to draw it: ask the model about each pixel."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.core.arrays import Floats, blocks
from engine.features.plane import Plane
from engine.model.model import Model
from engine.regions.tiles import Raster, Tiles
from engine.regions.viewport import Viewport

CONFIDENCE_STEP = 8
_SLOW_MILLISECONDS = 45


@dataclass(frozen=True, eq=False)
class Target:
    model: Model
    plane: Plane
    viewport: Viewport

    @property
    def pixels(self) -> int:
        return self.viewport.width * self.viewport.height

    def features(self, pixels: Tiles) -> Floats:
        """Exactly what `predict` hands to the classifier for these pixels."""
        return self.model.transform(self.plane.points(*pixels.positions()))

    def is_slow(self, milliseconds: float) -> bool:
        """Whether work that takes this long on 1024×768 pixels takes several frames on these."""
        # The work follows the length of the boundaries more than the area.
        return bool(milliseconds * (self.pixels / (1024 * 768)) ** 0.6 > _SLOW_MILLISECONDS)

    def same_view(self, other: "Target") -> bool:
        return self.viewport == other.viewport and self.plane.same_as(other.plane)


class Painting(Protocol):
    """A finished raster. A painter may keep more, to speed up its next one."""

    @property
    def raster(self) -> Raster: ...

    @property
    def confidence(self) -> Floats: ...

    @property
    def confidence_step(self) -> int: ...


@dataclass(frozen=True, eq=False)
class PlainPainting:
    raster: Raster
    confidence: Floats
    confidence_step: int = CONFIDENCE_STEP


def paint_each_pixel(target: Target) -> PlainPainting:
    model, step = target.model, CONFIDENCE_STEP
    raster, cells = Raster.blank(target.viewport), Tiles.covering(target.viewport, step)
    confidence = np.empty(len(cells), np.float32)
    for block in blocks(len(cells), step**2 * max(model.classifier.width, len(model.features))):
        pixels, parents = cells[block].split(1)
        decision, per_class = model.classify(target.features(pixels))
        raster.paint(pixels, decision, model.present)
        confidence[block][parents] = (
            model.shading(per_class).max(0) if model.has_probabilities else 1
        )
    return PlainPainting(raster, confidence.reshape(target.viewport.cells(step)))
