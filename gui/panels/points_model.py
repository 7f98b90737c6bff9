"""The points as rows: the class, the columns and the prediction. The last row is a draft."""

from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QObject, Qt
from PySide6.QtGui import QGuiApplication

from engine.core.arrays import Ints
from engine.core.errors import InputError
from engine.data.dataset import checked_points
from engine.data.edits import Append, Batch, Move, Relabel, RenameColumns, SetClasses
from engine.data.encoding import Encoding, Variable
from engine.data.styles import ClassStyle, styled
from gui.core.theme import class_icon
from gui.state.document import Document
from gui.state.scheduler import FrameScheduler
from gui.widgets.grid import LEFT, RIGHT, CellModel, Index, cell_line, mistake_look
from gui.widgets.text import tip

CLASS_COLUMN = 0
PREDICTED = "predicted"
_Role = Qt.ItemDataRole
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class PointsModel(CellModel):
    """Shows `shown`, which `refresh` brings up to date with the document."""

    def __init__(self, document: Document, scheduler: FrameScheduler, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._scheduler = document, scheduler
        self.shown, self.encoding = document.data, document.data.encoding
        self._draft: dict[int, float] = {}
        self._draft_class: str | None = None

    @property
    def draft_row(self) -> int:
        return len(self.shown)

    @property
    def names(self) -> tuple[str, ...]:
        """Of the columns that can be typed in."""
        return (self.shown.label_name, *self.encoding.names)

    @property
    def prediction_column(self) -> int:
        return len(self.encoding.names) + 1

    @property
    def predicted(self) -> Ints | None:
        """None unless the fit is that of these very points, and of the settings as they are."""
        outcome = self._scheduler.outcome
        is_current = outcome.data is self.shown and self._scheduler.is_current
        return outcome.predicted if is_current else None

    def variable(self, column: int) -> Variable:
        return self.encoding.variables[column - 1]

    def refresh(self) -> None:
        """Rows come and go at the end, so that the view keeps its place and its editor."""
        old, new, root = self.shown, self._document.data, QModelIndex()
        encoding = new.encoding
        if (encoding, new.fills) != (self.encoding, old.fills):
            self._draft, self._draft_class = {}, None
        if encoding.spans != self.encoding.spans:
            with self.changing(reset=True):
                self.shown, self.encoding = new, encoding
        elif len(new) > len(old):
            self.beginInsertRows(root, len(old) + 1, len(new))
            self.shown = new
            self.endInsertRows()
        elif len(new) < len(old):
            self.beginRemoveRows(root, len(new) + 1, len(old))
            self.shown = new
            self.endRemoveRows()
        self.shown, self.encoding = new, encoding
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.prediction_column)
        self.dataChanged.emit(self.index(0, 0), self.index(len(new), self.prediction_column))

    def shape(self) -> tuple[int, int]:
        return len(self.shown) + 1, self.prediction_column + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_typed = index.column() != self.prediction_column
        return _FLAGS | Qt.ItemFlag.ItemIsEditable if is_typed else _FLAGS

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        is_number = 0 < column < self.prediction_column and not self.variable(column).categories
        return RIGHT if is_number else LEFT

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == _Role.TextAlignmentRole:
            return self._alignment(section) if across else RIGHT
        if across and section >= self.prediction_column:
            help = tip("The model's class for each point. Mistakes are shaded.")
            texts: dict[int, str] = {_Role.DisplayRole: PREDICTED, _Role.ToolTipRole: help}
            return texts.get(role)
        if role == _Role.DisplayRole and across:
            return cell_line(self.names[section])
        if role == _Role.DisplayRole:
            return "new" if section == self.draft_row else str(section + 1)
        if role == _Role.ToolTipRole and across:
            return tip(f"{self.names[section]}\nDouble-click to rename.")
        return None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        if column == self.prediction_column:
            return self._prediction(row, role)
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self._text(row, column, exact=role == _Role.EditRole)
        if role == _Role.ToolTipRole:
            return tip(self._text(row, column, exact=True))
        if role == _Role.TextAlignmentRole:
            return self._alignment(column)
        if role == _Role.DecorationRole and column == CLASS_COLUMN:
            name = self._class_name(row)
            return next((class_icon(c) for c in self.shown.classes if c.name == name), None)
        if role == _Role.ForegroundRole and row == self.draft_row and column not in self._draft:
            return QGuiApplication.palette().placeholderText()
        return None

    def _prediction(self, row: int, role: int) -> Any:
        if row == self.draft_row or (predicted := self.predicted) is None:
            return None
        style = self.shown.classes[predicted[row]]
        is_wrong = predicted[row] != self.shown.labels[row]
        if role == _Role.DisplayRole:
            return cell_line(style.name)
        if role in (_Role.ToolTipRole, _Role.AccessibleDescriptionRole):
            return "Wrong" if is_wrong else "Right"
        if role == _Role.DecorationRole:
            return class_icon(style)
        return mistake_look(role) if is_wrong else None

    def _cell(self, row: int, column: int) -> float | None:
        if row == self.draft_row:
            return self._draft.get(column)
        terms = self.shown.points[row, self.encoding.spans[column - 1]]
        return float(Encoding((self.variable(column),)).decode(terms[None])[0][0])

    def _class_name(self, row: int) -> str:
        classes = self.shown.classes
        if row < self.draft_row:
            return classes[int(self.shown.labels[row])].name
        active = min(self._document.active_class, len(classes) - 1)
        return self._draft_class or (classes or styled([None]))[active].name

    def _text(self, row: int, column: int, exact: bool) -> str:
        if column == CLASS_COLUMN:
            name = self._class_name(row)
            return name if exact else cell_line(name)
        value, categories = self._cell(row, column), self.variable(column).categories
        if value is None:
            return "" if exact else "choose" if categories else "type a value"
        if np.isnan(value):
            return ""
        if categories:
            return categories[int(value)] if exact else cell_line(categories[int(value)])
        return repr(value).removesuffix(".0") if exact else f"{value:.10g}"

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        row, column, text = index.row(), index.column(), str(value)
        if self.shown is not self._document.data or column == self.prediction_column:
            return False
        if text == self._text(row, column, exact=True):
            return True
        setter = self._set_draft if row == self.draft_row else self._set_point
        try:
            return setter(row, column, text)
        except InputError as error:
            self._document.message.emit(str(error))
            return False

    def _set_point(self, row: int, column: int, text: str) -> bool:
        rows = np.array([row])
        if column == CLASS_COLUMN:
            classes, label = self._class_named(text)
            edit = Batch((SetClasses(classes), Relabel(rows, label)))
            return label == self.shown.labels[row] or self._document.edit(edit, "Change Class")
        point = self.shown.points[rows]
        alone = Encoding((self.variable(column),))
        point[0, self.encoding.spans[column - 1]] = alone.point_of([self._typed(column, text)])
        same = np.array_equal(point, self.shown.points[rows], equal_nan=True)
        return same or self._document.edit(Move(rows, point), "Change Value")

    def _typed(self, column: int, text: str) -> float:
        fills = self.shown.fills
        return float(checked_points(np.array(self.variable(column).typed(text, fills)), fills))

    def leave_blank(self, column: int) -> None:
        """Pass over a cell of the draft, if blanks are filled in and it would still get a value."""
        blanks = sum(map(np.isnan, self._draft.values())) + 1
        is_open = CLASS_COLUMN < column < self.prediction_column and column not in self._draft
        if self.shown.fills and is_open and blanks < len(self.encoding.names):
            self._set_draft(self.draft_row, column, "")

    def _set_draft(self, row: int, column: int, text: str) -> bool:
        """The draft becomes a point as soon as it has every value."""
        if column == CLASS_COLUMN:
            classes, label = self._class_named(text)
            self._draft_class = classes[label].name
        else:
            self._draft[column] = self._typed(column, text)
        if len(self._draft) == len(self.encoding.names):
            classes, label = self._class_named(self._class_name(row))
            point = self.encoding.point_of([cell for _, cell in sorted(self._draft.items())])
            edit = Batch((SetClasses(classes), Append(point, label)))
            if not self._document.edit(edit, "Add Point"):
                return False
            self.discard_draft()
            self._document.choose_class(label)
        else:
            self.dataChanged.emit(self.index(row, column), self.index(row, column))
        return True

    def discard_draft(self) -> None:
        self._draft, self._draft_class = {}, None
        row = self.draft_row
        self.dataChanged.emit(self.index(row, 0), self.index(row, self.prediction_column))

    def _class_named(self, text: str) -> tuple[tuple[ClassStyle, ...], int]:
        """The classes, with one more if the name is new, and the index of the one so named."""
        names = self.shown.class_names
        name = text if text in names else text.strip()
        if not name:
            raise InputError("A class needs a name.")
        if name in names:
            return self.shown.classes, names.index(name)
        return styled([name], self.shown.classes), len(names)

    def rename(self, column: int, name: str) -> None:
        names = list(self.names)
        if name.strip() != names[column]:
            names[column] = name.strip()
            self._document.edit(RenameColumns(tuple(names[1:]), names[0]), "Rename Column")

    def next_to_type(self, start: int) -> int:
        """The first column from `start` on, and round again, for which the draft has no value."""
        columns = range(CLASS_COLUMN + 1, self.prediction_column)
        return min(columns, key=lambda column: (column in self._draft, column < start))
