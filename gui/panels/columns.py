"""The table's columns: which are features, what kind each is, and which is the label."""

import re
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from engine.core.wording import one_line
from engine.data.columns import ChangeColumns, ColumnRole, column_roles
from gui.core.style import with_growing_marks
from gui.state.workspace import Workspace
from gui.widgets.controls import ChoiceBox, WheelPassedOn, described, row
from gui.widgets.text import label, text_question, tip

_MOST_ROWS_SHOWN = 8
_Tick = Qt.CheckState


class LabelChoice(QWidget):
    """Names the label above the classes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.choice = ChoiceBox("Label", "The column that holds the classes.")
        self.choice.activated.connect(self._choose)
        WheelPassedOn(self.choice)
        self.setLayout(row(label("Label"), (self.choice, 1), spacing=6))

    def show_roles(self, roles: list[ColumnRole]) -> None:
        data = self._workspace.document.data
        self.choice.offer({role.name: role.name for role in roles}, data.label_name)

    def _choose(self) -> None:
        name, document = self.choice.currentData(), self._workspace.document
        if name != document.data.label_name:
            self._workspace.slow_edits.make(ChangeColumns(label=name), "Change Label")
            self.show_roles(column_roles(document.data))


class ColumnList(QTreeWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(columnCount=2)
        self._document, self._edits = workspace.document, workspace.slow_edits
        self._roles: list[ColumnRole] = []
        described(self, "Columns", "Ticked columns are features.")
        with_growing_marks(self)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHeaderHidden(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda _: self._offer_menu())
        self.itemClicked.connect(lambda _, place: self._offer_menu() if place else None)
        self.itemChanged.connect(self._tick)
        # A tick that was refused goes back.
        self._document.message.connect(lambda _: self._fill())

    def sizeHint(self) -> QSize:
        rows = min(len(self._roles), _MOST_ROWS_SHOWN + 0.5)
        return QSize(100, round(rows * self.sizeHintForRow(0)) + 2 * self.frameWidth() + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, min(self.sizeHint().height(), 6 * self.fontMetrics().height()))

    def show_roles(self, roles: list[ColumnRole]) -> None:
        self._roles = [role for role in roles if not role.is_label]
        self._fill()
        self.updateGeometry()

    def _fill(self) -> None:
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(self._roles):
                self.takeTopLevelItem(len(self._roles))
            for index, role in enumerate(self._roles):
                item = self.topLevelItem(index) or QTreeWidgetItem(self)
                item.setText(0, one_line(role.name))
                item.setToolTip(0, tip(role.name))
                item.setCheckState(0, _Tick.Checked if role.is_feature else _Tick.Unchecked)
                item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 3))
                item.setText(1, "abc ▾" if role.is_categorical else "123 ▾")
                kind = "categories" if role.is_categorical else "numbers"
                item.setData(1, Qt.ItemDataRole.AccessibleTextRole, kind)
                item.setToolTip(1, tip(f"Read as {kind}. Click to change that, or its blanks."))

    def _tick(self, item: QTreeWidgetItem) -> None:
        name = self._roles[self.indexOfTopLevelItem(item)].name
        is_used = item.checkState(0) == _Tick.Checked
        text = "Use Column" if is_used else "Leave Column Out"
        self._edits.make(ChangeColumns(used={name: is_used}), text)

    def _offer_menu(self) -> None:
        if (index := self.currentIndex()).isValid():
            menu = self.menu_for(self._roles[index.row()])
            menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))

    def menu_for(self, role: ColumnRole) -> QMenu:
        menu, name = QMenu(self), role.name
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document.changed.connect(menu.close)

        def add(text: str, step: str, change: ChangeColumns) -> None:
            menu.addAction(text).triggered.connect(lambda: self._edits.make(change, step))

        kinds = QActionGroup(menu)
        for text, kind in (("&Numbers", False), ("&Categories", True)):
            add(text, "Change Kind", ChangeColumns(categorical={name: kind}))
            action = kinds.addAction(menu.actions()[-1])
            action.setCheckable(True)
            action.setChecked(kind == role.is_categorical)
        menu.addAction("Codes for a &Blank…").triggered.connect(partial(self._ask_for_blanks, role))
        menu.addSeparator()
        add("Use &Only This", "Use One Column", ChangeColumns(features=[name]))
        add("Make It the &Label", "Change Label", ChangeColumns(label=name))
        return menu

    def _ask_for_blanks(self, role: ColumnRole, _checked: bool = False) -> None:
        def declare(text: str) -> None:
            codes = [code.strip() for code in re.split(r";|,\s", text) if code.strip()]
            self._edits.make(ChangeColumns(blanks={role.name: codes}), "Change Blanks")

        prompt = "Values of this column that mean “missing”, such as 999; .a"
        dialog = text_question(self, "Codes for a Blank", prompt, "; ".join(role.blanks), declare)
        self._document.interrupted.connect(dialog.reject)
