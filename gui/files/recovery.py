"""Autosave, and finding what a copy of the app that crashed left behind.

Each running copy writes into a folder of its own, and holds a lock beside it. A lock whose process
is gone can be taken, and that is how abandoned work is told from another copy's.
"""

import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QDateTime, QLockFile, QObject, Qt
from PySide6.QtWidgets import QMainWindow, QStyle, QToolBar

from engine.core.errors import InputError
from engine.files.kinds import PROJECT_SUFFIX
from gui.core.storage import data_folder
from gui.core.worker import Channel, Worker
from gui.files.saving import Saver, project_writer
from gui.state.document import Document
from gui.state.work import Origin
from gui.widgets.controls import holder, push_button, row
from gui.widgets.pace import Paced
from gui.widgets.text import ElidedLabel, label

AUTOSAVE_MILLISECONDS = 1500


def recovery_folder() -> Path:
    return data_folder() / "recovery"


class Slot:
    """One copy's place for its unsaved work."""

    def __init__(self, folder: Path) -> None:
        self.file = folder / f"work{PROJECT_SUFFIX}"
        self.saved_at = 0.0
        self._lock = QLockFile(f"{folder}.lock")
        # A lock is stale when its process has ended, however old it is.
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def set_offered(self, offered: bool) -> None:
        """Under its other name the file is not offered back, and goes at the next start."""
        withheld = self.file.with_suffix(".withheld")
        with suppress(OSError):
            withheld.replace(self.file) if offered else self.file.replace(withheld)

    def discard(self) -> None:
        shutil.rmtree(self.file.parent, ignore_errors=True)
        self.release()


def claim_abandoned() -> list[Slot]:
    """The work that no running copy holds, oldest first."""
    found = []
    for folder in recovery_folder().glob("*/"):
        slot = Slot(folder)
        with suppress(OSError):
            if not slot.claim():
                continue
            if slot.file.exists():
                slot.saved_at = slot.file.stat().st_mtime
                found.append(slot)
            else:
                slot.discard()
    return sorted(found, key=lambda slot: slot.saved_at)


