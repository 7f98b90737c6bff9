"""A chart on the screen: its frame, its axes and its layers."""

import math
from functools import lru_cache

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from engine.charts.chart import Chart
from engine.features.plane import BLANK_BOUNDS, Bounds
from engine.regions.viewport import Viewport
from gui.core import theme
from gui.core.theme import RESTYLED, scaled_font, translucent
from gui.plot.axis import draw_axes, widest_number
from gui.plot.band_names import draw_band_names, widest_name
from gui.plot.header import Header, shortened
from gui.plot.layers import draw_layers
from gui.plot.mapping import Mapping, bounds_of
from gui.plot.picture import RenderTarget
from gui.plot.scrolling import Scrolling

_LINES_PER_HEADER_ROW = 5
_NARROW = 36  # lines of text, under which a header has at least two rows
_WRAPPED = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
# A pan or a zoom lays the plot out again at each move, under the same header.
_header = lru_cache(maxsize=8)(Header)


class PlotView(pg.GraphicsView):  # type: ignore[misc]
    """All text is painted as it is, never as HTML. Subclasses paint scenes and handle the mouse.

    If `navigable`, the wheel and the touchpad ask for new bounds through `navigated`.
    """

    navigated = Signal(object)
    target_changed = Signal()
    header_rows = 2
    keeps_header = False

    def __init__(self, navigable: bool = False) -> None:
        super().__init__(background=None)
        # Every pixel is painted here, so Qt need not fill anything in behind.
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.navigable, self._scrolling = navigable, Scrolling()
        self.chart = Chart((), bounds=BLANK_BOUNDS)
        self._frame: object = None
        self.target: RenderTarget | None = None
        self._lay_out()

    def show_chart(self, chart: Chart) -> None:
        self.set_chart(chart)
        self.refresh()

    def set_chart(self, chart: Chart) -> None:
        """If its frame stays, nothing is painted again."""
        if chart.show_axes != self.chart.show_axes:
            self.updateGeometry()
        self.chart = chart
        self._lay_out()

    def sizeHint(self) -> QSize:
        return QSize(300, 180)

    def minimumSizeHint(self) -> QSize:
        return QSize((11 if self.chart.show_axes else 7) * self.fontMetrics().height(), 90)

    def refresh(self) -> None:
        self.viewport().update(self.mapping.area.toAlignedRect())

    def _lay_out(self) -> None:
        chart, look, ratio = self.chart, theme.look(), self.devicePixelRatioF()
        wanted, size, font = bounds_of(chart), self.size(), QFont(self.font())
        names = chart.title, chart.legend, chart.x_label, chart.y_label, chart.caption
        options = chart.equal_axes, chart.log_y, chart.decades_x, chart.show_axes, chart.shares_y
        frame = (wanted, size, font, look, ratio, names, options, chart.named_bands, chart.x_ticks)
        if frame == self._frame:
            return
        self._frame, self._small = frame, scaled_font(font, 0.9)
        area = self._plot_area(wanted, ratio)
        bounds = wanted.widened_to(area.width() / area.height()) if chart.equal_axes else wanted
        self.mapping = Mapping(bounds, area, chart.log_y, ratio)
        self.viewport().update()
        viewport = Viewport(bounds, round(area.width() * ratio), round(area.height() * ratio))
        if (target := RenderTarget(viewport, ratio, look, theme.magnification())) != self.target:
            self.target = target
            self.target_changed.emit()

    def _plot_area(self, bounds: Bounds, ratio: float) -> QRectF:
        """The room that the header, numbers and names leave, on whole pixels of the screen."""
        chart, metrics = self.chart, QFontMetrics(self._small)
        line, left, right, bottom = metrics.height(), 2.0, 2.0, 2.0
        if chart.show_axes:
            # The margin grows in large steps, so that zooming seldom shifts the plot.
            digits = 7 if chart.log_y else math.ceil(widest_number(*bounds[2:]) / 5) * 5
            self._margin = float(digits * metrics.horizontalAdvance("0"))
            if bands := chart.named_bands[1]:
                self._margin = min(widest_name(bands, metrics), self.width() / 5)
            left = self._margin + 9 + (line + 2) * bool(chart.y_label)
            right, bottom = line, line + 7 + (line + 1) * bool(chart.x_label)
        width = max(20.0, self.width() - left - right)
        rows = max(self.header_rows, 1 + (width < _NARROW * line))
        if not self.keeps_header:
            # A tall chart has room for all its keys.
            rows = max(rows, self.height() // (_LINES_PER_HEADER_ROW * line))
        self._header = _header(chart.title, chart.legend, self._small, width, rows)
        top = max(self._header.height, self._header.line * rows * self.keeps_header, line / 2) + 3
        self._caption = QRect(4, 0, self.width() - 8, 0)
        if chart.caption:
            needed = metrics.boundingRect(self._caption, _WRAPPED, chart.caption).height()
            self._caption.setHeight(min(needed, 3 * line))
            self._caption.moveBottom(self.height() - 3)
            bottom += self._caption.height() + 3
        height = max(20.0, self.height() - top - bottom)
        return QRectF(*(round(side * ratio) / ratio for side in (left, top, width, height)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self._draw(painter, event.rect())

    def _draw(self, painter: QPainter, exposed: QRect) -> None:
        look, area = theme.look(), self.mapping.area
        is_inside = area.contains(exposed)
        if not (self.fills_plot() and is_inside):
            covered = area.toRect().adjusted(1, 1, -1, -1) if self.fills_plot() else QRect()
            painter.setClipRegion(QRegion(exposed) - QRegion(covered))
            painter.fillRect(exposed, QColor(look.background))
            painter.setClipping(False)
        painter.save()
        painter.setClipRect(area)
        painter.setFont(self._small)
        self.draw_plot(painter)
        if not self.chart.show_axes:
            painter.setFont(self._small)
            draw_band_names(painter, self.mapping, self.chart.named_bands, look)
        painter.restore()
        if not is_inside:
            self._draw_names(painter)

    def fills_plot(self) -> bool:
        """Whether `draw_plot` covers every pixel of the plot's area."""
        return False

    def draw_plot(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_layers(painter, self.mapping, self.chart.layers, theme.look())

    def draw_veil(self, painter: QPainter, opacity: float) -> None:
        painter.fillRect(self.mapping.area, translucent(theme.look().background, opacity))

    def _draw_names(self, painter: QPainter) -> None:
        chart, area, look = self.chart, self.mapping.area, theme.look()
        line = QFontMetrics(self._small).height()
        if chart.show_axes:
            painter.setFont(self._small)
            draw_axes(painter, self.mapping, chart, look)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(area.left(), 2)
        self._header.draw(painter, look)
        painter.translate(-area.left(), -2)
        painter.setPen(QColor(look.ink))
        painter.drawText(self._caption, _WRAPPED, chart.caption)
        if chart.show_axes:
            draw_band_names(painter, self.mapping, chart.named_bands, look, self._margin)
            painter.setPen(QColor(look.ink))
            self._draw_label(
                painter, chart.x_label, area.center().x(), area.bottom() + line + 5, self.width()
            )
            painter.translate(2, self.height())
            painter.rotate(-90)
            self._draw_label(
                painter, chart.y_label, self.height() - area.center().y(), 0, self.height()
            )

    def _draw_label(
        self, painter: QPainter, text: str, middle: float, top: float, room: int
    ) -> None:
        """An axis's name may be longer than the axis."""
        text, metrics = shortened(text, self._small, room), QFontMetrics(self._small)
        width = metrics.horizontalAdvance(text)
        left = max(0, min(middle - width / 2, room - width))
        painter.drawText(QPointF(left, top + metrics.ascent()), text)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "chart" in vars(self):
            self._lay_out()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and self.navigable:
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                # Its own position is the window's, whichever widget gets it.
                self.zoom(max(0.1, 1 + event.value()), self.mapFromGlobal(event.globalPosition()))
            event.accept()
            return True
        handled = bool(super().event(event))
        if event.type() in RESTYLED and "mapping" in vars(self):
            self._lay_out()
        return handled

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.setAccepted(self.navigable)
        if not self.navigable:
            return
        at, pan = event.position(), self._scrolling.pan_of(event)
        if pan is None:
            self.zoom(1.0015 ** max(-600, min(600, event.angleDelta().y())), at)
        elif not pan.isNull():
            self.navigated.emit(self.mapping.moved(at, at + pan))

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        at = self.mapping.area.center() if around is None else around
        self.navigated.emit(self.mapping.moved(at, at, factor))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        QWidget.keyPressEvent(self, event)
