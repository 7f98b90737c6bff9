"""Small controls that come with a name and a tooltip, and rows and columns of them."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLayout,
    QLineEdit,
    QListView,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from engine.core.keys import ALT
from engine.core.wording import one_line
from gui.core import theme
from gui.core.style import Widget, with_growing_marks
from gui.widgets.text import tip

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
# Where Qt's standard model keeps an item's flags.
_FLAGS_ROLE = Qt.ItemDataRole.UserRole - 1
_Button = TypeVar("_Button", bound=QAbstractButton)
_Action = Callable[[], object]
_Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def described(widget: Widget, name: str, help: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(tip(help or name))
    return widget


def tab_after(first: QWidget, part: QWidget) -> None:
    """Put a part's controls next in the tab order. Qt puts a part that is built late at the end."""
    # Not by `nextInFocusChain`: PySide6 6.9 takes what that returns for the caller's child.
    controls = [
        widget
        for widget in part.findChildren(QWidget)
        if widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        and widget.focusProxy() is None
        and part.isAncestorOf(widget)
    ]
    for before, after in pairwise([first, *controls]):
        QWidget.setTabOrder(before, after)


def discard(*widgets: QWidget) -> None:
    """Not deleted at once, as a click on one of them may be what is being handled."""
    for widget in widgets:
        widget.hide()
        widget.deleteLater()


def is_typing(event: QKeyEvent) -> bool:
    """A letter, a digit or Delete."""
    typing = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
    printable = event.text().isprintable() and bool(event.text().strip())
    return not event.modifiers() & ~typing and (printable or event.key() in DELETE_KEYS)


class _Filter(QObject):
    def __init__(self, watched: QWidget) -> None:
        super().__init__(watched)
        watched.installEventFilter(self)


class KeysKept(_Filter):
    """These keys are the widget's and its children's, though they are also the window's."""

    def __init__(self, widget: QWidget, keeps: Callable[[QKeyEvent], bool]) -> None:
        self._keeps = keeps
        super().__init__(widget)

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        is_asked = event.type() == QEvent.Type.ShortcutOverride
        if is_kept := is_asked and isinstance(event, QKeyEvent) and self._keeps(event):
            event.accept()
        return is_kept


class UndoPassedOn(_Filter):
    """Unless text is being typed in the field, Undo and Redo are the window's, not the field's."""

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        line, key = field.findChild(QLineEdit), QKeySequence.StandardKey
        return any(map(event.matches, (key.Undo, key.Redo))) and not (line and line.isModified())


class WheelPassedOn(_Filter):
    """Scrolling a panel must not change what passes under the mouse."""

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if is_wheel := event.type() == QEvent.Type.Wheel:
            event.ignore()
        return is_wheel


class IconButton(QToolButton):
    """Its icon grows with the text."""

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            side = self.fontMetrics().height() + 4
            self.setIconSize(QSize(side, side))
        return super().event(event)


def _wired(button: _Button, name: str, action: _Action, help: str) -> _Button:
    button.clicked.connect(lambda: action())
    return described(button, name, help)


def icon_button(icon: str, name: str, action: _Action) -> QToolButton:
    button = _wired(IconButton(autoRaise=True), name, action, "")
    button.setIcon(theme.icon(icon))
    return button


def text_button(text: str, name: str, action: _Action, help: str = "") -> QToolButton:
    button = _wired(QToolButton(), name, action, help)
    button.setText(text)
    return button


def push_button(text: str, action: _Action, help: str, alt: str = "") -> QPushButton:
    """`alt` is a letter that presses it with Alt even on a Mac, which ignores the ampersand."""
    button = QPushButton(text)
    if alt:
        button.setShortcut(QKeySequence(f"Alt+{alt}"))
        help = f"{help} ({ALT}+{alt})"
    return _wired(button, text.replace("&", ""), action, help)


def check_box(text: str, action: _Action, help: str, checked: bool = False) -> QCheckBox:
    box = described(with_growing_marks(QCheckBox(text)), text, help)
    box.setChecked(checked)
    box.toggled.connect(lambda _: action())
    return box


def dialog_buttons(dialog: QDialog, text: str) -> tuple[QDialogButtonBox, QPushButton]:
    """Cancel beside a button that accepts, and that button."""
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons, buttons.addButton(text, QDialogButtonBox.ButtonRole.AcceptRole)


def line_up(
    new_layout: Callable[[], QBoxLayout],
    *items: _Item,
    margins: int | tuple[int, int, int, int] = 0,
    spacing: int = 4,
) -> QBoxLayout:
    """An item may come with its share of the spare room. None is spare room left empty."""
    layout = new_layout()
    layout.setContentsMargins(*(margins if isinstance(margins, tuple) else (margins,) * 4))
    layout.setSpacing(spacing)
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


row = partial(line_up, partial(QBoxLayout, QBoxLayout.Direction.LeftToRight))
column = partial(line_up, partial(QBoxLayout, QBoxLayout.Direction.TopToBottom))


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def enable_item(combo: QComboBox, index: int, is_enabled: bool) -> None:
    """Not through a `QStandardItem`: its wrapper can outlive it, and be taken for a new object."""
    usable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
    combo.setItemData(index, usable.value * is_enabled, _FLAGS_ROLE)


def offer_only(combo: QComboBox, is_offered: Callable[[object], bool]) -> None:
    """Hide the other values. An item without a value is a heading, and goes with those under it."""
    view, has_items = combo.view(), False
    assert isinstance(view, QListView)
    for index in reversed(range(combo.count())):
        if (value := combo.itemData(index)) is None:
            is_shown, has_items = has_items, False
        else:
            enable_item(combo, index, is_shown := is_offered(value))
            has_items |= is_shown
        view.setRowHidden(index, not is_shown)


class ChoiceBox(QComboBox):
    """A list that long names cannot widen beyond `letters`. Only the user makes it `activated`."""

    def __init__(self, name: str, help: str, letters: int = 16) -> None:
        super().__init__()
        described(self, name, help)
        self._letters = letters
        self._offered: list[tuple[Any, str]] = []
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    def offer(self, titles: Mapping[Any, str], current: object) -> None:
        """`titles` are by value. Without two of them there is no choice, and the list hides."""
        with QSignalBlocker(self):
            if (offered := list(titles.items())) != self._offered:
                self._offered = offered
                self.clear()
                for value, title in titles.items():
                    self.addItem(one_line(title), value)
            self.setCurrentIndex(self.findData(current))
        # Shown before it has a parent, it would flash up as a window and take the keyboard.
        if len(titles) < 2 or self.parentWidget() is not None:
            self.setHidden(len(titles) < 2)

    def sizeHint(self) -> QSize:
        hint = super().sizeHint()
        widest = (self._letters + 5) * self.fontMetrics().averageCharWidth()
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
