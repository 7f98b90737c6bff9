"""A tinted box with a stripe down its side."""

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame

from gui.core.theme import translucent

BLUE, GREEN, AMBER = "#3d6fd1", "#009e73", "#e69f00"


class Card(QFrame):
    """Painted here, as a style sheet would stop its contents following the text size and theme."""

    def __init__(self, colour: str) -> None:
        super().__init__()
        self._colour = colour

    def set_colour(self, colour: str) -> None:
        self._colour = colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), translucent(self._colour, 34 / 255))
            painter.fillRect(0, 0, 3, self.height(), QColor(self._colour))
