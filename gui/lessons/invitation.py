"""The button on the empty canvas that offers the first lesson, or the one to go on with."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from gui.core.storage import progress_file
from gui.core.worker import Channel
from gui.lessons.menu import LessonsMenu
from gui.state.workspace import Workspace
from gui.widgets.pace import Paced
from gui.widgets.text import button_text


class Invitation(QPushButton):
    """It sits at the top edge, so that a click on the plot still adds a point."""

    def __init__(self, canvas: QWidget, workspace: Workspace, menu: LessonsMenu) -> None:
        super().__init__("New to classification? Start lesson 1", canvas)
        self._canvas, self._document, self._course = canvas, workspace.document, menu.course
        self._lesson: Path | None = next(iter(menu.course))
        self._channel = Channel(workspace.worker, self)
        # Not at once: a lesson that is being left has yet to write its progress.
        self._reading = Paced(self, self._read_progress)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.clicked.connect(lambda: menu.open_lesson(self._lesson) if self._lesson else None)
        canvas.installEventFilter(self)
        self._document.changed.connect(self._follow)
        self._follow()
        # Even if hidden: this parses the lessons that were begun, which would stall their menu.
        self._reading.ask()

    def _follow(self) -> None:
        document = self._document
        is_in_use = len(document.data) or document.source.model or document.is_scratch
        self.setHidden(bool(is_in_use) or self._lesson is None)

    def showEvent(self, event: QShowEvent) -> None:
        self._reading.ask()

    def _read_progress(self) -> None:
        def read() -> tuple[Path, bool] | None:
            from gui.lessons.saved_progress import next_lesson

            return next_lesson(list(self._course))

        # A file that cannot be read is reported when a lesson is opened.
        with suppress(OSError):
            if progress_file().exists():
                self._channel.request(read, self._offer, lambda _: None)

    def _offer(self, found: tuple[Path, bool] | None) -> None:
        self._lesson, is_begun = found or (None, False)
        if self._lesson is not None:
            verb = "Continue" if is_begun else "Start"
            number = list(self._course).index(self._lesson) + 1
            title = self._course[self._lesson].title
            self.setText(button_text(f"{verb} lesson {number}: {title}"))
            self._centre()
        self._follow()

    def _centre(self) -> None:
        self.adjustSize()
        self.move((self._canvas.width() - self.width()) // 2, 1)

    def eventFilter(self, canvas: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._centre()
        return False
