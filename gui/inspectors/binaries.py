"""The gallery of binary models."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QSignalBlocker
from PySide6.QtWidgets import QComboBox

from engine.charts.chart import Chart
from engine.core.wording import counted, one_line
from engine.data.styles import ClassStyle
from engine.features.plane import Bounds, Plane
from engine.insight.multiclass.binaries import (
    Binary,
    binaries,
    binary_chart,
    binary_scene,
    boundary,
    rows_of,
)
from engine.pipeline.outcome import Outcome
from engine.pipeline.training import Fit
from engine.regions.viewport import Viewport
from gui.core import theme
from gui.inspectors.gallery import Gallery
from gui.inspectors.linked import LinkedInspector, canvas_bounds
from gui.plot.chart_view import picture_of
from gui.plot.picture import Picture, RenderTarget
from gui.state.overlays import Annotation
from gui.state.workspace import Workspace
from gui.widgets.controls import check_box, column, described, push_button
from gui.widgets.layouts import flow
from gui.widgets.text import label

_MOST_BOUNDARIES = 10
_MOST_PANELS = 12


class _Models(NamedTuple):
    fit: Fit
    plane: Plane
    bounds: Bounds
    binaries: list[Binary]


class BinariesInspector(LinkedInspector[_Models]):
    """Options: `selected` (a model's number from 0, or None), `boundaries` and `worst_first`.

    Readings: `models`, `rows` (trained on, in all), `worst_accuracy`, `worst` (that model's
    number) and `selected` (−1 for none). With one selected: its `accuracy`, `selected_rows` and
    `balance`, the first side's share of those rows.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.selected: int | None = None
        self._painting, self._tracing = self.side_channel(), self.side_channel()
        self._repaint, self._retrace = self.paced(self._paint, 30), self.paced(self._trace, 30)
        self.gallery, self.summary = Gallery(), label(wrap=True)
        self.only = described(QComboBox(), "Class", "Show only the models of one class.")
        self.only.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.only.setMinimumContentsLength(9)
        self.worst_first = check_box(
            "Worst first", self._list, "Order the models by training accuracy."
        )
        help = f"Dash every listed model's boundary on the canvas, for up to {_MOST_BOUNDARIES}."
        self.boundaries = check_box("All boundaries", self._retrace.ask, help, checked=True)
        self.switches = {"boundaries": self.boundaries, "worst_first": self.worst_first}
        let_go = partial(self.configure, selected=None)
        self.clear = push_button("Show all", let_go, "Let go of the chosen model.")
        controls = flow(self.only, self.worst_first, self.boundaries, (self.summary, 1), self.clear)
        self.lay_out(column(controls, (self.gallery, 1)))
        self._kind: object = None
        self._classes: tuple[ClassStyle, ...] = ()
        self._painted_for: object = None
        self.gallery.sight_changed.connect(self._repaint.ask)
        self.gallery.chosen_changed.connect(self._chosen)
        self.only.currentIndexChanged.connect(self._list)
        self.follow_canvas(self._retrace)

    def work(self, outcome: Outcome) -> Callable[[], _Models]:
        fit = outcome.fit
        assert fit is not None
        return lambda: _Models(fit, outcome.plane, outcome.bounds, binaries(fit))

    def present(self, result: _Models) -> None:
        model = result.fit.model
        classes = model.trained_classes
        if (kind := (model.classifier.strategy, model.present.tolist())) != self._kind:
            # The numbers now mean other models.
            self.selected = self.selected if self._kind is None else None
            self._kind, self.gallery.pictures = kind, {}
        if classes != self._classes:
            self._classes = classes
            with QSignalBlocker(self.only):
                self.only.clear()
                self.only.addItem("All classes")
                for style in classes:
                    self.only.addItem(theme.class_icon(style), one_line(style.name))
        self._list()

    def _list(self) -> None:
        if self.result is None:
            return
        only, every = self.only.currentIndex() - 1, self.result.binaries
        listed = [binary for binary in every if only < 0 or only in binary.duel]
        if self.worst_first.isChecked():
            listed.sort(key=lambda binary: binary.accuracy)
        self.gallery.show_binaries(listed)
        self.gallery.choose(self.selected)
        self.boundaries.setEnabled(len(listed) <= _MOST_BOUNDARIES)
        count = f"{len(listed)} of " * (only >= 0) + counted(len(every), "model")
        self.summary.setText(f"{count}. Click one to see it on the canvas.")
        self._chosen()

    def _chosen(self) -> None:
        self.selected = chosen.index if (chosen := self.gallery.chosen) else None
        self.clear.setEnabled(self.selected is not None)
        if self.selected is not None:
            self._retrace.start(30)
        elif not self.at_rest(self._retrace):
            self.annotate()

    def _paint(self, result: _Models) -> None:
        size, ratio, bounds = self.gallery.picture_size, self.devicePixelRatioF(), result.bounds
        if self.workspace.document.view.equal_axes:
            bounds = bounds.widened_to(size.width() / size.height())
        viewport = Viewport(bounds, round(size.width() * ratio), round(size.height() * ratio))
        target, wanted = RenderTarget(viewport, ratio, theme.look()), self.gallery.in_sight()
        purpose = result.fit, result.plane, target
        kept = {n: p for n, p in self.gallery.pictures.items() if purpose == self._painted_for}

        def paint() -> dict[int, Picture]:
            return {
                binary.index: kept.get(binary.index)
                or picture_of(binary_scene(result.fit, result.plane, binary), target)
                for binary in wanted
            }

        def show(pictures: dict[int, Picture], kind: object = self._kind) -> None:
            if kind == self._kind:
                self.gallery.pictures, self._painted_for = pictures, purpose
                self.gallery.bands = result.plane.bands
                self.gallery.viewport().update()

        self._painting.request(paint, show, interrupt=False)

    def _trace(self, result: _Models) -> None:
        fit, plane, chosen = result.fit, result.plane, self.gallery.chosen
        bounds = canvas_bounds(self.workspace)
        dashed = self.boundaries.isChecked() and self.boundaries.isEnabled()
        drawn = [chosen] if chosen else self.gallery.binaries if dashed else []

        def trace() -> Annotation:
            lines = tuple(boundary(fit, plane, each, bounds, each is chosen) for each in drawn)
            if chosen is None:
                return Annotation(lines)
            return Annotation(lines, fit.data, title=chosen.title, focus=rows_of(fit, chosen))

        self.ask(self._tracing, trace, self.annotate)

    def drop_stale(self) -> None:
        if self._tracing.job:
            self.annotate()
        if self._painting.job:
            self.gallery.pictures = {}
            self.gallery.viewport().update()

    def charts(self) -> Sequence[Chart]:
        """All the listed models or, of very many, those from the first in sight on."""
        listed = self.gallery.binaries
        first = listed.index(self.gallery.in_sight()[0]) if len(listed) > _MOST_PANELS else 0
        return list(map(self._chart, listed[first : first + _MOST_PANELS]))

    def chart_at(self, at: QPoint) -> Chart | None:
        card = self.gallery.indexAt(self.gallery.viewport().mapFromGlobal(at))
        if self.result is None or not card.isValid():
            return None
        return self._chart(self.gallery.binaries[card.row()])

    def _chart(self, binary: Binary) -> Chart:
        assert self.result is not None
        fit, plane, bounds, _ = self.result
        return binary_chart(fit, plane, binary, bounds, self.workspace.document.view.equal_axes)

    def configure(self, **options: object) -> None:
        super().configure(**options)
        if "selected" in options:
            self.only.setCurrentIndex(0)
            self.selected = number if isinstance(number := options["selected"], int) else None
            self._kind = self._kind if self.result and self.is_settled else None
            if self._kind is not None:
                self._list()

    def chosen_options(self) -> dict[str, object]:
        return super().chosen_options() | {"selected": self.selected}

    def readings(self) -> dict[str, float]:
        found: dict[str, float] = {"selected": -1}
        if self.result is not None:
            every = self.result.binaries
            worst = min(every, key=lambda binary: binary.accuracy)
            found |= {"models": len(every), "rows": sum(sum(each.counts) for each in every)}
            found |= {"worst": worst.index, "worst_accuracy": worst.accuracy}
            if chosen := self.gallery.chosen:
                rows = sum(chosen.counts)
                found |= {"selected": chosen.index, "accuracy": chosen.accuracy}
                found |= {"selected_rows": rows, "balance": chosen.counts[0] / rows}
        return found
