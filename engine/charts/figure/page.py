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
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from engine.charts.chart import Chart, Scene, Text
from engine.charts.figure.fonts import fonts_for
from engine.charts.figure.lettering import Ruler, writable
from engine.charts.figure.panel import Panel
from engine.charts.figure.pen import Pen
from engine.charts.figure.points import is_crowd
from engine.charts.figure.scales import view_of
from engine.charts.figure.sheet import Sheet, inset
from engine.charts.look import LIGHT
from engine.charts.options import POINTS_PER_INCH, FigureOptions
from engine.core.jobs import checkpoint
from engine.features.plane import Bounds

# Plain text is as high as this many of the screen pixels that size markers and lines.
_TEXT_PIXELS = 14
# Vector outlines are traced as if for a bitmap of this many pixels.
_VECTOR_PIXELS = 2_000_000
# Text shrinks until a panel is at least this many letters wide and high.
_SMALLEST_PANEL = (22, 20)
_WORDS = ("x_label", "y_label", "caption")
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
    with _settings(charts):
        figure = Figure((width, height), dpi, facecolor=LIGHT.background)
        _draw_panels(figure, charts, options, detail, report)
        # FreeType refuses to set text that is less than a pixel high.
        for text in figure.findobj(matplotlib.text.Text) if kind == "png" else ():
            text.set_fontsize(max(float(text.get_fontsize()), POINTS_PER_INCH / dpi))
        report(_DRAWING_SHARE)
        output = _Output()
        figure.savefig(
            output, format=kind, transparent=options.transparent, metadata=_METADATA[kind]
        )
    return output.getvalue()


@contextmanager
def _settings(charts: Sequence[Chart]) -> Iterator[None]:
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
            with matplotlib.style.context(ours):
                yield
    finally:
        _lock.release()


def _texts(chart: Chart) -> Iterator[str]:
    yield from (chart.title, chart.x_label, chart.y_label, chart.caption)
    yield from (key.label for key in chart.legend)
    yield from (layer.text for layer in chart.layers if isinstance(layer, Text))


def _grid_shape(charts: Sequence[Chart], page: Bounds) -> tuple[int, int]:
    """The columns and rows that make the panels largest, with the fewest left empty."""
    view = view_of(charts[0])
    aspect = view.width / view.height if charts[0].equal_axes else 4 / 3
    shapes = [(n, math.ceil(len(charts) / n)) for n in range(1, len(charts) + 1)]
    return max(
        shapes,
        key=lambda s: (min(page.width / s[0] / aspect, page.height / s[1]), -s[0] * s[1]),
    )


def _draw_panels(
    figure: Figure,
    charts: Sequence[Chart],
    options: FigureOptions,
    detail: float,
    report: Callable[[float], None],
) -> None:
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    room = Bounds(0, width, 0, height)
    columns, rows = _grid_shape(charts, room)
    largest = min(width / columns / _SMALLEST_PANEL[0], height / rows / _SMALLEST_PANEL[1])
    size = min(options.text_size, largest)
    shift = Affine2D()
    in_points = shift + Affine2D().scale(1 / POINTS_PER_INCH) + figure.dpi_scale_trans
    pen = Pen(figure.add_artist, in_points, size / _TEXT_PIXELS)
    sheet = Sheet(figure, pen, Ruler(), size, detail)
    margins = [0.35 * size] * 4
    charts = [_as_drawn(chart) for chart in charts]
    shared = _in_common(charts)
    room = sheet.add_shared(shared, inset(room, *margins))
    unsaid: dict[str, Any] = {name: "" for name in _WORDS if getattr(shared, name)}
    across, down = room.width / columns, room.height / rows

    def report_panel(index: int, done: float) -> None:
        report(_DRAWING_SHARE * (index + done) / len(charts))

    for index, chart in enumerate(charts):
        report_panel(index, 0)
        left, top = room.left + index % columns * across, room.top - index // columns * down
        cell = inset(Bounds(left, left + across, top - down, top), *margins)
        panel = Panel(sheet, replace(chart, **unsaid), () if shared.keys else chart.legend, cell)
        if options.trim and len(charts) == 1:
            side, end = panel.trim()
            shift.translate(-side, -end)
            figure.set_size_inches(
                (width - 2 * side) / POINTS_PER_INCH, (height - 2 * end) / POINTS_PER_INCH
            )
        panel.draw(partial(report_panel, index))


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
    first, *others = charts
    words = {
        name: getattr(first, name)
        for name in _WORDS
        if others and all(getattr(chart, name) == getattr(first, name) for chart in others)
    }
    same_legend = others and all(chart.legend == first.legend for chart in others)
    return Chart((), keys=first.legend if same_legend else (), **words)
