"""A number that can be typed exactly, stepped, or slid through round values."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QLocale, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QDoubleSpinBox,
    QGridLayout,
    QSlider,
    QWidget,
)

from engine.core.errors import InputError
from engine.core.typed_numbers import typed_number
from gui.core.style import with_growing_marks
from gui.widgets.controls import ENTER_KEYS, UndoPassedOn, WheelPassedOn


class NumberBox(QDoubleSpinBox):
    """A spin box that reads what was typed as a whole. Qt's own drops the keys that it dislikes.

    It takes a number once that is typed in full, or else goes back and says why in `refused`.
    """

    refused = Signal(str)

    def __init__(self, **properties: Any) -> None:
        super().__init__(**properties)
        self.setKeyboardTracking(False)
        self.setLocale(QLocale.c())

    def valueFromText(self, text: str) -> float:
        bare = text.strip().removeprefix(self.prefix().strip()).removesuffix(self.suffix().strip())
        value = round(typed_number(bare, whole=self.decimals() == 0), self.decimals())
        if not self.minimum() <= value <= self.maximum():
            raise InputError(f"Type a number from {self.minimum():.10g} to {self.maximum():.10g}.")
        return value

    def fault_in(self, text: str) -> str:
        try:
            self.valueFromText(text)
        except InputError as error:
            return str(error)
        return ""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        state = QValidator.State
        return state.Intermediate if self.fault_in(text) else state.Acceptable, text, position

    def fixup(self, text: str) -> str:
        if fault := self.fault_in(text):
            self.refused.emit(fault)
        return text

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_refused = not self.hasAcceptableInput()
        super().keyPressEvent(event)
        # Or a dialog would go ahead with the old number.
        if is_refused and event.key() in ENTER_KEYS:
            event.accept()


class _SteppedBox(QAbstractSpinBox):
    stepped = Signal(int)

    def stepBy(self, steps: int) -> None:
        self.stepped.emit(steps)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.editingFinished.emit()
            self.selectAll()
        else:
            super().keyPressEvent(event)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0.0001") + 26
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class NumberField(QWidget):
    """`parse` turns typed text into a value, or raises `InputError`, which goes to `refused`.

    `word` is (value, title) of a choice that stands in for a number, such as "auto". The slider
    then has a line of its own, unless the field is `flat`.
    """

    chosen = Signal(object)
    refused = Signal(str)
    sliding = Signal(bool)

    def __init__(
        self,
        name: str,
        stops: Sequence[float],
        parse: Callable[[str], object],
        slider: bool = True,
        word: tuple[str, str] | None = None,
        start: float | None = None,
        flat: bool = False,
    ) -> None:
        super().__init__()
        self._stops, self._parse = stops, parse
        self._number = stops[0] if start is None else start
        self._value: object = self._number
        self._text = ""
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, len(stops) - 1)
        self.slider.setPageStep(3)
        self.box, self.automatic = (
            _SteppedBox(),
            with_growing_marks(QCheckBox(word[1] if word else "")),
        )
        UndoPassedOn(self.box)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        is_stacked = word is not None and not flat
        grid.addWidget(self.slider, *((1, 0, 1, 2) if is_stacked else (0, 0, 1, 1)))
        grid.addWidget(self.box, 0, int(slider and not is_stacked))
        grid.addWidget(self.automatic, 0, 1 if is_stacked else 2)
        grid.setColumnStretch(0, 1)
        self.slider.setVisible(slider)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.automatic.setVisible(word is not None)
        self.setFocusProxy(self.box)
        self.box.lineEdit().setPlaceholderText(word[0] if word else "")
        for widget, suffix in ((self.box, ""), (self.slider, " slider")):
            widget.setAccessibleName(name + suffix)
            WheelPassedOn(widget)
        self.automatic.setAccessibleName(f"{name}: {self.automatic.text()}")
        self.slider.valueChanged.connect(lambda index: self._choose(f"{self._stops[index]:.12g}"))
        self.slider.sliderPressed.connect(lambda: self.sliding.emit(True))
        self.slider.sliderReleased.connect(lambda: self.sliding.emit(False))
        self.box.stepped.connect(self._step)
        self.box.editingFinished.connect(self._typed)
        self.automatic.clicked.connect(
            lambda on: self._choose(word[0] if word and on else f"{self._number:.12g}")
        )

    def set_stops(self, stops: Sequence[float]) -> None:
        self._stops = stops
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(stops) - 1)

    def set_value(self, value: object) -> None:
        self._value = value
        if is_number := isinstance(value, int | float):
            self._number = value
        with QSignalBlocker(self.slider):
            self.slider.setValue(bisect_left(self._stops, self._number))
        self._text = f"{value:.12g}" if is_number else ""
        self.box.lineEdit().setText(self._text)
        self.automatic.setChecked(not is_number)

    def let_go(self) -> None:
        """End a drag or a held click on the slider, whose release a dialog would swallow."""
        self.slider.setEnabled(False)
        self.slider.setEnabled(True)

    def _step(self, steps: int) -> None:
        self._typed()
        if steps > 0:
            index = bisect_right(self._stops, self._number) + steps - 1
        else:
            index = bisect_left(self._stops, self._number) + steps
        if 0 <= index < len(self._stops):
            self._choose(f"{self._stops[index]:.12g}")

    def _typed(self) -> None:
        if self.box.text() != self._text:
            self._choose(self.box.text())

    def _choose(self, text: str) -> None:
        try:
            value = self._parse(text)
        except InputError as error:
            self.set_value(self._value)
            self.refused.emit(str(error))
        else:
            self.set_value(value)
            self.chosen.emit(value)
