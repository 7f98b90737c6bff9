"""The Points tab: every point as a row, where exact values can be read and typed."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QInputDialog, QWidget

from engine.core.wording import counted
from gui.panels.points_model import CLASS_COLUMN, PointsModel
from gui.panels.points_view import PointsView
from gui.state.workspace import Workspace
from gui.widgets.controls import column, push_button, row
from gui.widgets.pace import Paced
from gui.widgets.text import ElidedLabel

_WIDEST_NUMBER = "-0.01234567891"


class PointsTable(QWidget):
    """Does no work while it is hidden."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = document = workspace.document
        self._fitted: object = None
        self.model = PointsModel(document, self)
        self.view = PointsView(document, self.model)
        self.count, self.selected = ElidedLabel(), ElidedLabel()
        self.count.setAccessibleName("Number of points")
        self.selected.setAccessibleName("Number selected")
        self.add_button = push_button(
            "Add Row", self.view.add_row, "Type a new point into the last row."
        )
        self.delete_button = push_button(
            "Delete Rows", self.view.delete_rows, "Remove the selected points (Delete)."
        )
        self.rename_button = push_button(
            "Rename Column…", self._rename_current, "Rename the current cell's column."
        )
        buttons = self.add_button, self.delete_button, self.rename_button
        side = column(*buttons, None, self.selected, self.count, spacing=6)
        self.setLayout(row((self.view, 1), side, margins=6, spacing=6))
        self.view.horizontalHeader().sectionDoubleClicked.connect(self._ask_for_name)
        self._showing = Paced(self, self._show_data, 200)
        document.changed.connect(self._follow)
        document.selection_changed.connect(self._show_selection)
        document.active_class_changed.connect(self.view.viewport().update)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_data()
        self._show_selection()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_columns()

    def _follow(self) -> None:
        """Repainting the table at each move of a drag would halve the canvas's frame rate."""
        if self._document.in_gesture and self.isVisible():
            self._showing.ask()
        else:
            self._show_data()

    def _show_data(self) -> None:
        if not self.isVisible():
            return
        data = self._document.data
        if data is not self.model.shown:
            self.view.refresh()
        self.count.setText(counted(len(data), "point"))
        # Widths that the user set last until the names change.
        if self._fitted != (names := (self.model.names, data.class_names)):
            self._fitted = names
            self._fit_columns()

    def _fit_columns(self) -> None:
        label, *features = self.model.names
        # The class has its marker beside it, and an arrow while it is edited.
        classes = (f"MMM{name}" for name in self.model.shown.class_names)
        self.view.fit_column(CLASS_COLUMN, label, _WIDEST_NUMBER, *classes)
        for index, name in enumerate(features, CLASS_COLUMN + 1):
            self.view.fit_column(index, name, _WIDEST_NUMBER)

    def _show_selection(self) -> None:
        if self.isVisible():
            count = len(self._document.selection)
            self.view.show_selection()
            self.selected.setText(f"{count:,} selected" if count else "")
            self.delete_button.setEnabled(count > 0)

    def _rename_current(self) -> None:
        current = self.view.currentIndex()
        self._ask_for_name(current.column() if current.isValid() else CLASS_COLUMN + 1)

    def _ask_for_name(self, index: int) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename Column")
        dialog.setLabelText("&Name of the column:")
        dialog.setTextValue(self.model.names[index])
        dialog.textValueSelected.connect(lambda name: self.model.rename(index, name))
        # A long read may end, and bring other columns, while the question is open.
        self._document.interrupted.connect(dialog.reject)
        dialog.open()
