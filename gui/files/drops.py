"""A file that is dropped on a widget."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from gui.state.document import Document


class FileDrops(QObject):
    def __init__(self, target: QWidget, document: Document, take: Callable[[Path], None]) -> None:
        super().__init__(target)
        self._document, self._take = document, take
        target.setAcceptDrops(True)
        target.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not paths:
            return False
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            # Not at once: the program that it came from would wait on any prompt.
            QTimer.singleShot(0, self, lambda: self._open_dropped(paths))
        return True

    def _open_dropped(self, paths: list[Path]) -> None:
        if len(paths) > 1:
            self._document.message.emit("Drop one file at a time.")
        else:
            self._take(paths[0])
