"""The document's points as the canvas has them: finding, adding and moving them by pixel."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF

from engine.charts.chart import Scene
from engine.core.arrays import Floats, Ints
from engine.data.edits import Append, Move, Remove
from engine.features.plane import column_plane
from gui.core.theme import magnification
from gui.plot.mapping import Mapping
from gui.state.workspace import Workspace

_GRAB_RADIUS = 9


@dataclass
class Brush:
    """`radius` is in pixels, and `density` in points per second."""

    radius: int = 36
    density: int = 40


class Points:
    """The document may be ahead of the last frame; its points are shown without waiting."""

    def __init__(self, workspace: Workspace) -> None:
        self._document, self._scheduler = workspace.document, workspace.scheduler
        self._ahead: tuple[Scene, Scene] | None = None

    @property
    def scene(self) -> Scene | None:
        """The document's points on the frame's plane, or None if they belong to another plane."""
        drawn, data = self._scheduler.frame.scene, self._document.data
        if drawn.data is data:
            self._ahead = None
            return drawn
        has_same_columns = data.encoding == drawn.data.encoding and data.table is drawn.data.table
        if not has_same_columns or not self._document.view.bounds:
            return None
        if self._ahead is None or self._ahead[0] is not drawn or self._ahead[1].data is not data:
            # While rows only move or are added, the old ones keep their rings.
            added = len(data) - len(drawn.data)
            kept = np.array_equal(data.tickets[: len(drawn.data)], drawn.data.tickets)
            is_test, wrong = (
                np.pad(flags, (0, added)) if kept and flags is not None else None
                for flags in (drawn.is_test, drawn.wrong)
            )
            self._ahead = drawn, replace(drawn, data=data, is_test=is_test, wrong=wrong)
        return self._ahead[1]

    def pixels(self, mapping: Mapping) -> tuple[Floats, Floats]:
        u, v = np.empty((2, 0)) if self.scene is None else self.scene.positions
        return mapping.x(u), mapping.y(v)

    def under(self, mapping: Mapping, pixel: QPointF) -> Ints:
        """The one point that a click here means, or none: the nearest within reach."""
        if self.scene is None:
            return np.empty(0, np.intp)
        (u, v), reach = self.scene.positions, QPointF(_GRAB_RADIUS * magnification(), 0)
        left, right = mapping.position(pixel - reach)[0], mapping.position(pixel + reach)[0]
        rows = np.flatnonzero((u >= left) & (u <= right))[::-1]
        distance = np.hypot(mapping.x(u[rows]) - pixel.x(), mapping.y(v[rows]) - pixel.y())
        close = distance <= reach.x()
        return np.take(rows[close], np.argsort(distance[close], kind="stable")[:1])

    def add(self, positions: Floats, text: str, merge: Hashable = None) -> bool:
        """`positions` has a row of (u, v) per point."""
        document = self._document
        width = len(document.data.encoding.names)
        if width > 2:
            document.message.emit(
                f"A click gives two values, but a point here has {width}. "
                "Type or paste new rows in the Points tab."
            )
            return False
        if not document.data.classes:
            document.choose_class(0)
        plane, (u, v) = column_plane(document.data.encoding, None, document.settings), positions.T
        edit = Append(plane.points(u, v), document.active_class, plane.tickets_at(positions.T))
        return document.edit(edit, text, merge)

    def can_move(self) -> bool:
        """Says why not, if not."""
        if self.scene is not None and not self.scene.plane.columns:
            self._document.message.emit(
                "These axes mix the features, so a drag cannot say where a point goes. "
                "Set Plane to Columns first."
            )
        return self.scene is not None and bool(self.scene.plane.columns)

    def move(self, rows: Ints, start: Floats, shift: Floats, merge: Hashable) -> None:
        """Put these rows at their `start` values, plus a shift along the plane's columns."""
        if self.scene is not None:
            data = self._document.data
            points = self.scene.plane.shifted(start, data.tickets[rows], shift)
            if not np.array_equal(points, data.points[rows], equal_nan=True):
                self._document.edit(Move(rows, points), _named("Move", rows), merge)

    def nudge(self, rows: Ints, shift: Floats) -> None:
        """Along an axis of categories, any step is one to the next band."""
        if self.scene is not None:
            shift = np.where(list(map(bool, self.scene.plane.bands)), np.sign(shift), shift)
            start = self._document.data.points[rows]
            self.move(rows, start, shift, ("nudge", hash(rows.tobytes())))

    def remove(self, rows: Ints) -> None:
        if len(rows):
            self._document.edit(Remove(rows), _named("Delete", rows))


def _named(verb: str, rows: Ints) -> str:
    return f"{verb} Point" if len(rows) == 1 else f"{verb} Points"
