"""The widget for each control and part of a `Panel`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QSlider

from engine.insight import panel
from engine.insight.panel import Reply
from gui.core import theme
from gui.inspectors.transport import Transport
from gui.plot.chart_view import ChartView
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.controls import UndoPassedOn, column, described, holder, row
from gui.widgets.formula import Formula
from gui.widgets.matrix import Matrix
from gui.widgets.number import NumberBox
from gui.widgets.table import TextTable
from gui.widgets.text import button_text, label, tip

_SLIDER_STEPS = 180


class PartView:
    """A subclass builds its `widget`, and updates it from each new `item`."""

    widget: Any

    def __init__(self, item: Any, workspace: Workspace, reply: Callable[[Reply], None]) -> None:
        self.item, self._workspace, self._reply = item, workspace, reply
        self._build()

    def show(self, item: Any, with_value: bool) -> None:
        self.item = item
        self._update(with_value)

    def _build(self) -> None:
        raise NotImplementedError

    def _update(self, with_value: bool) -> None:
        raise NotImplementedError

    def _set(self, value: object) -> None:
        self._reply(Reply({self.item.option: value}))

    def _pick(self, *where: float) -> None:
        if self.item.picked is not None:
            self._reply(self.item.picked(*where))


class _Choice(PartView):
    def _build(self) -> None:
        self.widget = controls.ChoiceBox(self.item.name, self.item.help, 24)
        self.widget.activated.connect(lambda index: self._set([*self.item.titles][index]))

    def _update(self, with_value: bool) -> None:
        if with_value:
            self.widget.offer(self.item.titles, self.item.value)


class _Switch(PartView):
    def _build(self) -> None:
        name, help = self.item.name, self.item.help
        self.widget = controls.check_box(name, lambda: self._set(self.widget.isChecked()), help)

    def _update(self, with_value: bool) -> None:
        if with_value:
            with QSignalBlocker(self.widget):
                self.widget.setChecked(self.item.value)


class _Number(PartView):
    def _build(self) -> None:
        item = self.item
        self.box = NumberBox(decimals=item.decimals, prefix=item.prefix, suffix=item.suffix)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_SLIDER_STEPS)
        described(self.box, item.name, item.help)
        described(self.slider, f"{item.name} slider", item.help)
        UndoPassedOn(self.box)
        self.box.refused.connect(self._workspace.document.message)
        self.box.valueChanged.connect(lambda value: self._reply(self.item.reply(value)))
        self.slider.valueChanged.connect(self._slid)
        sliding = (label(item.name), (self.slider, 1)) if item.slides else ()
        self.widget = holder(row(*sliding, self.box))

    def _slid(self, step: int) -> None:
        self.box.setValue(float(np.interp(step, (0, _SLIDER_STEPS), self.item.bounds)))

    def _update(self, with_value: bool) -> None:
        is_typing = self.box.lineEdit().isModified() and self.box.hasFocus()
        if with_value and not is_typing and self._workspace.scheduler.is_current:
            step = round(np.interp(self.item.value, self.item.bounds, (0, _SLIDER_STEPS)))
            with QSignalBlocker(self.box), QSignalBlocker(self.slider):
                self.box.setRange(*self.item.bounds)
                self.box.setValue(self.item.value)
                self.slider.setValue(self.slider.value() if self.slider.isSliderDown() else step)


class _Button(PartView):
    def _build(self) -> None:
        item = self.item
        self.widget = controls.text_button(
            button_text(item.name), item.name, lambda: self._reply(self.item.reply), item.help
        )
        self.widget.setCheckable(item.checked is not None)
        if item.style is not None:
            self.widget.setIcon(theme.class_icon(item.style))
            self.widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _update(self, with_value: bool) -> None:
        self.widget.setEnabled(self.item.enabled)
        self.widget.setChecked(bool(self.item.checked))


class _Player(PartView):
    def _build(self) -> None:
        self.widget = Transport()
        self.widget.moved.connect(self._moved)
        if self.item.label:
            self.widget.layout().insertWidget(0, label(self.item.label))
            self.widget.slider.setAccessibleName(self.item.label)

    def _moved(self) -> None:
        self._set("end" if self.widget.moment == self.item.last else self.widget.moment)

    def _update(self, with_value: bool) -> None:
        if with_value:
            self.widget.set_run(self.item.last, self.item.value)


class _Remark(PartView):
    def _build(self) -> None:
        self.widget = label(wrap=True)

    def _update(self, with_value: bool) -> None:
        self.widget.setText(self.item.text)


class _Plot(PartView):
    def _build(self) -> None:
        self.widget = ChartView(self._workspace.worker, self.item.name)
        self.widget.picked.connect(self._pick)
        if self.item.picked is not None:
            self.widget.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def _update(self, with_value: bool) -> None:
        self.widget.setToolTip(tip(self.item.help) if self.item.help else "")
        self.widget.follows_drag = self.item.follows_drag
        self.widget.show_chart(self.item.chart)


class _Listing(PartView):
    def _build(self) -> None:
        self.widget = TextTable(self.item.name)
        self.widget.row_chosen.connect(self._pick)

    def _update(self, with_value: bool) -> None:
        self.widget.show_sheet(self.item.sheet)


class _Numbers(PartView):
    def _build(self) -> None:
        self.formula = Formula(self._workspace.worker, self.item.name)
        self.matrix = Matrix(self.item.name, self.item.name)
        self.widget = holder(column(self.formula, (self.matrix, 1), spacing=1))
        self.widget.content_width = self.matrix.content_width

    def _update(self, with_value: bool) -> None:
        item = self.item
        self.formula.set_lines([item.latex])
        self.matrix.show_matrix(item.values, item.rows, item.columns, np.array(item.full))


class _Passage(PartView):
    def _build(self) -> None:
        self.widget = described(QPlainTextEdit(readOnly=True), self.item.name)
        font = self.widget.font()
        font.setFamilies(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).families())
        self.widget.setFont(font)
        self.widget.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.widget.setMinimumSize(80, 40)

    def _update(self, with_value: bool) -> None:
        if self.widget.toPlainText() != self.item.text:
            self.widget.setPlainText(self.item.text)


VIEWS: dict[type, type[PartView]] = {
    panel.Choice: _Choice,
    panel.Switch: _Switch,
    panel.Number: _Number,
    panel.Button: _Button,
    panel.Playback: _Player,
    panel.Remark: _Remark,
    panel.Plot: _Plot,
    panel.Listing: _Listing,
    panel.Numbers: _Numbers,
    panel.CodeText: _Passage,
}
