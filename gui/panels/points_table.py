"""Every point as a row, where exact values can be read and typed."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.core.arrays import Bools
from engine.core.wording import counted
from gui.panels.points_model import CLASS_COLUMN, PREDICTED, PointsModel
from gui.panels.points_view import PointsView
from gui.state.workspace import Workspace
from gui.widgets.controls import column, holder, push_button, row
from gui.widgets.layouts import flow
from gui.widgets.pace import PacedAfterFrame
from gui.widgets.text import label, text_question

_WIDEST_NUMBER = "-0.0123456789"


class PointsTable(QWidget):
    """`bar` goes above it. Does no work while it is hidden."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = document = workspace.document
        self._fitted: object = None
        self.model = PointsModel(document, workspace.scheduler, self)
        self.view = PointsView(document, self.model)
        self.count, self.selected = label(wrap=True), label()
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
        self.mistake_button = push_button(
            "Next Mistake", self._go_to_mistake, "Go to the next point that the model gets wrong."
        )
        buttons = self.add_button, self.delete_button, self.rename_button, self.mistake_button
        self.bar = holder(row((self.count, 1), self.selected))
        self.setLayout(column((self.view, 1), flow(*buttons)))
        self.view.horizontalHeader().sectionDoubleClicked.connect(self._ask_for_name)
        self._showing = PacedAfterFrame(self, self._show_data, 200)
        document.changed.connect(self._follow)
        workspace.scheduler.outcome_changed.connect(self._follow)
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
        self.view.viewport().update()
        text, wrong = counted(len(data), "point"), self._wrong()
        mistakes = 0 if wrong is None else int(np.count_nonzero(wrong))
        self.count.setText(text if wrong is None else f"{text}, {counted(mistakes, 'mistake')}")
        self.mistake_button.setEnabled(mistakes > 0)
        # Widths that the user set last until the names change.
        if self._fitted != (names := (data.label_name, self.model.encoding, data.class_names)):
            self._fitted = names
            self._fit_columns()

    def _wrong(self) -> Bools | None:
        predicted = self.model.predicted
        return None if predicted is None else predicted != self.model.shown.labels

    def _go_to_mistake(self) -> None:
        if (wrong := self._wrong()) is not None:
            self.view.go_to_next(wrong)

    def _fit_columns(self) -> None:
        data = self.model.shown
        # A class has its marker beside it, and a list has an arrow while it is edited.
        classes = [f"MMM{name}" for name in data.class_names]
        self.view.fit_column(CLASS_COLUMN, data.label_name, "MMMM", *classes)
        self.view.fit_column(self.model.prediction_column, PREDICTED, *classes)
        for index, variable in enumerate(self.model.encoding.variables, CLASS_COLUMN + 1):
            texts = [f"M{name}" for name in variable.categories] or [_WIDEST_NUMBER]
            self.view.fit_column(index, variable.name, "Mchoose", *texts)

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
        if index == self.model.prediction_column:
            index = CLASS_COLUMN
        name, rename = self.model.names[index], partial(self.model.rename, index)
        dialog = text_question(self, "Rename Column", "&Name of the column:", name, rename)
        # A long read may end, and bring other columns, while the question is open.
        self._document.interrupted.connect(dialog.reject)
