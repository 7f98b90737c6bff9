"""The first rows of a file, with the role of each column."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from gui.core.theme import translucent
from gui.widgets.cells import LEFT, RIGHT, CellModel, Index
from gui.widgets.grid import one_line, shortened
from gui.widgets.text import tip

if TYPE_CHECKING:
    from engine.files.tables import Preview

_Role = Qt.ItemDataRole
_LABEL_TINT = 45 / 255


class PreviewModel(CellModel):
    _names: tuple[str, ...] = ()
    _rows: tuple[tuple[str, ...], ...] = ()
    _numeric: tuple[bool, ...] = ()
    _roles: dict[str | None, str]

    def show(self, preview: "Preview | None") -> bool:
        """Say whether the cells changed. If only the roles did, the view keeps its place."""
        cells = (preview.columns, preview.rows) if preview else ((), ())
        changed = cells != (self._names, self._rows)
        with self.changing(reset=changed):
            self._names, self._rows = cells
            if preview:
                self._numeric = preview.numeric
                self._roles = {**dict.fromkeys(preview.features, "feature"), preview.label: "label"}
        if preview and not changed:
            last = self.index(len(self._rows) - 1, len(self._names) - 1)
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last.column())
            self.dataChanged.emit(self.index(0, 0), last)
        return changed

    def shape(self) -> tuple[int, int]:
        return len(self._rows), len(self._names)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self._names):
            return None
        name = self._names[section]
        if role == _Role.DisplayRole:
            return f"{shortened(name)}\n({self._roles.get(name, 'not used')})"
        if role == _Role.ToolTipRole:
            return tip(one_line(name))
        return self._style(section, role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return one_line(self._rows[index.row()][index.column()])
        return self._style(index.column(), role)

    def _style(self, column: int, role: int) -> Any:
        use = self._roles.get(self._names[column])
        if role == _Role.TextAlignmentRole:
            return RIGHT if self._numeric[column] else LEFT
        if role == _Role.ForegroundRole and use is None:
            return QGuiApplication.palette().placeholderText()
        if role == _Role.BackgroundRole and use == "label":
            return translucent(QGuiApplication.palette().highlight().color(), _LABEL_TINT)
        return None
