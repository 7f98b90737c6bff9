"""Small controls that come with a name and a tooltip, and rows and columns of them."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QLayout,
    QLineEdit,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from gui.core import theme
from gui.widgets.text import tip

Widget = TypeVar("Widget", bound=QWidget)
_Item = QWidget | QLayout


def described(widget: Widget, name: str, help: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(tip(help or name))
    return widget


def tab_after(first: QWidget, part: QWidget) -> None:
    """Put a part's controls next in the tab order. Qt puts a part that is built late at the end."""
    controls, widget = [], first.nextInFocusChain()
    while widget is not None and widget is not first:
        takes_tab = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        if takes_tab and widget.focusProxy() is None and part.isAncestorOf(widget):
            controls.append(widget)
        widget = widget.nextInFocusChain()
    for before, after in pairwise([first, *controls]):
        QWidget.setTabOrder(before, after)


class UndoPassedOn(QObject):
    """Unless text is being typed in the field, Undo and Redo are the window's, not the field's."""

    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        field.installEventFilter(self)

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        line, key = field.findChild(QLineEdit), QKeySequence.StandardKey
        return any(map(event.matches, (key.Undo, key.Redo))) and not (line and line.isModified())


class WheelPassedOn(QObject):
    """Scrolling a panel must not change what passes under the mouse."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        control.installEventFilter(self)

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if is_wheel := event.type() == QEvent.Type.Wheel:
            event.ignore()
        return is_wheel


class _IconButton(QToolButton):
    """Its icon grows with the text."""

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            side = self.fontMetrics().height() + 4
            self.setIconSize(QSize(side, side))
        return super().event(event)


def icon_button(icon: str, name: str, action: Callable[[], object]) -> QToolButton:
    button: QToolButton = described(_IconButton(autoRaise=True), name)
    button.setIcon(theme.icon(icon))
    button.clicked.connect(lambda: action())
    return button


def text_button(text: str, name: str, action: Callable[[], object], help: str = "") -> QToolButton:
    button = described(QToolButton(), name, help)
    button.setText(text)
    button.clicked.connect(lambda: action())
    return button


def _line_up(layout: QBoxLayout, items: tuple[_Item | tuple[_Item, int], ...]) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*items: _Item | tuple[_Item, int]) -> QBoxLayout:
    """An item may come with its share of the spare room."""
    return _line_up(QBoxLayout(QBoxLayout.Direction.LeftToRight), items)


def column(*items: _Item | tuple[_Item, int]) -> QBoxLayout:
    return _line_up(QBoxLayout(QBoxLayout.Direction.TopToBottom), items)


class Choice(QComboBox):
    """A list that long names cannot widen beyond `letters`. Only the user makes it `activated`."""

    def __init__(self, name: str, help: str, letters: int = 16) -> None:
        super().__init__()
        described(self, name, help)
        self._letters = letters
        self._offered: Mapping[Any, str] = {}
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    def offer(self, titles: Mapping[Any, str], current: object) -> None:
        """`titles` are by value. Without two of them there is no choice, and the list hides."""
        with QSignalBlocker(self):
            if titles != self._offered:
                self._offered = titles
                self.clear()
                for value, title in titles.items():
                    self.addItem(" ".join(title.split()), value)
            self.setCurrentIndex(self.findData(current))
        # Shown before it has a parent, it would flash up as a window and take the keyboard.
        if len(titles) < 2 or self.parentWidget() is not None:
            self.setHidden(len(titles) < 2)

    def sizeHint(self) -> QSize:
        hint, widest = (
            super().sizeHint(),
            (self._letters + 5) * self.fontMetrics().averageCharWidth(),
        )
        return QSize(min(hint.width(), widest), hint.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(50, super().sizeHint().height())

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        combo, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(combo, option, field, self).width()
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room
        )
