"""What happens between a press and a release. A gesture is its own key for merging undo steps."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPolygonF

from engine.core.arrays import Floats, Ints
from engine.core.caching import cached_property
from engine.core.polygons import inside_polygon
from engine.data.edits import Remove
from gui.canvas.display import CanvasDisplay
from gui.core import theme
from gui.core.theme import translucent
from gui.plot.layers import pen
from gui.plot.mapping import Mapping
from gui.state.overlays import Handle
from gui.state.threshold import ThresholdDrag

_SPRAY_INTERVAL_MS = 16


class Gesture:
    """With `slip`, moves begin only once the mouse has gone that far: a click may wobble."""

    slip = 0

    def __init__(self, canvas: CanvasDisplay, start: QPointF) -> None:
        self.canvas, self.start, self.at = canvas, start, start
        self.document, self.points = canvas.workspace.document, canvas.points
        self.has_moved = False

    @property
    def mapping(self) -> Mapping:
        return self.canvas.mapping

    def begin(self) -> None:
        """The button went down."""

    def follow(self, to: QPointF) -> bool:
        """Move with the mouse, unless it is still within the slip."""
        if self.has_moved or QLineF(self.start, to).length() > self.slip:
            self.has_moved = True
            self.move(to)
            self.at = to
        return self.has_moved

    def move(self, to: QPointF) -> None:
        """The mouse moved from `at`."""

    def finish(self) -> None:
        """The button came up. Not called if the gesture was interrupted."""

    def stop(self) -> None:
        """The gesture is over, either way."""

    def draw(self, painter: QPainter) -> None:
        """Paint what the gesture shows while it lasts."""


class Pan(Gesture):
    slip = 8

    def move(self, to: QPointF) -> None:
        self.canvas.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        self.canvas.navigated.emit(self.mapping.moved(self.at, to))


class RemoveOrPan(Pan):
    def finish(self) -> None:
        if not self.has_moved:
            self.points.remove(self.points.under(self.mapping, self.start))


class Drag(Pan):
    """Moves the rows that it takes hold of or, without any, the view."""

    def grab(self) -> Ints:
        return self.document.selection

    @cached_property
    def _held(self) -> tuple[Ints, Floats, Floats]:
        """Found only once the mouse moves, so that a click stays quick."""
        rows = self.grab()
        rows = rows if len(rows) and self.points.can_move() else rows[:0]
        return rows, self.document.data.points[rows], np.array(self.mapping.position(self.start))

    def move(self, to: QPointF) -> None:
        rows, values, origin = self._held
        if len(rows):
            shift = np.array(self.mapping.position(self.mapping.kept_inside(to))) - origin
            self.points.move(rows, values, shift, self)
        else:
            super().move(to)


class SelectAndDrag(Drag):
    def begin(self) -> None:
        under = self.points.under(self.mapping, self.start)
        if not np.isin(under, self.document.selection).all():
            self.document.select(under)


class AddOrDrag(Drag):
    def grab(self) -> Ints:
        return self.points.under(self.mapping, self.start)

    def finish(self) -> None:
        if not self.has_moved:
            position = self.mapping.position(self.start)
            self.points.add(np.array([position]), "Add Point")


class Spray(Gesture):
    def begin(self) -> None:
        self._random, self._owed = np.random.default_rng(), 0.0
        self._timer = QTimer(self.canvas, interval=_SPRAY_INTERVAL_MS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        if self._spray(max(1, self.canvas.brush.density // 10)):
            self._timer.start()

    def _tick(self) -> None:
        self._owed += self.canvas.brush.density * _SPRAY_INTERVAL_MS / 1000
        count, self._owed = divmod(self._owed, 1)
        if count and self.mapping.area.contains(self.at) and not self._spray(int(count)):
            self._timer.stop()

    def _spray(self, count: int) -> bool:
        """A round Gaussian cloud, cut off at the brush's rim, two deviations out."""
        within_rim = self._random.uniform(0, 1 - np.exp(-2), count)
        distance = self.canvas.brush.radius / 2 * np.sqrt(-2 * np.log1p(-within_rim))
        offsets = distance * np.exp(2j * np.pi * self._random.uniform(size=count))
        position = self.mapping.position
        positions = [position(self.at + QPointF(z.real, z.imag)) for z in offsets.tolist()]
        return self.points.add(np.array(positions), "Spray", self)

    def stop(self) -> None:
        self._timer.stop()
        self._timer.deleteLater()


