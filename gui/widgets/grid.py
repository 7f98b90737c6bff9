"""A compact table view that stays quick however many rows it has."""

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QFontMetrics, QGuiApplication
from PySide6.QtWidgets import QHeaderView

from gui.widgets.cells import CellModel, CellView

_LONGEST_CELL = 200


class GridView(CellView):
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


def one_line(text: str) -> str:
    return " ".join(text[:_LONGEST_CELL].split())


def shortened(text: str) -> str:
    """As much of the text as a column is ever widened for."""
    metrics = QFontMetrics(QGuiApplication.font())
    room = 28 * metrics.averageCharWidth()
    return metrics.elidedText(one_line(text), Qt.TextElideMode.ElideRight, room)
