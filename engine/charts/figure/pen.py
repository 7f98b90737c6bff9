"""The few strokes that every mark in a figure is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex, to_rgba
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Transform

from engine.charts.look import LIGHT, RING_WIDTH, marker_outline
from engine.core.arrays import Floats, blocks
from engine.core.jobs import checkpoint
from engine.data.styles import MARKERS
from engine.features.plane import Bounds
from engine.regions.tracing import Grid

_DASHES = (0, (4, 3))
_HATCH_SLOPES = {"/": (1,), "\\": (-1,), "x": (1, -1)}


class _Stroke(Line2D):
    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        checkpoint()
        super().draw(renderer)


class _Fill(PathPatch):
    def draw(self, renderer: RendererBase) -> None:
        checkpoint()
        super().draw(renderer)


def polygon(rings: Sequence[Floats]) -> Path:
    """One shape from closed N × 2 rings."""
    return Path.make_compound_path(*(Path(ring, closed=True) for ring in rings))


def rectangle(left: float, bottom: float, width: float, height: float) -> Floats:
    """A closed ring."""
    corners = np.asarray(Path.unit_rectangle().vertices)
    return np.asarray(corners * (width, height) + (left, bottom))


def hatch_lines(pattern: str, width: float, height: float, spacing: float) -> list[Floats]:
    """Diagonals that fill a rectangle whose corner is the origin."""
    lines = []
    for slope in _HATCH_SLOPES[pattern]:
        for start in np.arange(spacing / 2 - height, width, spacing):
            x = np.array([max(start, 0), min(start + height, width)])
            lines.append(np.column_stack([x, x - start if slope > 0 else height - (x - start)]))
    return lines


@dataclass(frozen=True)
class Pen:
    """Draws in one system of coordinates, each stroke over the last.

    Widths and radii are in screen pixels, of `unit` points each, which the page's style sets.
    """

    add: Callable[[Artist], Any]
    transform: Transform

    @property
    def unit(self) -> float:
        return float(rcParams["lines.linewidth"])

    def put(self, artist: Artist) -> Artist:
        artist.set_transform(self.transform)
        artist.set_zorder(1)
        artist.set_snap(False)
        self.add(artist)
        return artist

    def line(
        self, x: Floats, y: Floats, colour: str, width: float, dashed: bool = False, **more: Any
    ) -> Artist:
        style = _DASHES if dashed else "-"
        more |= {"color": LIGHT.colour(colour), "linewidth": width * self.unit, "linestyle": style}
        return self.put(_Stroke(x, y, solid_capstyle="round", solid_joinstyle="round", **more))

    def fill(self, shape: Path, colour: str, opacity: float) -> Artist:
        return self.put(_Fill(shape, facecolor=to_rgba(LIGHT.colour(colour), opacity), lw=0))

    def area(self, x: Floats, y: Floats, colour: str, opacity: float) -> None:
        """A NaN parts one ring from the next."""
        pieces = np.split(np.column_stack([x, y]), np.flatnonzero(np.isnan(x)))
        rings = [piece[np.isfinite(piece).all(1)] for piece in pieces]
        if closed := [np.vstack([ring, ring[:1]]) for ring in rings if len(ring)]:
            self.fill(polygon(closed), colour, opacity)

    def dots(
        self,
        x: Floats,
        y: Floats,
        colour: str,
        marker: str,
        radius: float,
        hollow: bool = False,
        as_bitmap: bool = False,
    ) -> None:
        """`marker` may also be a "ring", "halo" or "frame" to go around one, or a bare "speck"."""
        colour = LIGHT.colour(colour)
        if marker == "ring":
            face, edge, width = "none", colour, radius * RING_WIDTH
        elif marker == "halo":
            face, edge, width = to_hex((colour, 0.25), keep_alpha=True), colour, radius * RING_WIDTH
        elif marker == "frame":
            face, edge, width = LIGHT.background, colour, radius * RING_WIDTH
        elif marker == "speck":
            face, edge, width = colour, "none", 0.0
        else:
            face, edge = (LIGHT.background, colour) if hollow else (colour, LIGHT.background)
            radius, width = marker_outline(radius, hollow)
        shape, reach = _marker(marker)
        for rows in blocks(len(x), 64):
            stroke = _Stroke(x[rows], y[rows], linestyle="none", marker=shape)
            stroke.set(markersize=2 * radius * reach * self.unit, markeredgewidth=width * self.unit)
            stroke.set(markerfacecolor=face, markeredgecolor=edge, rasterized=as_bitmap)
            self.put(stroke)


@dataclass(frozen=True)
class PlotArea:
    """The inside of a chart's axes: `width` by `height` points, with `detail` pixels to a point.

    `pen` works in the chart's coordinates, and `pen_in_points` from the bottom left corner.
    """

    pen: Pen
    pen_in_points: Pen
    bounds: Bounds
    width: float
    height: float
    detail: float
    report: Callable[[float], None]

    def grid(self, share: float, most: float) -> Grid:
        """A sample for this share of the pixels."""
        samples = min(self.width * self.height * self.detail**2 * share, most)
        return Grid.of_about(samples, self.bounds, self.width / self.height)


def _marker(name: str) -> tuple[MarkerStyle, float]:
    """matplotlib shrinks a shape into a unit square, so also say how far this one reached."""
    if name in ("circle", "ring", "halo", "speck"):
        return MarkerStyle("o"), 1.0
    if name == "frame":
        return MarkerStyle("s"), 1.0
    corners = np.array([*MARKERS[name], MARKERS[name][0]])
    return MarkerStyle(Path(corners, closed=True)), float(np.abs(corners).max())
