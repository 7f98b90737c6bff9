"""Choosing a figure's charts, title, size and format, beside a preview."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import QSettings, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from engine.charts.export import FORMATS, PRESETS, ChartsOf, FigureOptions
from engine.charts.options import DPI_RANGE, MAX_VECTOR_POINTS, SIDE_RANGE, TEXT_SIZE_RANGE
from engine.core.errors import InputError
from gui.core.worker import Worker
from gui.dialogs.figure_preview import FigurePreview
from gui.widgets.controls import ChoiceBox, column, dialog_buttons, row
from gui.widgets.number import NumberBox
from gui.widgets.text import label

_CUSTOM = "Custom"
# How many of each make an inch. For pixels, that is the resolution.
UNITS: dict[str, float | None] = {"in": 1.0, "cm": 2.54, "px": None}
_KEY = "figure/choices"
_SIZE = ("width", "height", "dpi", "text_size")
_LONGEST_TITLE = 300


@dataclass(frozen=True)
class FigureChoices:
    """How the user last exported a figure."""

    options: FigureOptions = FigureOptions()
    suffix: str = ".png"
    unit: str = "in"

    def remember(self) -> None:
        """All but the title, which belongs to one figure."""
        kept = replace(self, options=replace(self.options, title=""))
        QSettings().setValue(_KEY, msgspec.json.encode(kept).decode())


def remembered_choices() -> FigureChoices:
    """Settings that are missing or damaged give way to the defaults."""
    with suppress(msgspec.DecodeError, InputError):
        choices = msgspec.json.decode(str(QSettings().value(_KEY, "")), type=FigureChoices)
        if choices.suffix in FORMATS and choices.unit in UNITS:
            return choices
    return FigureChoices()


class FigureDialog(QDialog):
    """Once accepted, `choices` say how to export `chosen_charts`, and are remembered.

    With the `names` of several charts, one can be chosen. `alone` is the one chosen at first.
    """

    copy_asked = Signal()

    def __init__(
        self,
        charts_of: ChartsOf,
        worker: Worker,
        parent: QWidget | None = None,
        names: Sequence[str] = (),
        alone: int | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Figure")
        self.choices, self._charts_of = remembered_choices(), charts_of
        self.preview = FigurePreview(worker)
        self.preview.refused.connect(self._refuse)
        self.finished.connect(self.preview.stop)
        self._refusal = ""
        self._make_controls()
        self._lay_out(has_several=len(names) > 1)
        offered = {-1: f"All {len(names)} charts", **dict(enumerate(names))}
        self.chart.offer(offered if len(names) > 1 else {}, -1 if alone is None else alone)
        self._fill_controls()
        self._show_preview()

    @property
    def chosen_charts(self) -> ChartsOf:
        charts_of, index = self._charts_of, self.chart.currentIndex() - 1
        return charts_of if index < 0 else lambda: [charts_of()[index]]

    def _show_preview(self) -> None:
        self._refuse("")
        self.preview.show_with(self.chosen_charts, self.choices.options)

    def _make_controls(self) -> None:
        self.chart = ChoiceBox("Chart", "Export all the charts of this tab, or one alone.", 24)
        self.chart.currentIndexChanged.connect(lambda _: self._show_preview())
        self.title = QLineEdit(placeholderText="None", maxLength=_LONGEST_TITLE)
        self.title.textChanged.connect(partial(self._choose_option, "title"))
        self.shading_key = QCheckBox("&Key to the shading")
        self.shading_key.setToolTip("Say what the shades and any hatching mean.")
        self.shading_key.toggled.connect(partial(self._choose_option, "shading_key"))
        self.format, self.preset, self.unit = QComboBox(), QComboBox(), QComboBox()
        self.format.addItems(list(FORMATS.values()))
        self.preset.addItems(list(PRESETS))
        self.preset.setPlaceholderText(_CUSTOM)
        self.unit.addItems(list(UNITS))
        self.format.currentIndexChanged.connect(lambda i: self._choose(suffix=list(FORMATS)[i]))
        self.preset.currentTextChanged.connect(
            lambda name: self._choose(options=self._preset(name))
        )
        self.unit.currentTextChanged.connect(lambda unit: self._choose(unit=unit))
        self.sides = {name: NumberBox() for name in ("width", "height")}
        for name, box in self.sides.items():
            box.valueChanged.connect(partial(self._choose_side, name))
        self.dpi = NumberBox(decimals=0, suffix=" dpi", singleStep=50)
        self.dpi.setRange(*DPI_RANGE)
        self.dpi.valueChanged.connect(partial(self._choose_option, "dpi"))
        self.text_size = NumberBox(decimals=1, suffix=" pt")
        self.text_size.setRange(*TEXT_SIZE_RANGE)
        self.text_size.setToolTip("Markers and lines grow with the text.")
        self.text_size.valueChanged.connect(partial(self._choose_option, "text_size"))
        self._boxes = (*self.sides.values(), self.dpi, self.text_size)
        for box in self._boxes:
            box.lineEdit().textEdited.connect(lambda _: self._explain())
            box.editingFinished.connect(self._explain)
        self.transparent = QCheckBox("Transparent &background")
        self.transparent.toggled.connect(partial(self._choose_option, "transparent"))
        self.trim = QCheckBox("Trim empty &margins")
        self.trim.setToolTip("A view with equal axes keeps its shape, and may not fill the page.")
        self.trim.toggled.connect(partial(self._choose_option, "trim"))
        self.note = label(wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)

    def _lay_out(self, has_several: bool) -> None:
        form = QFormLayout()
        form.addRow("Ch&art", self.chart)
        form.setRowVisible(self.chart, has_several)
        form.addRow("T&itle", self.title)
        form.addRow("&Format", self.format)
        form.addRow("&Size", self.preset)
        form.addRow("&Width", self.sides["width"])
        form.addRow("&Height", self.sides["height"])
        form.addRow("&Unit", self.unit)
        form.addRow("&Resolution", self.dpi)
        form.addRow("&Text size", self.text_size)
        buttons, self.export_button = dialog_buttons(self, "&Export…")
        self.copy_button = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.setToolTip("Put the figure on the clipboard, as a bitmap.")
        self.copy_button.clicked.connect(self._copy)
        switches = column(self.shading_key, self.transparent, self.trim, spacing=8)
        side = column(form, switches, (self.note, 1), buttons, spacing=14)
        self.setLayout(row((self.preview, 1), side, margins=11, spacing=14))
        self.export_button.setDefault(True)
        self.resize(940, 520)

    @property
    def _per_inch(self) -> float:
        return UNITS[self.choices.unit] or self.choices.options.dpi

    def _choose_side(self, name: str, value: float) -> None:
        low, high = SIDE_RANGE
        self._choose_option(name, min(max(value / self._per_inch, low), high))

    def _choose_option(self, name: str, value: Any) -> None:
        self._choose(options=replace(self.choices.options, **{name: value}))

    def _preset(self, name: str) -> FigureOptions:
        """A preset sets the size, and leaves the rest as it is."""
        size = {field: getattr(PRESETS[name], field) for field in _SIZE}
        return replace(self.choices.options, **size)

    def _choose(self, **changes: Any) -> None:
        before, self.choices = self.choices.options, replace(self.choices, **changes)
        if replace(self.choices.options, dpi=before.dpi) != before:
            self._show_preview()
        self._fill_controls()

    def _fill_controls(self) -> None:
        choices, options = self.choices, self.choices.options
        controls = (self.format, self.preset, self.unit, self.dpi, self.text_size)
        with ExitStack() as silence:
            switches = self.shading_key, self.transparent, self.trim
            for control in (*controls, *self.sides.values(), *switches):
                silence.enter_context(QSignalBlocker(control))
            self.format.setCurrentText(FORMATS[choices.suffix])
            name = next((name for name in PRESETS if self._preset(name) == options), _CUSTOM)
            self.preset.setCurrentIndex(self.preset.findText(name))
            self.unit.setCurrentText(choices.unit)
            in_pixels = UNITS[choices.unit] is None
            for name, box in self.sides.items():
                box.setDecimals(0 if in_pixels else 2)
                box.setSingleStep(100 if in_pixels else 0.5)
                box.setRange(*(limit * self._per_inch for limit in SIDE_RANGE))
                box.setSuffix(f" {choices.unit}")
                box.setValue(getattr(options, name) * self._per_inch)
            self.dpi.setValue(options.dpi)
            self.dpi.setEnabled(choices.suffix == ".png" or in_pixels)
            self.text_size.setValue(options.text_size)
            self.transparent.setChecked(options.transparent)
            self.trim.setChecked(options.trim)
            self.shading_key.setChecked(options.shading_key)
        self._explain()

    def _refuse(self, reason: str) -> None:
        self._refusal = reason
        self._explain()

    def _explain(self) -> None:
        faults = (box.fault_in(box.text()) for box in self._boxes)
        options, problem = self.choices.options, next(filter(None, faults), self._refusal)
        if self.choices.suffix == ".png":
            width, height = options.pixels
            note = f"{'At most ' * options.trim}{width:,} × {height:,} pixels."
            try:
                options.check_pixels()
            except InputError as error:
                problem = problem or str(error)
        else:
            note = (
                "Sharp at any size, with real text. "
                f"Above {MAX_VECTOR_POINTS:,} points in view, the points alone are a bitmap."
            )
        self.note.setText(problem or note)
        for button in (self.export_button, self.copy_button):
            button.setEnabled(not problem)

    def _commit(self) -> bool:
        """Remember the choices, if they can be used."""
        if self.export_button.isEnabled():
            # On macOS a click on the button leaves the focus, and what was typed, in the box.
            for box in self._boxes:
                if box.lineEdit().isModified():
                    box.interpretText()
        if is_valid := self.export_button.isEnabled():
            self.choices.remember()
        return is_valid

    def _copy(self) -> None:
        if self._commit():
            self.copy_asked.emit()
            self.reject()

    def accept(self) -> None:
        if self._commit():
            super().accept()
