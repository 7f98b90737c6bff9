"""The class list: choose, add, rename, recolour, reorder and delete."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor, QDropEvent
from PySide6.QtWidgets import (
    QColorDialog,
    QHeaderView,
    QSizePolicy,
    QToolBar,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from engine.data.edits import SetClasses, delete_class, reorder_classes
from engine.data.styles import COLOURS
from gui.core import theme
from gui.state.document import FIXED_CLASSES, Document
from gui.widgets.controls import column
from gui.widgets.pace import PacedAfterFrame
from gui.widgets.text import tip

ROWS_SHOWN = 7
_Flag = Qt.ItemFlag


class _ClassList(QTreeWidget):
    def __init__(self, move_to: Callable[[int], None]) -> None:
        super().__init__(columnCount=2)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self._move_to, self._rows = move_to, ROWS_SHOWN
        self.setAccessibleName("Classes")
        self.setHeaderHidden(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setDragDropMode(self.DragDropMode.InternalMove)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_rows(self, count: int) -> None:
        if (rows := min(max(count, 2), ROWS_SHOWN)) != self._rows:
            self._rows = rows
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        row = max(self.sizeHintForRow(0), self.fontMetrics().height() + 3)
        return QSize(100, row * self._rows + 2 * self.frameWidth() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(super().minimumSizeHint())

    def dropEvent(self, event: QDropEvent) -> None:
        """The document reorders the classes, and the list follows it."""
        row = self.indexAt(event.position().toPoint()).row()
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.setState(self.State.NoState)
        self._move_to(row if row >= 0 else self.topLevelItemCount() - 1)


class ClassPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._classes = document, document.data.classes
        self.list, bar = _ClassList(self._move_to), QToolBar()
        self.commands: dict[str, QAction] = {}
        for name, text, icon, run in (
            ("add", "Add Class", "plus", lambda: document.choose_class(len(document.data.classes))),
            ("rename", "Rename Class", "pencil-outline", self._start_renaming),
            ("colour", "Class Colour…", "palette-outline", self._pick_colour),
            ("up", "Move Class Up", "arrow-up", lambda: self._move_by(-1)),
            ("down", "Move Class Down", "arrow-down", lambda: self._move_by(1)),
            ("delete", "Delete Class", "delete-outline", self._delete),
        ):
            action = self.commands[name] = QAction(theme.icon(icon), text, self)
            action.triggered.connect(run)
            bar.addAction(action)
            bar.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.list.addAction(action)
        bar.setIconSize(QSize(18, 18))
        self.setLayout(column(self.list, bar, spacing=0))
        self.list.currentItemChanged.connect(self._choose)
        self.list.itemChanged.connect(self._rename)
        self.list.itemDoubleClicked.connect(self._start_renaming)
        self.list.setEditTriggers(self.list.EditTrigger.EditKeyPressed)
        self._counting = PacedAfterFrame(self, self._fill)
        document.changed.connect(self._follow)
        document.active_class_changed.connect(self._fill)
        self._fill()

    def _follow(self) -> None:
        if self._document.data.classes == self._classes:
            self._counting.ask()
        else:
            self._fill()

    def _fill(self) -> None:
        data, active = self._document.data, self._document.active_class
        self._classes, count = data.classes, len(data.classes)
        with QSignalBlocker(self.list):
            while self.list.topLevelItemCount() > count:
                self.list.takeTopLevelItem(count)
            for index, style in enumerate(data.classes):
                item = self.list.topLevelItem(index) or self._new_item()
                item.setIcon(0, theme.class_icon(style))
                item.setText(0, style.name)
                item.setText(1, f"{data.counts[index]:,}")
                item.setToolTip(0, tip(style.name + f"\nKey {index + 1}" * (index < 9)))
            if self.list.currentIndex().row() != active or not self.list.selectedItems():
                self.list.setCurrentIndex(self.list.model().index(active, 0))
        is_free = self._document.source.model is None
        self.list.setDragEnabled(is_free)
        for name, is_possible in (
            ("add", True),
            ("up", active > 0),
            ("down", active < count - 1),
            ("delete", count > 1),
        ):
            self.commands[name].setEnabled(is_free and is_possible)
            self.commands[name].setToolTip("" if is_free else tip(FIXED_CLASSES))

    def _new_item(self) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.list)
        item.setFlags(item.flags() & ~_Flag.ItemIsDropEnabled | _Flag.ItemIsEditable)
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return item

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self._document.choose_class(self.list.indexOfTopLevelItem(item))

    def _start_renaming(self) -> None:
        self.list.edit(self.list.model().index(self._document.active_class, 0))

    def _rename(self, item: QTreeWidgetItem) -> None:
        index = self.list.indexOfTopLevelItem(item)
        self._restyle(index, "Rename Class", name=item.text(0).strip())
        self._fill()

    def _pick_colour(self) -> None:
        index = self._document.active_class
        # The dialog's first swatches become colours that are easy to tell apart.
        for place, colour in enumerate(COLOURS):
            QColorDialog.setStandardColor(place, QColor(colour))
        dialog = QColorDialog(QColor(self._document.data.classes[index].colour), self)
        dialog.setWindowTitle("Class Colour")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(
            lambda colour: self._restyle(index, "Recolour Class", colour=colour.name())
        )
        dialog.open()

    def _restyle(self, index: int, text: str, **changes: str) -> None:
        before = self._document.data.classes
        classes = tuple(replace(c, **changes) if i == index else c for i, c in enumerate(before))
        if classes != before:
            self._document.edit(SetClasses(classes), text)

    def _move_by(self, places: int) -> None:
        self._move_to(self._document.active_class + places)

    def _move_to(self, target: int) -> None:
        document = self._document
        order = list(range(len(document.data.classes)))
        if target != document.active_class:
            order.insert(target, order.pop(document.active_class))
            if document.edit(reorder_classes(document.data, order), "Reorder Classes"):
                document.choose_class(target)

    def _delete(self) -> None:
        document = self._document
        document.edit(delete_class(document.data, document.active_class), "Delete Class")
