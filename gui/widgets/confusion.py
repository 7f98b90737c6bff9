"""The confusion matrix: true classes down, predicted classes across."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from engine.charts.confusion import COLOUR, opacity, row_shares
from engine.core.arrays import Ints
from engine.core.wording import one_line, percent
from engine.data.styles import ClassStyle
from gui.core import theme
from gui.core.theme import translucent
from gui.plot.markers import Marker, draw_marker
from gui.widgets.text import tip

_STEPS = {
    Qt.Key.Key_Left.value: (0, -1),
    Qt.Key.Key_Right.value: (0, 1),
    Qt.Key.Key_Up.value: (-1, 0),
    Qt.Key.Key_Down.value: (1, 0),
}
_CENTRE = Qt.AlignmentFlag.AlignCenter


def _cell(first: QRectF, row: int, column: int) -> QRectF:
    return first.translated(column * first.width(), row * first.height())


class ConfusionView(QWidget):
    """Counts that do not fit their cell are left to its shade and its tooltip.

    A click or an arrow key emits `cell_chosen(true, predicted)`; the owner sets `chosen`.
    """

    cell_chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.matrix: Ints = np.zeros((0, 0), int)
        self.classes: tuple[ClassStyle, ...] = ()
        self.chosen: tuple[int, int] | None = None
        self.heading = "predicted"
        self._shown: list[int] = []
        self.setAccessibleName("Confusion matrix")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_matrix(
        self, matrix: Ints, classes: tuple[ClassStyle, ...], heading: str = "predicted"
    ) -> None:
        is_same = classes == self.classes and np.array_equal(matrix, self.matrix)
        if not is_same or heading != self.heading:
            names, self.matrix, self.classes, self.heading = self._names, matrix, classes, heading
            self._shown = np.flatnonzero(matrix.sum(0) + matrix.sum(1)).tolist()
            if names != self._names:
                self.updateGeometry()
            self.update()

    def set_chosen(self, cell: tuple[int, int] | None) -> None:
        self.chosen = cell
        self.update()

    def sizeHint(self) -> QSize:
        line, count = self.fontMetrics().height(), len(self._shown)
        return QSize(13 * line, round(line * (2.2 + min(1.5 * count, 10))))

    def minimumSizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(7 * line, min(self.sizeHint().height(), 7 * line))

    def content_width(self) -> int:
        """Enough for whole names, if they are few and short."""
        metrics, line = self.fontMetrics(), self.fontMetrics().height()
        name = max(map(metrics.horizontalAdvance, self._names), default=0) + 5
        whole = round(2.1 * line + name + len(self._shown) * (name + line))
        return max(whole * (whole <= 17 * line), self.minimumSizeHint().width())

    def content_height(self, width: int) -> int:
        return round(self.fontMetrics().height() * (2.3 + 2.4 * len(self._shown)))

    def _first_cell(self) -> QRectF:
        line, count = self.fontMetrics().height(), max(1, len(self._shown))
        top, left = 2.1 * line, 2.1 * line + self._name_room
        width = min((self.width() - left - 1) / count, 5 * line)
        height = min((self.height() - top - 1) / count, 2.4 * line)
        return QRectF(left, top, width, height)

    @property
    def _name_room(self) -> float:
        """The width of the rows' names. They take only what the counts can spare."""
        metrics, count = self.fontMetrics(), len(self._shown)
        line, widths = metrics.height(), map(metrics.horizontalAdvance, self._names)
        cell = metrics.horizontalAdvance(f"{self.matrix.max(initial=0):,}") + 6
        spare = min(self.width() - 2.1 * line - count * max(cell, 2 * line), 0.3 * self.width())
        fits = spare > line and self.height() - 2.1 * line > count * metrics.ascent()
        return min(max(widths, default=0) + 5, spare) if fits else 0

    @property
    def _names(self) -> list[str]:
        return [one_line(self.classes[index].name) for index in self._shown]

    def _cell_at(self, at: QPointF) -> tuple[int, int] | None:
        first = self._first_cell()
        row, column = (at.y() - first.y()) // first.height(), (at.x() - first.x()) // first.width()
        if 0 <= row < len(self._shown) and 0 <= column < len(self._shown):
            return self._shown[int(row)], self._shown[int(column)]
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._shown:
            return
        look, line, count = theme.look(), self.fontMetrics().height(), len(self._shown)
        first = self._first_cell()
        whole = QRectF(first.topLeft(), first.size() * count)
        with QPainter(self) as painter:
            painter.fillRect(whole, QColor(look.background))
            self._draw_cells(painter, first)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_classes(painter, first)
            if self.hasFocus() and self.chosen is None:
                painter.setPen(QPen(QColor(look.focus), 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(whole)
            painter.setPen(self.palette().placeholderText().color())
            above = QRectF(whole.left(), 0, whole.width(), line)
            painter.drawText(above, _CENTRE | Qt.TextFlag.TextDontClip, self.heading)
            painter.rotate(-90)
            painter.drawText(QRectF(-whole.bottom(), 0, whole.height(), line), _CENTRE, "true")

    def _draw_classes(self, painter: QPainter, first: QRectF) -> None:
        """Each row and column has its class's marker and, where there is room, its name."""
        look, metrics, beside = theme.look(), self.fontMetrics(), self._name_room
        line = metrics.height()
        for place, name in enumerate(self._names):
            style, cell = self.classes[self._shown[place]], _cell(first, place, place)
            radius = min(0.27 * line, 0.36 * cell.height(), 0.36 * cell.width())
            above, before = (
                metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(room)).removeprefix("…")
                for room in (cell.width() - line, beside - 3)
            )
            # Qt never shortens a single letter, even if it has no room.
            before = before if beside else ""
            centre, edge = cell.center(), 1.55 * line
            across = centre.x() - (metrics.horizontalAdvance(above) + 3 * bool(above)) / 2
            for text, at in ((above, QPointF(across, edge)), (before, QPointF(edge, centre.y()))):
                draw_marker(painter, at, Marker(style.marker, style.colour), radius, look)
                painter.setPen(self.palette().windowText().color())
                box = QRectF(at.x() + 0.5 * line, at.y() - line / 2, self.width(), line)
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)

    def _draw_cells(self, painter: QPainter, first: QRectF) -> None:
        look, metrics, shares = theme.look(), self.fontMetrics(), row_shares(self.matrix)
        for row, true in enumerate(self._shown):
            for column, predicted in enumerate(self._shown):
                cell, count = _cell(first, row, column), int(self.matrix[true, predicted])
                shade = translucent(COLOUR, opacity(shares[true, predicted]))
                painter.fillRect(cell.adjusted(0.5, 0.5, -0.5, -0.5), shade)
                # In a large matrix, the zeros would drown the counts.
                text = f"{count:,}" if count or len(self._shown) <= 6 else ""
                fits = metrics.horizontalAdvance(text) < cell.width()
                if fits and metrics.ascent() <= cell.height() + 1:
                    painter.setPen(QColor(look.ink if count else look.faint))
                    painter.drawText(cell, _CENTRE | Qt.TextFlag.TextDontClip, text)
                if (true, predicted) == self.chosen:
                    painter.setPen(QPen(QColor(look.accent), 2))
                    painter.drawRect(cell.adjusted(1, 1, -1, -1))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (cell := self._cell_at(QPointF(event.pos()))):
            true, predicted = (self.classes[index].name for index in cell)
            share = row_shares(self.matrix)[cell]
            text = f"{self.matrix[cell]:,} of class {true} predicted as {predicted}"
            text += f"\nThe shade is their share of that class: {percent(share)}"
            QToolTip.showText(event.globalPos(), tip(text), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position())
        if cell and event.button() == Qt.MouseButton.LeftButton:
            self.cell_chosen.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shown, step = self._shown, _STEPS.get(event.key())
        if step is None or not shown:
            super().keyPressEvent(event)
        elif self.chosen is None or not set(self.chosen) <= set(shown):
            self.cell_chosen.emit(shown[0], shown[0])
        else:
            places = (shown.index(index) + by for index, by in zip(self.chosen, step, strict=True))
            self.cell_chosen.emit(*(shown[place % len(shown)] for place in places))
