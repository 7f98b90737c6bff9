"""Makes Qt's actions and menus from a table of entries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence, QUndoGroup
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLineEdit, QMenu, QWidget

from gui.core import theme
from gui.widgets.pace import PacedAfterFrame
from gui.widgets.text import button_text, tip

_Standard = QKeySequence.StandardKey
_DELETING = [key for key in _Standard if key.name.startswith(("Delete", "Backspace"))]
_EDITING = [key for key in _Standard if key.name.startswith(("MoveTo", "Select", "Deselect"))]
REDO_KEYS: Sequence[str | _Standard] = (_Standard.Redo, "Ctrl+Shift+Z", "Ctrl+Y")


@dataclass(frozen=True)
class Entry:
    """With `checked`, the action is a switch that shows that state. `group` makes it a choice.

    While `obstacle` gives a few words, the action is disabled and shows them as the reason.
    """

    name: str
    text: str
    run: Callable[[], object]
    keys: Sequence[str | _Standard] = ()
    icon: str = ""
    help: str = ""
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] | None = None
    group: str = ""
    obstacle: Callable[[], str] | None = None


Items = Sequence["Entry | QMenu | tuple[str, Items] | None"]


class _BeforeShortcuts(QObject):
    """Qt gives a text field only some of its keys ahead of the window's shortcuts."""

    key_pressed = Signal()

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        self.key_pressed.emit()
        field = window.focusWidget() if isinstance(window, QWidget) else None
        if isinstance(field, QAbstractSpinBox | QComboBox):
            field = field.findChild(QLineEdit)
        if is_ours := isinstance(field, QLineEdit) and _edits_text(event, field.isModified()):
            event.accept()
        return is_ours


def _edits_text(event: QKeyEvent, is_typing: bool) -> bool:
    """Keys that do no harm to the points are the field's only while it holds new text."""
    pressed = QKeySequence(event.keyCombination())
    if any(pressed in _bindings(key) for key in (_Standard.Undo, *REDO_KEYS)):
        return is_typing
    if event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
        return True
    # AltGr, with which many keyboards type brackets, comes as a modifier of its own.
    commanding = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    if event.text() and event.text().isprintable() and not event.modifiers() & commanding:
        return True
    return any(map(event.matches, _DELETING + _EDITING * is_typing))


class Actions(dict[str, QAction]):
    """The window's actions by name.

    When what they show may have changed, call `refresh`, or `refresh_soon` where a frame is due.
    A key or a menu never finds them out of date.
    """

    def __init__(self, window: QWidget, menus: Items, history: QUndoGroup) -> None:
        super().__init__()
        self._window, self._history, self._entries = window, history, list[Entry]()
        self._groups: dict[str, QActionGroup] = {}
        self._pending = PacedAfterFrame(window, self.refresh)
        self.refresh_soon = self._pending.ask
        self.menus = [self._menu(item) for item in menus if isinstance(item, QMenu | tuple)]
        keys = _BeforeShortcuts(window)
        keys.key_pressed.connect(self._pending.flush)
        window.installEventFilter(keys)
        history.canUndoChanged.connect(self["undo"].setEnabled)
        history.canRedoChanged.connect(self["redo"].setEnabled)
        self["quit"].setMenuRole(QAction.MenuRole.QuitRole)
        self["about"].setMenuRole(QAction.MenuRole.AboutRole)
        self.refresh()

    def refresh(self) -> None:
        for entry in self._entries:
            if entry.checked is not None:
                self[entry.name].setChecked(entry.checked())
            if entry.enabled is not None:
                self[entry.name].setEnabled(entry.enabled())
            if entry.obstacle is not None:
                reason = entry.obstacle()
                self[entry.name].setEnabled(not reason)
                self[entry.name].setText(entry.text + f" ({button_text(reason)})" * bool(reason))

    def _prepare_menu(self) -> None:
        self._pending.flush()
        self["undo"].setText(f"&Undo {button_text(self._history.undoText())}".strip())
        self["redo"].setText(f"&Redo {button_text(self._history.redoText())}".strip())

    def _menu(self, item: "QMenu | tuple[str, Items]") -> QMenu:
        if isinstance(item, QMenu):
            return item
        menu = QMenu(item[0], self._window)
        menu.aboutToShow.connect(self._prepare_menu)
        for child in item[1]:
            if child is None:
                menu.addSeparator()
            elif isinstance(child, Entry):
                menu.addAction(self._action(child))
            else:
                menu.addMenu(self._menu(child))
        return menu

    def _action(self, entry: Entry) -> QAction:
        action = self[entry.name] = QAction(entry.text, self._window)
        action.setObjectName(entry.name)
        keys = [key for named in entry.keys for key in _bindings(named)]
        # The same key twice would be ambiguous, and do nothing.
        action.setShortcuts(list({key.toString(): key for key in keys}.values()))
        action.setCheckable(entry.checked is not None)
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tip(f"{action.iconText()} ({shortcut})\n{entry.help}".strip()))
        if entry.icon:
            action.setIcon(theme.icon(entry.icon))
            action.setIconVisibleInMenu(False)
        if entry.group:
            self._groups.setdefault(entry.group, QActionGroup(self._window)).addAction(action)
        action.triggered.connect(lambda: entry.run())
        action.triggered.connect(self.refresh)
        self._window.addAction(action)
        self._entries.append(entry)
        return action


def _bindings(key: str | QKeySequence.StandardKey) -> list[QKeySequence]:
    return [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
