"""What the table views and their models share."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QFontMetrics, QGuiApplication
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.core.arrays import Bools
from engine.core.wording import one_line
from gui.core.theme import look, translucent
from gui.widgets.text import bold_font

_LONGEST_CELL = 200
Index = QModelIndex | QPersistentModelIndex
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class CellModel(QAbstractTableModel):
    def shape(self) -> tuple[int, int]:
        """How many rows and columns there are."""
        raise NotImplementedError

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else self.shape()[0]

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else self.shape()[1]

    @contextmanager
    def changing(self, reset: bool) -> Iterator[None]:
        """Without `reset`, views keep their scrolling and selection, and the caller repaints."""
        if reset:
            self.beginResetModel()
        yield
        if reset:
            self.endResetModel()


class CellView(QTableView):
    """One line to a cell, and smooth scrolling sideways. `fit_cells` follows the text size."""

    def __init__(self, model: CellModel, name: str) -> None:
        super().__init__()
        self.setModel(model)
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)

    def fit_cells(self) -> None:
        raise NotImplementedError

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.fit_cells()


class GridView(CellView):
    """Compact, and quick however many rows it has."""

    def __init__(self, model: CellModel, name: str) -> None:
        super().__init__(model, name)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # To be painted, a header that shares the selection asks about every selected cell.
            header.setSelectionModel(QItemSelectionModel(model, header))
        self.fit_cells()

    def fit_cells(self) -> None:
        height = self.fontMetrics().height() + 8
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)

    def fit_column(self, column: int, *texts: str) -> None:
        """Make room for the texts, within reason. Asking the model for them would be slow."""
        metrics = self.fontMetrics()
        widest = max(metrics.horizontalAdvance(shortened(text)) for text in texts)
        self.setColumnWidth(column, widest + metrics.height() + 4)

    def selected_rows(self) -> Bools:
        chosen = np.zeros(self.model().rowCount(), bool)
        selection = self.selectionModel().selection()
        for run in map(selection.at, range(selection.count())):
            chosen[run.top() : run.bottom() + 1] = True
        return chosen

    def go_to_next(self, among: Bools) -> None:
        """Select the next of these rows, and after the last one the first."""
        if len(rows := np.flatnonzero(among)):
            row = rows[rows.searchsorted(self.currentIndex().row(), "right") % len(rows)]
            index = self.model().index(int(row), 0)
            flag = QItemSelectionModel.SelectionFlag
            self.selectionModel().setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)
            self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)


def mistake_look(role: int) -> object:
    """How a cell with a wrong prediction stands out: by weight as well as by colour."""
    if role == Qt.ItemDataRole.BackgroundRole:
        return translucent(look().accent, 0.22)
    return bold_font() if role == Qt.ItemDataRole.FontRole else None


def cell_line(text: str) -> str:
    return one_line(text[:_LONGEST_CELL])


def shortened(text: str) -> str:
    """As much of the text as a column is ever widened for."""
    metrics = QFontMetrics(QGuiApplication.font())
    room = 28 * metrics.averageCharWidth()
    return metrics.elidedText(cell_line(text), Qt.TextElideMode.ElideRight, room)
