"""Large text and markers for presentation mode."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from gui.core import theme
from gui.widgets.pace import Paced

# A presentation is magnified as if the window had this size, so that it reads alike on any screen.
_SLIDE = QSize(880, 496)
_LEAST, _MOST = 1.25, 2.5


class Magnifier:
    def __init__(self, window: QWidget) -> None:
        self._window, self.is_on = window, False
        self._resizing = Paced(window, self._magnify, 200)

    def switch(self, on: bool) -> None:
        self.is_on = on
        self._resizing.stop()
        self._magnify()

    def follow_size(self) -> None:
        if self.is_on:
            self._resizing.start()

    def _magnify(self) -> None:
        size = min(self._window.width() / _SLIDE.width(), self._window.height() / _SLIDE.height())
        theme.magnify(min(max(round(size * 20) / 20, _LEAST), _MOST) if self.is_on else 1.0)
