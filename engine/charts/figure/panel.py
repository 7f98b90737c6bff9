"""Laying out one chart: title, axes, legend and caption. Lengths are points from bottom left."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D, Bbox

from engine.charts.chart import Chart, Key, Scene
from engine.charts.figure.layers import draw_layer
from engine.charts.figure.legend import place_legend
from engine.charts.figure.pen import Pen
from engine.charts.figure.scales import Ticks, decade_ticks, linear_ticks, log_ticks, view_of
from engine.charts.figure.sheet import GAP, SMALL, SOFT_INK, Sheet, inset
from engine.charts.figure.surface import Surface
from engine.charts.look import LIGHT
from engine.features.plane import Bounds

# In units of the text size.
_TITLE = 1.1
_TICK = 0.3


class Panel:
    """Works out where a chart's parts go within `room`, and then draws them."""

    def __init__(self, sheet: Sheet, chart: Chart, keys: Sequence[Key], room: Bounds) -> None:
        self._sheet, self._chart, self._view, self._room = sheet, chart, view_of(chart), room
        size, ruler, has_axes = sheet.size, sheet.ruler, chart.show_axes
        self._title = ruler.wrap(chart.title, _TITLE * size, room.width, 2)
        self._caption, caption = sheet.caption_lines(chart.caption, room.width)
        room = inset(room, bottom=caption, top=sheet.height_of(self._title, _TITLE))
        self._x_label = ruler.wrap(chart.x_label, size, 0.7 * room.width, 2)
        self._y_label = ruler.wrap(chart.y_label, size, 0.75 * room.height, 2)
        self._numbers_below = (_TICK * 2 + SMALL * 1.1) * size * has_axes
        self._below = self._numbers_below + sheet.height_of(self._x_label)
        box = inset(room, bottom=self._below, top=GAP * size)
        self._y_ticks = self._ticks_up(box.height)
        box = inset(box, self._numbers_left + sheet.height_of(self._y_label), size * has_axes)
        self._legend = None
        if keys:
            aspect = self._view.width / self._view.height if chart.equal_axes else 1.5
            self._legend = place_legend(keys, ruler, SMALL * size, box, aspect)
            box = self._legend.taken_from(box)
        self._box = self._shaped(box)
        self._spare = (box.width - self._box.width, box.height - self._box.height)
        if self._box.height < 0.75 * box.height:
            self._y_ticks = self._ticks_up(self._box.height)

    @property
    def _numbers_left(self) -> float:
        size = self._sheet.size
        widest = self._sheet.ruler.widest(self._y_ticks.labels, SMALL * size)
        return min(widest + 2 * _TICK * size, 0.5 * self._room.width) * self._chart.show_axes

    def _shaped(self, box: Bounds) -> Bounds:
        """With equal axes the view keeps its shape, in the middle of the box."""
        if not self._chart.equal_axes:
            return box
        aspect = self._view.width / self._view.height
        if self._chart.bounds is None:
            self._view = self._view.widened_to(box.width / box.height)
            self._y_ticks = self._ticks_up(box.height)
            return box
        across = max(0.0, box.width - max(box.height * aspect, 1.0)) / 2
        up = max(0.0, box.height - max(box.width / aspect, 1.0)) / 2
        return inset(box, across, across, up, up)

    def _ticks_up(self, height: float) -> Ticks:
        most = min(10, max(2, int(height / (2.2 * self._sheet.size))))
        bottom, top = self._view.bottom, self._view.top
        if any(isinstance(layer, Scene) and layer.plane.is_line for layer in self._chart.layers):
            # The height is a probability; the strip below zero only holds the points.
            bottom, top = (0.0, 1.0) if bottom < 0 and top > 1 else (bottom, top)
        return (log_ticks if self._chart.log_y else linear_ticks)(bottom, top, most)

    def _ticks_across(self) -> Ticks:
        size, view = self._sheet.size, self._view
        for most in range(10, 0, -1):
            ticks = (decade_ticks if self._chart.decades_x else linear_ticks)(*view[:2], most)
            needed = self._sheet.ruler.widest(ticks.labels, SMALL * size) + 1.6 * size
            if needed * len(ticks.values) <= self._box.width:
                break
        # A long number near an end would run off the panel.
        kept = Ticks([], [])
        for value, label in zip(*ticks, strict=True):
            x = self._box.left + (value - view.left) / view.width * self._box.width
            half = self._sheet.ruler.width(label, SMALL * size) / 2
            if self._room.left <= x - half and x + half <= self._room.right:
                kept.values.append(value)
                kept.labels.append(label)
        return kept

    def trim(self) -> tuple[float, float]:
        """Give up the empty room. Returns how much that is at each side, and at each end."""
        ruler, size, legend = self._sheet.ruler, self._sheet.size, self._legend
        words = ((self._title, _TITLE), (self._caption, SMALL), (self._x_label, 1))
        widest = max(ruler.widest(lines, scale * size) for lines, scale in words)
        tallest = max(self._box.height, ruler.widest(self._y_label, size))
        if legend is not None:
            widest = max(widest, legend.width)
            tallest = max(tallest, legend.height)
        side = max(0.0, min(self._spare[0], self._room.width - widest) / 2)
        end = max(0.0, (self._spare[1] + self._box.height - tallest) / 2)
        self._room = inset(self._room, side, side, end, end)
        return side, end

    def draw(self, report: Callable[[float], None]) -> None:
        sheet, box, axes = self._sheet, self._box, self._add_axes()
        pen = Pen(axes.add_artist, axes.transData, sheet.pen.unit)
        from_corner = Affine2D().translate(box.left, box.bottom) + sheet.pen.transform
        pens, size = (pen, replace(pen, transform=from_corner)), SMALL * sheet.size
        surface = Surface(
            *pens, sheet.ruler, self._view, box.width, box.height, sheet.detail, size, report
        )
        for layer in self._chart.layers:
            draw_layer(layer, surface)
        self._draw_words()

    def _add_axes(self) -> Axes:
        figure, box, size = self._sheet.figure, self._box, self._sheet.size
        to_shares = self._sheet.pen.transform + figure.transFigure.inverted()
        corners = Bbox.from_extents(box.left, box.bottom, box.right, box.top)
        axes = figure.add_axes(corners.transformed(to_shares).bounds)
        axes.patch.set_visible(False)
        if self._chart.log_y:
            axes.set_yscale("log", nonpositive="mask")
            axes.minorticks_off()
        line = 0.8 * self._sheet.pen.unit
        for spine in axes.spines.values():
            spine.set(color=LIGHT.faint, linewidth=line)
        axes.tick_params(length=_TICK * size, pad=_TICK * size, width=line, color=LIGHT.faint)
        axes.tick_params(labelsize=SMALL * size, labelcolor=SOFT_INK)
        shown = self._chart.show_axes
        axes.set_xticks(*(self._ticks_across() if shown else Ticks([], [])))
        axes.set_yticks(*(self._y_ticks if shown else Ticks([], [])))
        axes.set_xlim(self._view.left, self._view.right)
        axes.set_ylim(self._view.bottom, self._view.top)
        return axes

    def _draw_words(self) -> None:
        sheet, box = self._sheet, self._box
        pen, size = sheet.pen, sheet.size
        top = box.top + GAP * size
        if self._legend is not None and self._legend.is_beside:
            overhang = max(0.0, self._legend.height - box.height) / 2
            self._legend.draw(pen, box.right + size, box.top + overhang)
        elif self._legend is not None:
            top += self._legend.height
            self._legend.draw(pen, self._centre(self._legend.width) - self._legend.width / 2, top)
        top += sheet.height_of(self._title, _TITLE) - GAP * size
        centre = self._centre(sheet.ruler.widest(self._title, _TITLE * size))
        pen.paragraph(centre, top, self._title, _TITLE * size, ha="center")
        top = box.bottom - self._numbers_below - GAP * size / 2
        centre = self._centre(sheet.ruler.widest(self._x_label, size))
        pen.paragraph(centre, top, self._x_label, size, ha="center")
        sheet.draw_y_label(
            self._y_label, box.left - self._numbers_left, box.bottom + box.height / 2
        )
        centre = self._centre(sheet.ruler.widest(self._caption, SMALL * size))
        sheet.draw_caption(self._caption, centre, box.bottom - self._below)

    def _centre(self, width: float) -> float:
        """The middle of the plot, or as near to it as keeps something this wide on the panel."""
        middle = self._box.left + self._box.width / 2
        return min(max(middle, self._room.left + width / 2), self._room.right - width / 2)
