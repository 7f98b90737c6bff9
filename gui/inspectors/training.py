"""The Training tab: the solver's iterations, alone or in a race."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QToolButton

from engine.charts.chart import Chart
from engine.insight.solvers.animation import Animation
from engine.insight.solvers.descent import MEASURES, Portion
from engine.insight.solvers.race import Race
from engine.insight.solvers.race_results import results_sheet, verdict
from engine.pipeline.outcome import Outcome
from gui.inspectors.replay import ReplayInspector
from gui.plot.chart_view import ChartView
from gui.state.workspace import Workspace
from gui.widgets.controls import ChoiceBox, check_box, column, described, text_button
from gui.widgets.layouts import flow, tiles
from gui.widgets.table import TextTable
from gui.widgets.text import button_text, label

_AGAINST = {measure: f"by {measure}" for measure in MEASURES}


class TrainingInspector(ReplayInspector[Race]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.racing = check_box("Race", self.recompute, "Run all four solvers from one start.")
        self.switches = {"race": self.racing}
        self.against = ChoiceBox(
            "Measure progress by",
            "Plot against iterations, passes over the data, or time. Iterations differ in cost.",
        )
        self.against.offer(_AGAINST, "iterations")
        self.animation = text_button("GIF…", "Export the run as an animated GIF", self._export)
        self.loss = ChartView(workspace.worker, "Loss at each step")
        self.norm = ChartView(workspace.worker, "Gradient norm at each step")
        self.weights = ChartView(workspace.worker, "Size of the weights at each step")
        self.table = TextTable("Where each solver stands")
        self.verdict = label(wrap=True)
        self.remedy = QToolButton()
        controls = self.usual_start, self.parts, self.racing, self.against, self.animation
        self.lay_out(
            column(
                flow((self.transport, 1), *controls),
                (tiles((self.loss, 1), (self.norm, 1), (self.weights, 1), (self.table, 1)), 1),
                flow((self.verdict, 1), self.remedy),
            )
        )
        self.against.activated.connect(lambda: self.recompute())
        self.remedy.clicked.connect(self._apply_remedy)
        for view in (self.loss, self.norm, self.weights):
            view.setToolTip("Click or drag to go to a step.")
            view.picked.connect(self._go_to)

    def work(self, outcome: Outcome, portion: Portion = "first") -> Callable[[], Race]:
        descent, start = self.playhead.descent(outcome), self.playhead.start
        racing, measure = self.racing.isChecked(), self.against.currentData()
        among = self.workspace.document.scope.values.get("solver")
        return lambda: Race(descent(), descent().runs(start, racing, among, portion), measure)

    def is_unfinished(self, race: Race) -> bool:
        return race.is_unfinished

    def more_work(self, outcome: Outcome, race: Race) -> Callable[[], Race]:
        return self.work(outcome, "more")

    def present(self, race: Race) -> None:
        notice = self.workspace.document.scope.vetted(verdict(race))
        self.verdict.setText(notice.text)
        self.remedy.setVisible(notice.remedy is not None)
        if notice.remedy is not None:
            described(self.remedy, notice.remedy.label).setText(button_text(notice.remedy.label))
        self.table.setVisible(len(race.runs) > 1)
        self.weights.setVisible(len(race.runs) == 1)
        self.show_race(race)

    def show_moment(self, race: Race, moment: int) -> None:
        for view, chart in zip((self.loss, self.norm), race.charts(moment, False), strict=True):
            view.show_chart(chart)
        if len(race.runs) > 1:
            self.table.show_sheet(results_sheet(race, moment))
        else:
            self.weights.show_chart(race.weight_chart(moment))

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        race, moment = self.result, self.transport.moment
        return [*race.charts(moment), *[race.weight_chart(moment)] * (len(race.runs) == 1)]

    def configure(self, **options: object) -> None:
        """`race`: true or false. `against`: "iterations", "passes" or "time". And the replay's."""
        if options.get("against") in _AGAINST:
            self.against.offer(_AGAINST, options["against"])
        super().configure(**options)

    def chosen_options(self) -> dict[str, object]:
        return super().chosen_options() | {"against": self.against.currentData()}

    def readings(self) -> dict[str, float]:
        """`race` (a flag), `against` (0 iterations, 1 passes, 2 time), and the replay's."""
        if (race := self.result) is None:
            return {}
        against = list(MEASURES).index(race.measure)
        return {**super().readings(), "race": float(len(race.runs) > 1), "against": float(against)}

    def _go_to(self, x: float, _: float) -> None:
        if self.result is not None:
            self.transport.go_to(self.result.moment_near(x))

    def _apply_remedy(self) -> None:
        if self.result is not None and (remedy := verdict(self.result).remedy):
            self.workspace.document.apply_remedy(remedy)

    def _export(self) -> None:
        from gui.files.figures import FigureExporter

        if self.result is not None:
            document, window = self.workspace.document, self.window()
            exporter = window.findChild(FigureExporter)
            exporter = exporter or FigureExporter(document, self.workspace.worker, window)
            exporter.export_animation(partial(Animation, self.result, document.view), aspect=2)
