"""Lets a panel follow a drag without taking the canvas's time."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


class Paced(QTimer):
    """However often `ask` is called, `action` runs once per interval, and after the last call."""

    def __init__(self, parent: QObject, action: Callable[[], object], interval: int = 80) -> None:
        super().__init__(parent, singleShot=True, interval=interval)
        self._action = action
        self.timeout.connect(action)

    def ask(self) -> None:
        if not self.isActive():
            self.start()

    def flush(self) -> None:
        """If the action is due, run it now."""
        if self.isActive():
            self.stop()
            self._action()
