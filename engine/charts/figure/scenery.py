"""A scene as vector shapes: tinted regions, confidence bands, hatching and boundaries."""

from collections import defaultdict

import numpy as np
from matplotlib.path import Path

from engine.charts import look
from engine.charts.chart import Scene
from engine.charts.figure.pen import hatch_lines, polygon
from engine.charts.figure.points import draw_crowd, draw_markers, is_crowd
from engine.charts.figure.surface import Surface
from engine.core.polygons import with_gaps
from engine.model.model import Model
from engine.model.rules import Ambiguity
from engine.regions.outlines import Band, Outliner
from engine.regions.tracing import Ring

_MOST_SAMPLES = 1_000_000
# Bands have faint edges, so fewer samples do; fewer still where each costs many numbers.
_MOST_BAND_SAMPLES = 120_000
_BAND_NUMBERS = 6_000_000


def draw_scene(scene: Scene, surface: Surface) -> None:
    display, regions = scene.display, []
    if scene.model is not None and (display.regions or display.boundaries or display.hatching):
        regions = _draw_regions(scene, scene.model, surface)
    surface.report(0.9)
    # Markers cover the boundaries, but a crowd would hide them.
    crowded = is_crowd(scene, surface.bounds)
    if crowded:
        draw_crowd(scene, surface)
    if display.boundaries:
        x, y = with_gaps([line for ring in regions for line in ring.borders()])
        surface.pen.line(x, y, "ink", 1.25)
    if not crowded:
        draw_markers(scene, surface)


def _draw_regions(scene: Scene, model: Model, surface: Surface) -> list[Ring]:
    display, outliner = scene.display, Outliner(model, scene.plane)
    regions, ambiguities = outliner.regions(surface.grid(1, _MOST_SAMPLES))
    surface.report(0.4)
    if display.regions:
        most = min(_MOST_BAND_SAMPLES, _BAND_NUMBERS / model.classifier.width)
        bands = outliner.bands(surface.grid(1 / 4, most)) if display.shading else {}
        for label, shape in _shapes(regions).items():
            _tint(surface, shape, model, label, bands.get(label, [Band(1.0, [])]))
    if display.hatching:
        for kind, shape in _shapes(ambiguities).items():
            _hatch(surface, shape, look.HATCHES[Ambiguity(kind)])
    return regions


def _shapes(rings: list[Ring]) -> dict[int, Path]:
    by_label = defaultdict(list)
    for ring in rings:
        by_label[ring.label].append(ring.points)
    return {label: polygon(outlines) for label, outlines in by_label.items()}


def _tint(surface: Surface, region: Path, model: Model, label: int, bands: list[Band]) -> None:
    """Each band adds to the tint under it. Bands laid side by side would show seams."""
    veils = look.veil(np.array([band.probability for band in bands]), len(model.present))
    covered = 0.0
    for band, opacity in zip(bands, look.REGION_OPACITY * (1 - veils), strict=True):
        shape = polygon([ring.points for ring in band.rings]) if band.rings else region
        added = (opacity - covered) / (1 - covered)
        patch = surface.pen.fill(shape, model.classes[label].colour, max(added, 0.0))
        if band.rings:
            surface.clip(patch, region)
        covered = opacity


def _hatch(surface: Surface, shape: Path, pattern: str) -> None:
    # Plain lines, as viewers turn pattern fills into bitmaps.
    spacing = look.HATCH_SPACING * 2**0.5 * surface.pen.unit
    x, y = with_gaps(hatch_lines(pattern, surface.width, surface.height, spacing))
    surface.clip(surface.pen_in_points.line(x, y, "ink", 0.7, alpha=look.HATCH_OPACITY), shape)
