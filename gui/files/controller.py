"""The window's files: what the File menu, a dropped file and closing do."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMainWindow

from gui.files.cases import CaseFiles
from gui.files.drops import FileDrops
from gui.files.exporting import Exporter
from gui.files.note import ProjectNote
from gui.files.opening import Opener
from gui.files.prompts import confirm
from gui.files.recent import recent_menu
from gui.files.recovery import Autosave, RecoveryBar, Slot, claim_abandoned
from gui.files.saving import FileSaver, Saver
from gui.state.workspace import Workspace


class FileController(QObject):
    """Keeps the window's title, and takes files dropped on it.

    The window's `closeEvent` asks `may_close`, and then calls `close`.
    """

    lesson_chosen = Signal(Path)
    closed = Signal()

    def __init__(self, window: QMainWindow, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        document, worker = workspace.document, workspace.worker
        self.saver = Saver(window, document, worker)
        self.opener = Opener(window, workspace, self.saver, self.lesson_chosen.emit)
        self.exporter = Exporter(window, workspace, self.saver)
        self.cases = CaseFiles(window, workspace)
        self.autosave = Autosave(document, worker, self.saver)
        self.note = ProjectNote(window, document)
        self._recovery_bar: RecoveryBar | None = None
        self._close_agreed = False
        self.recent_menu = recent_menu(window, self.opener.open)
        self.saver.changed.connect(self._show_title)
        self._show_title()
        FileDrops(window, document, self.opener.open)
        QTimer.singleShot(0, self, self._offer_recovery)

    def save_lessons_with(self, saver: FileSaver) -> None:
        self.saver.of_lesson = saver
        saver.changed.connect(self._show_title)

    def may_close(self) -> bool:
        """If this is false while a save is under way, the window is closed again after it."""
        if self._close_agreed:
            return True
        if self._export_should_finish():
            return False
        asking = True

        def agree() -> None:
            self._close_agreed = True
            if not asking:
                self._window.close()

        self.saver.before_discarding(agree)
        asking = False
        return self._close_agreed

    def close(self, keep_work: bool = False) -> None:
        """With `keep_work` nobody was asked, so unsaved work is left for the next start."""
        self._workspace.worker.close()
        self.autosave.close(keep_work)
        self.closed.emit()
        if self._recovery_bar is not None:
            self._recovery_bar.put_off()

    def _export_should_finish(self) -> bool:
        worker = self._workspace.worker
        export = next((title for job, title in worker.chores.items() if job in worker.exports), "")
        question = f"{export} has not finished. Close anyway?"
        return bool(export) and not confirm(self._window, "Close", question)

    def _show_title(self) -> None:
        saver = self.saver.in_use if self.saver.in_use.origin.path else self.saver
        # Qt puts the modified mark at "[*]", and reads a doubled one as the text itself.
        name = saver.name.replace("[*]", "[*][*]")
        title, is_modified = f"{name}[*] — Separatrix", saver.is_modified
        if (title, is_modified) != (self._window.windowTitle(), self._window.isWindowModified()):
            self._window.setWindowTitle(title)
            self._window.setWindowModified(is_modified)

    def _offer_recovery(self) -> None:
        if found := claim_abandoned():
            self._recovery_bar = RecoveryBar(self._window, found, self._restore)

    def _restore(self, slot: Slot, restored: Callable[[], None]) -> None:
        def take_over() -> None:
            self.autosave.take_over(slot)
            restored()

        self.opener.restore(slot.file, take_over)
