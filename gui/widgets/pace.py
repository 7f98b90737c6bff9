"""Lets a panel follow a drag without taking the canvas's time."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

_FRAME_MS = 16


class Paced(QTimer):
    """However often `ask` is called, `action` runs once per interval, and after the last call."""

    def __init__(self, parent: QObject, action: Callable[[], object], interval: int = 80) -> None:
        super().__init__(parent, singleShot=True, interval=interval)
        self._action = action
        self.timeout.connect(self._time_out)

    def ask(self) -> None:
        if not self.isActive():
            self.start()

    def flush(self) -> None:
        """If the action is due, run it now."""
        if self.isActive():
            self.stop()
            self._action()

    def _time_out(self) -> None:
        self._action()


class PacedAfterFrame(Paced):
    """While the window is busy with a frame, the action waits once more, for a frame's time."""

    def __init__(self, parent: QWidget, action: Callable[[], object], interval: int = 80) -> None:
        super().__init__(parent, action, interval)
        self._widget, self._interval, self._has_waited = parent, interval, False

    def ask(self) -> None:
        if not self.isActive():
            self._has_waited = False
            self.start(self._interval)

    def _time_out(self) -> None:
        if self._widget.window().property("busy") and not self._has_waited:
            self._has_waited = True
            self.start(_FRAME_MS)
        else:
            self._action()
