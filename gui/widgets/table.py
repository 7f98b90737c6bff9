"""A compact read-only table of plain text, with class markers."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.insight.sheet import Cell, Sheet, as_cell
from gui.core.theme import class_icon
from gui.widgets.grid import LEFT, RIGHT, CellModel, CellView, Index
from gui.widgets.text import bold_font, tip

_Role = Qt.ItemDataRole
_MEASURED_ROWS = 30


class _Cells(CellModel):
    sheet = Sheet()

    def shape(self) -> tuple[int, int]:
        return len(self.sheet.rows), len(self.sheet.headers)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.FontRole and index.row() in self.sheet.strong:
            return bold_font()
        cell = as_cell(self.sheet.rows[index.row()][index.column()])
        return self._part(cell, index.column(), role, " ".join(cell.text.split()))

    def headerData(self, section: int, side: Qt.Orientation, role: int = 0) -> object:
        if side == Qt.Orientation.Vertical or section >= len(self.sheet.headers):
            return None
        cell = as_cell(self.sheet.headers[section])
        return self._part(cell, section, role, cell.text)

    def _part(self, cell: Cell, column: int, role: int, text: str) -> object:
        match role:
            case _Role.DisplayRole:
                return text
            case _Role.ToolTipRole:
                return tip(cell.help or cell.text)
            case _Role.DecorationRole:
                return cell.style and class_icon(cell.style)
            case _Role.TextAlignmentRole:
                return LEFT if column in self.sheet.words else RIGHT
        return None


class TextTable(CellView):
    """Numbers keep their width, and words give way to them. Ctrl+C copies the current cell.

    `row_chosen` is sent for a click or Enter.
    """

    row_chosen = Signal(int)

    def __init__(self, name: str) -> None:
        self._cells, self._needs = _Cells(), list[int]()
        super().__init__(self._cells, name)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        for signal in (self.clicked, self.activated):
            signal.connect(lambda index: self.row_chosen.emit(index.row()))

    @property
    def sheet(self) -> Sheet:
        return self._cells.sheet

    def show_sheet(self, sheet: Sheet) -> None:
        """New numbers in a table of the same shape leave the scrolling and selection alone."""
        reshaped = (sheet.headers, len(sheet.rows)) != (self.sheet.headers, len(self.sheet.rows))
        with self._cells.changing(reset=reshaped):
            self._cells.sheet = sheet
        self.viewport().update()
        self.fit_cells()

    def reveal(self, row: int) -> None:
        self.scrollTo(self._cells.index(row, 0))

    def sizeHint(self) -> QSize:
        return QSize(300, 120)

    def minimumSizeHint(self) -> QSize:
        return QSize(80, 40)

    def fit_cells(self) -> None:
        """From the text itself: asking Qt would call back here for every role of every cell."""
        sheet, bold = self.sheet, self.font()
        bold.setBold(True)
        metrics = self.fontMetrics(), QFontMetrics(bold)
        line = metrics[0].height()
        self.setIconSize(QSize(line, line))
        self._needs = [0] * len(sheet.headers)
        for row, entries in enumerate([sheet.headers, *sheet.rows[:_MEASURED_ROWS]], -1):
            for column, cell in enumerate(map(as_cell, entries)):
                width = metrics[row in sheet.strong].size(0, cell.text).width()
                width += 12 + (line + 4) * bool(cell.style)
                self._needs[column] = max(self._needs[column], width)
        self._share_room()

    def _share_room(self) -> None:
        widths, room = list(self._needs), self.viewport().width()
        line = self.fontMetrics().height()
        # A few rows spread out, to be read from the back of a room.
        share = self.viewport().height() // max(1, len(self.sheet.rows))
        self.verticalHeader().setDefaultSectionSize(min(max(share, line + 4), 5 * line // 2))
        least = 5 * line
        for column in sorted(self.sheet.words if widths else (), key=lambda c: -widths[c]):
            excess = max(0, sum(widths) - room)
            widths[column] = max(min(widths[column], least), widths[column] - excess)
        spare = max(0, room - sum(widths))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + (spare + column) // len(widths))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_room()
