"""A whole figure: a grid of panels, saved as bytes."""

import io
import math
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import matplotlib.style
import matplotlib.text
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from engine.charts.chart import Chart, Scene, Text
from engine.charts.figure.scales import view_of
from engine.charts.figure.scenery import is_crowd
from engine.charts.figure.subplot import Subplot, panel_style
from engine.charts.figure.text import fonts_for, writable
from engine.charts.options import POINTS_PER_INCH, FigureOptions
from engine.charts.shading import with_shading_keys
from engine.core.jobs import checkpoint

# The room around each panel, in units of the text size.
_PAD = 0.55
# Vector outlines are traced as if for a bitmap of this many pixels.
_VECTOR_PIXELS = 2_000_000
# Text shrinks until a panel is at least this many letters wide and high.
_SMALLEST_PANEL = (22, 20)
# Or until a matrix has a line for each row, and this many for the words around it.
_AROUND_MATRIX = 17
_WORDS = ("x_label", "y_label", "caption", "colour_scale")
_DRAWING_SHARE = 0.8
# Without dates, the same figure is the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": "Separatrix"},
    "svg": {"Creator": "Separatrix", "Date": None},
    "pdf": {"Creator": "Separatrix", "CreationDate": None},
}

# matplotlib's settings and fonts are global.
_lock = threading.Lock()
# A character that no font has is drawn as a box, which says as much.
warnings.filterwarnings("ignore", "Glyph .* missing from font", UserWarning)


class _Output(io.BytesIO):
    def write(self, data: Any) -> int:
        checkpoint()
        return super().write(data)


def render(
    charts: Sequence[Chart], kind: str, options: FigureOptions, report: Callable[[float], None]
) -> bytes:
    dpi = min(options.dpi, options.highest_dpi)
    if kind == "png":
        # matplotlib rounds the pixel counts down.
        width, height = ((pixels + 1e-6) / dpi for pixels in options.pixels)
        detail = dpi / POINTS_PER_INCH
    else:
        width, height = options.width, options.height
        detail = math.sqrt(_VECTOR_PIXELS / (width * height)) / POINTS_PER_INCH
    charts = [_as_drawn(chart) for chart in charts]
    if options.shading_key:
        charts = with_shading_keys(charts)
    else:
        charts = [replace(chart, colour_scale=None) for chart in charts]
    title = options.title.strip()
    columns, rows = _grid_shape(charts, width, height)
    names = max(len(c.bands[1].names) if c.is_matrix and c.bands[1] else 0 for c in charts)
    across, down = (max(least, names + _AROUND_MATRIX) for least in _SMALLEST_PANEL)
    largest = min(width / columns / across, height / rows / down)
    size = min(options.text_size, largest * POINTS_PER_INCH)
    with _settings([*charts, Chart((), title)], size):
        # Until it is saved a pixel is a point, so the layout is the same at any resolution.
        figure = Figure((width, height), POINTS_PER_INCH)
        FigureCanvasAgg(figure)
        panels, kept = _lay_out(figure, charts, columns, size, title), None
        if options.trim and len(charts) == 1 and charts[0].equal_axes:
            kept = figure.get_tightbbox().padded(_PAD * size / POINTS_PER_INCH)
            kept = Bbox.intersection(kept, figure.bbox_inches)

        def report_panel(index: int, done: float) -> None:
            report(_DRAWING_SHARE * (index + done) / len(charts))

        for index, panel in enumerate(panels):
            report_panel(index, 0)
            panel.draw_layers(detail, partial(report_panel, index))
        # FreeType refuses to set text that is less than a pixel high.
        for text in figure.findobj(matplotlib.text.Text) if kind == "png" else ():
            text.set_fontsize(max(float(text.get_fontsize()), POINTS_PER_INCH / dpi))
        report(_DRAWING_SHARE)
        output = _Output()
        how = {"format": kind, "dpi": dpi, "bbox_inches": kept, "metadata": _METADATA[kind]}
        figure.savefig(output, transparent=options.transparent, **how)
    return output.getvalue()


