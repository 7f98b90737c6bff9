"""The canvas's mouse and keyboard."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QWidget

from engine.core.keys import ENTER
from gui.canvas.display import CanvasDisplay
from gui.canvas.gestures import Gesture, MoveHandle, MoveThreshold, Pan, RemoveOrPan
from gui.canvas.tools import TOOLS, Tool
from gui.core import theme
from gui.plot.layers import pen
from gui.state.overlays import Handle
from gui.state.workspace import Workspace

_Button = Qt.MouseButton
_Key = Qt.Key
_Modifier = Qt.KeyboardModifier
_ARROWS = {
    _Key.Key_Left.value: QPointF(-1, 0),
    _Key.Key_Right.value: QPointF(1, 0),
    _Key.Key_Up.value: QPointF(0, -1),
    _Key.Key_Down.value: QPointF(0, 1),
}
_HANDLE_RADIUS = 14
_LINE_REACH = 6
_Reason = Qt.FocusReason
_TABBED = (_Reason.TabFocusReason, _Reason.BacktabFocusReason)
_COMING_BACK = (
    _Reason.ActiveWindowFocusReason,
    _Reason.PopupFocusReason,
    _Reason.MenuBarFocusReason,
)


def _nearest_on(line: QLineF, at: QPointF) -> QPointF:
    way = line.p2() - line.p1()
    return line.pointAt(QPointF.dotProduct(at - line.p1(), way) / (line.length() ** 2 or 1))


class Canvas(CanvasDisplay):
    tool_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.setObjectName("canvas")
        self.setAccessibleName("Canvas")
        self.setAccessibleDescription(f"Arrows move the cursor, and {ENTER} uses the tool there.")
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.tool: Tool = TOOLS["point"]
        self._gesture: Gesture | None = None
        self._button = _Button.NoButton
        self._cursor: QPointF | None = None
        self._by_keyboard = self._was_tabbed_to = False
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        workspace.document.interrupted.connect(self._stop)
        # The cursor stays on its pixel, which is another place once the view has changed.
        self.target_changed.connect(lambda: self._point_at(self._cursor, self._by_keyboard))
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._focus_moved)

    def set_tool(self, name: str) -> None:
        self._stop()
        self.tool = TOOLS[name]
        self.tool_changed.emit()
        self.refresh()

    def delete_points(self) -> None:
        """The selected points or, without any, the one under the cursor."""
        self._stop()
        rows = self.workspace.document.selection
        if len(rows) == 0 and self._cursor is not None:
            rows = self.points.under(self.mapping, self._cursor)
        self.points.remove(rows)

    def _gesture_for(self, button: _Button, at: QPointF, shift: bool) -> Gesture:
        if button != _Button.LeftButton:
            return (RemoveOrPan if button == _Button.RightButton else Pan)(self, at)
        gesture = self.tool.start(self, at, shift)
        if found := self._handle_at(at):
            return MoveHandle(self, at, gesture, *found)
        return MoveThreshold(self, at, gesture) if self._is_on_threshold(at) else gesture

    def _handle_at(self, at: QPointF) -> tuple[Handle, QPointF] | None:
        """With the spot that is taken. The tool that drags things can also take a track."""
        handles, pixel = self.workspace.overlays.annotation.handles, self.mapping.pixel
        spots = [(each, pixel(*each.position)) for each in handles]
        on_tracks = [
            (each, _nearest_on(QLineF(*map(pixel, each.track.x, each.track.y)), at))
            for each in handles
            if each.track and self.tool is TOOLS["point"]
        ]

        def nearest(
            among: list[tuple[Handle, QPointF]], reach: float
        ) -> tuple[Handle, QPointF] | None:
            gaps = [QLineF(at, spot).length() for _, spot in among]
            return among[gaps.index(min(gaps))] if gaps and min(gaps) < reach else None

        on_track = nearest(on_tracks, _LINE_REACH)
        if on_track and len(self.points.under(self.mapping, at)):
            on_track = None
        return nearest(spots, _HANDLE_RADIUS * theme.magnification()) or on_track

    def _is_on_threshold(self, at: QPointF) -> bool:
        """On its handle or, with the tool that drags things, anywhere along its line."""
        if (handle := self.threshold_handle) is None:
            return False
        is_on_line = self.tool is TOOLS["point"] and abs(at.y() - handle.y()) < _LINE_REACH
        is_on_line = is_on_line and not len(self.points.under(self.mapping, at))
        return is_on_line or QLineF(at, handle).length() < _HANDLE_RADIUS

    def _press(self, button: _Button, at: QPointF, modifiers: _Modifier) -> None:
        document = self.workspace.document
        if button == self._button:
            # Its release went elsewhere, as when a dialog opened in between.
            self._stop()
        if self._gesture is None and self.mapping.area.contains(at) and document.view.bounds:
            self._gesture = self._gesture_for(button, at, _Modifier.ShiftModifier in modifiers)
            self._button, document.in_gesture = button, True
            self._gesture.begin()

    def _release(self) -> None:
        gesture = self._gesture
        self._stop()
        if gesture is not None:
            gesture.finish()

    def _stop(self) -> None:
        gesture, self._gesture, self._button = self._gesture, None, _Button.NoButton
        if gesture is not None:
            self.workspace.document.in_gesture = False
            gesture.stop()
            self.viewport().setCursor(Qt.CursorShape.CrossCursor)
            if gesture.has_moved:
                self.refresh()

    def _point_at(self, at: QPointF | None, by_keyboard: bool = False) -> None:
        was_drawn = self._by_keyboard or self.tool.options
        self._cursor = at if at is not None and self.mapping.area.contains(at) else None
        self._by_keyboard = by_keyboard
        position = None if self._cursor is None else self.mapping.position(self._cursor)
        self.workspace.overlays.set_hover(position)
        if was_drawn or by_keyboard:
            self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press(event.button(), event.position(), event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        gesture, to = self._gesture, event.position()
        if gesture and gesture.follow(to):
            if self.tool.selects:
                self.refresh()
        elif gesture is None:
            shape = Qt.CursorShape
            cursor = shape.SizeVerCursor if self._is_on_threshold(to) else shape.CrossCursor
            self.viewport().setCursor(shape.OpenHandCursor if self._handle_at(to) else cursor)
        self._point_at(to)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._release()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def hideEvent(self, event: QEvent) -> None:
        self._stop()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._was_tabbed_to = event.reason() in _TABBED

    def _focus_moved(self, old: QWidget | None, new: QWidget | None) -> None:
        """Qt also calls it tabbing when the control in focus is hidden or disabled."""
        if new is self and self._was_tabbed_to and old and old.isVisible() and old.isEnabled():
            self._point_at(self._cursor or self.mapping.area.center(), by_keyboard=True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._stop()
        if self._by_keyboard and event.reason() not in _COMING_BACK:
            self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        at, modifiers = self._cursor or self.mapping.area.center(), event.modifiers()
        if arrow := _ARROWS.get(event.key()):
            step = arrow * (2 if _Modifier.ShiftModifier in modifiers else 16)
            if _Modifier.ControlModifier in modifiers:
                self.navigated.emit(self.mapping.moved(at, at - step * 3))
            elif _Modifier.AltModifier in modifiers:
                self._nudge_selection(at, step)
            else:
                self._point_at(self.mapping.kept_inside(at + step), by_keyboard=True)
        elif event.key() in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space):
            self._point_at(at, by_keyboard=True)
            self._press(_Button.LeftButton, at, modifiers)
            self._release()
        else:
            super().keyPressEvent(event)

    def _nudge_selection(self, at: QPointF, step: QPointF) -> None:
        document, position = self.workspace.document, self.mapping.position
        rows = document.selection
        if len(rows) and self.points.can_move():
            self.points.nudge(rows, np.subtract(position(at + step), position(at)))

    def draw_plot(self, painter: QPainter) -> None:
        super().draw_plot(painter)
        if self._gesture is not None:
            self._gesture.draw(painter)
        if (at := self._cursor) is None:
            return
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen("ink", 1, False, theme.look()))
        if self.tool.options:
            painter.drawEllipse(at, self.brush.radius, self.brush.radius)
        if self._by_keyboard:
            painter.setPen(pen("accent", 2, False, theme.look()))
            for arrow in _ARROWS.values():
                painter.drawLine(at + arrow * 5, at + arrow * 14)
