"""A model's regions, ambiguity and confidence as smooth outlines."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.features.plane import Bounds, Plane
from engine.model.model import Model, Prediction
from engine.regions.compute import compute_regions
from engine.regions.points import predict_points
from engine.regions.tracing import Grid, Labeller, Ring, trace
from engine.regions.viewport import Viewport

_OVERLAY_SAMPLES = 40_000
_BANDS = 10
# A model that takes more numbers than this to classify a point gets fewer bands and halvings.
_COSTLY_WIDTH = 100


@dataclass(frozen=True, eq=False)
class ConfidenceBand:
    """Where a class is at least so likely. The rings may reach beyond the class's own region.

    `probability` is typical of the part that no higher band covers. The lowest band of a class
    is its whole region, and has no rings.
    """

    probability: float
    rings: list[Ring]


@dataclass(frozen=True, eq=False)
class Outliner:
    """Outlines of one model on one plane."""

    model: Model
    plane: Plane

    def regions(self, grid: Grid) -> tuple[list[Ring], list[Ring]]:
        """The rings of each class, and those of each kind of ambiguity."""
        grid = self._fitted(grid)
        left, right, bottom, top = bounds = grid.bounds
        across, up = bounds.width / (grid.columns - 1) / 2, bounds.height / (grid.rows - 1) / 2
        pixels = Bounds(left - across, right + across, bottom - up, top + up)
        found = compute_regions(self.model, self.plane, Viewport(pixels, grid.columns, grid.rows))
        return (
            trace(grid, found.labels, partial(_labels_at, self.model, self.plane)),
            trace(grid, found.ambiguity, lambda u, v: self._predict(u, v).ambiguity, lowest=1),
        )

    def bands(self, grid: Grid) -> dict[int, list[ConfidenceBand]]:
        """For each class that the grid meets, nested bands of rising confidence."""
        if not self.model.has_probabilities:
            return {}
        grid = self._fitted(grid)
        found = self._predict(*grid.positions())
        return {
            label: self._bands_of(label, grid, found)
            for label in np.flatnonzero(np.bincount(found.labels)).tolist()
        }

    def _bands_of(self, label: int, grid: Grid, found: Prediction) -> list[ConfidenceBand]:
        # A class's own probability runs on smoothly under its neighbours; the winner's has a
        # crease along each boundary, too narrow for any grid.
        probability = found.per_class[:, label]
        own = probability[found.labels == label]
        # The nudge keeps the levels off the round shares that k-NN votes give.
        count = _BANDS // 2 if self._is_costly else _BANDS
        levels = np.linspace(1 / len(self.model.present), 1, count + 1)[1:-1] - 1e-7
        rank = levels.searchsorted(own)
        counts, sums = np.bincount(rank), np.bincount(rank, own)
        lowest, *higher = np.flatnonzero(counts)
        bands = [ConfidenceBand(sums[lowest] / counts[lowest], [])]
        for index in higher:
            level = levels[index - 1]
            rings = trace(grid, probability > level, partial(self._exceeds, label, level), lowest=1)
            bands.append(ConfidenceBand(sums[index] / counts[index], rings))
        return bands

    def _exceeds(self, label: int, level: float, u: Floats, v: Floats) -> Bools:
        return self._predict(u, v).per_class[:, label] > level

    def _predict(self, u: Floats, v: Floats) -> Prediction:
        """With the probabilities as they shade the regions."""
        found, present = self.model.predict(self.plane.points(u, v)), self.model.present
        found.per_class[:, present] = self.model.shading(found.per_class[:, present].T).T
        return found

    @property
    def _is_costly(self) -> bool:
        return self.model.classifier.width > _COSTLY_WIDTH

    def _fitted(self, grid: Grid) -> Grid:
        grid = replace(grid, halvings=4) if self._is_costly else grid
        # With one feature all rows are alike, so the samples are better spent across.
        return replace(grid, columns=4 * grid.columns, rows=2) if self.plane.is_line else grid


def label_borders(labeller: Labeller, bounds: Bounds) -> list[Floats]:
    """Where a function of view positions changes its label, as N × 2 polylines."""
    grid = Grid.of_about(_OVERLAY_SAMPLES, bounds, 4 / 3)
    rings = trace(grid, labeller(*grid.positions()), labeller)
    return [line for ring in rings for line in ring.borders()]


def boundary_lines(model: Model, plane: Plane, bounds: Bounds) -> list[Floats]:
    """A model's decision boundaries, quickly enough for an overlay on the canvas."""
    return label_borders(partial(_labels_at, model, plane), bounds)


def _labels_at(model: Model, plane: Plane, u: Floats, v: Floats) -> Ints:
    return predict_points(model, plane.points(u, v)).labels
