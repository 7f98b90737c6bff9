"""The parts of the main window, laid out and connected. The menus act on these."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Property, QByteArray, QEvent, QObject, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QContextMenuEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSplitter, QWidget

from engine.core.caching import cached_property
from engine.core.errors import InputError
from engine.settings.settings import Settings
from gui.canvas.canvas import Canvas
from gui.core import theme
from gui.dialogs.crash import CrashReporter
from gui.files.clipboard import copy_points, paste_points
from gui.files.controller import FileController
from gui.inspectors.area import InspectorArea
from gui.lessons.invitation import Invitation
from gui.lessons.menu import LessonsMenu
from gui.panels.sides import DataSide, ModelSide
from gui.panels.status import StatusBar
from gui.panels.toast import Toast
from gui.state.document import NO_ROWS
from gui.state.workspace import Workspace
from gui.widgets.controls import column, holder, row

if TYPE_CHECKING:
    from gui.files.figures import FigureExporter
    from gui.lessons.player import Player

_PRESENTATION_SIZE = 1.6
_INSPECTOR_SHARE = 0.41
_FIRST_SIZE = QSize(1280, 720)
_ROOM_FOR_FRAME = QSize(0, 40)


class Workbench(QMainWindow):
    presenting_changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(settings, self)
        self.is_presenting = False
        self.crashes = CrashReporter(self)
        self.files = FileController(self, workspace)
        self.canvas, self.inspectors = Canvas(workspace), InspectorArea(workspace)
        self.data_side, self.model_side = DataSide(workspace), ModelSide(workspace)
        self.status, self.toast = StatusBar(workspace), Toast(self.canvas)
        self.lessons_menu = LessonsMenu(self, workspace, self._make_player)
        self.invitation = Invitation(self.canvas, workspace.document, self.lessons_menu.open_first)
        workspace.document.code_wanted.connect(self._ask_for_code)

    def _ask_for_code(self, algorithm: str) -> None:
        from gui.files.code_dialog import CodeDialog

        CodeDialog(self.workspace, algorithm, self).open()

    def _is_busy(self) -> bool:
        """True until the canvas holds the exact regions of the newest state, or of a file."""
        is_reading = self.files.opener.reading.is_running or self.lessons_menu.opening.is_running
        return self.workspace.scheduler.busy or is_reading

    busy = Property(bool, _is_busy)

    def lay_out(self, toolbar: QWidget, menus: list[QMenu]) -> None:
        self.toolbar, self.menus = toolbar, menus
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.addWidget(self.canvas)
        self._splitter.addWidget(self.inspectors)
        self._splitter.setStretchFactor(0, 1)
        middle = column(toolbar, (self._splitter, 1), spacing=0)
        self._columns = row(self.data_side, (middle, 1), self.model_side, spacing=0)
        self.setCentralWidget(holder(self._columns))
        self.setStatusBar(self.status)
        for menu in menus:
            self.menuBar().addMenu(menu)
        self._connect()
        self._restore_layout()
        self._splitter.installEventFilter(self)
        self._show_advice()
        self.canvas.setFocus()

    def _connect(self) -> None:
        document, worker = self.workspace.document, self.workspace.worker
        document.message.connect(self.toast.say)
        self.data_side.data.replacing.connect(self.files.saver.before_replacing_points)
        worker.refused.connect(self.toast.say)
        worker.crashed.connect(self.crashes.report)
        self.files.lesson_chosen.connect(self.lessons_menu.open_lesson)
        self.canvas.tool_changed.connect(self._show_advice)
        document.changed.connect(self._show_advice)
        self.workspace.overlays.probe_changed.connect(self._explain_probe)
        document.rows_pointed_out.connect(lambda: self._open_points(cases=False))
        self.workspace.cases.arrived.connect(lambda: self._open_points(cases=True))
        self.inspectors.export_asked.connect(self._export_inspector)
        self.inspectors.folded_changed.connect(self._size_inspectors)
        self._splitter.splitterMoved.connect(self._note_inspector_share)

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
        player.started.connect(self._show_sides)
        player.restarted.connect(self.toast.hide)
        self._columns.insertWidget(
            0,
            LessonPanel(
                self.workspace, player, menu.course, menu.open_lesson, self.canvas.setFocus
            ),
        )
        player.left.connect(self._show_sides)
        return player

    def _show_advice(self) -> None:
        advice = self.canvas.tool.help
        if self.canvas.tool.adds and len(self.workspace.document.data.encoding.names) > 2:
            advice = "With more than two features, add points in the Points tab."
        if advice != self.status.advice:
            self.status.advice = advice
            self.status.read()

    def _explain_probe(self) -> None:
        """Unless the open tab is already about the probe."""
        is_placed = self.workspace.overlays.probe is not None and self.workspace.document.in_gesture
        if is_placed and not self.inspectors.follows_probe:
            self.inspectors.open_tab("why")

    @cached_property
    def figures(self) -> "FigureExporter":
        from gui.files.figures import FigureExporter

        return FigureExporter(self.workspace.document, self.workspace.worker, self)

    def export_figure(self) -> None:
        self.figures.export(self.canvas.figure())

    def copy_figure(self) -> None:
        self.figures.copy(self.canvas.figure())

    def _export_inspector(self) -> None:
        from gui.inspectors.chart_menu import finished_charts

        try:
            self.figures.export_charts(finished_charts(self.inspectors.inspector))
        except InputError as error:
            self.toast.say(str(error))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        clicked = self.childAt(event.pos())
        if clicked is not None and not self.canvas.isAncestorOf(clicked):
            from gui.inspectors.chart_menu import offer_chart

            offer_chart(self.inspectors.inspector, clicked, event.globalPos(), self.figures)

    def present(self, on: bool) -> None:
        """Large text and markers, and nothing but the canvas and an open inspector."""
        self.is_presenting = on
        self.status.name_model(on)
        self._show_sides()
        theme.magnify(_PRESENTATION_SIZE if on else 1.0)
        self._size_inspectors()
        self.presenting_changed.emit()
        if on:
            self.toast.say("Press Esc to leave presentation mode, or F11 for the full screen.")
        else:
            self.toast.hide()

    def _show_sides(self) -> None:
        """A lesson's panel takes the place of the data controls."""
        self.canvas.setFocus()
        self.data_side.setVisible(not (self.is_presenting or self.workspace.document.is_scratch))
        for part in (self.model_side, self.toolbar):
            part.setVisible(not self.is_presenting)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _size_inspectors(self) -> None:
        self.inspectors.setVisible(not (self.is_presenting and self.inspectors.is_folded))
        height = self._splitter.height()
        # The splitter would leave a gap under folded tabs that it gave more than they can take.
        below = min(round(height * self._inspector_share), self.inspectors.maximumHeight())
        self._splitter.setSizes([height - below - self._splitter.handleWidth(), below])

    def eventFilter(self, splitter: QObject, event: QEvent) -> bool:
        """The inspector keeps its share as the window, or the size of its text, changes."""
        if event.type() == QEvent.Type.Resize:
            self._size_inspectors()
        return False

    def _note_inspector_share(self) -> None:
        if not self.inspectors.is_folded:
            self._inspector_share = self.inspectors.height() / self._splitter.height()

    def _restore_layout(self) -> None:
        remembered = QSettings()
        share = remembered.value("window/inspector_share", _INSPECTOR_SHARE, float)
        self._inspector_share = (
            share if isinstance(share, float) and 0 < share < 1 else _INSPECTOR_SHARE
        )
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
        elif self.is_presenting:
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
        remembered.setValue("window/inspector_share", self._inspector_share)
        remembered.setValue("window/inspector", area.open_key)
        self.files.close()
        theme.magnify(1.0)
