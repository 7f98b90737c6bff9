"""The confusion matrix, the rates of each class, and the ROC curves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox

from engine.charts.chart import Chart
from engine.core.errors import InputError
from engine.core.wording import counted
from engine.data.dataset import Dataset
from engine.insight.metrics import (
    BASES,
    Scorecard,
    confusion_chart,
    roc_chart,
    score_sheet,
    scorecard,
)
from engine.insight.sheet import figure, percent
from engine.pipeline.outcome import Outcome
from gui.inspectors.base import Inspector
from gui.inspectors.linked import lay_out
from gui.plot.chart_view import ChartView
from gui.state.overlays import Annotation
from gui.state.workspace import Workspace
from gui.widgets.confusion import ConfusionView
from gui.widgets.controls import column, described, push_button, row
from gui.widgets.table import TextTable
from gui.widgets.text import ElidedLabel, tip

_LOG_LOSS = (
    "Log-loss is the mean of −ln P(true class), in nats. It is infinite if any point's own class "
    "gets probability 0, as it can from a k-NN vote."
)


class _Result(NamedTuple):
    """`excuse` says why the card is not on the basis that was asked for."""

    data: Dataset
    card: Scorecard
    excuse: str = ""


class ScoresInspector(Inspector[_Result]):
    """Options: `basis` ("training", "test" or "cv"), and `cell` as (true, predicted) or None.

    Readings: `basis` (0, 1 or 2, in that order), `points`, `accuracy`, `log_loss`, `highlighted`
    (how many points), the means `precision`, `recall`, `f1` and `auc`, and those of each class,
    such as `recall_1`. Classes count from 0, among those with points.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.basis = described(QComboBox(), "Scored on", "Which predictions are scored.")
        for name, title in BASES.items():
            self.basis.addItem(title, name)
        self.summary, self.confusion = ElidedLabel(), ConfusionView()
        self.confusion.setToolTip("Click a cell to highlight its points")
        self.clear = push_button("Show all", self._show_all, "Drop the highlight.")
        self.table = TextTable("Scores by class")
        self.roc = ChartView(workspace.worker, "ROC curves")
        parts = row((self.confusion, 7), (self.table, 10), (self.roc, 8))
        lay_out(self.body, column(row(self.basis, (self.summary, 1), self.clear), (parts, 1)))
        self.basis.currentIndexChanged.connect(self.recompute)
        self.confusion.cell_chosen.connect(self._toggle)
        self.table.selectionModel().selectionChanged.connect(self._draw_choices)

    def work(self, outcome: Outcome) -> Callable[[], _Result]:
        fit, basis = outcome.fit, self.basis.currentData()
        assert fit is not None

        def score() -> _Result:
            try:
                return _Result(fit.data, scorecard(fit, basis))
            except InputError as error:
                # Refusing would hide the very control that chooses another basis.
                return _Result(fit.data, scorecard(fit, "training"), str(error))

        return score

    def present(self, result: _Result) -> None:
        card = result.card
        text = f"{counted(len(card.rows), 'point')} · accuracy {percent(card.accuracy)} · "
        if math.isnan(card.log_loss):
            text += "no log-loss: this model gives scores, not probabilities"
        else:
            text += f"log-loss {figure(card.log_loss)}"
        if card.impossible:
            text += f" ({card.impossible:,} got probability 0)"
        if result.excuse:
            text = f"These are training scores. {result.excuse}"
        self.summary.setText(text)
        self.summary.setToolTip(tip(f"{text}\n{_LOG_LOSS}"))
        if self.confusion.classes and card.classes != self.confusion.classes:
            self.confusion.set_chosen(None)
        self.confusion.show_matrix(card.matrix, card.classes)
        self.table.show_sheet(score_sheet(card))
        self._draw_choices()

    @property
    def _chosen_class(self) -> int | None:
        rows = self.table.selectionModel().selectedRows()
        return rows[0].row() - 1 if rows and rows[0].row() > 0 else None

    def _toggle(self, *cell: int) -> None:
        self.configure(cell=None if cell == self.confusion.chosen else cell)

    def _show_all(self) -> None:
        self.table.clearSelection()
        self.configure(cell=None)

    def _draw_choices(self) -> None:
        if self.result is None:
            return
        card, cell = self.result.card, self.confusion.chosen
        self.roc.show_chart(roc_chart(card, self._chosen_class))
        self.clear.setEnabled(cell is not None or self._chosen_class is not None)
        if cell is None or max(cell) >= len(card.classes):
            self.annotate()
            return
        rows, (true, predicted) = card.rows_in(*cell), (card.classes[i].name for i in cell)
        title = f"{counted(len(rows), 'point')} of {true} predicted as {predicted}"
        self.annotate(Annotation(data=self.result.data, focus=rows, title=title))

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        curves = roc_chart(self.result.card, self._chosen_class, legend=True)
        return [confusion_chart(self.result.card), replace(curves, equal_axes=True)]

    def configure(self, **options: object) -> None:
        if (index := self.basis.findData(options.get("basis"))) >= 0:
            self.basis.setCurrentIndex(index)
        match options.get("cell", self.confusion.chosen):
            case (int() as true, int() as predicted):
                self.confusion.set_chosen((true, predicted))
            case _:
                self.confusion.set_chosen(None)
        self._draw_choices()

    def readings(self) -> dict[str, float]:
        if self.result is None:
            return {}
        card, cell = self.result.card, self.confusion.chosen
        found = {
            "basis": list(BASES).index(card.basis),
            "points": len(card.rows),
            "accuracy": card.accuracy,
            "log_loss": card.log_loss,
            "highlighted": len(card.rows_in(*cell)) if cell else 0,
        }
        names = ("precision", "recall", "f1", "auc")
        for name, mean, rates in zip(names, card.means, card.rates.T, strict=True):
            found |= {name: mean, **{f"{name}_{i}": rate for i, rate in enumerate(rates)}}
        return {name: value for name, value in found.items() if not math.isnan(value)}
