"""A matrix of numbers, each tinted by its sign and size."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.core.arrays import Floats
from engine.insight.sheet import figure
from gui.widgets.cells import CellView, Index
from gui.widgets.text import tip

_Role = Qt.ItemDataRole
_POSITIVE, _NEGATIVE = "#3d8bd1", "#e0713d"
_DEEPEST_TINT = 0.42


class _Numbers(QAbstractTableModel):
    values: Floats = np.empty((0, 0))
    tints: Floats = values
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        row, column = index.row(), index.column()
        if role == _Role.DisplayRole:
            return figure(self.values[row, column])
        if role == _Role.BackgroundRole:
            colour = QColor(_POSITIVE if self.values[row, column] > 0 else _NEGATIVE)
            colour.setAlphaF(self.tints[row, column])
            return colour
        if role == _Role.ToolTipRole:
            value = figure(self.values[row, column], 8)
            return tip(f"{self.rows[row]}, {self.columns[column]}: {value}")
        return None

    def headerData(self, section: int, side: Qt.Orientation, role: int = 0) -> object:
        names = self.rows if side == Qt.Orientation.Vertical else self.columns
        if section >= len(names) or role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        return (
            " ".join(names[section].split()) if role == _Role.DisplayRole else tip(names[section])
        )


class Matrix(CellView):
    """It scrolls when large. The tooltip of a number gives more digits."""

    def __init__(self, name: str, help: str) -> None:
        super().__init__()
        self._numbers = _Numbers(self)
        self.show_model(self._numbers, name)
        self.setAccessibleDescription(help)
        self.setToolTip(tip(help))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
            header.setSectionsClickable(False)
            header.setMinimumSectionSize(1)

    @property
    def values(self) -> Floats:
        return self._numbers.values

    def show_matrix(
        self,
        values: Floats,
        rows: Sequence[str],
        columns: Sequence[str],
        full: Floats | None = None,
    ) -> None:
        """`full` is, for each column, the size that gets the deepest tint."""
        numbers, sizes = self._numbers, np.abs(values)
        reshaped = (rows, columns) != (numbers.rows, numbers.columns)
        if reshaped:
            numbers.beginResetModel()
        shares = sizes / np.maximum(sizes.max() if full is None else full, 1e-300)
        numbers.values, numbers.tints = values, _DEEPEST_TINT * shares.clip(0, 1)
        numbers.rows, numbers.columns = rows, columns
        if reshaped:
            numbers.endResetModel()
        self._fit_cells()
        self.viewport().update()

    def _fit_cells(self) -> None:
        metrics, numbers = self.fontMetrics(), self._numbers
        if not numbers.rows:
            return
        names = max(metrics.horizontalAdvance(name[:30]) for name in numbers.rows) + 14
        names = min(names, self.width() // 3)
        self.verticalHeader().setFixedWidth(names)
        line = metrics.height() + 4
        self.horizontalHeader().setFixedHeight(line)
        even = self.viewport().height() // len(numbers.rows)
        self.verticalHeader().setDefaultSectionSize(min(max(line - 3, even), 3 * line))
        corner = numbers.values[:8, :8].ravel().tolist()
        needed = max(metrics.horizontalAdvance(figure(value)) for value in corner) + 12
        even = self.viewport().width() // len(numbers.columns)
        self.horizontalHeader().setDefaultSectionSize(max(needed, even))

    def sizeHint(self) -> QSize:
        return QSize(180, 70)

    def minimumSizeHint(self) -> QSize:
        return QSize(80, 40)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_cells()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_cells()
