"""The probe's value in every column: a field for a number, and a list for a category."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QLineEdit, QScrollArea, QSizePolicy

from engine.core.arrays import Floats
from engine.data.encoding import Encoding, Variable
from gui.widgets.controls import (
    ChoiceBox,
    KeysKept,
    WheelPassedOn,
    described,
    holder,
    is_typing,
    tab_after,
)
from gui.widgets.text import ElidedLabel, tip

# In lines of text.
_LONGEST_NAME, _FIELD_WIDTH = 10, 6


class ProbeForm(QScrollArea):
    """`typed` gives a column's position and its new text."""

    typed = Signal(int, str)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAccessibleName("The probe's values")
        KeysKept(self, is_typing)
        self.fields: list[QLineEdit | QComboBox] = []
        self._encoding = Encoding(())

    def show_point(self, encoding: Encoding, point: Floats) -> None:
        """Between categories, as on a plane that mixes them, a list says which is nearest."""
        if encoding != self._encoding:
            self._build(encoding)
        cells = encoding.nearest_cells(point)
        is_whole = np.isin(point, (0, 1))
        for field, cell, span in zip(self.fields, cells, encoding.spans, strict=True):
            if isinstance(field, QComboBox):
                field.setPlaceholderText(f"≈ {field.itemText(int(cell))}")
                field.setCurrentIndex(int(cell) if is_whole[span].all() else -1)
            elif not field.isModified() and field.text() != (text := f"{cell:z.15g}"):
                field.setText(text)
                field.setCursorPosition(0)
                if field.hasFocus():
                    field.selectAll()

    def _name_width(self, name: str) -> int:
        metrics = self.fontMetrics()
        return min(metrics.horizontalAdvance(name), _LONGEST_NAME * metrics.height())

    def content_width(self) -> int:
        widest = max(map(self._name_width, self._encoding.names), default=0)
        return widest + _FIELD_WIDTH * self.fontMetrics().height()

    def content_height(self, width: int) -> int:
        return sheet.sizeHint().height() if (sheet := self.widget()) else 0

    def _build(self, encoding: Encoding) -> None:
        self._encoding, grid = encoding, QGridLayout()
        self.fields = [self._field(*each) for each in enumerate(encoding.variables)]
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setSpacing(2)
        for place, (name, field) in enumerate(zip(encoding.names, self.fields, strict=True)):
            title = ElidedLabel()
            # Many columns' names differ only at the end.
            title.elision = Qt.TextElideMode.ElideMiddle
            title.setText(name)
            title.set_width(self._name_width(name) + 4)
            title.setToolTip(tip(name))
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(title, place, 0)
            grid.addWidget(field, place, 1)
        grid.setColumnStretch(1, 1)
        grid.setColumnMinimumWidth(1, 4 * self.fontMetrics().height())
        grid.setRowStretch(len(self.fields), 1)
        self.setWidget(sheet := holder(grid))
        tab_after(self, sheet)

    def _field(self, place: int, variable: Variable) -> QLineEdit | QComboBox:
        name, categories = variable.name, variable.categories
        if not categories:
            line = described(QLineEdit(), name, f"Type the probe's value of {name}.")
            line.editingFinished.connect(partial(self._finished, place, line))
            return line
        box = ChoiceBox(name, f"Choose the probe's value of {name}.")
        box.offer(dict(enumerate(categories)), 0)
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        WheelPassedOn(box)
        box.activated.connect(lambda index: self.typed.emit(place, categories[index]))
        return box

    def _finished(self, place: int, line: QLineEdit) -> None:
        if line.isModified():
            line.setModified(False)
            self.typed.emit(place, line.text())
