"""A scene as vector shapes: tinted regions, confidence bands, hatching, boundaries and points."""

from collections import defaultdict

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import TransformedPath

from engine.charts import look
from engine.charts.chart import Scene
from engine.charts.figure.pen import PlotArea, hatch_lines, polygon
from engine.charts.options import MAX_VECTOR_POINTS
from engine.core.arrays import Floats, Ints
from engine.core.polygons import with_gaps
from engine.features.plane import Bounds
from engine.model.model import Model
from engine.model.rules import Ambiguity
from engine.regions.outlines import ConfidenceBand, Outliner
from engine.regions.tracing import Ring

_MOST_SAMPLES = 1_000_000
# Bands have faint edges, so fewer samples do; fewer still where each costs many numbers.
_MOST_BAND_SAMPLES = 120_000
_BAND_NUMBERS = 6_000_000
# A crowd is laid down in this many rounds of all classes, so that no class lies on top.
_ROUNDS = 24


def draw_scene(scene: Scene, plot: PlotArea) -> None:
    display, regions = scene.display, []
    if scene.model is not None and (display.regions or display.boundaries or display.hatching):
        regions = _draw_regions(scene, scene.model, plot)
    if (area := scene.highlight) is not None:
        plot.pen.area(area.x, area.y, "background", 1.0)
        plot.pen.area(area.x, area.y, area.colour, area.opacity)
        plot.pen.line(area.x, area.y, area.colour, 1.0)
    _draw_band_edges(scene, plot)
    plot.report(0.9)
    # Markers cover the boundaries, but a crowd would hide them.
    crowded = is_crowd(scene, plot.bounds)
    if crowded:
        _draw_crowd(scene, plot)
    if display.boundaries:
        x, y = with_gaps([line for ring in regions for line in ring.borders()])
        plot.pen.line(x, y, "ink", 1.25)
    if not crowded:
        _draw_markers(scene, plot)


def _draw_band_edges(scene: Scene, plot: PlotArea) -> None:
    (across, up), (left, right, bottom, top) = scene.plane.bands, plot.bounds
    lines = [np.array([[x, bottom], [x, top]]) for x in (across.edges if across else ())]
    lines += [np.array([[left, y], [right, y]]) for y in (up.edges if up else ())]
    if lines:
        x, y = with_gaps(lines)
        plot.pen.line(x, y, "ink", 1.0, alpha=look.BAND_EDGE_OPACITY)


def _draw_regions(scene: Scene, model: Model, plot: PlotArea) -> list[Ring]:
    display, outliner = scene.display, Outliner(model, scene.plane)
    regions, ambiguities = outliner.regions(plot.grid(1, _MOST_SAMPLES))
    plot.report(0.4)
    if display.regions:
        most = min(_MOST_BAND_SAMPLES, _BAND_NUMBERS / model.classifier.width)
        bands = outliner.bands(plot.grid(1 / 4, most)) if display.shading else {}
        for label, shape in _shapes(regions).items():
            _tint(plot, shape, model, label, bands.get(label, [ConfidenceBand(1.0, [])]))
    if display.hatching:
        for kind, shape in _shapes(ambiguities).items():
            _hatch(plot, shape, look.HATCHES[Ambiguity(kind)])
    return regions


def _shapes(rings: list[Ring]) -> dict[int, Path]:
    by_label = defaultdict(list)
    for ring in rings:
        by_label[ring.label].append(ring.points)
    return {label: polygon(outlines) for label, outlines in by_label.items()}


def _tint(
    plot: PlotArea, region: Path, model: Model, label: int, bands: list[ConfidenceBand]
) -> None:
    """Each band adds to the tint under it. Bands laid side by side would show seams."""
    veils = look.veil(np.array([band.probability for band in bands]), len(model.present))
    covered = 0.0
    for band, opacity in zip(bands, look.REGION_OPACITY * (1 - veils), strict=True):
        shape = polygon([ring.points for ring in band.rings]) if band.rings else region
        added = (opacity - covered) / (1 - covered)
        patch = plot.pen.fill(shape, model.classes[label].colour, max(added, 0.0))
        if band.rings:
            patch.set_clip_path(TransformedPath(region, plot.pen.transform))
        covered = opacity


