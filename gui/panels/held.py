"""Where the slice is: a slider or a list for each column that is not an axis."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from engine.features.held import Held, cell_text, held_at, typed_cell
from engine.settings.hold import hold_text, hold_values
from gui.panels.settings_form import connect_sliding
from gui.state.document import Document
from gui.state.workspace import Workspace
from gui.widgets.controls import (
    ChoiceBox,
    UndoPassedOn,
    WheelPassedOn,
    column,
    described,
    discard,
    row,
    text_button,
)
from gui.widgets.number import NumberField
from gui.widgets.pace import PacedAfterFrame
from gui.widgets.text import ElidedLabel, label, tip

# Rows on show while the list is folded, and while it is open. Any others are found by name.
_FEW, _MANY = 3, 30


class _HeldRow(QWidget):
    def __init__(self, document: Document, held: Held) -> None:
        super().__init__()
        self._document, self._variable = document, held.variable
        self._shown: Held | None = None
        self._drag: object = None
        name = held.variable.name
        help = f"Where the slice holds {name}."
        self.control: QComboBox | NumberField
        if categories := held.variable.categories:
            self.control = ChoiceBox(f"Hold {name}", help, letters=4)
            self.control.offer(dict(enumerate(categories)), int(held.cell))
            self.control.currentIndexChanged.connect(self._choose)
            WheelPassedOn(self.control)
        else:
            self.control = NumberField(f"Hold {name}", [0], partial(typed_cell, held.variable))
            self.control.setToolTip(tip(help))
            self.control.chosen.connect(self._choose)
            self.control.sliding.connect(self._slide)
            connect_sliding(self.control, document)
        title = ElidedLabel()
        title.setText(name)
        title.setToolTip(tip(name))
        lines = column(row((title, 1), (self.control, int(bool(categories)))), spacing=0)
        if isinstance(self.control, NumberField):
            # The slider gets a line of its own: beside a name, it would be too short to steer.
            lines.addWidget(self.control.slider)
        self.setLayout(lines)

    def show_held(self, held: Held) -> None:
        if held == self._shown:
            return
        self._shown = held
        with QSignalBlocker(self.control):
            if isinstance(self.control, QComboBox):
                self.control.setCurrentIndex(int(held.cell))
            else:
                self.control.set_stops(held.stops())
                self.control.set_value(float(held.text))

    def _slide(self, begins: bool) -> None:
        self._drag = object() if begins else None

    def _choose(self, cell: float) -> None:
        values = hold_values(self._document.settings.hold)
        values[self._variable.name] = cell_text(self._variable, cell)
        self._document.change_settings({"hold": hold_text(values)}, self._drag)


class HeldPanel(QWidget):
    """`rows` are by the columns' names, and are made when first shown. A moved one always shows."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document, self._scheduler = workspace.document, workspace.scheduler
        self.rows: dict[str, _HeldRow] = {}
        self._variables: object = None
        help = "Hold each number at its mean, and each category at its commonest value."
        reset = partial(self._document.change_settings, {"hold": ""})
        self.reset = text_button("Reset", "Reset held values", reset, help)
        self.more = text_button("", "More held features", self._follow, "Show the other features.")
        self.more.setCheckable(True)
        for button in (self.reset, self.more):
            button.setAutoRaise(True)
        self.search = described(QLineEdit(placeholderText="Find a feature"), "Find a feature")
        self.search.textChanged.connect(self._follow)
        UndoPassedOn(self.search)
        self._list, self._left_out = column(spacing=3), label(faint=True, wrap=True)
        top = row(label("Held at", faint=True), None, self.more, self.reset, spacing=0)
        self.setLayout(column(top, self.search, self._list, self._left_out, spacing=3))
        self._following = PacedAfterFrame(self, self._follow)
        self._scheduler.outcome_changed.connect(self._following.ask)
        self._document.changed.connect(self._following.ask)
        self.hide()

    def _follow(self) -> None:
        columns = held_at(self._scheduler.outcome.plane.held, self._document.settings.hold)
        if (variables := [each.variable for each in columns]) != self._variables:
            self._variables = variables
            discard(*self.rows.values())
            self.rows = {}
            with QSignalBlocker(self.search):
                self.search.clear()
        self.setVisible(bool(columns))
        folds = len(columns) > _FEW + 1
        is_open = self.more.isChecked() or not folds
        self.more.setVisible(folds)
        self.more.setText("Fewer" if is_open else f"All {len(columns)}")
        self.reset.setEnabled(bool(self._document.settings.hold))
        self.search.setVisible(is_open and len(columns) > _MANY)
        sought = "" if self.search.isHidden() else self.search.text().strip().casefold()
        found = [each for each in columns if sought in each.variable.name.casefold()]
        most = _MANY if is_open else _FEW
        shown = [each for i, each in enumerate(found) if i < most or each.chosen is not None]
        self._show(shown, [each.variable.name for each in columns])
        left_out = len(found) - len(shown)
        self._left_out.setText(f"Find the other {left_out} by name." if found else "None is found.")
        self._left_out.setVisible(is_open and (left_out > 0 or not found))

    def _show(self, shown: list[Held], order: list[str]) -> None:
        by_name, count = {each.variable.name: each for each in shown}, len(self.rows)
        for place, name in enumerate(n for n in order if n in by_name or n in self.rows):
            if name not in self.rows:
                self.rows[name] = _HeldRow(self._document, by_name[name])
                self._list.insertWidget(place, self.rows[name])
            if name in by_name:
                self.rows[name].show_held(by_name[name])
            self.rows[name].setVisible(name in by_name)
        if len(self.rows) > count:
            last: QWidget = self.search
            for name in filter(self.rows.__contains__, order):
                QWidget.setTabOrder(last, last := self.rows[name].control)
