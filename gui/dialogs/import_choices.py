"""The controls of the import dialog: how to read the file, and which columns to use."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QWidget,
)

from engine.files.tables.options import TableOptions
from gui.widgets.controls import row
from gui.widgets.grid import cell_line
from gui.widgets.text import label, tip

if TYPE_CHECKING:
    from engine.files.tables.reading import Preview

_ENCODINGS = {
    None: "UTF-8",
    "utf-16": "UTF-16 (Unicode text)",
    "cp1252": "Western (cp1252)",
    "mac_roman": "Western, old Mac",
    "cp1250": "Central European (cp1250)",
    "cp1251": "Cyrillic (cp1251)",
    "cp1253": "Greek (cp1253)",
    "cp1254": "Turkish (cp1254)",
    "cp1255": "Hebrew (cp1255)",
    "cp1256": "Arabic (cp1256)",
    "cp1257": "Baltic (cp1257)",
    "gb18030": "Chinese (GB18030)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (cp949)",
    "utf-16-le": "UTF-16 LE, unmarked",
    "utf-16-be": "UTF-16 BE, unmarked",
    "utf-32": "UTF-32",
}
_DECIMAL_MARKS = {None: "Automatic", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


class ImportChoices(QWidget):
    """`chosen` gives the name of a field of `TableOptions`, and the value that the user chose."""

    chosen = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self._columns: tuple[str, ...] = ()
        self._usable: tuple[str, ...] = ()
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        self.sheet = self._add_choice("&Sheet", "sheet")
        self.encoding = self._add_choice("&Encoding", "encoding")
        self.decimal = self._add_choice("&Decimal mark", "decimal")
        self.header = QCheckBox("First row is a &header")
        self.header.clicked.connect(lambda on: self.chosen.emit("header", on))
        form.addRow("", self.header)
        self.label = self._add_choice("&Label column", "label")
        self.label.setPlaceholderText("Choose…")
        self.label.setToolTip(tip("The column that says which class each row belongs to."))
        self.keep_markers = QCheckBox("&Keep labels such as NA as classes")
        self.keep_markers.setToolTip(tip("Otherwise NA, ? and the like mean a missing label."))
        self.keep_markers.clicked.connect(lambda on: self.chosen.emit("keep_markers", on))
        form.addRow("", self.keep_markers)

        self.features = QListWidget()
        self.features.setAccessibleName("Features")
        self.features.setUniformItemSizes(True)
        self.features.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.features.setSpacing(1)
        self.features.itemChanged.connect(lambda: self.chosen.emit("features", self._ticked()))
        self.all = QPushButton("&All", autoDefault=False)
        self.all.setAccessibleName("All columns of numbers or categories")
        self.all.clicked.connect(lambda: self.chosen.emit("features", self._usable))
        self.none = QPushButton("&None", autoDefault=False)
        self.none.setAccessibleName("No features")
        self.none.clicked.connect(lambda: self.chosen.emit("features", ()))
        caption = label("&Features")
        caption.setBuddy(self.features)
        form.addRow(caption, row(self.all, self.none, spacing=6))
        form.addRow(self.features)

    def _add_choice(self, caption: str, option: str) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(caption.replace("&", ""))
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(18)
        box.activated.connect(lambda: self.chosen.emit(option, box.currentData()))
        self._form.addRow(caption, box)
        return box

    def show_file(self, options: TableOptions, sheets: Sequence[str], sheet: str | None) -> None:
        self._form.setRowVisible(self.sheet, bool(sheets))
        self._form.setRowVisible(self.encoding, not sheets)
        _fill(self.sheet, {name: name for name in sheets}, sheet)
        given = {options.encoding: _ENCODINGS.get(options.encoding, options.encoding or "")}
        _fill(self.encoding, _ENCODINGS | given, options.encoding)
        _fill(self.decimal, _DECIMAL_MARKS, options.decimal)
        self.keep_markers.setChecked(options.keep_markers)

    def show_columns(self, preview: "Preview | None") -> None:
        for control in (self.label, self.features, self.all, self.none):
            control.setEnabled(preview is not None)
        columns = preview.columns if preview else ()
        self.features.blockSignals(True)
        if columns != self._columns:
            self._columns = columns
            _fill(self.label, {name: name for name in columns}, None)
            self.features.clear()
            self.features.addItems([cell_line(name) for name in columns])
        if preview:
            self.header.setChecked(preview.has_header)
            self.label.setCurrentIndex(self.label.findData(preview.label))
            kinds = zip(columns, preview.usable, strict=True)
            self._usable = tuple(n for n, usable in kinds if usable and n != preview.label)
            ticked = set(preview.features)
            usable = ticked.union(self._usable)
            for index, name in enumerate(columns):
                _set_item(self.features.item(index), name in ticked, name in usable)
        self.features.blockSignals(False)

    def _ticked(self) -> tuple[str, ...]:
        return tuple(
            name
            for index, name in enumerate(self._columns)
            if self.features.item(index).checkState() == Qt.CheckState.Checked
        )


def _set_item(item: QListWidgetItem, ticked: bool, usable: bool) -> None:
    flags = Qt.ItemFlag.ItemIsUserCheckable
    item.setFlags(flags | Qt.ItemFlag.ItemIsEnabled if usable else flags)
    item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)


def _fill(box: QComboBox, titles: Mapping[str | None, str], current: str | None) -> None:
    box.clear()
    for value, title in titles.items():
        box.addItem(cell_line(title), value)
    box.setCurrentIndex([*titles].index(current) if current in titles else -1)
