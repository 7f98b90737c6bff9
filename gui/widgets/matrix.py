"""A matrix of numbers, each tinted by its sign and size."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.core.arrays import Floats
from engine.core.wording import one_line
from engine.insight.sheet import figure
from gui.core.theme import translucent
from gui.widgets.grid import CellModel, CellView, Index
from gui.widgets.text import tip

_Role = Qt.ItemDataRole
_POSITIVE, _NEGATIVE = "#3d8bd1", "#e0713d"
_DEEPEST_TINT = 0.42
_TITLE_LETTERS = 14
_COLUMNS_IN_VIEW = 4


class _MatrixModel(CellModel):
    values: Floats = np.empty((0, 0))
    tints: Floats = values
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()

    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        row, column = index.row(), index.column()
        if role == _Role.DisplayRole:
            return figure(self.values[row, column])
        if role == _Role.BackgroundRole:
            colour = _POSITIVE if self.values[row, column] > 0 else _NEGATIVE
            return translucent(colour, self.tints[row, column])
        if role == _Role.ToolTipRole:
            value = figure(self.values[row, column], 8)
            return tip(f"{self.rows[row]}, {self.columns[column]}: {value}")
        return None

    def headerData(self, section: int, side: Qt.Orientation, role: int = 0) -> object:
        names = self.rows if side == Qt.Orientation.Vertical else self.columns
        if section >= len(names) or role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        name = names[section]
        return one_line(name) if role == _Role.DisplayRole else tip(name)


class Matrix(CellView):
    """It scrolls when large. The tooltip of a number gives more digits."""

    def __init__(self, name: str, help: str) -> None:
        self._numbers = _MatrixModel()
        # What the rows' names need, and what each column does.
        self._widths = 0, 0
        super().__init__(self._numbers, name)
        self.setAccessibleDescription(help)
        self.setToolTip(tip(help))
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
        shares = sizes / np.maximum(sizes.max() if full is None else full, 1e-300)
        with numbers.changing(reset=(rows, columns) != (numbers.rows, numbers.columns)):
            numbers.values, numbers.tints = values, _DEEPEST_TINT * shares.clip(0, 1)
            numbers.rows, numbers.columns = rows, columns
        self.fit_cells()
        self.viewport().update()

    def fit_cells(self) -> None:
        width, numbers = self.fontMetrics().horizontalAdvance, self._numbers
        texts = [figure(value) for value in numbers.values[:8, :8].ravel().tolist()]
        texts += [name[:_TITLE_LETTERS] for name in numbers.columns]
        names = max((width(name[:30]) for name in numbers.rows), default=0)
        self._widths = names + 14, max(map(width, texts), default=0) + 12
        self._share_room()

    def content_width(self) -> int:
        names, needed = self._widths
        return names + needed * min(len(self._numbers.columns), _COLUMNS_IN_VIEW)

    def _share_room(self) -> None:
        numbers, (names, needed) = self._numbers, self._widths
        if not numbers.rows:
            return
        spare = self.contentsRect().width() - needed * len(numbers.columns)
        spare -= self.verticalScrollBar().sizeHint().width()
        self.verticalHeader().setFixedWidth(min(names, max(spare, self.width() // 3)))
        line = self.fontMetrics().height() + 4
        is_tight = self.contentsRect().height() < line * (len(numbers.rows) + 1)
        self.horizontalHeader().setFixedHeight(line - 4 * is_tight)
        even = self.viewport().height() // len(numbers.rows)
        self.verticalHeader().setDefaultSectionSize(min(max(line - 3, even), 3 * line))
        even = self.viewport().width() // len(numbers.columns)
        self.horizontalHeader().setDefaultSectionSize(max(needed, even))

    def sizeHint(self) -> QSize:
        return QSize(180, 70)

    def minimumSizeHint(self) -> QSize:
        return QSize(80, 40)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_room()