class Erase(Gesture):
    def begin(self) -> None:
        self.move(self.start)

    def move(self, to: QPointF) -> None:
        """Erase along the whole way, so that a quick stroke leaves no gaps."""
        x, y = self.points.pixels(self.mapping)
        x, y, (dx, dy) = x - self.at.x(), y - self.at.y(), (to - self.at).toTuple()
        along = ((x * dx + y * dy) / (dx * dx + dy * dy or 1)).clip(0, 1)
        near = (x - along * dx) ** 2 + (y - along * dy) ** 2 <= self.canvas.brush.radius**2
        if near.any():
            self.document.edit(Remove(np.flatnonzero(near)), "Erase", self)


class Lasso(Gesture):
    """Selects what it surrounds, or the point that is clicked. With `adding`, keeps the rest."""

    slip = 4

    def __init__(self, canvas: CanvasDisplay, start: QPointF, adding: bool) -> None:
        super().__init__(canvas, start)
        self._adding, self.outline = adding, [start]

    def move(self, to: QPointF) -> None:
        self.outline.append(to)

    def finish(self) -> None:
        rows: Ints
        if self.has_moved:
            corners = np.array([corner.toTuple() for corner in self.outline])
            rows = np.flatnonzero(inside_polygon(*self.points.pixels(self.mapping), corners))
        else:
            rows = self.points.under(self.mapping, self.start)
        if self._adding:
            rows = (np.union1d if self.has_moved else np.setxor1d)(self.document.selection, rows)
        self.document.select(rows)

    def draw(self, painter: QPainter) -> None:
        look = theme.look()
        painter.setBrush(translucent(look.accent, 0.08))
        painter.setPen(pen("accent", 1, True, look))
        painter.drawPolygon(QPolygonF(self.outline))


class Box(Lasso):
    def move(self, to: QPointF) -> None:
        box = QRectF(self.start, to)
        self.outline = [box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()]


class MoveProbe(Gesture):
    def begin(self) -> None:
        self.move(self.start)

    def move(self, to: QPointF) -> None:
        position = self.mapping.position(self.mapping.kept_inside(to))
        self.canvas.workspace.overlays.set_probe(position)


class Grip(Gesture):
    """A click on a handle, without a drag, is the tool's own click."""

    slip = 4

    def __init__(self, canvas: CanvasDisplay, start: QPointF, instead: Gesture) -> None:
        super().__init__(canvas, start)
        self._instead = instead

    def finish(self) -> None:
        if not self.has_moved:
            self._instead.begin()
            self._instead.stop()
            self._instead.finish()


class MoveHandle(Grip):
    """The spot that was `held` keeps its distance from the mouse, so that nothing jumps."""

    def __init__(
        self, canvas: CanvasDisplay, start: QPointF, instead: Gesture, handle: Handle, held: QPointF
    ) -> None:
        super().__init__(canvas, start, instead)
        self._handle, self._offset = handle, held - start

    def move(self, to: QPointF) -> None:
        self.canvas.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        self._handle.moved(self.mapping.position(self.mapping.kept_inside(to + self._offset)))


class MoveThreshold(Grip):
    """With one feature, the line across the curve."""

    def begin(self) -> None:
        self._drag = ThresholdDrag(self.document)
        self._drag.hold(True)

    def move(self, to: QPointF) -> None:
        self._drag.choose_height(self.mapping.position(to)[1])
