"""Shares the middle of the window between the canvas and the inspector."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyleOption, QWidget

from engine.features.plane import Bounds
from gui.canvas.canvas import Canvas
from gui.inspectors.area import InspectorArea

PLACES = {"automatic": "&Automatic", "beside": "Be&side the Canvas", "below": "&Below the Canvas"}
_PLACE_KEY = "window/inspector_place"
# By whether the inspector is beside the canvas. Its least size is in lines of text.
_SHARE_KEYS = {False: "window/inspector_share", True: "window/inspector_share_beside"}
_FIRST_SHARE = 0.41
_LEAST_LINES = {False: 15, True: 30}
_MOST_FOR_LEAST = 0.51
_HANDLE = 5
# What the axes and the legend take from the canvas, in lines of text.
_AXES_WIDTH, _AXES_HEIGHT = 5.2, 3.8
_USUAL_ASPECT = 1.25
# The inspector stays where it is unless the data would be this much larger.
_WORTH_A_MOVE = 1.08
_EDGE = 0.04


class _Divider(QWidget):
    dragged = Signal(QPoint)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.dragged.emit(self.mapToParent(event.position().toPoint()))

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOption()
        option.initFrom(self)
        if self.height() > self.width():
            option.state |= QStyle.StateFlag.State_Horizontal
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_Splitter, option, painter, self)


def _remembered_share(key: str) -> float:
    share = QSettings().value(key, _FIRST_SHARE, float)
    return share if isinstance(share, float) and 0 < share < 1 else _FIRST_SHARE


class Placement(QWidget):
    """The automatic place is chosen when the inspector opens or the room changes, never by an edit.

    Beside the canvas, the inspector's titles still need the whole width. So the tab widget then
    fills all the room, with its titles at the foot, and the canvas lies on its free part.
    """

    def __init__(self, canvas: Canvas, inspectors: InspectorArea) -> None:
        super().__init__()
        self._canvas, self._inspectors, self.handle = canvas, inspectors, _Divider()
        self._document = canvas.workspace.document
        for part in (canvas, inspectors, self.handle):
            part.setParent(self)
        inspectors.lower()
        place = str(QSettings().value(_PLACE_KEY))
        self.place, self.is_beside = place if place in PLACES else "automatic", False
        self._shares = {beside: _remembered_share(key) for beside, key in _SHARE_KEYS.items()}
        self._was_beside: dict[QSize, bool] = {}
        inspectors.folded_changed.connect(self._choose_and_arrange)
        self.handle.dragged.connect(self._drag_handle)

    def choose(self, place: str) -> None:
        self.place, self.is_beside = place, False
        QSettings().setValue(_PLACE_KEY, place)
        self._inspectors.set_folded(False)
        self._choose_and_arrange()

    def keep_place(self) -> None:
        """The room is about to change. If it comes back, so does the inspector's place in it."""
        self._was_beside[self.size()] = self.is_beside

    def remember(self) -> None:
        for beside, key in _SHARE_KEYS.items():
            QSettings().setValue(key, self._shares[beside])

    def _canvas_size(self, beside: bool) -> QSize:
        above_titles = self.size() - QSize(0, self._inspectors.titles_height)
        if self._inspectors.is_folded:
            return above_titles
        whole, line = self.width() if beside else self.height(), self.fontMetrics().height()
        least = min(_LEAST_LINES[beside] * line, _MOST_FOR_LEAST * whole)
        left = whole - round(max(whole * self._shares[beside], least)) - _HANDLE
        size = QSize(left, above_titles.height()) if beside else QSize(self.width(), left)
        return size.expandedTo(self._canvas.minimumSizeHint())

    def _data_size(self, beside: bool, needed: Bounds | None) -> float:
        size, line = self._canvas_size(beside), self.fontMetrics().height()
        has_shape = needed is not None and self._document.view.equal_axes
        aspect = needed.width / needed.height if needed and has_shape else _USUAL_ASPECT
        return min(
            (size.width() - _AXES_WIDTH * line) / aspect, size.height() - _AXES_HEIGHT * line
        )

    def _points_in_view(self) -> Bounds | None:
        """The box around the points, if the canvas shows them all."""
        frame = self._canvas.workspace.scheduler.frame
        if frame.scene.data is not self._document.data or len(frame.scene.data) == 0:
            return None
        corners = np.stack([frame.scene.positions.min(1), frame.scene.positions.max(1)], 1)
        is_seen = self._canvas.mapping.bounds.contains(corners).all()
        return Bounds(*corners.ravel().tolist()) if is_seen else None

    def _choose_and_arrange(self) -> None:
        if self.place != "automatic":
            self.is_beside = self.place == "beside"
        elif not self._inspectors.is_folded:
            needed = _including(self._document.view.bounds, self._points_in_view())
            here, there = (self._data_size(b, needed) for b in (self.is_beside, not self.is_beside))
            self.is_beside ^= there > here * _WORTH_A_MOVE
        self._arrange()

    def _arrange(self) -> None:
        self.handle.setHidden(self._canvas.isHidden())
        if self._canvas.isHidden():
            self._inspectors.setGeometry(self.rect())
            self._inspectors.leave_free(0)
            return
        points, area = self._points_in_view(), self._inspectors
        beside = self.is_beside and not area.is_folded
        size, gap = self._canvas_size(beside), _HANDLE * (not area.is_folded)
        self._canvas.setGeometry(QRect(QPoint(), size))
        area.setGeometry(self.rect().adjusted(0, 0 if beside else size.height() + gap, 0, 0))
        area.leave_free(size.width() + gap if beside else 0)
        if beside:
            self.handle.setGeometry(size.width(), 0, gap, size.height())
        else:
            self.handle.setGeometry(0, size.height(), size.width(), gap)
        self.handle.setCursor(
            Qt.CursorShape.SplitHCursor if beside else Qt.CursorShape.SplitVCursor
        )
        # Points that were drawn in the spare width or height of the old shape must not be cut off.
        if points and self._document.view.bounds and self._points_in_view() is None:
            view = self._document.view
            self._document.set_view(replace(view, bounds=_including(view.bounds, points)))

    def _drag_handle(self, to: QPoint) -> None:
        share = to.x() / self.width() if self.is_beside else to.y() / self.height()
        self._shares[self.is_beside] = min(max(1 - share, 0.05), 0.9)
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(510, 380)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.is_beside = self._was_beside.pop(self.size(), self.is_beside)
        self._choose_and_arrange()

    def event(self, event: QEvent) -> bool:
        # The titles ask for this when the size of their text changes, as does a canvas that hides.
        if event.type() == QEvent.Type.LayoutRequest:
            self._arrange()
        return super().event(event)


def _including(view: Bounds | None, points: Bounds | None) -> Bounds | None:
    if view is None or points is None:
        return view
    edge = _EDGE * max(points.width, points.height)
    return Bounds(
        points.left - edge if points.left < view.left else view.left,
        points.right + edge if points.right > view.right else view.right,
        points.bottom - edge if points.bottom < view.bottom else view.bottom,
        points.top + edge if points.top > view.top else view.top,
    )
