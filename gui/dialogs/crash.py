"""An unexpected error becomes a dialog with a report to copy, and the window carries on."""

import traceback
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from gui.core import log
from gui.widgets.text import message_box


def report_of(error: BaseException) -> str:
    """Errors' messages and the folders of files are left out: they may hold the user's data."""
    chain = [error]
    while (cause := chain[0].__cause__ or chain[0].__context__) and cause not in chain:
        chain.insert(0, cause)
    lines = log.versions()
    for each in chain:
        lines += "", "Traceback (most recent call last):"
        for frame, line in list(traceback.walk_tb(each.__traceback__))[-50:]:
            package, code = frame.f_globals.get("__package__") or "", frame.f_code
            file = f"{package.replace('.', '/')}/{Path(code.co_filename).name}".lstrip("/")
            lines.append(f'  File "{file}", line {line}, in {code.co_qualname}')
        lines.append(type(each).__name__)
    return "\n".join(lines)


def fault_box(parent: QWidget | None, opening: str, error: BaseException) -> QMessageBox:
    text = f"{opening}\n\n{type(error).__name__}: {str(error)[:300]}"
    box, report = message_box(parent, "Unexpected Error", text), report_of(error)
    box.setInformativeText(
        "To tell someone about it, copy the report. It holds none of your data." + log.whereabouts()
    )
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setDetailedText(report)
    box.setStandardButtons(QMessageBox.StandardButton.Close)
    copy = box.addButton("Copy Report and Close", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(report))
    return box


class CrashReporter(QObject):
    """One dialog at a time, and each fault once: a fault in a drag repeats on every frame."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._logged, self._shown = window, set[str](), set[str]()
        self.box: QMessageBox | None = None

    def report(self, error: BaseException) -> None:
        details = "".join(traceback.format_exception(error))
        if details not in self._logged:
            self._logged.add(details)
            log.note_fault(error)
        if self.box is not None or details in self._shown:
            return
        self._shown.add(details)
        opening = "Something went wrong inside Separatrix. Your points and settings are kept."
        self.box = fault_box(self._window, opening, error)
        self.box.finished.connect(self._closed)
        self.box.open()

    def _closed(self) -> None:
        self.box = None
