"""What is to be drawn, and the plain way to draw it: ask the model about each pixel."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, blocks
from engine.features.plane import Plane
from engine.model.model import Model
from engine.regions.tiles import Raster, Tiles
from engine.regions.viewport import Viewport

_DENSE_PIXELS = 1_800_000
_SLOW_MILLISECONDS = 45


@dataclass(frozen=True, eq=False)
class Target:
    model: Model
    plane: Plane
    viewport: Viewport

    @property
    def pixels(self) -> int:
        return self.viewport.width * self.viewport.height

    @property
    def is_dense(self) -> bool:
        grid = self.viewport.grid
        return grid.width * grid.height >= _DENSE_PIXELS

    @property
    def cell(self) -> int:
        """The side of the squares that share a shade. A dense screen's hold more of its pixels."""
        return 16 if self.is_dense else 8

    def features(self, pixels: Tiles) -> Floats:
        """Exactly what `predict` hands to the classifier for these pixels."""
        return self.model.transform(self.plane.points(*pixels.positions()))

    def is_slow(self, milliseconds: float) -> bool:
        """Whether work that takes this long on 1024×768 pixels takes several frames on these."""
        # The work follows the length of the boundaries more than the area.
        return bool(milliseconds * (self.pixels / (1024 * 768)) ** 0.6 > _SLOW_MILLISECONDS)

    def same_grid(self, other: "Target") -> bool:
        return self.viewport.grid == other.viewport.grid and self.plane.same_as(other.plane)

    def same_view(self, other: "Target") -> bool:
        return self.viewport == other.viewport and self.same_grid(other)


@dataclass(frozen=True, eq=False)
class Painting:
    """A finished raster, with a `confidence` for each square of `confidence_step` pixels.

    `memory` is what a painter keeps to speed up its next one: some grids of the target's cells.
    With `redone`, only that window differs from the previous painting that the painter was given.
    """

    target: Target
    raster: Raster
    confidence: Floats
    confidence_step: int
    memory: Floats | None = None
    redone: Viewport | None = None


def paint_each_pixel(target: Target) -> Painting:
    model, step = target.model, target.cell
    raster, cells = Raster.blank(target.viewport), Tiles.covering(target.viewport, step)
    confidence = np.empty(len(cells), np.float32)
    for block in blocks(len(cells), step**2 * max(model.classifier.width, len(model.features))):
        pixels, parents = cells[block].split(1)
        decision, per_class = model.classify(target.features(pixels))
        raster.paint(pixels, decision, model.present)
        confidence[block][parents] = (
            model.shading(per_class).max(0) if model.has_probabilities else 1
        )
    return Painting(target, raster, confidence.reshape(target.viewport.cells(step)), step)
