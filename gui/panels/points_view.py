"""The grid of points: its editors, its keys, and its link to the document's selection."""

import numpy as np
from PySide6.QtCore import (
    QAbstractItemModel,
    QItemSelection,
    QItemSelectionModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QComboBox,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from engine.data.edits import Remove
from gui.core.theme import class_icon
from gui.panels.points_model import CLASS_COLUMN, PointsModel
from gui.state.document import Document
from gui.widgets.controls import DELETE_KEYS, ENTER_KEYS, KeysKept, is_typing
from gui.widgets.grid import GridView, Index, cell_line

# Qt is slow with a selection of many separate runs, as a lasso makes. Such a one is only painted.
_MOST_RUNS = 100
_Hint = QAbstractItemDelegate.EndEditHint


class _CategoryEditor(QComboBox):
    """A choice from the open list is final. Keys that step through the closed one are not."""

    picked = Signal()

    def __init__(self, names: tuple[str, ...], parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName("Category")
        self._was_opened = False
        for name in names:
            self.addItem(cell_line(name) or "(blank)", name)
        self.activated.connect(lambda _: self.picked.emit() if self._was_opened else None)

    def showPopup(self) -> None:
        self._was_opened = True
        super().showPopup()


class _PointDelegate(QStyledItemDelegate):
    def __init__(self, document: Document, model: PointsModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._model = document, model

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        rows = self._document.selection
        place = rows.searchsorted(index.row())
        if place < len(rows) and rows[place] == index.row():
            option.state |= QStyle.StateFlag.State_Selected

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if index.column() != CLASS_COLUMN:
            if names := self._model.variable(index.column()).categories:
                choice = _CategoryEditor((*names, *[""] * self._model.shown.fills), parent)
                choice.picked.connect(lambda: self._finish(choice))
                return choice
            line = QLineEdit(parent, frame=False)
            line.setAccessibleName("Value")
            line.setAlignment(Qt.AlignmentFlag.AlignRight)
            return line
        box = QComboBox(parent, editable=True)
        box.setAccessibleName("Class")
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        # Completion would turn a new name into an old one that starts the same.
        box.setCompleter(None)  # type: ignore[arg-type]
        for style in self._document.data.classes:
            box.addItem(class_icon(style), style.name)
        return box

    def _finish(self, editor: QWidget) -> None:
        self.commitData.emit(editor)
        self.closeEditor.emit(editor, _Hint.SubmitModelCache)

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(option.rect)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        text = index.data(Qt.ItemDataRole.EditRole)
        if isinstance(editor, _CategoryEditor):
            editor.setCurrentIndex(editor.findData(text))
        elif isinstance(editor, QComboBox):
            editor.setCurrentIndex(editor.findText(text))
        if line := _line_of(editor):
            line.setText(text)
            line.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if line := _line_of(editor):
            model.setData(index, line.text())
        elif isinstance(editor, _CategoryEditor):
            model.setData(index, editor.currentData() or "")


def _line_of(editor: QWidget) -> QLineEdit | None:
    return editor if isinstance(editor, QLineEdit) else editor.findChild(QLineEdit)


class PointsView(GridView):
    def __init__(self, document: Document, model: PointsModel) -> None:
        super().__init__(model, "Points")
        self._document, self._model = document, model
        self._syncing = self._committing = self._added = False
        KeysKept(self, is_typing)
        self.setItemDelegate(_PointDelegate(document, model, self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.selectionModel().selectionChanged.connect(self._pass_selection_on)
        self._place_prediction()

    def _place_prediction(self) -> None:
        """Beside the class, where it is in view however many columns there are."""
        header = self.horizontalHeader()
        header.moveSection(header.visualIndex(self._model.prediction_column), 1)

    def refresh(self) -> None:
        """Show the document's data. An edit from elsewhere may move the row being typed in."""
        editor = self.indexWidget(self.currentIndex())
        if editor and not self._committing:
            self.closeEditor(editor, _Hint.NoHint)
        self._syncing = True
        header = self.horizontalHeader()
        header.moveSection(1, header.count() - 1)
        self._model.refresh()
        self._place_prediction()
        self._syncing = False
        self.verticalHeader().viewport().update()

    def show_selection(self) -> None:
        self.viewport().update()
        if self._syncing:
            return
        rows, selection = self._document.selection, QItemSelection()
        breaks = np.flatnonzero(np.diff(rows) > 1)
        if len(rows) and len(breaks) < _MOST_RUNS:
            index, right = self._model.index, self._model.columnCount() - 1
            for first, last in zip(rows[[0, *breaks + 1]], rows[[*breaks, -1]], strict=True):
                selection.select(index(int(first), 0), index(int(last), right))
        self._syncing = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(rows) and self.currentIndex().row() not in rows:
            current = self._model.index(int(rows[0]), max(0, self.currentIndex().column()))
            keep = QItemSelectionModel.SelectionFlag.NoUpdate
            self.selectionModel().setCurrentIndex(current, keep)
        self._syncing = False

    def _pass_selection_on(self) -> None:
        if self._syncing:
            return
        chosen = self.selected_rows()
        self._syncing = True
        self._document.select(np.flatnonzero(chosen[: self._model.draft_row]))
        self._syncing = False

    def add_row(self) -> None:
        self._type_in(self._model.draft_row, CLASS_COLUMN + 1)

    def _type_in(self, row: int, column: int) -> None:
        index = self._model.index(row, column)
        self.setFocus()
        self.setCurrentIndex(index)
        self.scrollTo(index)
        self.edit(index)

    def delete_rows(self) -> None:
        rows = self._document.selection
        if len(rows):
            self._document.edit(Remove(rows), "Delete Points")
        else:
            self._model.discard_draft()

    def commitData(self, editor: QWidget) -> None:
        self._committing, before = True, self._model.draft_row
        super().commitData(editor)
        self._committing, self._added = False, self._model.draft_row > before

    def closeEditor(self, editor: QWidget, hint: _Hint) -> None:
        """While points are being added, Enter and Tab both lead on to the next value to type."""
        added, self._added = self._added, False
        row, column = self.currentIndex().row(), self.currentIndex().column()
        onward = hint in (_Hint.SubmitModelCache, _Hint.EditNextItem)
        line = _line_of(editor)
        is_empty = not (line.text().strip() if line else editor.property("currentData"))
        if onward and is_empty and row == self._model.draft_row:
            self._committing = True
            self._model.leave_blank(column)
            self._committing, added = False, self._model.draft_row > row
        if onward and (added or row == self._model.draft_row):
            super().closeEditor(editor, _Hint.NoHint)
            self._type_in(self._model.draft_row, self._model.next_to_type(0 if added else column))
        else:
            super().closeEditor(editor, hint)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == QTableView.State.EditingState
        if event.key() in DELETE_KEYS and not editing:
            self.delete_rows()
        elif event.key() in ENTER_KEYS and not editing:
            self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)
