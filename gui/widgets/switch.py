"""A few buttons side by side, which choose one page of several."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QToolButton, QWidget

from gui.widgets.controls import row, text_button
from gui.widgets.text import bold_font, button_text


class PageSwitch(QWidget):
    """`pages` gives a title and a tooltip by key. Only the user makes it send `chosen`."""

    chosen = Signal(str)

    def __init__(self, pages: Mapping[str, tuple[str, str]]) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        for key, (title, help) in pages.items():
            choose = partial(self.chosen.emit, key)
            self.buttons[key] = button = text_button(button_text(title), title, choose, help)
            button.setCheckable(True)
            button.setAutoRaise(True)
        self.setLayout(row(*self.buttons.values(), None, spacing=2))

    def mark(self, current: str) -> None:
        for key, button in self.buttons.items():
            button.setChecked(key == current)
            button.setFont(bold_font() if key == current else QFont())