class Autosave(QObject):
    """Keeps a recovery file for as long as there are unsaved changes."""

    def __init__(self, document: Document, worker: Worker, saver: Saver) -> None:
        super().__init__(saver)
        self._document, self._saver = document, saver
        self._slot = Slot(recovery_folder() / uuid.uuid4().hex)
        self._restored: dict[Slot, Origin] = {}
        self._withheld: Slot | None = None
        self._in_use = self._has_complained = self._is_closed = False
        # One channel, so that a write and the removal of its file cannot overtake each other.
        self._channel = Channel(worker, self, "background")
        self._timer = Paced(self, self._write, AUTOSAVE_MILLISECONDS)
        saver.changed.connect(self._follow)

    def take_over(self, slot: Slot) -> None:
        """The document now holds this work. Its file stays until the work is saved or given up."""
        self._restored[slot] = self._saver.origin

    def close(self, keep: bool) -> None:
        """Call after the worker has stopped. Unless `keep`, the work was saved or given up."""
        if self._is_closed:
            return
        self._timer.stop()
        if keep and self._saver.is_modified:
            self.write_now()
            self._slot.release()
        else:
            self._withhold(None)
            self._slot.discard()
        self._is_closed = True
        for slot, origin in self._restored.items():
            is_given_up = origin.given_up and not (keep and origin is self._saver.origin)
            (slot.discard if origin.saved or is_given_up else slot.release)()

    def write_now(self) -> None:
        """For when the process may be ended at any moment."""
        if self._saver.is_modified and not self._is_closed:
            self._channel.cancel()
            with suppress(InputError):
                self._writer()()
                self._written(self._saver.origin)

    def _follow(self) -> None:
        saver = self._saver
        for slot, origin in list(self._restored.items()):
            if origin.saved or (origin.given_up and origin is not saver.origin):
                slot.discard()
                del self._restored[slot]
        if self._withheld is not self._slot_on_show():
            self._withhold(None)
        if saver.is_modified:
            self._timer.ask()
        elif self._in_use:
            self._in_use = False
            self._timer.stop()
            self._channel.request(self._slot.discard, lambda _: None)

    def _slot_on_show(self) -> Slot | None:
        """Where the unsaved work was restored from, if it was."""
        shown = self._saver.origin if self._saver.is_modified else None
        return next((slot for slot, origin in self._restored.items() if origin is shown), None)

    def _withhold(self, slot: Slot | None) -> None:
        """While this copy's own file holds restored work, a crash must not offer it twice."""
        if self._withheld is not None:
            self._withheld.set_offered(True)
        if slot is not None:
            slot.set_offered(False)
        self._withheld = slot

    def _write(self) -> None:
        if self._saver.is_modified:
            origin = self._saver.origin
            self._channel.request(
                self._writer(), lambda _: self._written(origin), self._complain, interrupt=False
            )

    def _writer(self) -> Callable[[], None]:
        slot, save = self._slot, project_writer(self._document)

        def write() -> None:
            try:
                # Locked before its folder exists, so that no other copy takes it for abandoned.
                slot.file.parent.parent.mkdir(parents=True, exist_ok=True)
                slot.claim()
                slot.file.parent.mkdir(0o700, exist_ok=True)
            except OSError as error:
                raise InputError(f"Cannot write {slot.file.parent}: {error.strerror}.") from error
            save(slot.file)

        self._in_use = True
        return write

    def _written(self, origin: Origin) -> None:
        self._has_complained = False
        if origin is self._saver.origin:
            self._withhold(self._slot_on_show())

    def _complain(self, error: Exception) -> None:
        if not self._has_complained:
            self._document.message.emit(f"Autosave is not working, so save your work. {error}")
        self._has_complained = True


Restore = Callable[[Slot, Callable[[], None]], None]


class RecoveryBar(QToolBar):
    """Offers work back, the newest first. `restore` calls its second argument if it succeeds."""

    def __init__(self, window: QMainWindow, found: list[Slot], restore: Restore) -> None:
        super().__init__("Recovered work", window)
        self.setObjectName("recovery")
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self._found, self._restore = found, restore
        self._text, icon = ElidedLabel(), label()
        symbol = self.style().standardIcon(QStyle.StandardPixmap.SP_MessageBoxInformation)
        icon.setPixmap(symbol.pixmap(self.fontMetrics().height() * 3 // 2))
        buttons = (
            push_button("Restore", self._restore_newest, "Open the recovered work."),
            push_button("Discard", self._discard_newest, "Delete the recovered work for good."),
            push_button("Later", self.put_off, "Offer it again at the next start."),
        )
        self.addWidget(
            holder(row(icon, (self._text, 1), *buttons, margins=(8, 4, 8, 4), spacing=6))
        )
        window.addToolBarBreak(Qt.ToolBarArea.TopToolBarArea)
        window.addToolBar(self)
        self._show_newest()

    def put_off(self) -> None:
        while self._found:
            self._found.pop().release()
        self.hide()

    def _restore_newest(self) -> None:
        work = self._found[-1]

        def restored() -> None:
            if work in self._found:
                self._found.remove(work)
            self._show_newest()

        self._restore(work, restored)

    def _discard_newest(self) -> None:
        self._found.pop().discard()
        self._show_newest()

    def _show_newest(self) -> None:
        self.setVisible(bool(self._found))
        if self._found:
            moment = QDateTime.fromSecsSinceEpoch(int(self._found[-1].saved_at))
            when = moment.toString("d MMMM 'at' HH:mm")
            text = f"Separatrix stopped with unsaved work, last changed on {when}."
            if older := len(self._found) - 1:
                text += f" Older work is waiting too ({older})."
            self._text.setText(text)
