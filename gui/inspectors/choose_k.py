"""The error against k, and the vote under the mouse."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QPushButton

from engine.charts.chart import Chart, Text
from engine.core.limits import MAX_ROWS
from engine.families.knn import LARGEST_K
from engine.families.knn.k_errors import MOST_K, KErrors, k_chart, k_errors
from engine.families.knn.neighbourhood import Neighbourhood, neighbourhood
from engine.features.plane import Plane
from engine.insight.sheet import figure, percent
from engine.pipeline.outcome import Outcome
from engine.pipeline.training import Fit
from gui.inspectors.linked import LinkedInspector, lay_out
from gui.plot.chart_view import ChartView
from gui.state.overlays import Annotation
from gui.state.workspace import Workspace
from gui.widgets.controls import UndoPassedOn, column, described, row
from gui.widgets.number import NumberBox
from gui.widgets.text import ElidedLabel

_INVITATION = Text(0, 0, "Point at the canvas\nto see who votes there.", "faint")
_NO_VOTE = Chart((_INVITATION,), "The vote", show_axes=False)


class _Result(NamedTuple):
    fit: Fit
    plane: Plane
    errors: KErrors

    @property
    def k(self) -> int:
        return int(self.fit.facts["k"])


class ChooseK(LinkedInspector[_Result]):
    """Options: `largest`, the last k on the chart.

    Readings: `k`, `best_k`, `best_error`, `largest`; `training_error` and `cv_error` at the k in
    use, if it is on the chart; `voters` and `radius` while the canvas is pointed at.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.near: Neighbourhood | None = None
        self.curve = ChartView(workspace.worker, "Error against k")
        self.curve.setToolTip("Click or drag to use a k")
        self.curve.setCursor(Qt.CursorShape.PointingHandCursor)
        self.vote = ChartView(workspace.worker, "The vote under the mouse")
        self.k = NumberBox(decimals=0, prefix="k = ", minimum=1, maximum=MAX_ROWS)
        self.largest = NumberBox(decimals=0, prefix="up to ", minimum=5, maximum=MOST_K)
        self.largest.setValue(LARGEST_K)
        self.largest.setSingleStep(5)
        for box in (self.k, self.largest):
            box.refused.connect(workspace.document.message)
            UndoPassedOn(box)
        self.use_best = QPushButton("Use best k")
        described(self.k, "k in use", "How many nearest points vote.")
        described(self.largest, "Largest k", "The last k on the chart.")
        described(
            self.use_best, "Use best k", "The smallest k with the least cross-validated error."
        )
        self.summary = ElidedLabel()
        controls = row(self.k, self.use_best, (self.summary, 1), self.largest)
        lay_out(self.body, column(controls, (row((self.curve, 5), (self.vote, 2)), 1)))
        self._hovering = self.side_channel()
        self.curve.picked.connect(self._picked)
        self.k.valueChanged.connect(lambda k: self._use(round(k)))
        self.largest.valueChanged.connect(self.recompute)
        self.use_best.clicked.connect(self._use_best)
        workspace.overlays.hover_changed.connect(self._hover)

    def work(self, outcome: Outcome) -> Callable[[], _Result]:
        fit, largest, last = (
            outcome.fit,
            round(self.largest.value()),
            self.result and self.result.errors,
        )
        assert fit is not None
        return lambda: _Result(fit, outcome.plane, k_errors(fit, largest, last))

    def present(self, result: _Result) -> None:
        errors, k = result.errors, result.k
        self.curve.show_chart(k_chart(errors, k))
        if self.workspace.scheduler.is_current and not self.k.lineEdit().isModified():
            with QSignalBlocker(self.k):
                self.k.setValue(k)
        self.use_best.setEnabled(k != errors.curve.best)
        text = f"k = {k:,} is beyond the chart."
        if k <= len(errors.training):
            crossed = f"{percent(errors.curve.errors[k - 1])} ± {percent(errors.spread[k - 1])}"
            text = f"Error: {percent(errors.training[k - 1])} training, {crossed} cross-validated"
        self.summary.setText(text)
        self._hover()

    def _picked(self, x: float, _: float) -> None:
        if self.result is not None:
            self._use(min(max(round(x), 1), len(self.result.errors.training)))

    def _use_best(self) -> None:
        if self.result is not None:
            self._use(self.result.errors.curve.best)

    def _use(self, k: int) -> None:
        self.workspace.document.change_settings({"k": k}, merge="k")

    def _hover(self) -> None:
        position, result = self.workspace.overlays.hover, self.result
        if result is None or position is None:
            self._hovering.cancel()
            self._show_vote(None)
        else:
            work = partial(neighbourhood, result.fit, result.plane, position)
            self._hovering.request(work, self._show_vote, interrupt=False)

    def _show_vote(self, near: Neighbourhood | None) -> None:
        self.near = near
        if self.result is None:
            return
        model, sentences = self.result.fit.model, []
        if near is not None:
            sentences = near.remarks or [f"The ball's radius is {figure(near.distances[-1])}."]
        if model.classifier.strategy is not None:
            sentences.append("This tab shows the native vote.")
        self.vote.show_chart(replace(near.chart if near else _NO_VOTE, caption=" ".join(sentences)))
        self.annotate(Annotation(near.layers, follows_mouse=True) if near else Annotation())

    def charts(self) -> Sequence[Chart]:
        return [self.curve.chart]

    def configure(self, **options: object) -> None:
        if isinstance(largest := options.get("largest"), int):
            self.largest.setValue(largest)

    def readings(self) -> dict[str, float]:
        found: dict[str, float] = {"largest": self.largest.value()}
        if self.result is not None:
            errors, k = self.result.errors, self.result.k
            found |= {"k": k, "best_k": errors.curve.best, "best_error": errors.curve.errors.min()}
            if k <= len(errors.training):
                found["training_error"] = errors.training[k - 1]
                found["cv_error"] = errors.curve.errors[k - 1]
            if self.near is not None:
                found |= {"voters": len(self.near.rows), "radius": self.near.distances[-1]}
        return found
