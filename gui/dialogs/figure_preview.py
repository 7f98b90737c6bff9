"""A small picture of the figure that is about to be exported."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.charts.export import ChartsOf, FigureOptions, render_png
from engine.charts.options import DPI_RANGE
from gui.core.worker import Channel, Worker
from gui.widgets.pace import Paced

_PAUSE_MS = 120


class FigurePreview(QWidget):
    """Drawn on the worker. Until the newest picture arrives, the last one is shown faded."""

    refused = Signal(str)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.image = QImage()
        self.is_current = False
        self._charts_of: ChartsOf = tuple
        self._options, self._words = FigureOptions(), "Drawing…"
        self._channel = Channel(worker, self)
        self._pause = Paced(self, self._request, _PAUSE_MS)
        self.setMinimumSize(480, 360)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Preview of the figure")

    def show_with(self, charts_of: ChartsOf, options: FigureOptions) -> None:
        self.stop()
        self._charts_of, self._options, self.is_current = charts_of, options, False
        self._pause.start()
        self.update()

    def stop(self) -> None:
        self._pause.stop()
        self._channel.cancel()

    def _request(self) -> None:
        options, charts_of = self._options, self._charts_of
        fitting = min(self.width() / options.width, self.height() / options.height)
        low, high = DPI_RANGE
        small = replace(options, dpi=min(max(fitting * self.devicePixelRatioF(), low), high))
        self._channel.request(
            lambda: QImage.fromData(render_png(charts_of(), small)), self._present, self._refuse
        )

    def _present(self, image: QImage) -> None:
        self.image, self.is_current = image, True
        self.update()

    def _refuse(self, error: Exception) -> None:
        self.image, self._words = QImage(), "No preview"
        self.refused.emit(str(error))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pause.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image.isNull():
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._words)
                return
            page, room = QRectF(), QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            size = QSizeF(self.image.size())
            page.setSize(size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
            page.moveCenter(room.center())
            painter.setOpacity(1.0 if self.is_current else 0.45)
            painter.fillRect(page, _chequers())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(page, self.image)
            painter.setPen(self.palette().mid().color())
            painter.drawRect(page)


def _chequers() -> QBrush:
    """What shows through a transparent background."""
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(QColor("white"))
    for corner in (0, 1):
        tile.setPixelColor(corner, corner, QColor("#e4e4e4"))
    brush = QBrush(tile)
    brush.setTransform(QTransform.fromScale(8, 8))
    return brush
