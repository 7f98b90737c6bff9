"""Labels, tooltips and messages in which users' text stays text: Qt would guess at HTML."""

import html
import textwrap
from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QFont,
    QPainter,
    QPaintEvent,
    QPalette,
)
from PySide6.QtWidgets import QInputDialog, QLabel, QMessageBox, QSizePolicy, QWidget

from engine.core.wording import one_line

_TIP_LETTERS = 56


def label(text: str = "", *, wrap: bool = False, faint: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    if wrap:
        # A long unbroken name must not widen the panel.
        widget.setMinimumWidth(1)
    if faint:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def bold_font() -> QFont:
    """It sets only the weight, so a widget still follows the text size."""
    font = QFont()
    font.setBold(True)
    return font


def heading(text: str) -> QLabel:
    widget, font = label(text.upper(), faint=True), bold_font()
    font.setLetterSpacing(QFont.SpacingType.PercentageSpacing, 106)
    widget.setFont(font)
    widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return widget


@lru_cache(maxsize=256)
def tip(text: str) -> str:
    """For `setToolTip`: shown as typed, and wrapped."""
    # Qt would wrap it into a narrow column.
    lines = "\n".join(textwrap.fill(line, _TIP_LETTERS) for line in text.splitlines())
    return f'<p style="white-space:pre">{html.escape(lines)}</p>' if text else ""


def button_text(text: str) -> str:
    """For buttons, tabs and menus, where one ampersand marks a shortcut."""
    return text.replace("&", "&&")


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say this."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def message_box(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    """A warning that deletes itself when closed. Show it with `open`, which does not block."""
    box = QMessageBox(QMessageBox.Icon.Warning, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def text_question(
    parent: QWidget, title: str, prompt: str, value: str, answered: Callable[[str], object]
) -> QInputDialog:
    """Asks for one line, without blocking, and deletes itself when closed."""
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.setTextValue(value)
    dialog.textValueSelected.connect(answered)
    dialog.open()
    return dialog


class ElidedLabel(QWidget):
    """One line that takes the room it is given. Changing it does not lay the window out again."""

    def __init__(self, alignment: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self._text, self._alignment = "", alignment | Qt.AlignmentFlag.AlignVCenter
        self._lines_wide, self.elision = 3.0, Qt.TextElideMode.ElideRight
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleDescription(text)
            self.update()

    def set_width(self, width: int) -> None:
        """Ask for this much room, which grows with the text, and take less if it is not there."""
        if (lines := width / self.fontMetrics().height()) != self._lines_wide:
            self._lines_wide = lines
            self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(round(self._lines_wide * line), line + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        line = one_line(self._text)
        shown = self.fontMetrics().elidedText(line, self.elision, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self._alignment, shown)
