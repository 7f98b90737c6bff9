"""The compared models' plots, with their titles and scores, in the grid that makes them largest."""

import math
from collections.abc import Callable
from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QHideEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from engine.charts.chart import Chart, Key
from engine.core.limits import MOST_MODELS
from engine.features.plane import Bounds
from gui.canvas.display import CanvasDisplay
from gui.canvas.gestures import AddOrDrag, Gesture, RemoveOrPan
from gui.canvas.points import Points
from gui.core import theme
from gui.plot.chart_view import ChartView
from gui.plot.header import Header
from gui.plot.mapping import bounds_of
from gui.state.workspace import Workspace
from gui.widgets.controls import IconButton, column, described, icon_button, row
from gui.widgets.text import label, tip

_HINT = "Pin this model, then change the algorithm or a setting to see the two side by side."
_GESTURES = {Qt.MouseButton.LeftButton: AddOrDrag, Qt.MouseButton.RightButton: RemoveOrPan}
# Over large plots, titles and scores grow until the grid is so many lines wide or high.
_LINES_ACROSS, _LINES_DOWN, _LARGEST_TEXT = 37, 17, 1.8


class PinButton(IconButton):
    def __init__(self, toggle: Callable[[], object], pinned_icon: str) -> None:
        super().__init__(autoRaise=True)
        self._pinned_icon = pinned_icon
        self._shows_pinned: bool | None = None
        self.clicked.connect(lambda: toggle())

    def show_pinned(self, is_pinned: bool) -> None:
        self.setChecked(is_pinned)
        if is_pinned != self._shows_pinned:
            self._shows_pinned, action = is_pinned, "Unpin" if is_pinned else "Pin"
            self.setIcon(theme.icon(self._pinned_icon if is_pinned else "pin-outline"))
            described(self, action, f"{action} this model.")


class ModelView(ChartView):
    """While it `edits`, the mouse works as on the canvas with the first tool."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.worker, "Regions", navigable=True)
        self.workspace, self.points, self.edits = workspace, Points(workspace), False
        self._gesture: Gesture | None = None
        workspace.document.interrupted.connect(self._stop)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._stop()
        kind, at = _GESTURES.get(event.button()), event.position()
        if not self.edits:
            super().mousePressEvent(event)
        elif kind is not None and self.mapping.area.contains(at):
            # The view must stay, and not follow the points from under the mouse.
            self.navigated.emit(self.chart.bounds)
            # This has all that those two gestures use of a canvas.
            self._gesture = kind(cast("CanvasDisplay", self), at)
            self.workspace.document.in_gesture = True

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None:
            self._gesture.follow(event.position())
        elif not self.edits:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if gesture := self._stop():
            gesture.finish()
        super().mouseReleaseEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """A right click that deletes a point must not also open the window's menu."""
        event.setAccepted(self.edits)

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()
        super().hideEvent(event)

    def _stop(self) -> Gesture | None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            self.workspace.document.in_gesture = False
            self.viewport().unsetCursor()
        return gesture


class ModelPanel(QWidget):
    def __init__(
        self, workspace: Workspace, use: Callable[[], object], toggle_pin: Callable[[], object]
    ) -> None:
        super().__init__()
        self.title, self.scores = label(wrap=True), label(wrap=True)
        self.scores.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.details, self.full_title = label(wrap=True), ""
        self.use = icon_button("arrow-up-bold-box-outline", "Use this model", use)
        self.pin, self.view = PinButton(toggle_pin, "close"), ModelView(workspace)
        top = row((column(self.title, self.details, spacing=0), 1), self.use, self.pin, spacing=0)
        self.setLayout(column(top, (self.view, 1), self.scores, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def name(self, algorithm: str, details: str, is_pinned: bool, is_current: bool) -> None:
        self.full_title = title = ", ".join(filter(None, (algorithm, details)))
        self.title.setText(algorithm)
        self.details.setText(", ".join(filter(None, (details, "not pinned" * (not is_pinned)))))
        self.view.setAccessibleName(f"Regions of {title}")
        self.use.setVisible(not is_current)
        self.pin.show_pinned(is_pinned)

    def score(self, text: str, help: str) -> None:
        self.scores.setText(text)
        self.scores.setToolTip(tip(help))

    def seen(self, chart: Chart) -> Bounds:
        """What the plot shows of this chart, which with equal axes is more than its bounds."""
        bounds, area = bounds_of(chart), self.view.mapping.area
        return bounds.widened_to(area.width() / area.height()) if chart.equal_axes else bounds

    def enlarge(self, is_large: bool, text_size: float) -> None:
        font = theme.scaled_font(self.font(), text_size if is_large else 1)
        self.scores.setFont(font)
        font.setBold(True)
        self.title.setFont(font)
        self.view.edits = is_large
        self.view.setToolTip("" if is_large else "Drag, scroll or pinch to move all the views")


class Legend(QWidget):
    """One line of keys for all the plots."""

    keys: tuple[Key, ...] = ()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            Header("", self.keys, self.font(), self.width(), 1).draw(painter, theme.look())


class ModelGrid(QWidget):
    """`use` and `toggle_pin` are given a panel's index."""

    def __init__(
        self,
        workspace: Workspace,
        use: Callable[[int], object],
        toggle_pin: Callable[[int], object],
    ) -> None:
        super().__init__()
        self.panels = [
            ModelPanel(workspace, partial(use, index), partial(toggle_pin, index))
            for index in range(MOST_MODELS)
        ]
        self.hint = label(_HINT, wrap=True, faint=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        policy = self.hint.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        self.hint.setSizePolicy(policy)
        self._count, self._aspect, self._is_large = 0, 1.0, False
        self._cells: list[QWidget] = [*self.panels, self.hint]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._arranged: object = None

    def show_panels(self, count: int, aspect: float, is_large: bool) -> None:
        """`aspect` is that of the view that each plot must hold."""
        self._count, self._aspect, self._is_large = count, aspect, is_large
        has_details = any(panel.details.text() for panel in self.panels[:count])
        for panel in self.panels:
            panel.details.setVisible(has_details)
        self._arrange()

    def _arrange(self) -> None:
        shown = [*self.panels[: self._count], *[self.hint] * (self._count == 1)]
        line = self.fontMetrics().height()
        room = min(self.width() / _LINES_ACROSS, self.height() / _LINES_DOWN)
        text_size = round(min(max(room / line, 1), _LARGEST_TEXT), 1)

        def plot_height(columns: int) -> float:
            rows = math.ceil(len(shown) / columns)
            return min(self.width() / columns / self._aspect, self.height() / rows - 4 * line)

        # An empty cell would waste the room, and suggest that a model is missing.
        full = (n for n in range(1, len(shown) + 1) if len(shown) % n == 0)
        columns = max(full, key=plot_height, default=1)
        if (wanted := (shown, columns, self._is_large, line, text_size)) == self._arranged:
            return
        self._arranged = wanted
        for cell in self._cells:
            self._grid.removeWidget(cell)
        for index in range(MOST_MODELS):
            self._grid.setColumnStretch(index, int(index < columns))
        for index, cell in enumerate(shown):
            self._grid.addWidget(cell, *divmod(index, columns))
        for cell in self._cells:
            cell.setVisible(cell in shown)
        for panel in self.panels:
            panel.enlarge(self._is_large, text_size)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange) and self._count:
            self._arrange()
        return super().event(event)
