"""One chart on matplotlib's axes: its words, numbers, legend and layers. Lengths are in points."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.offsetbox import AnnotationBbox
from matplotlib.transforms import Affine2D

from engine.charts.chart import Chart, Key
from engine.charts.figure.colour_bar import colour_bar
from engine.charts.figure.layers import draw_layer
from engine.charts.figure.legend import add_legend
from engine.charts.figure.pen import Pen, PlotArea
from engine.charts.figure.scales import ticks_across, ticks_up, view_of
from engine.charts.figure.text import SMALL, extent, wrapped, writable
from engine.charts.look import LIGHT
from engine.core.arrays import Floats
from engine.features.bands import Bands

_SOFT_INK = "#565c66"
# In units of the text size.
_HEADING, _TITLE = 1.4, 1.1
_GAP = 0.4


def panel_style(size: float) -> dict[str, Any]:
    """matplotlib's settings for plain text of this size, which is 14 of the screen's pixels."""
    pixel = size / 14
    ticks = {"color": LIGHT.faint, "labelcolor": _SOFT_INK, "labelsize": SMALL * size}
    ticks |= {"major.size": 0.3 * size, "major.pad": 0.3 * size, "major.width": 0.8 * pixel}
    axes = {"facecolor": "none", "edgecolor": LIGHT.faint, "linewidth": 0.8 * pixel}
    axes |= {"labelcolor": LIGHT.ink, "labelpad": _GAP * size, "titley": 1}
    legend = {"fontsize": SMALL * size, "frameon": False, "borderpad": 0, "labelspacing": 0.45}
    legend |= {"handlelength": 1.3, "handletextpad": 0.4, "columnspacing": 1.0}
    groups: dict[str, Any] = {"xtick": ticks, "ytick": ticks, "axes": axes, "legend": legend}
    style = {f"{group}.{name}": value for group, of in groups.items() for name, value in of.items()}
    return style | {"font.size": size, "text.color": LIGHT.ink, "lines.linewidth": pixel}


def _names_fit(bands: Bands, width: float, size: float) -> bool:
    """Whether each name has room to lie flat under its band."""
    widest = extent("\n".join(map(writable, bands.names)), SMALL * size)[0]
    return (widest + size / 2) * len(bands.names) <= width


class Subplot:
    """Fits a chart's words, numbers and legend to a `cell` of about this width and height.

    Constrained layout then finds the exact margins, but it neither wraps nor thins out text.
    A `heading` is the title of the whole figure, and goes above the chart's own.
    """

    def __init__(
        self,
        axes: Axes,
        chart: Chart,
        keys: Sequence[Key],
        cell: Floats,
        size: float,
        heading: str = "",
    ) -> None:
        self._axes, self._chart, self._view, self._heading = axes, chart, view_of(chart), heading
        self._has_ticks = [chart.show_axes or bool(bands) for bands in chart.named_bands]
        axes.set_xlabel(wrapped(chart.x_label, size, 0.7 * cell[0], 2))
        beside = max(cell[1] - self._height_of_words(0.55 * cell[0], size) - 3 * size, 4 * size)
        axes.set_ylabel(wrapped(chart.y_label, size, min(0.7 * cell[1], beside), 2))
        labels = [extent(label, size)[1] for label in (axes.get_ylabel(), axes.get_xlabel())]
        numbers = "\n".join(ticks_up(chart, self._view, cell[1], size).values())
        scales = extent(numbers, SMALL * size)[0] + size, 1.6 * size
        left, below = np.multiply(scales, self._has_ticks[::-1]) + labels
        words = self._height_of_words(cell[0] - left, size)
        room = np.maximum(cell - (left, below + words), size)
        legend = None
        taken: Floats = np.zeros(2)
        if keys:
            aspect = self._view.width / self._view.height if chart.equal_axes else 1.5
            aspect = room[0] / room[1] if chart.layers_for else aspect
            legend, taken = add_legend(axes, keys, SMALL * size, room, aspect)
        width, height = room - taken
        topmost, title, caption = self._words(width + size, size)
        top = self._write(*title, legend if taken[1] else axes, 1, va="bottom")
        self._write(*topmost, top, 1, va="bottom")
        bottom: Any = axes.xaxis.label
        if chart.colour_scale:
            bar = colour_bar(chart.colour_scale, SMALL * size, width)
            place: dict[str, Any] = {"xycoords": (axes, bottom), "boxcoords": "offset points"}
            place |= {"box_alignment": (0.5, 1), "annotation_clip": False}
            bottom = AnnotationBbox(bar, (0.5, 0), (0, -size / 2), frameon=False, pad=0, **place)
            axes.add_artist(bottom).set_clip_on(False)
        self._write(*caption, bottom, 0, va="top", color=_SOFT_INK)
        self._set_scales(width, height, size)

    def _words(self, width: float, size: float) -> list[tuple[str, float]]:
        """The heading, the title and the caption, each with its size."""
        chart = self._chart
        words = (self._heading, _HEADING, 3), (chart.title, _TITLE, 2), (chart.caption, SMALL, 4)
        return [(wrapped(text, by * size, width, lines), by * size) for text, by, lines in words]

    def _height_of_words(self, width: float, size: float) -> float:
        """Of all that is written above and below a plot this wide, but for its axis and legend."""
        height = sum(extent(*pair)[1] for pair in self._words(width + size, size))
        if scale := self._chart.colour_scale:
            height += colour_bar(scale, SMALL * size, width).height + size / 2
        return height

    def _write(self, text: str, size: float, artist: Any, edge: int, **style: Any) -> Any:
        """Centred on the plot, over the top (1) or under the bottom (0) edge of an artist.

        Returns the artist that is then outermost.
        """
        gap, anchor = (0, _GAP * size * (1 if edge else -1)), (self._axes, artist)
        style |= {"size": size, "ha": "center", "annotation_clip": False}
        if not text:
            return artist
        return self._axes.annotate(text, (0.5, edge), gap, anchor, "offset points", **style)

    def _set_scales(self, width: float, height: float, size: float) -> None:
        axes, chart, view = self._axes, self._chart, self._view
        if chart.equal_axes:
            kept = None if chart.layers_for else chart.bounds
            view = self._view = kept or view.widened_to(width / height)
            scale = min(width / view.width, height / view.height)
            width, height = scale * view.width, scale * view.height
        if chart.log_y:
            axes.set_yscale("log", nonpositive="mask")
            axes.minorticks_off()
        across, up = ticks_across(chart, view, width, size), ticks_up(chart, view, height, size)
        if chart.is_matrix and (bands := chart.bands[0]) and not _names_fit(bands, width, size):
            across = {
                at: wrapped(name, SMALL * size, 6 * size, 1) for at, name in enumerate(bands.names)
            }
            axes.tick_params("x", labelrotation=90)
        for axis, ticks, shown in zip(
            (axes.xaxis, axes.yaxis), (across, up), self._has_ticks, strict=True
        ):
            axis.set_ticks(*([*ticks], [*ticks.values()]) if shown else ([], []))
        axes.set(xlim=view[:2], ylim=view[2:])

    def fix_shape(self) -> None:
        """After the layout, which clips the labels of axes whose shape is fixed beforehand."""
        axes, view = self._axes, self._view
        # The solver's last digits differ from run to run, and the same figure is the same bytes.
        axes.set_position(tuple(np.round(axes.get_position().bounds, 5)))
        axes.set_in_layout(True)
        if self._chart.equal_axes:
            thinnest = 1 / axes.bbox.width, axes.bbox.height
            axes.set_box_aspect(np.clip(view.height / view.width, *thinnest))
            axes.apply_aspect()

    def draw_layers(self, detail: float, report: Callable[[float], None]) -> None:
        axes, (width, height) = self._axes, self._axes.bbox.size
        in_points = Affine2D().scale(1 / width, 1 / height) + axes.transAxes
        pens = Pen(axes.add_artist, axes.transData), Pen(axes.add_artist, in_points)
        plot = PlotArea(*pens, self._view, width, height, detail, report)
        layers_for = self._chart.layers_for
        for layer in layers_for(self._view) if layers_for else self._chart.layers:
            draw_layer(layer, plot)