@contextmanager
def _settings(charts: Sequence[Chart], size: float) -> Iterator[None]:
    """Ours alone, whatever the user's own matplotlibrc says."""
    while not _lock.acquire(timeout=0.02):
        checkpoint()
    try:
        with matplotlib.style.context("default"):
            fonts = fonts_for(writable(text) for chart in charts for text in _texts(chart))
            ours = {
                "font.family": [*fonts.families, "sans-serif"],
                "font.sans-serif": [fonts.families[0], "Verdana", "Arial"],
                "text.parse_math": False,
                "text.hinting": "no_hinting",
                "svg.fonttype": "none",
                "svg.hashsalt": "separatrix",
                "pdf.fonttype": 42 if fonts.are_truetype else 3,
                "agg.path.chunksize": 20_000,
            }
            with matplotlib.style.context(ours | panel_style(size)):
                yield
    finally:
        _lock.release()


def _texts(chart: Chart) -> Iterator[str]:
    yield from (chart.title, chart.x_label, chart.y_label, chart.caption)
    yield from (name for bands in chart.named_bands if bands for name in bands.names)
    yield chart.colour_scale.label if chart.colour_scale else ""
    yield from (key.label for key in chart.legend)
    yield from (layer.text for layer in chart.layers if isinstance(layer, Text))


def _grid_shape(charts: Sequence[Chart], width: float, height: float) -> tuple[int, int]:
    """The columns and rows that make the panels largest, with the fewest left empty."""
    view = view_of(charts[0])
    aspect = view.width / view.height if charts[0].equal_axes else 4 / 3
    shapes = [(n, math.ceil(len(charts) / n)) for n in range(1, len(charts) + 1)]
    if all(chart.layers_for for chart in charts):
        shapes = [shape for shape in shapes if math.prod(shape) == len(charts)]
    return max(shapes, key=lambda s: (min(width / s[0] / aspect, height / s[1]), -s[0] * s[1]))


def _lay_out(
    figure: Figure, charts: Sequence[Chart], columns: int, size: float, title: str
) -> list[Subplot]:
    """Layers come afterwards, as they are traced for the size that their axes end up with."""
    pad = _PAD * size
    layout = ConstrainedLayoutEngine(w_pad=pad / figure.dpi, h_pad=pad / figure.dpi)
    layout.set(wspace=0, hspace=0)
    # Axes start at full size, as the layout never takes back room once given to a wide caption.
    figure.subplots_adjust(0, 0, 1, 1, 0, 0)
    room, shared = figure.bbox, Chart(())
    if len(charts) > 1:
        # Outside legends and figure labels overlap each other. Around blank axes they stack.
        shared = _in_common(charts)
        frame = figure.add_subplot(frame_on=False)
        Subplot(frame, shared, shared.keys, np.subtract(room.size, 2 * pad), size, title)
        layout.execute(figure)
        frame.set_in_layout(False)
        layout.set(rect=frame.get_position().bounds)
        room, title = frame.bbox, ""
    unsaid: dict[str, Any] = {
        name: getattr(Chart, name) for name in _WORDS if getattr(shared, name)
    }
    grid = figure.add_gridspec(math.ceil(len(charts) / columns), columns)
    cell = np.divide(room.size, (grid.ncols, grid.nrows)) - 2 * pad
    # Plots of one kind line up. Others get a grid each, so as not to share their margins.
    are_alike = len({(chart.show_axes, chart.x_label) for chart in charts}) == 1
    panels = []
    for index, chart in enumerate(charts):
        checkpoint()
        axes = figure.add_subplot(grid[index] if are_alike else grid[index].subgridspec(1, 1)[0])
        keys = () if shared.keys else chart.legend
        panels.append(Subplot(axes, replace(chart, **unsaid), keys, cell, size, title))
    layout.execute(figure)
    for panel in panels:
        panel.fix_shape()
    return panels


def _as_drawn(chart: Chart) -> Chart:
    """Without the words for what is not drawn: hidden axes, and the marks that a crowd lacks."""
    if not chart.show_axes:
        chart = replace(chart, x_label="", y_label="")
    if any(isinstance(layer, Scene) and is_crowd(layer, view_of(chart)) for layer in chart.layers):
        keys = tuple(key for key in chart.keys if key.symbol != "ring" and not key.hollow)
        chart = replace(chart, keys=keys)
    return chart


def _in_common(charts: Sequence[Chart]) -> Chart:
    """An empty chart with the words and the legend that several panels would all repeat."""
    first, words = charts[0], {}
    for name in _WORDS:
        if len({getattr(chart, name) for chart in charts}) == 1:
            words[name] = getattr(first, name)
    keys = first.legend if len({chart.legend for chart in charts}) == 1 else ()
    return Chart((), keys=keys, show_axes=False, layers_for=first.layers_for, **words)
