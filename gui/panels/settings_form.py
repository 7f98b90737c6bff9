"""Controls for a group of settings, derived from their declarations."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from engine.features.column_choice import AXES, plane_columns
from engine.settings.code import Reference
from engine.settings.setting import Setting
from engine.settings.settings import SETTINGS, Settings
from gui.core.style import with_growing_marks
from gui.panels.family_list import FamilyList
from gui.state.document import Document
from gui.widgets.controls import UndoPassedOn, WheelPassedOn, described, holder, offer_only, row
from gui.widgets.layouts import flow
from gui.widgets.number import NumberField
from gui.widgets.text import label, tip


def names_in(*groups: str) -> list[str]:
    return [name for name, setting in SETTINGS.items() if setting.group in groups]


def form_layout(parent: QWidget) -> QFormLayout:
    form = QFormLayout(parent)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(5)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form


def connect_sliding(field: NumberField, document: Document) -> None:
    field.refused.connect(document.message)
    field.sliding.connect(partial(setattr, document, "in_gesture"))


class SettingsForm(QWidget):
    """Shows those of the named settings that apply, and that `shows` lets through.

    `controls` are by the settings' names. They are one below another, or else `across`.
    """

    def __init__(
        self,
        document: Document,
        names: Iterable[str],
        shows: Callable[[Setting[Any]], bool] = lambda _: True,
        across: bool = False,
    ) -> None:
        super().__init__()
        self._document, self._shows, self._across = document, shows, across
        self._show_rows: dict[str, Callable[[bool], None]] = {}
        layout = flow(margins=(8, 3, 8, 1), spacing=14) if across else form_layout(self)
        self.setLayout(layout)
        self.controls: dict[str, QWidget] = {}
        self._setters: dict[str, Callable[[object], None]] = {}
        self._shown: object = None
        for name in names:
            spec = SETTINGS[name]
            control = self.controls[name] = described(
                self._control(name, spec), spec.label, spec.help
            )
            parts = [control]
            if spec.kind is not bool and not (across and spec is Settings.algorithm):
                parts.insert(0, title := label(spec.label))
                title.setToolTip(tip(spec.help))
                title.setBuddy(control)
            if isinstance(layout, QFormLayout):
                layout.addRow(*parts)
                self._show_rows[name] = partial(layout.setRowVisible, control)
            else:
                layout.addWidget(
                    pair := holder(row(*parts, spacing=6)), isinstance(control, NumberField)
                )
                self._show_rows[name] = pair.setVisible
        document.setup_changed.connect(self._follow)
        self._follow()

    def _control(self, name: str, spec: Setting[Any]) -> QWidget:
        if spec.kind is bool:
            box = with_growing_marks(QCheckBox(spec.label))
            box.toggled.connect(partial(self._change, name, None))
            self._setters[name] = lambda value: box.setChecked(bool(value))
            return box
        if spec.code_methods:
            button = QPushButton()
            if not self._across:
                button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            document = self._document
            button.clicked.connect(lambda: document.choose_algorithm(document.settings.algorithm))
            self._setters[name] = lambda code: button.setText(
                f"{Reference.parse(str(code)).name if code else 'Choose'}…"
            )
            return button
        if spec.tidy is not None:
            line = QLineEdit()
            UndoPassedOn(line)
            line.editingFinished.connect(partial(self._typed, name, line))
            self._setters[name] = lambda value: line.setText(str(value))
            return line
        if spec.choices or spec.names_column:
            combo = FamilyList() if spec is Settings.algorithm else QComboBox()
            combo.setMinimumContentsLength(8)
            if not self._across:
                combo.setSizeAdjustPolicy(
                    combo.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
                )
            WheelPassedOn(combo)
            for value, title in spec.choices.items() if combo.count() == 0 else ():
                combo.addItem(title, value)
            combo.currentIndexChanged.connect(
                lambda _: self._change(name, None, combo.currentData())
            )
            self._setters[name] = partial(self._set_choice, combo, name)
            return combo
        field = NumberField(
            spec.label,
            spec.steps,
            spec.parse,
            spec.stops != (),
            spec.word,
            spec.default if spec.first is None else spec.first,
            flat=self._across,
        )
        field.chosen.connect(partial(self._change, name, ("setting", name)))
        connect_sliding(field, self._document)
        self._setters[name] = field.set_value
        return field

    def _typed(self, name: str, line: QLineEdit) -> None:
        self._document.change_settings({name: line.text()})
        line.setText(self._document.settings.value(name))

    def _set_choice(self, combo: QComboBox, name: str, value: object) -> None:
        if name in AXES:
            combo.clear()
            for position, feature in enumerate(self._document.data.encoding.names, 1):
                combo.addItem(feature, position)
            value = self._axes().get(name)
        combo.setCurrentIndex(combo.findData(value))

    def _axes(self) -> dict[str, int]:
        columns = plane_columns(self._document.settings, self._document.data.encoding)
        return {name: column + 1 for name, column in zip(AXES, columns, strict=False)}

    def _change(self, name: str, merge: object, value: object) -> None:
        if name == "algorithm":
            self._document.choose_algorithm(str(value))
            # Until any question about it is answered, the list shows the algorithm in use.
            self.refresh()
            return
        changes = {name: value}
        if name in AXES:
            # Choosing the column that is on the other axis swaps the two.
            axes, (other,) = self._axes(), set(AXES) - {name}
            if other in axes:
                changes[other] = axes[name if axes[other] == value else other]
        self._document.change_settings(changes, merge)

    def refresh(self) -> None:
        """Call this when `shows` has changed its mind."""
        self._shown = None
        self._follow()

    def _follow(self) -> None:
        settings, scope = self._document.settings, self._document.scope
        # The slice moves many times a second, and no control here shows it.
        shown = settings.changed({"hold": ""}), self._document.data.encoding.names, scope
        if shown == self._shown:
            return
        self._shown = shown
        for name, control in self.controls.items():
            with QSignalBlocker(control):
                self._setters[name](settings.value(name))
            if isinstance(control, QComboBox):
                offer_only(control, partial(scope.has_value, name))
            is_shown = settings.applies(name) and scope.has_control(name)
            self._show_rows[name](is_shown and self._shows(SETTINGS[name]))
