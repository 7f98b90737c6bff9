"""The multi-class strategies side by side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.charts.chart import Chart
from engine.insight.multiclass.strategy_costs import (
    MEANINGS,
    VARIANTS,
    Cost,
    Shares,
    cost_charts,
    cost_sheet,
    costs,
    measure_next,
    sample_remark,
    shares_chart,
    variant_of,
)
from engine.insight.sheet import chance
from engine.pipeline.outcome import Outcome
from engine.regions.compute import compute_regions
from gui.inspectors.linked import LinkedInspector
from gui.plot.chart_view import ChartView
from gui.state.workspace import Workspace
from gui.widgets.controls import column
from gui.widgets.layouts import tiles
from gui.widgets.table import TextTable
from gui.widgets.text import label


class _Costs(NamedTuple):
    outcome: Outcome
    costs: dict[str, Cost]

    @property
    def used(self) -> str:
        return variant_of(self.outcome.settings)


class StrategiesInspector(LinkedInspector[_Costs]):
    """The shares are counted on the canvas's own pixels. There are no options.

    Readings, for the strategy in use: `models`, `rows`, `stored`, `fit_seconds`,
    `predict_seconds`, and the shares `unclaimed`, `contested`, `tied` and their sum `ambiguous`.
    Each is also given for every strategy: `rows_native`, `rows_ovr`, `rows_ovr_short`, `rows_ovo`.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shares: dict[str, Shares] = {}
        self.table, self.text = TextTable("The strategies side by side"), label(wrap=True)
        self.plot = ChartView(workspace.worker, "Share of the view")
        self.lay_out(column((tiles((self.table, 3), (self.plot, 1)), 1), self.text))
        self._counting, self._recount = self.side_channel(), self.paced(self._count, 200)
        self.table.row_chosen.connect(self._use)
        workspace.scheduler.frame_changed.connect(self._frame_changed)

    def work(self, outcome: Outcome) -> Callable[[], _Costs]:
        fit = outcome.fit
        assert fit is not None
        # In a drag, no result lasts long enough to be added to.
        gradually = not self.workspace.document.in_gesture
        return lambda: _Costs(outcome, costs(fit, gradually))

    def is_unfinished(self, result: _Costs) -> bool:
        return not all(cost.model for cost in result.costs.values())

    def more_work(self, outcome: Outcome, result: _Costs) -> Callable[[], _Costs]:
        fit = outcome.fit
        assert fit is not None
        return lambda: _Costs(outcome, measure_next(fit, result.costs))

    def present(self, result: _Costs) -> None:
        if not self.workspace.document.in_gesture:
            self._counting.cancel()
            self.shares = {}
        self._show_shares(self.shares)
        self._recount.ask()

    def _frame_changed(self) -> None:
        if self.result is not None:
            self._recount.ask()

    def _count(self, result: _Costs) -> None:
        frame = self.workspace.scheduler.frame
        if not frame.final or (drawn := frame.regions) is None or self.is_unfinished(result):
            return
        is_drawn = frame.scene.model is result.outcome.model

        def count(name: str) -> Shares:
            if not VARIANTS[name].ambiguities:
                return dict.fromkeys(MEANINGS, 0.0)
            if is_drawn and name == result.used:
                return drawn.shares()
            model = result.outcome.model if name == result.used else result.costs[name].model
            assert model is not None
            return compute_regions(model, result.outcome.plane, drawn.viewport).shares()

        self.ask(
            self._counting, lambda: {name: count(name) for name in VARIANTS}, self._show_shares
        )

    def _show_shares(self, shares: dict[str, Shares]) -> None:
        assert self.result is not None
        self.shares, used = shares, self.result.used
        self.table.show_sheet(cost_sheet(self.result.costs, shares, used))
        self.plot.show_chart(shares_chart(shares[used]) if shares else Chart((), show_axes=False))
        sentences = [
            f"{chance(shares[used][kind]) if shares else '…'} of the view is "
            f"{kind.name.lower()}: {MEANINGS[kind][0].lower()}{MEANINGS[kind][1:]}"
            for kind in VARIANTS[used].ambiguities
        ]
        native = "One model for all classes leaves nothing ambiguous. Click a strategy to use it."
        remark = sample_remark(self.result.costs)
        self.text.setText(f"{' '.join(sentences) or native} {remark}".strip())

    def _use(self, index: int) -> None:
        self.table.clearSelection()
        self.workspace.document.change_settings(list(VARIANTS.values())[index].changes)

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        return cost_charts(self.result.costs, self.shares)

    def readings(self) -> dict[str, float]:
        found: dict[str, float] = {}
        for name, cost in self.result.costs.items() if self.result else ():
            own: dict[str, float] = {"models": cost.models, "rows": cost.rows}
            if cost.model is not None:
                own |= {"stored": cost.stored, "fit_seconds": cost.fit_seconds}
                own |= {"predict_seconds": cost.predict_seconds}
            if name in self.shares:
                shares = {kind.name.lower(): self.shares[name][kind] for kind in MEANINGS}
                own |= {**shares, "ambiguous": sum(shares.values())}
            found |= {f"{measure}_{name}": value for measure, value in own.items()}
            if self.result and name == self.result.used:
                found |= own
        return found
