"""A compact read-only table of plain text, with class markers."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.core.wording import one_line
from engine.insight.sheet import Cell, Sheet, as_cell
from gui.core.theme import class_icon
from gui.widgets.grid import LEFT, RIGHT, CellModel, CellView, Index
from gui.widgets.text import bold_font, tip

_Role = Qt.ItemDataRole
_MEASURED_ROWS = 30
_PADDING = 12
# In lines of text.
_LONGEST_WORD, _LONGEST_LINE, _MOST_LINES = 10, 22, 6


class _Words(NamedTuple):
    """A cell that can wrap. `beside` is the width of its padding and its marker."""

    column: int
    text: str
    font: QFontMetrics
    beside: int

    @property
    def narrowest(self) -> int:
        return self._wrapped(1).width() + self.beside

    def height_in(self, width: int) -> int:
        return self._wrapped(width - self.beside).height()

    def _wrapped(self, width: int) -> QRect:
        return self.font.boundingRect(0, 0, max(1, width), 0, Qt.TextFlag.TextWordWrap, self.text)


class _Measures(NamedTuple):
    sheet: Sheet
    widths: list[int]
    header_height: int
    words: list[_Words]


def _turned(sheet: Sheet) -> Sheet:
    """With its rows as columns."""
    headers, *rows = zip(sheet.headers, *sheet.rows, strict=True)
    return Sheet(headers, rows)


class _SheetModel(CellModel):
    sheet = Sheet()
    strong_columns: tuple[int, ...] = ()

    def shape(self) -> tuple[int, int]:
        return len(self.sheet.rows), len(self.sheet.headers)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        row, column = index.row(), index.column()
        if role == _Role.FontRole and (row in self.sheet.strong or column in self.strong_columns):
            return bold_font()
        cell = as_cell(self.sheet.rows[row][column])
        return self._part(cell, column, role, one_line(cell.text))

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
    """Numbers keep their width, and words wrap to give way to them. Ctrl+C copies the current cell.

    `row_chosen` is sent for a click or Enter. With `may_turn`, a few rows of too many numbers
    are shown as columns.
    """

    row_chosen = Signal(int)

    def __init__(self, name: str, may_turn: bool = True) -> None:
        self._cells, self._may_turn, self.sheet = _SheetModel(), may_turn, Sheet()
        self._upright = self._shown = _Measures(self.sheet, [], 0, [])
        super().__init__(self._cells, name)
        self.setWordWrap(True)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(1)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        for signal in (self.clicked, self.activated):
            signal.connect(self._choose)

    def _choose(self, index: Index) -> None:
        row = index.row() if self._shown is self._upright else index.column() - 1
        if row >= 0:
            self.row_chosen.emit(row)

    def show_sheet(self, sheet: Sheet) -> None:
        """New numbers in a table of the same shape leave the scrolling and selection alone."""
        self.sheet = sheet
        self.fit_cells()

    def reveal(self, row: int) -> None:
        self.scrollTo(self._cells.index(row, 0))

    def content_width(self) -> int:
        longest = _LONGEST_LINE * self.fontMetrics().height()
        return sum(min(width, longest) for width in self._upright.widths) + 2 * self.frameWidth()

    def content_height(self, width: int) -> int:
        room = width - 2 * self.frameWidth()
        measures = self._for_room(room)
        height = self._row_height(measures, self._column_widths(measures, room)) + 2
        return measures.header_height + len(measures.sheet.rows) * height + 2 * self.frameWidth()

    def sizeHint(self) -> QSize:
        return QSize(300, 120)

    def minimumSizeHint(self) -> QSize:
        return QSize(80, 40)

    def fit_cells(self) -> None:
        line, before = self.fontMetrics().height(), (self.content_width() // 8, self._cells.shape())
        self.setIconSize(QSize(line, line))
        self._upright = self._measure(self.sheet)
        self._share_room()
        if (self.content_width() // 8, self._cells.shape()) != before:
            self.updateGeometry()

    def _measure(self, sheet: Sheet) -> _Measures:
        """From the text itself: asking Qt would call back here for every role of every cell."""
        bold = self.font()
        bold.setBold(True)
        metrics = self.fontMetrics(), QFontMetrics(bold)
        line, widths = metrics[0].height(), [0] * len(sheet.headers)
        header_height, words = 0, []
        for row, entries in enumerate([sheet.headers, *sheet.rows[:_MEASURED_ROWS]], -1):
            for column, cell in enumerate(map(as_cell, entries)):
                text = cell.text if row < 0 else one_line(cell.text)
                font = metrics[row in sheet.strong]
                size, beside = font.size(0, text), _PADDING + (line + 4) * bool(cell.style)
                widths[column] = max(widths[column], size.width() + beside)
                if row < 0:
                    header_height = max(header_height, size.height() + 10)
                elif column in sheet.words:
                    words.append(_Words(column, text, font, beside))
        return _Measures(sheet, widths, header_height, words)

    def _for_room(self, room: int) -> _Measures:
        sheet, needed = self.sheet, sum(self._upright.widths)
        is_flat = sheet.words == (0,) and 0 < len(sheet.rows) < len(sheet.headers)
        if self._may_turn and is_flat and needed > room:
            turned = self._measure(_turned(sheet))
            if sum(turned.widths) < needed:
                return turned
        return self._upright

    def _column_widths(self, measures: _Measures, room: int) -> list[int]:
        """Words give way down to the longest word or, for long names, to a few letters."""
        widths, sheet, line = list(measures.widths), measures.sheet, self.fontMetrics().height()
        for column in sorted(sheet.words if widths else (), key=lambda c: -widths[c]):
            if (excess := sum(widths) - room) > 0:
                longest = max(
                    (w.narrowest for w in measures.words if w.column == column), default=0
                )
                title = self.fontMetrics().size(0, as_cell(sheet.headers[column]).text).width()
                least = min(max(longest, title + _PADDING), _LONGEST_WORD * line, widths[column])
                widths[column] = max(least, widths[column] - excess)
        spare = room - sum(widths)
        # A few pixels too many come out of the padding, which spares a scroll bar.
        if -spare > len(widths) * _PADDING // 6:
            spare = 0
        return [width + (spare + column) // len(widths) for column, width in enumerate(widths)]

    def _row_height(self, measures: _Measures, widths: list[int]) -> int:
        line = self.fontMetrics().height()
        tight = (w for w in measures.words if widths[w.column] < measures.widths[w.column])
        tallest = max((words.height_in(widths[words.column]) for words in tight), default=line)
        return min(tallest, _MOST_LINES * self.fontMetrics().lineSpacing()) + 4

    def _share_room(self) -> None:
        room, before = self.viewport().width(), self._cells.sheet
        self._shown = self._for_room(self.width() - 2 * self.frameWidth())
        sheet, is_turned = self._shown.sheet, self._shown is not self._upright
        reshaped = (sheet.headers, len(sheet.rows)) != (before.headers, len(before.rows))
        with self._cells.changing(reset=reshaped):
            self._cells.sheet = sheet
            self._cells.strong_columns = tuple(row + 1 for row in self.sheet.strong if is_turned)
        widths, line = self._column_widths(self._shown, room), self.fontMetrics().height()
        # A few rows spread out, to be read from the back of a room.
        share = min(self.viewport().height() // max(1, len(sheet.rows)), 5 * line // 2)
        self.verticalHeader().setDefaultSectionSize(
            max(share, self._row_height(self._shown, widths))
        )
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_room()