def _hatch(plot: PlotArea, shape: Path, pattern: str) -> None:
    # Plain lines, as viewers turn pattern fills into bitmaps.
    spacing = look.HATCH_SPACING * 2**0.5 * plot.pen.unit
    x, y = with_gaps(hatch_lines(pattern, plot.width, plot.height, spacing))
    lines = plot.pen_in_points.line(x, y, "ink", 0.7, alpha=look.HATCH_OPACITY)
    lines.set_clip_path(TransformedPath(shape, plot.pen.transform))


def is_crowd(scene: Scene, bounds: Bounds) -> bool:
    return len(_within(scene.positions, bounds)) > look.MOST_MARKERS


def _within(positions: Floats, bounds: Bounds, across: float = 0, up: float = 0) -> Ints:
    """The rows inside the bounds, or at most so far outside."""
    u, v = positions
    inside = (u >= bounds.left - across) & (u <= bounds.right + across)
    return np.flatnonzero(inside & (v >= bounds.bottom - up) & (v <= bounds.top + up))


def _draw_markers(scene: Scene, plot: PlotArea) -> None:
    positions = scene.positions
    data, pen, bounds = scene.data, plot.pen, plot.bounds
    side = min(plot.width, plot.height) / pen.unit
    radius = look.marker_radius(len(data)) * look.shrinkage(side)
    # A marker just outside the view still shows in part.
    reach = radius * pen.unit
    across, up = reach * bounds.width / plot.width, reach * bounds.height / plot.height
    rows = _within(positions, bounds, across, up)
    x, y = positions[:, rows]
    is_test = np.zeros(len(rows), bool) if scene.is_test is None else scene.is_test[rows]
    for label, style in enumerate(data.classes):
        for hollow in (False, True):
            chosen = (data.labels[rows] == label) & (is_test == hollow)
            pen.dots(x[chosen], y[chosen], style.colour, style.marker, radius, hollow)
    if scene.display.rings and scene.wrong is not None:
        wrong = scene.wrong[rows]
        pen.dots(x[wrong], y[wrong], "ink", "ring", look.ring_radius(radius))


def _draw_crowd(scene: Scene, plot: PlotArea) -> None:
    positions = scene.positions
    rows = _within(positions, plot.bounds)
    data, radius = scene.data, look.crowd_diameter(len(rows)) / 2
    rows = rows[np.argsort(data.tickets[rows].astype(np.uint8), kind="stable")]
    as_bitmap = len(rows) > MAX_VECTOR_POINTS
    if as_bitmap:
        rows = rows[_uppermost(positions[:, rows], plot)]
    for some in np.array_split(rows, _ROUNDS):
        for label, style in enumerate(data.classes):
            x, y = positions[:, some[data.labels[some] == label]]
            plot.pen.dots(x, y, style.colour, "speck", radius, as_bitmap=as_bitmap)


def _uppermost(positions: Floats, plot: PlotArea) -> Ints:
    """Which point comes last in each screen pixel's worth of the view, and so hides the others."""
    bounds, grid = plot.bounds, plot.grid(1 / (plot.detail * plot.pen.unit) ** 2, 1e6)
    column = ((positions[0] - bounds.left) / bounds.width * (grid.columns - 1)).astype(np.intp)
    row = ((positions[1] - bounds.bottom) / bounds.height * (grid.rows - 1)).astype(np.intp)
    last = np.full(grid.rows * grid.columns, -1)
    np.maximum.at(last, row * grid.columns + column, np.arange(len(row)))
    return np.sort(last[last >= 0])
