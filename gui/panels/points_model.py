"""The points as rows: the class, then the features. The last row is a draft of a new point."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QObject, Qt
from PySide6.QtGui import QGuiApplication

from engine.core.errors import InputError
from engine.core.typed_numbers import typed_number
from engine.data.dataset import checked_points
from engine.data.edits import Append, Batch, Move, Relabel, RenameColumns, SetClasses
from engine.data.styles import ClassStyle, styled
from gui.core.theme import class_icon
from gui.state.document import Document
from gui.widgets.grid import LEFT, RIGHT, CellModel, Index, one_line
from gui.widgets.text import tip

CLASS_COLUMN = 0
_Role = Qt.ItemDataRole
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class PointsModel(CellModel):
    """Shows `shown`, which `refresh` brings up to date with the document."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.shown = document.data
        self._draft: dict[int, float] = {}
        self._draft_class: str | None = None

    @property
    def draft_row(self) -> int:
        return len(self.shown)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.shown.label_name, *self.shown.features)

    def refresh(self) -> None:
        """Rows come and go at the end, so that the view keeps its place and its editor."""
        old, new, root = self.shown, self._document.data, QModelIndex()
        if new.features != old.features:
            self._draft, self._draft_class = {}, None
        if len(new.features) != len(old.features):
            with self.changing(reset=True):
                self.shown = new
        elif len(new) > len(old):
            self.beginInsertRows(root, len(old) + 1, len(new))
            self.shown = new
            self.endInsertRows()
        elif len(new) < len(old):
            self.beginRemoveRows(root, len(new) + 1, len(old))
            self.shown = new
            self.endRemoveRows()
        self.shown = new
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(new.features))
        self.dataChanged.emit(self.index(0, 0), self.index(len(new), len(new.features)))

    def shape(self) -> tuple[int, int]:
        return len(self.shown) + 1, len(self.shown.features) + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == _Role.TextAlignmentRole:
            return LEFT if across and section == CLASS_COLUMN else RIGHT
        if role == _Role.DisplayRole and across:
            return one_line(self.names[section])
        if role == _Role.DisplayRole:
            return "new" if section == self.draft_row else str(section + 1)
        if role == _Role.ToolTipRole and across:
            return tip(f"{self.names[section]}\nDouble-click to rename.")
        return None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self._text(row, column, exact=role == _Role.EditRole)
        if role == _Role.ToolTipRole:
            return tip(self._text(row, column, exact=True))
        if role == _Role.TextAlignmentRole:
            return LEFT if column == CLASS_COLUMN else RIGHT
        if role == _Role.DecorationRole and column == CLASS_COLUMN:
            name = self._class_name(row)
            return next((class_icon(c) for c in self.shown.classes if c.name == name), None)
        if role == _Role.ForegroundRole and row == self.draft_row and column not in self._draft:
            return QGuiApplication.palette().placeholderText()
        return None

    def _class_name(self, row: int) -> str:
        classes = self.shown.classes
        if row < self.draft_row:
            return classes[int(self.shown.labels[row])].name
        active = min(self._document.active_class, len(classes) - 1)
        return self._draft_class or (classes or styled([None]))[active].name

    def _text(self, row: int, column: int, exact: bool) -> str:
        if column == CLASS_COLUMN:
            name = self._class_name(row)
            return name if exact else one_line(name)
        drafted = row == self.draft_row
        value = self._draft.get(column) if drafted else float(self.shown.points[row, column - 1])
        if value is None:
            return "" if exact else "type a value"
        return repr(value).removesuffix(".0") if exact else f"{value:.10g}"

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        row, column, text = index.row(), index.column(), str(value)
        if self.shown is not self._document.data:
            return False
        if text == self._text(row, column, exact=True):
            return True
        setter: Callable[[int, int, str], bool]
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
        point[0, column - 1] = typed_number(text)
        same = np.array_equal(point, self.shown.points[rows])
        return same or self._document.edit(Move(rows, point), "Change Value")

    def _set_draft(self, row: int, column: int, text: str) -> bool:
        """The draft becomes a point as soon as it has every value."""
        if column == CLASS_COLUMN:
            classes, label = self._class_named(text)
            self._draft_class = classes[label].name
        else:
            self._draft[column] = float(checked_points(np.array(typed_number(text))))
        if len(self._draft) == len(self.shown.features):
            classes, label = self._class_named(self._class_name(row))
            point = [value for _, value in sorted(self._draft.items())]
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
        self.dataChanged.emit(self.index(row, 0), self.index(row, len(self.shown.features)))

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
        columns = range(CLASS_COLUMN + 1, self.columnCount())
        return min(columns, key=lambda column: (column in self._draft, column < start))
