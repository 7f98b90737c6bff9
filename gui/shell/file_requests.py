"""Files that the system asks the app to open. The Finder sends events, not arguments."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

_WAIT_MILLISECONDS = 100


class Application(QApplication):
    """Keeps the newest request until there is a window, and no dialog in front of it.

    An event filter on the application would call Python for every event of every object.
    """

    def __init__(self, arguments: list[str]) -> None:
        self._wanted: Path | None = None
        self._open: Callable[[Path], None] | None = None
        # macOS repeats as requests the arguments that Qt is not told of. Options are not Qt's.
        super().__init__([arguments[0], *(a for a in arguments[1:] if not a.startswith("-"))])

    def open_files_with(self, open_file: Callable[[Path], None]) -> None:
        self._open = open_file
        self._deliver()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._wanted = Path(event.file())
            QTimer.singleShot(0, self, self._deliver)
            return True
        return super().event(event)

    def _deliver(self) -> None:
        if self._wanted is None or self._open is None:
            return
        if self.activeModalWidget() is not None:
            QTimer.singleShot(_WAIT_MILLISECONDS, self, self._deliver)
        else:
            path, self._wanted = self._wanted, None
            self._open(path)
