"""The list of new cases with their predictions: the second page of the Points tab."""

from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QTableView, QWidget

from engine.data.blanks import FILL
from engine.insight.sheet import chance, figure
from engine.pipeline.cases import Cases
from gui.core.theme import class_icon
from gui.files.cases import CaseFiles
from gui.files.drops import FileDrops
from gui.state.cases import CaseSource
from gui.state.workspace import Workspace
from gui.widgets.controls import DELETE_KEYS, KeysKept, column, holder, push_button
from gui.widgets.grid import LEFT, RIGHT, CellModel, GridView, Index, cell_line, mistake_look
from gui.widgets.layouts import flow
from gui.widgets.text import label, tip

_Role, _Key = Qt.ItemDataRole, QKeySequence.StandardKey
_INVITATION = (
    "Open, drop or paste a table of rows to classify. Its columns are matched by name, and if it "
    "has labels it is scored. The rows never join the training points."
)
_MEASURED_ROWS, _MEASURED_CELLS = 20, 400
_NOTE = "note"


class CasesModel(CellModel):
    """The prediction, a note if any row has one, the probabilities, then the table's own columns.

    While there are no `answers`, the columns stay where they were, and ours are blank.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: CaseSource | None = None
        self.answers: Cases | None = None
        self.headings: list[str] = []
        # Where the probabilities start, and the table's column under each heading after them.
        self._first_number, self._own = 0, list[int]()

    def show(self, source: CaseSource | None, answers: Cases | None, is_waiting: bool) -> bool:
        """Returns whether the columns are others now."""
        is_same = bool(source and self.source and source.table is self.source.table)
        ours: list[str] = []
        headings = source.table.headings({}) if source else []
        own, first_number = list(range(len(headings))), 0
        if answers is not None:
            rows, (predicted, *numbers) = answers.rows, answers.model.answer_headings
            ours = [predicted, *[_NOTE] * answers.has_notes, *numbers]
            names = dict(zip(rows.features, answers.model.encoding.names, strict=True))
            headings, first_number = rows.table.headings(names), len(ours) - len(numbers)
            own.sort(key=lambda index: index != answers.label_column)
        headings = [*ours, *(headings[index] for index in own)]
        is_kept = is_same and (is_waiting or headings == self.headings)
        with self.changing(reset=not is_kept):
            self.source, self.answers = source, answers
            if not is_kept:
                self.headings, self._own, self._first_number = headings, own, first_number
        return not is_kept

    def shape(self) -> tuple[int, int]:
        return len(self.source.table) if self.source else 0, len(self.headings)

    def _own_column(self, column: int) -> int | None:
        place = column - len(self.headings) + len(self._own)
        return self._own[place] if place >= 0 else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        if self.source is None or (own := self._own_column(column)) is None:
            return RIGHT if column >= self._first_number else LEFT
        return RIGHT if self.source.table.is_numeric(own) else LEFT

    def headerData(self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        across = side == Qt.Orientation.Horizontal and section < len(self.headings)
        if role == _Role.DisplayRole:
            return cell_line(self.headings[section]) if across else str(section + 1)
        if role == _Role.TextAlignmentRole:
            return self._alignment(section) if across else RIGHT
        return tip(self.headings[section]) if role == _Role.ToolTipRole and across else None

    def text(self, row: int, column: int) -> str:
        answers = self.answers
        if self.source and (own := self._own_column(column)) is not None:
            return self.source.table.cells(row)[own]
        if answers is None:
            return ""
        if 0 < column < self._first_number:
            return answers.note(row)
        if not answers.rows.usable[row]:
            return "" if column else "no answer"
        if column == 0:
            return answers.model.classes[int(answers.predicted[row])].name
        written = chance if answers.model.has_probabilities else figure
        return written(float(answers.per_class[row, column - self._first_number]))

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, column, answers = index.row(), index.column(), self.answers
        if role == _Role.DisplayRole:
            return cell_line(self.text(row, column))
        if role == _Role.ToolTipRole:
            return tip(self.text(row, column)[:2000])
        if role == _Role.TextAlignmentRole:
            return self._alignment(column)
        if answers is None or column:
            return None
        if role == _Role.DecorationRole and answers.rows.usable[row]:
            return class_icon(answers.model.classes[answers.predicted[row]])
        return mistake_look(role) if answers.wrong[row] or not answers.rows.usable[row] else None


class CasesPage(QWidget):
    """`bar` goes above it. Does no work while it is hidden."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document, self._cases = workspace.document, workspace.cases
        self.files = files = CaseFiles(self, workspace)
        FileDrops(self, self._document, files.open)
        # Here, Delete and Select All must not act on the training points.
        KeysKept(self, lambda event: event.key() in DELETE_KEYS or event.matches(_Key.SelectAll))
        self.model = CasesModel(self)
        self.view = GridView(self.model, "New cases")
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.summary, self._invitation = label(wrap=True), label(_INVITATION, wrap=True, faint=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fill_button = push_button(
            FILL.label,
            lambda: self._document.apply_remedy(FILL),
            "Train again with blanks filled in, by the median or the commonest category.",
        )
        self.bar = holder(flow((self.summary, 1), self.fill_button))
        self.open_button = push_button("Open…", files.choose, "Read new cases from a table.")
        self.paste_button = push_button("Paste", files.paste, "Take rows from the clipboard.")
        self.next_button = push_button(
            "Next Problem", self._go_to_next, "Go to the next row that is wrong or has no answer."
        )
        self.save_button = push_button("Save…", files.save, "Write every row with its prediction.")
        self.clear_button = push_button("Clear", self._cases.clear, "Take the new cases away.")
        buttons = self.open_button, self.paste_button, self.save_button, self.clear_button
        self.setLayout(
            column((self.view, 1), (self._invitation, 1), flow(*buttons, self.next_button))
        )
        self.view.selectionModel().selectionChanged.connect(self._pass_selection_on)
        self._cases.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        source, answers, problem = self._cases.source, self._cases.answers, self._cases.problem
        is_waiting = source is not None and answers is None and not problem
        if self.model.show(source, answers, is_waiting):
            self._fit_columns()
            self._pass_selection_on()
        self.view.viewport().update()
        self.view.setVisible(source is not None)
        self._invitation.setVisible(source is None)
        self.summary.setText(answers.summary if answers else problem or "Classifying…" * is_waiting)
        self.clear_button.setEnabled(source is not None)
        self.save_button.setEnabled(source is not None and not problem)
        if not is_waiting:
            is_trained_here = self._document.source.model is None
            self.fill_button.setVisible(bool(answers and answers.needs_filling and is_trained_here))
            self.next_button.setEnabled(bool(answers and answers.troubled.any()))

    def _fit_columns(self) -> None:
        model, answers = self.model, self.model.answers
        affordable = 1 + _MEASURED_CELLS // max(1, len(model.headings))
        rows = list(range(min(model.rowCount(), _MEASURED_ROWS, affordable)))
        if answers is not None:
            rows += np.flatnonzero(answers.rows.has_blank | ~answers.rows.usable)[:3].tolist()
        for index, heading in enumerate(model.headings[:500]):
            # A class has its marker beside it.
            texts = ("MM" * (index == 0) + model.text(row, index) for row in rows)
            self.view.fit_column(index, heading, *texts)
        if answers is not None and answers.has_notes:
            # A reason is of no use without its end, which names the column.
            notes = (
                self.fontMetrics().horizontalAdvance(f"{answers.note(row)[:48]}MM") for row in rows
            )
            self.view.setColumnWidth(1, max(self.view.columnWidth(1), *notes))

    def _pass_selection_on(self) -> None:
        self._cases.choose(np.flatnonzero(self.view.selected_rows()))

    def _go_to_next(self) -> None:
        if self.model.answers is not None:
            self.view.go_to_next(self.model.answers.troubled)
