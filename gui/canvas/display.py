"""What the canvas shows: the live frame, the document's points and the inspector's annotation."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from engine.charts.chart import Chart
from engine.charts.look import FOCUS_VEIL, MOST_MARKERS, ring_radius
from engine.charts.scene import focus_layers, scene_chart, scene_frame, view_around
from engine.core.wording import without_flags
from engine.features.plane import BLANK_BOUNDS, Bounds
from engine.pipeline.training import TooFewClasses
from gui.canvas.changed_area import changed_area
from gui.canvas.points import Brush, Points
from gui.core import theme
from gui.core.theme import scaled_font, translucent
from gui.plot.layers import pen
from gui.plot.markers import Marker, Marks, draw_marks, radius_in, stamp
from gui.plot.picture import Picture, marks_of
from gui.plot.view import PlotView
from gui.state.document import NO_ROWS
from gui.state.overlays import Annotation
from gui.state.workspace import Workspace
from gui.widgets.pace import Paced

# A frame usually arrives within this time; waiting for it saves painting twice.
_POINTS_ALONE_AFTER_MS = 30
_MOVED_AFTER_MS = 16
_STALE_AFTER_MS = 150
_CROWD_TITLE = "Zoom in for markers and rings"


class CanvasDisplay(PlotView):
    header_rows = 1
    keeps_header = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(navigable=True)
        self.workspace, self.points, self.brush = workspace, Points(workspace), Brush()
        self.is_stale = False
        self._keeps_axes = False
        self._painted_alone: Picture | None = None
        document, scheduler, overlays = workspace.document, workspace.scheduler, workspace.overlays
        self._impatience = Paced(self, self.refresh, _POINTS_ALONE_AFTER_MS)
        self._moving, self._owes_paint = Paced(self, self._resume_painting, _MOVED_AFTER_MS), False
        self._staleness = Paced(self, self._go_stale, _STALE_AFTER_MS)
        document.changed.connect(self._impatience.ask)
        document.changed.connect(self._staleness.ask)
        document.view_changed.connect(self._view_changed)
        document.selection_changed.connect(self.refresh)
        document.active_class_changed.connect(self.refresh)
        scheduler.frame_changed.connect(self._frame_arrived)
        overlays.annotation_changed.connect(self._describe)
        overlays.probe_changed.connect(self.refresh)
        workspace.cases.marks_changed.connect(self._describe)
        self.navigated.connect(self._navigate)
        self.target_changed.connect(self._ask_for_frame)
        self._view_changed()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 170)

    def fit_to_data(self) -> None:
        document = self.workspace.document
        self._keeps_axes = True
        document.set_view(replace(document.view, bounds=None))

    def toggle_equal_axes(self) -> None:
        document, view = self.workspace.document, self.workspace.document.view
        if (plane := self.workspace.scheduler.frame.scene.plane).is_line:
            document.message.emit("With one feature, the upright axis is a probability.")
        elif plane.has_bands:
            document.message.emit("An axis of categories has no scale.")
        else:
            document.set_view(replace(view, equal_axes=not view.equal_axes))

    def figure(self) -> Callable[[], Sequence[Chart]]:
        """A function for the worker, which gives the picture of the document as it is now."""
        view, annotation = self.workspace.document.view, self.workspace.overlays.annotation
        scheduler, bounds = self.workspace.scheduler, self.mapping.bounds
        current = scheduler.current_outcome()
        is_current = scheduler.is_current and annotation.data in (None, scheduler.outcome.data)
        if not is_current or annotation.follows_mouse:
            annotation = Annotation()
        cases = self.workspace.cases.answers

        def charts() -> Sequence[Chart]:
            outcome = current() if annotation.model is None else current().showing(annotation.model)
            marks = view.display.marks and not annotation.hides_marks
            scene = outcome.scene(replace(view.display, marks=marks))
            scene = replace(scene, highlight=annotation.highlight)
            shown = bounds if view.bounds else view_around(scene, outcome.settings).bounds
            shown, layers = shown or bounds, annotation.layers
            if annotation.focus is not None:
                layers = (*focus_layers(scene, annotation.focus, shown), *layers)
            if cases is not None:
                layers = (*cases.layers(shown, NO_ROWS), *layers)
            chart = scene_chart(scene, shown, view.equal_axes, layers)
            return [replace(chart, title=annotation.title)]

        return charts

    def _navigate(self, bounds: Bounds) -> None:
        document, plane = self.workspace.document, self.workspace.scheduler.frame.scene.plane
        bounds = plane.within_bands(bounds)
        if plane.is_line:
            bounds = bounds._replace(bottom=self.mapping.bounds.bottom, top=self.mapping.bounds.top)
        if document.view.bounds is not None:
            if not self._owes_paint:
                # Painting every move would leave the worker no time, so it waits for the frame.
                self.viewport().setUpdatesEnabled(False)
                self._moving.ask()
            document.set_view(replace(document.view, bounds=bounds))

    def _resume_painting(self) -> None:
        self._owes_paint = True
        self.viewport().setUpdatesEnabled(True)

    def _view_changed(self) -> None:
        self._describe()
        self._ask_for_frame()

    def _ask_for_frame(self) -> None:
        self.workspace.scheduler.draw_for(self.target)

    def _go_stale(self) -> None:
        self.is_stale = self.workspace.scheduler.busy
        self.refresh()

    def _frame_arrived(self) -> None:
        document, scheduler = self.workspace.document, self.workspace.scheduler
        answers_edit = self._impatience.isActive()
        self._impatience.stop()
        self._moving.flush()
        self._staleness.stop()
        self.is_stale = False
        if not scheduler.is_current:
            self._staleness.start()
        plane, overlays = scheduler.frame.scene.plane, self.workspace.overlays
        overlays.follow_plane(plane, scheduler.frame.scene.data.encoding)
        if (view := scheduler.frame.fitted_view) is not None:
            if self._keeps_axes:
                view = replace(view, equal_axes=document.view.equal_axes)
                if view.bounds and (cases := self.workspace.cases.drawn_on(plane)):
                    view = replace(view, bounds=cases.bounds_with(view.bounds))
            self._keeps_axes = False
            if overlays.typed is None:
                overlays.set_probe(None)
            document.set_view(view)
        if answers_edit and scheduler.frame.final and not document.in_gesture:
            # Qt would wait for its next turn to paint. In a drag, the next fit comes first.
            self._paint_now()
        else:
            self._describe()

    def _paint_now(self) -> None:
        self.set_chart(self._chart())
        old, new = self._painted_alone, self._picture_alone()
        changed = changed_area(old, new, self.mapping) if old and new else None
        self.viewport().repaint(changed or self.mapping.area.toAlignedRect())

    def _picture_alone(self) -> Picture | None:
        """The frame's picture, if nothing else in the plot follows the data or the model."""
        document, frame = self.workspace.document, self.workspace.scheduler.frame
        has_overlay = self.chart.layers or self.workspace.overlays.annotation.focus is not None
        is_behind = self.is_stale or frame.scene.data is not document.data or not self.fills_plot()
        return None if has_overlay or is_behind or len(document.selection) else frame.picture

    def _describe(self) -> None:
        self.show_chart(self._chart())

    def _chart(self) -> Chart:
        view, frame = self.workspace.document.view, self.workspace.scheduler.frame
        annotation, scene = self.workspace.overlays.annotation, frame.scene
        title = annotation.title if annotation.holds_for(scene.data) else ""
        if frame.picture is not None and frame.picture.marks is None:
            scene, title = replace(scene, wrong=None, is_test=None), title or _CROWD_TITLE
        bounds = view.bounds or self.chart.bounds or BLANK_BOUNDS
        if annotation.hides_marks and not scene.plane.is_line:
            scene = replace(scene, display=replace(scene.display, marks=False))
            frame = replace(frame, curves=())
        seen = frame.picture.target.viewport.bounds if frame.picture else bounds
        cases = self.workspace.cases.layers(scene.plane, seen)
        layers = (*frame.curves, *cases, *annotation.layers)
        chart = scene_frame(scene, bounds, view.equal_axes)
        return replace(chart, layers=layers, title=title)

    def fills_plot(self) -> bool:
        picture = self.workspace.scheduler.frame.picture
        return picture is not None and picture.target == self.target

    def draw_plot(self, painter: QPainter) -> None:
        document, look, self._owes_paint = self.workspace.document, theme.look(), False
        picture = self.workspace.scheduler.frame.picture
        annotation, self._painted_alone = self.workspace.overlays.annotation, self._picture_alone()
        if picture is not None:
            picture.draw(painter, self.mapping)
            if self.is_stale:
                self.draw_veil(painter, 0.65)
        scene, marks = self.points.scene, picture.marks if picture else None
        if scene is not None and len(scene.data) <= MOST_MARKERS:
            marks = marks_of(scene)
        radius = radius_in(self.mapping, len(marks.labels) if marks else len(document.data))
        if marks is not None:
            draw_marks(painter, self.mapping, marks, radius, look)
        if scene is not None and annotation.focus is not None and annotation.data is scene.data:
            self.draw_veil(painter, FOCUS_VEIL)
            draw_marks(painter, self.mapping, marks_of(scene).only(annotation.focus), radius, look)
        if scene is not None and len(document.selection):
            self._draw_selection(painter, marks_of(scene).only(document.selection), radius)
        super().draw_plot(painter)
        self._draw_pins(painter)
        if hint := self.hint():
            self._draw_hint(painter, hint)

    def _draw_selection(self, painter: QPainter, selected: Marks, radius: float) -> None:
        x, y = self.mapping.x(selected.positions[0]), self.mapping.y(selected.positions[1])
        stamp(painter, x, y, Marker("halo", "accent"), ring_radius(radius) * 1.15, theme.look())

    @property
    def threshold_handle(self) -> QPointF | None:
        """The pixel at which the threshold's line, if there is one, has its grip."""
        if (height := self.workspace.scheduler.frame.scene.threshold_height) is None:
            return None
        return QPointF(self.mapping.area.right() - 24, self.mapping.pixel(0, height).y())

    def _draw_pins(self, painter: QPainter) -> None:
        overlays, grip = self.workspace.overlays, self.threshold_handle
        if grip is None and overlays.probe is None and not overlays.annotation.handles:
            return
        look, size = theme.look(), 7 * theme.magnification()
        painter.setPen(pen("accent", 2.2, False, look))
        painter.setBrush(QColor(look.background))
        if grip is not None:
            painter.drawEllipse(grip, size, size)
        for handle in overlays.annotation.handles:
            at, radius = self.mapping.pixel(*handle.position), size * (1.5 if handle.icon else 1)
            painter.drawEllipse(at, radius, radius)
            if handle.icon:
                corner = QPointF(size, size) * 1.1
                theme.icon(handle.icon).paint(painter, QRectF(at - corner, at + corner).toRect())
        if overlays.probe is not None:
            at = self.mapping.pixel(*overlays.probe)
            painter.drawEllipse(at, size, size)
            painter.setBrush(QColor(look.accent))
            painter.drawEllipse(at, size / 4, size / 4)

    def hint(self) -> str:
        """What to do next, when there is no model to show."""
        document, outcome = self.workspace.document, self.workspace.scheduler.outcome
        data, refusal = document.data, outcome.refusal
        if refusal is None or not self.workspace.scheduler.is_current:
            return ""
        if not isinstance(refusal, TooFewClasses) or len(data.encoding.names) > 2:
            return without_flags(str(refusal))
        if len(data) == 0:
            return "Click anywhere to add a point.\nOr generate some data, or drop a table here."
        if data.counts[document.active_class] == 0:
            return f"Now click to add a point of class {data.class_names[document.active_class]}."
        other = 2 if document.active_class == 0 else 1
        return f"A model needs two classes. Press {other}, then click to add points of another."

    def _draw_hint(self, painter: QPainter, hint: str) -> None:
        area = self.mapping.area
        painter.setFont(scaled_font(self.font(), 1.25))
        edge = Qt.AlignmentFlag.AlignTop if len(self.workspace.document.data) else None
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        flags |= edge or Qt.AlignmentFlag.AlignVCenter
        box = painter.boundingRect(area.adjusted(40, 24, -40, -24), flags, hint)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(theme.look().background, 0.85))
        painter.drawRoundedRect(QRectF(box).adjusted(-12, -8, 12, 8), 8, 8)
        painter.setPen(self.palette().placeholderText().color())
        painter.drawText(box, flags, hint)
