"""The confusion matrix, the rates of each class, and the ROC and precision curves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox

from engine.charts.chart import Chart
from engine.core.errors import InputError
from engine.core.wording import counted, percent
from engine.insight.bars import short
from engine.insight.scores.metrics import (
    BASES,
    Scorecard,
    confusion_chart,
    roc_chart,
    score_sheet,
    scorecard,
)
from engine.insight.scores.tradeoff import SortedScores, rates_sheet, tradeoff_charts
from engine.insight.sheet import figure
from engine.pipeline.outcome import Outcome
from engine.pipeline.training import Fit
from gui.inspectors.base import Inspector
from gui.plot.chart_view import ChartView
from gui.state.overlays import Annotation
from gui.state.threshold import ThresholdDrag
from gui.state.workspace import Workspace
from gui.widgets.confusion import ConfusionView
from gui.widgets.controls import column, described, push_button
from gui.widgets.layouts import flow, tiles
from gui.widgets.table import TextTable
from gui.widgets.text import label, tip

# On more numbers than this, a sample is scored before all the points are.
_MANY_CELLS, _FIRST_ROWS = 500_000, 500
_LOG_LOSS = (
    "Log-loss is the mean of −ln P(true class), in nats. It is infinite if any point's own class "
    "gets probability 0, as it can from a k-NN vote."
)


class _Scored(NamedTuple):
    """`excuse` says why the card is not on the basis that was asked for."""

    fit: Fit
    card: Scorecard
    excuse: str = ""
    is_whole: bool = True


def _scored(fit: Fit, basis: str) -> _Scored:
    try:
        return _Scored(fit, scorecard(fit, basis))
    except InputError as error:
        # Refusing would hide the very control that chooses another basis.
        return _Scored(fit, scorecard(fit, "training"), str(error))


def _first_look(fit: Fit, basis: str) -> _Scored:
    shown = "test" if basis == "test" and fit.is_test.any() else "training"
    excuse = "Cross-validation is under way." * (basis == "cv")
    return _Scored(fit, scorecard(fit, shown, _FIRST_ROWS), excuse, is_whole=False)


class ScoresInspector(Inspector[_Scored]):
    """Options: `basis` ("training", "test" or "cv"), and `cell` as (true, predicted) or None.

    Readings: `basis` (0, 1 or 2, in that order), `points`, `accuracy`, `log_loss`, `highlighted`
    (how many points), the means `precision`, `recall`, `f1` and `auc`, and those of each class,
    such as `recall_1`. Classes count from 0, among those with points. Also `baseline`.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.basis = described(QComboBox(), "Scored on", "Which predictions are scored.")
        for name, title in BASES.items():
            self.basis.addItem(title, name)
        self.summary, self.confusion = label(wrap=True), ConfusionView()
        self.confusion.setToolTip("Click a cell to highlight its points")
        self.clear = push_button("Show all", self._show_all, "Drop the highlight.")
        self.table = TextTable("Scores by class", may_turn=False)
        self.roc = ChartView(workspace.worker, "ROC curves")
        self.precision = ChartView(workspace.worker, "Precision against recall")
        self._parts = parts = tiles(self.confusion, self.table, self.roc, self.precision)
        self._drag = ThresholdDrag(workspace.document, self)
        for view, nearest in (
            (self.roc, SortedScores.threshold_on_roc),
            (self.precision, SortedScores.threshold_on_precision),
        ):
            view.held.connect(self._drag.hold)
            view.picked.connect(partial(self._pick, nearest))
        self.lay_out(column(flow(self.basis, (self.summary, 1), self.clear), (parts, 1)))
        self.basis.currentIndexChanged.connect(self.recompute)
        self.confusion.cell_chosen.connect(self._toggle)
        self.table.selectionModel().selectionChanged.connect(self._draw_choices)

    def work(self, outcome: Outcome) -> Callable[[], _Scored]:
        fit, basis, known = outcome.fit, self.basis.currentData(), self.result
        assert fit is not None
        # Scores that only a threshold has changed are there at once.
        is_known = known and known.is_whole and known.fit.model.classifier is fit.model.classifier
        is_kept = is_known and known and (known.card.basis == basis or known.excuse)
        is_slow = fit.data.points.size > _MANY_CELLS and not is_kept
        return partial(_first_look if is_slow else _scored, fit, basis)

    def is_unfinished(self, result: _Scored) -> bool:
        return not result.is_whole

    def more_work(self, outcome: Outcome, result: _Scored) -> Callable[[], _Scored]:
        assert outcome.fit is not None
        return partial(_scored, outcome.fit, self.basis.currentData())

    def _pick(
        self, nearest: Callable[[SortedScores, float, float], float], x: float, y: float
    ) -> None:
        if self.result is not None and (by_score := self.result.card.by_score) is not None:
            self._drag.choose(nearest(by_score, x, y))
            self.present(self.result)

    @property
    def _card(self) -> Scorecard:
        """In a drag, the numbers follow the mouse without waiting for the worker."""
        assert self.result is not None
        return self.result.card.previewed(self.workspace.document.settings.threshold)

    def present(self, result: _Scored) -> None:
        card, is_pair = self._card, len(result.card.classes) == 2
        text = (
            f"{counted(len(card.rows), 'point')} · accuracy {percent(card.accuracy)} (always "
            f"“{short(card.classes[card.commonest].name)}”: {percent(card.baseline)}) · "
        )
        if math.isnan(card.log_loss):
            text += "no log-loss: this model gives scores, not probabilities"
        else:
            text += f"log-loss {figure(card.log_loss)}"
        if card.impossible:
            text += f" ({card.impossible:,} got probability 0)"
        if result.excuse:
            text = f"These are training scores. {result.excuse}"
        if not result.is_whole:
            text = f"Working… For now, from a sample: {text}"
        self.summary.setText(text)
        self.summary.setToolTip(tip(_LOG_LOSS))
        if self.confusion.classes and card.classes != self.confusion.classes:
            self.confusion.set_chosen(None)
        self.confusion.show_matrix(card.matrix, card.classes)
        self.table.show_sheet(
            rates_sheet(card.matrix, card.classes) if is_pair else score_sheet(card)
        )
        self.precision.setVisible(is_pair)
        for index, share in enumerate((9, 8, 11, 11) if is_pair else (8, 10, 8, 0)):
            self._parts.setStretch(index, share)
        for view in (self.roc, self.precision):
            view.setToolTip("" if card.by_score is None else "Click or drag to set the threshold")
        self._draw_choices()

    @property
    def _chosen_class(self) -> int | None:
        rows = self.table.selectionModel().selectedRows()
        is_by_class = len(self.confusion.classes) > 2
        return rows[0].row() - 1 if is_by_class and rows and rows[0].row() > 0 else None

    def _toggle(self, *cell: int) -> None:
        self.configure(cell=None if cell == self.confusion.chosen else cell)

    def _show_all(self) -> None:
        self.table.clearSelection()
        self.configure(cell=None)

    def _draw_choices(self) -> None:
        if self.result is None:
            return
        card, cell = self.result.card, self.confusion.chosen
        for view, chart in zip((self.roc, self.precision), self._curves(), strict=False):
            view.show_chart(chart)
        self.clear.setEnabled(cell is not None or self._chosen_class is not None)
        if cell is None or max(cell) >= len(card.classes):
            self.annotate()
            return
        rows, (true, predicted) = card.rows_in(*cell), (card.classes[i].name for i in cell)
        title = f"{counted(len(rows), 'point')} of {true} predicted as {predicted}"
        self.annotate(Annotation(data=self.result.fit.data, focus=rows, title=title))

    def _curves(self, in_figure: bool = False) -> Sequence[Chart]:
        card = self._card
        if len(card.classes) > 2:
            return [roc_chart(card, self._chosen_class, legend=in_figure)]
        can_move = card.by_score is not None and not in_figure
        return tradeoff_charts(card.curves[1], card.matrix, card.classes[1], can_move)

    def charts(self) -> Sequence[Chart]:
        curves = (replace(chart, equal_axes=True) for chart in self._curves(in_figure=True))
        return [confusion_chart(self._card), *curves]

    def configure(self, **options: object) -> None:
        if (index := self.basis.findData(options.get("basis"))) >= 0:
            self.basis.setCurrentIndex(index)
        match options.get("cell", self.confusion.chosen):
            case (int() as true, int() as predicted):
                self.confusion.set_chosen((true, predicted))
            case _:
                self.confusion.set_chosen(None)
        self._draw_choices()

    def chosen_options(self) -> dict[str, object]:
        return {"basis": self.basis.currentData(), "cell": self.confusion.chosen}

    def readings(self) -> dict[str, float]:
        if self.result is None:
            return {}
        card, cell = self.result.card, self.confusion.chosen
        found = {
            "basis": list(BASES).index(card.basis),
            "points": len(card.rows),
            "accuracy": card.accuracy,
            "baseline": card.baseline,
            "log_loss": card.log_loss,
            "highlighted": len(card.rows_in(*cell)) if cell else 0,
        }
        names = ("precision", "recall", "f1", "auc")
        for name, mean, rates in zip(names, card.means, card.rates.T, strict=True):
            found |= {name: mean, **{f"{name}_{i}": rate for i, rate in enumerate(rates)}}
        return {name: value for name, value in found.items() if not math.isnan(value)}
