"""The plot widget of the inspectors."""

from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QShowEvent

from engine.charts.chart import Chart, Scene
from engine.regions.compute import compute_regions
from gui.core.worker import Channel, Worker
from gui.plot.picture import Picture, RenderTarget, paint_picture
from gui.plot.view import PlotView


def picture_of(scene: Scene, target: RenderTarget) -> Picture:
    model = scene.model
    regions = compute_regions(model, scene.plane, target.viewport) if model else None
    return paint_picture(scene, regions, target)


class ChartView(PlotView):
    """Shows any chart. A scene in it is drawn on the worker, exactly, while the view is visible.

    `picked` gives the chart's x and y when the left button is pressed or dragged. If `navigable`,
    dragging asks for new bounds instead. `held` says when that button goes down, and comes up.
    """

    picked = Signal(float, float)
    held = Signal(bool)

    def __init__(self, worker: Worker, name: str, navigable: bool = False) -> None:
        super().__init__(navigable)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.picture: Picture | None = None
        self._is_held = False
        self._channel = Channel(worker, self)
        self._asked: tuple[Scene, RenderTarget] | None = None
        self._held_at = QPointF()
        self.follows_drag = True
        self.target_changed.connect(self._ask_for_picture)

    def show_chart(self, chart: Chart) -> None:
        super().show_chart(chart)
        self._ask_for_picture()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._ask_for_picture()

    def _ask_for_picture(self) -> None:
        scene = next((layer for layer in self.chart.layers if isinstance(layer, Scene)), None)
        if scene is None or self.target is None:
            self._channel.cancel()
            self.picture = self._asked = None
        elif self.isVisible() and (scene, self.target) != self._asked:
            self._asked = scene, self.target
            self._channel.request(partial(picture_of, *self._asked), self._show, interrupt=False)

    def _show(self, picture: Picture) -> None:
        self.picture = picture
        self.refresh()

    def draw_plot(self, painter: QPainter) -> None:
        if self.picture is not None:
            self.picture.draw_with_marks(painter, self.mapping)
        super().draw_plot(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position()
        if event.button() == Qt.MouseButton.LeftButton:
            self._hold(True)
            self._pick(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.LeftButton:
            return
        if self.navigable:
            self.navigated.emit(self.mapping.moved(self._held_at, event.position()))
            self._held_at = event.position()
        elif self.follows_drag:
            self._pick(event.position())

    def _pick(self, pixel: QPointF) -> None:
        if self.mapping.area.contains(self._held_at):
            self.picked.emit(*self.mapping.position(self.mapping.kept_inside(pixel)))

    def _hold(self, is_held: bool) -> None:
        if is_held != self._is_held:
            self._is_held = is_held
            self.held.emit(is_held)

    def hideEvent(self, event: QHideEvent) -> None:
        self._hold(False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._hold(bool(event.buttons() & Qt.MouseButton.LeftButton))
        event.accept()
