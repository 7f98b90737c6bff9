"""The Model tab's page of coefficients."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine.files.tables.writing import cells_text, write_cells
from engine.insight.reports.coefficient_table import CoefficientTable
from gui.files.exporting import CSV, FileExporter
from gui.files.prompts import path_to_write
from gui.state.workspace import Workspace
from gui.widgets.controls import ChoiceBox, column, holder, push_button, text_button
from gui.widgets.layouts import flow
from gui.widgets.table import TextTable
from gui.widgets.text import label


class _CoefficientExporter(FileExporter):
    def export(self, table: CoefficientTable) -> None:
        title = "Export Coefficients"
        if path := path_to_write(self._window, title, "coefficients", CSV):
            self._write(title, path, lambda: write_cells(path, table.cells()))

    def copy(self, table: CoefficientTable) -> None:
        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._document.message.emit("Copied the coefficients.")

        self._worker.chore("Copying the coefficients", lambda: cells_text(table.cells()), done)


class CoefficientPage(QWidget):
    """`bar` is for the tab's top row."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document, self.table = workspace.document, CoefficientTable((), ())
        exporter = _CoefficientExporter(workspace.document, workspace.worker, self)
        self.equations = ChoiceBox("Equation", "Whose coefficients are listed.", 24)
        self.equations.activated.connect(self._show_equation)
        self.summary, self.view = label(wrap=True), TextTable("Coefficients")
        self.summary.setAccessibleName("What the coefficients mean")
        self.copy = text_button(
            "Copy", "Copy", lambda: exporter.copy(self.table), "Copy every coefficient."
        )
        self.export = text_button(
            "CSV…", "Export", lambda: exporter.export(self.table), "Save every coefficient."
        )
        self.bar = holder(flow(self.equations, (self.summary, 1), self.copy, self.export))
        self.note = label(wrap=True)
        self.remedy = push_button("", self._apply_remedy, "Change the settings, and fit again.")
        self.setLayout(column((self.view, 1), flow((self.note, 1), self.remedy)))

    def show_table(self, table: CoefficientTable) -> None:
        self.table = table
        names = dict(enumerate(equation.name for equation in table.equations))
        self.equations.offer(names, min(max(self.equations.currentIndex(), 0), len(names) - 1))
        self._show_equation()
        for button in (self.copy, self.export):
            button.setEnabled(not table.is_unfinished)
        self.note.setText(" ".join(notice.text for notice in table.notices))
        self.note.setVisible(bool(table.notices))
        remedy = self._document.scope.vetted(table.notices[0]).remedy if table.notices else None
        # An opened model has no points to be fitted to.
        self.remedy.setVisible(remedy is not None and self._document.source.model is None)
        if remedy is not None:
            self.remedy.setText(remedy.label)
            self.remedy.setAccessibleName(remedy.label)

    def _show_equation(self) -> None:
        index, table = self.equations.currentIndex(), self.table
        part = table.parts[index if len(table.parts) > 1 else 0]
        meaning = table.equations[index].meaning
        text = "  ·  ".join(filter(None, [part.summary, meaning]))
        self.summary.setText(text)
        self.view.show_sheet(table.sheet(index))

    def _apply_remedy(self) -> None:
        if remedy := self.table.notices[0].remedy:
            self._document.apply_remedy(remedy)
