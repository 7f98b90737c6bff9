"""Why this class? The arithmetic at the probe."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton

from engine.charts.chart import Chart
from engine.core.arrays import Floats, without_residue
from engine.core.errors import InputError
from engine.core.typed_numbers import typed_number
from engine.data.dataset import checked_points
from engine.features.plane import Position
from engine.insight.answers.probe import Probe, dragged, rounded, with_value
from engine.insight.answers.why import Explanation, explain, fit_of
from engine.insight.bars import sheet_chart, with_room_for
from engine.pipeline.outcome import Outcome
from gui.core import theme
from gui.inspectors.base import Inspector
from gui.inspectors.probe_form import ProbeForm
from gui.plot.chart_view import ChartView
from gui.state.overlays import Annotation, Handle
from gui.state.workspace import Workspace
from gui.widgets.controls import column, described, holder, row
from gui.widgets.layouts import flow, tiles
from gui.widgets.table import TextTable
from gui.widgets.text import bold_font, label


class _Coordinate(QLineEdit):
    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("-0.000000"), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class WhyInspector(Inspector[Explanation]):
    """Until a probe is pinned, the middle of the view stands in for it.

    Options: `probe`, a position (u, v). Readings: `pinned` (1 or 0), `x`, `y`, `class` (the index
    of the answer), its `probability`, and `ambiguity` (0 none, 1 unclaimed, 2 contested, 3 tied).
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.form = ProbeForm()
        self.form.typed.connect(self._value_typed)
        self.fields = _Coordinate(), _Coordinate()
        for field, way in zip(self.fields, ("across", "up"), strict=True):
            described(field, f"Probe position {way}", f"Type the probe's position {way}.")
            field.editingFinished.connect(partial(self._typed, field))
        self.marker, self.verdict = QLabel(), label(wrap=True)
        self.verdict.setFont(bold_font())
        self.unpin = described(QPushButton("Unpin"), "Unpin", "Take the probe off the canvas.")
        self.text, self.table = label(wrap=True), TextTable("The arithmetic")
        self.plot = ChartView(workspace.worker, "The answer as a chart")
        place = holder(row(label("at", faint=True), *((f, 1) for f in self.fields), self.unpin))
        top = flow((row(self.marker, (self.verdict, 1)), 5), (place, 4))
        parts = tiles((self.form, 4), (self.table, 7), (self.plot, 4))
        self.lay_out(column(top, self.text, (parts, 1)))
        overlays = workspace.overlays
        overlays.probe_changed.connect(self._moved)
        self.unpin.clicked.connect(lambda: overlays.set_probe(None))

    def can_show(self, outcome: Outcome) -> bool:
        return outcome.model is not None

    def work(self, outcome: Outcome) -> Callable[[], Explanation]:
        view = self.workspace.document.view.bounds or outcome.bounds
        middle = view.left + view.width / 2, view.bottom + view.height / 2
        position, typed = self.workspace.overlays.probe or middle, self.workspace.overlays.typed
        return partial(explain, fit_of(outcome), outcome.plane, position, typed)

    def present(self, result: Explanation) -> None:
        probe, working = result.probe, result.working
        is_pinned, size = self.workspace.overlays.probe is not None, self.fontMetrics().height()
        self.marker.setPixmap(theme.class_icon(probe.classes[probe.winner]).pixmap(size, size))
        self.verdict.setText(probe.verdict)
        view = self.workspace.document.view.bounds
        position = without_residue(
            np.array(probe.position), min(view.width, view.height) if view else 0
        )
        for field, value in zip(self.fields, position.tolist(), strict=True):
            if not field.isModified():
                field.setText(f"{value:z.{_digits(value, self.workspace)}g}")
                field.setCursorPosition(0)
        self.fields[1].setVisible(not probe.plane.is_line)
        # With two numbers or one, the position is all that there is to type.
        encoding = probe.fit.model.encoding
        has_form = len(encoding.terms) > 2 or encoding.has_categories
        self.form.setVisible(has_form)
        if has_form:
            self.form.show_point(encoding, self._values(probe))
        self.unpin.setEnabled(is_pinned)
        self.text.setText(working.text)
        self.table.show_sheet(working.sheet)
        if working.sheet.strong:
            self.table.reveal(working.sheet.strong[0])
        self.plot.show_chart(working.chart)
        self.annotate(Annotation(working.layers, handles=(Handle(probe.position, self._move_to),)))

    def _values(self, probe: Probe) -> Floats:
        typed = self.workspace.overlays.typed
        return rounded(probe.fit.model, probe.point[0]) if typed is None else typed

    def _moved(self) -> None:
        if self.isVisible():
            self._outcome_changed()

    def _move_to(self, position: Position) -> None:
        overlays, scene = self.workspace.overlays, self.workspace.scheduler.frame.scene
        if overlays.typed is None or overlays.probe is None or not scene.plane.columns:
            overlays.set_probe(position)
        else:
            point = dragged(overlays.typed, scene.plane, overlays.probe, position)
            overlays.type_probe(point, scene.plane, scene.data.encoding)

    def _value_typed(self, place: int, text: str) -> None:
        overlays, scene = self.workspace.overlays, self.workspace.scheduler.frame.scene
        if self.result is None or self.result.probe.fit.model.encoding != scene.data.encoding:
            return
        probe = self.result.probe
        try:
            point = with_value(probe.fit.model, self._values(probe), place, text)
        except InputError as error:
            self.workspace.document.message.emit(str(error))
            self.present(self.result)
        else:
            overlays.type_probe(point, scene.plane, scene.data.encoding)

    def _typed(self, field: QLineEdit) -> None:
        if self.result is None or not field.isModified():
            return
        field.setModified(False)
        try:
            value = float(checked_points(np.array(typed_number(field.text()))))
        except InputError as error:
            self.workspace.document.message.emit(str(error))
            self.present(self.result)
        else:
            u, v = self.workspace.overlays.probe or self.result.probe.position
            self._move_to((value, v) if field is self.fields[0] else (u, value))

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        working, place = self.result.working, [f.text() for f in self.fields if not f.isHidden()]
        if (typed := self.result.probe.typed) is not None:
            cells = self.result.probe.fit.model.encoding.texts(typed[None])
            place = [text.removesuffix(".0") for (text,) in cells[:8]] + ["…"] * (len(cells) > 8)
        title = f"At ({', '.join(place)}): {self.result.probe.verdict}"
        return with_room_for(sheet_chart(title, working.sheet, working.text), working.chart)

    def configure(self, **options: object) -> None:
        match options.get("probe"):
            case (int() | float() as u, int() | float() as v):
                self.workspace.overlays.set_probe((float(u), float(v)))

    def readings(self) -> dict[str, float]:
        found: dict[str, float] = {"pinned": self.workspace.overlays.probe is not None}
        if self.result is not None:
            probe = self.result.probe
            found |= dict(zip("xy", probe.position, strict=True))
            found["class"], found["ambiguity"] = int(probe.prediction.labels[0]), probe.ambiguity
            if probe.probability is not None:
                found["probability"] = probe.probability
        return found


def _digits(value: float, workspace: Workspace) -> int:
    """Enough to tell one pixel of the view from the next."""
    bounds = workspace.document.view.bounds
    ratio = abs(value) / min(bounds.width, bounds.height) if bounds else 1.0
    return min(17, 4 + math.ceil(math.log10(max(ratio, 1.0))))
