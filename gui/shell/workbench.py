"""The parts of the main window, laid out and connected. The menus act on these."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Property, QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QKeyEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QMainWindow, QMenu

from engine.core.caching import cached_property
from engine.core.errors import InputError
from engine.core.keys import FULL_SCREEN
from engine.settings.settings import Settings
from gui.canvas.canvas import Canvas
from gui.dialogs.crash import CrashReporter
from gui.files.clipboard import copy_points, paste_points
from gui.files.controller import FileController
from gui.inspectors.area import InspectorArea
from gui.lessons.invitation import Invitation
from gui.lessons.menu import LessonsMenu
from gui.panels.sides import DataSide, ModelSide
from gui.panels.status import StatusBar
from gui.panels.toast import Toast
from gui.panels.toolbar import ToolBar
from gui.shell.folding import SideFolding
from gui.shell.magnifier import Magnifier
from gui.shell.placement import Placement
from gui.state.document import NO_ROWS
from gui.state.workspace import Workspace
from gui.widgets.controls import column, holder, row

if TYPE_CHECKING:
    from gui.files.figures import FigureExporter
    from gui.lessons.player import Player

_FIRST_SIZE = QSize(1280, 720)
_ROOM_FOR_FRAME = QSize(0, 40)


class Workbench(QMainWindow):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(settings, self)
        self.magnifier = Magnifier(self)
        self.crashes = CrashReporter(self)
        self.files = FileController(self, workspace)
        self.canvas, self.inspectors = Canvas(workspace), InspectorArea(workspace)
        self.placement = Placement(self.canvas, self.inspectors)
        self.data_side, self.model_side = DataSide(workspace), ModelSide(workspace)
        self.status, self.toast = StatusBar(workspace), Toast(self.canvas)
        self.sides = SideFolding(workspace.document, self.data_side, self.model_side, self.status)
        self.lessons_menu = LessonsMenu(self, workspace, self.files, self._make_player)
        self.invitation = Invitation(self.canvas, workspace, self.lessons_menu)
        workspace.document.code_wanted.connect(self._ask_for_code)

    def _ask_for_code(self, algorithm: str) -> None:
        from gui.files.code_dialog import CodeDialog

        CodeDialog(self.workspace, algorithm, self).open()

    def _is_busy(self) -> bool:
        """True until the canvas holds the exact regions of the newest state, or of a file."""
        is_reading = self.files.opener.reading.is_running or self.lessons_menu.opening.is_running
        return self.workspace.scheduler.awaits_picture or is_reading

    busy = Property(bool, _is_busy)

    def lay_out(self, toolbar: ToolBar, menus: list[QMenu]) -> None:
        self.toolbar, self.menus = toolbar, menus
        middle = column(toolbar, (self.placement, 1), spacing=0)
        self._columns = row(self.data_side, (middle, 1), self.model_side, spacing=0)
        rows = column((self._columns, 1), spacing=0)
        self.setCentralWidget(holder(rows))
        self.setStatusBar(self.status)
        for menu in menus:
            self.menuBar().addMenu(menu)
        self._connect()
        self._restore_layout()
        self._show_advice()
        self.sides.put_strips_in(toolbar, rows)

    def _connect(self) -> None:
        document, worker = self.workspace.document, self.workspace.worker
        document.message.connect(self.toast.say)
        self.data_side.data.replacing.connect(self.files.saver.before_replacing_points)
        worker.refused.connect(self.toast.say)
        worker.crashed.connect(self.crashes.report)
        self.files.lesson_chosen.connect(self.lessons_menu.open_lesson)
        self.canvas.tool_changed.connect(self._show_advice)
        document.changed.connect(self._show_advice)
        # Or a panel that is hidden would pass the focus on to any control.
        self.sides.changing.connect(self.canvas.setFocus)
        self.sides.changing.connect(self.placement.keep_place)
        self.workspace.overlays.probe_changed.connect(self._explain_probe)
        document.rows_pointed_out.connect(lambda: self._open_points(cases=False))
        self.workspace.cases.arrived.connect(lambda: self._open_points(cases=True))
        self.workspace.overlays.canvas_wanted.connect(self._show_canvas)
        self.inspectors.export_asked.connect(self._export_inspector)

    def _show_canvas(self, shown: bool) -> None:
        self.canvas.setVisible(shown)
        self.toast.move_over(self.canvas if shown else self.inspectors)

    def _open_points(self, cases: bool) -> None:
        from gui.inspectors.points import PointsTab

        if isinstance(tab := self.inspectors.open_tab("points"), PointsTab):
            tab.show_cases(cases)

    @property
    def _lists_cases(self) -> bool:
        return bool(getattr(self.inspectors.inspector, "shows_cases", False))

    def copy(self) -> None:
        if self._lists_cases:
            self.files.cases.copy()
        else:
            copy_points(self.workspace.document, self.workspace.worker)

    def paste(self) -> None:
        """While the list of new cases is open, pasted rows must not join the points."""
        if self._lists_cases:
            self.files.cases.paste()
        else:
            paste_points(self.workspace.document, self.workspace.worker)

    def _make_player(self) -> "Player":
        from gui.lessons.panel import LessonPanel
        from gui.lessons.player import Player

        menu = self.lessons_menu
        player = Player(self.workspace, self.canvas, self.inspectors, menu.progress)
        player.started.connect(self.sides.arrange)
        player.restarted.connect(self.toast.hide)
        player.left.connect(self.toast.hide)
        self._columns.insertWidget(
            0, LessonPanel(self.workspace, player, menu, self.canvas.setFocus)
        )
        player.left.connect(self.sides.arrange)
        return player

    def add_step(self) -> None:
        from gui.lessons.step_dialog import offer_step

        offer_step(self.workspace, self.canvas, self.inspectors)

    def _show_advice(self) -> None:
        advice = self.canvas.tool.help
        if self.canvas.tool.adds and len(self.workspace.document.data.encoding.names) > 2:
            advice = "With more than two features, add points in the Points tab."
        if advice != self.status.advice:
            self.status.advice = advice
            self.status.read()

    def _explain_probe(self) -> None:
        """Unless the open tab is already about the probe, or a lesson's task may need it."""
        document = self.workspace.document
        is_placed = self.workspace.overlays.probe is not None and document.in_gesture
        is_needed = self.inspectors.open_key and document.scope.is_exercise
        if is_placed and not (is_needed or self.inspectors.follows_probe):
            self.inspectors.open_tab("why")

    @cached_property
    def figures(self) -> "FigureExporter":
        from gui.files.figures import FigureExporter

        return FigureExporter(self.workspace.document, self.workspace.worker, self)

    def export_figure(self) -> None:
        if self.canvas.isHidden():
            self._export_inspector()
        else:
            self.figures.export(self.canvas.figure())

    def copy_figure(self) -> None:
        if self.canvas.isHidden():
            self._export_inspector(copy=True)
        else:
            self.figures.copy(self.canvas.figure())

    def _export_inspector(self, copy: bool = False) -> None:
        from gui.inspectors.chart_menu import finished_charts

        try:
            charts = finished_charts(self.inspectors.inspector)
        except InputError as error:
            self.toast.say(str(error))
            return
        if copy:
            self.figures.copy(lambda: charts)
        else:
            self.figures.export_charts(charts)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        clicked = self.childAt(event.pos())
        if clicked is not None and not self.canvas.isAncestorOf(clicked):
            from gui.inspectors.chart_menu import offer_chart

            offer_chart(self.inspectors.inspector, clicked, event.globalPos(), self.figures)

    def present(self, on: bool) -> None:
        """Large text and markers, with the side panels folded away."""
        self.magnifier.switch(on)
        self.sides.set_presenting(on)
        if on:
            self.toast.say(f"Press Esc to stop presenting, or {FULL_SCREEN} for the full screen.")
        else:
            self.toast.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.magnifier.follow_size()

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _restore_layout(self) -> None:
        remembered = QSettings()
        geometry = remembered.value("window/geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize((self.screen().availableSize() - _ROOM_FOR_FRAME).boundedTo(_FIRST_SIZE))
        self._open_at_start = str(remembered.value("window/inspector", ""))

    def showEvent(self, event: QShowEvent) -> None:
        key, self._open_at_start = self._open_at_start, ""
        self.inspectors.open_tab(key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.magnifier.is_on:
            self.present(False)
        elif not self.canvas.hasFocus():
            self.canvas.setFocus()
        else:
            self.workspace.document.select(NO_ROWS)
            self.workspace.overlays.set_probe(None)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_close():
            event.ignore()
            return
        remembered, area = QSettings(), self.inspectors
        remembered.setValue("window/geometry", self.saveGeometry())
        self.sides.remember()
        self.placement.remember()
        if not self.workspace.document.is_scratch:
            remembered.setValue("window/inspector", area.open_key)
        self.files.close()
        self.magnifier.switch(False)
