"""The Projection tab: LDA's scatter matrices, its directions, and the classes along one."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.charts.chart import Chart
from engine.families.lda.projection import ELLIPSES, Projection, project
from engine.pipeline.outcome import Outcome
from gui.inspectors.linear import LinearInspector
from gui.plot.chart_view import ChartView
from gui.state.overlays import Annotation
from gui.state.workspace import Workspace
from gui.widgets.controls import Choice, column, row
from gui.widgets.formula import Formula
from gui.widgets.matrix import Matrix
from gui.widgets.text import ElidedLabel, tip


class ProjectionInspector(LinearInspector[Projection]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._index, worker = 0, workspace.worker
        self.directions = Choice(
            "Direction", "The Fisher direction that the points are projected on."
        )
        self.ellipses = Choice(
            "Ellipses",
            "Two standard deviations around each mean: the class's own, or the pooled ones, "
            "which LDA takes all classes to share.",
        )
        self.ellipses.offer(ELLIPSES, "own")
        self.note = ElidedLabel()
        self.histograms = ChartView(worker, "Each class's histogram along Fisher's direction")
        self.shares = ChartView(worker, "Each eigenvalue's share")
        self.within = Matrix(
            "Within-class scatter", "The scatter of points around their class means."
        )
        self.between = Matrix("Between-class scatter", "The scatter of the class means.")
        matrices = column(
            Formula(worker, "S W, within classes", [r"S_W \text{, within classes}"]),
            (self.within, 1),
            Formula(worker, "S B, between classes", [r"S_B \text{, between classes}"]),
            (self.between, 1),
        )
        matrices.setSpacing(1)
        controls = row(self.parts, self.directions, self.ellipses, (self.note, 1))
        charts = row((self.histograms, 9), (self.shares, 5))
        self._halves = row((column(controls, (charts, 1)), 8), (matrices, 3))
        self.lay_out(self._halves)
        self.directions.activated.connect(lambda index: self.configure(direction=index))
        self.ellipses.activated.connect(self._annotate)

    def work(self, outcome: Outcome) -> Callable[[], Projection]:
        subproblem, index = self.subproblem(outcome), self._index
        return lambda: project(subproblem(), index)

    def present(self, projection: Projection) -> None:
        self.show_parts(projection.subproblem)
        count, names = len(projection.fisher.directions), projection.subproblem.feature_names
        self.directions.offer({i: f"Direction {i + 1}" for i in range(count)}, projection.index)
        self._halves.setStretch(1, 3 if len(names) <= 2 else 6)
        self.note.setText(projection.note)
        self.note.setToolTip(tip(projection.note))
        self.histograms.show_chart(projection.histograms())
        self.shares.show_chart(projection.shares())
        full = np.array(max(np.abs(scatter).max() for scatter in projection.scatters))
        for matrix, scatter in zip((self.within, self.between), projection.scatters, strict=True):
            matrix.show_matrix(scatter, names, names, full)
        self._annotate()

    def _annotate(self) -> None:
        if self.result is not None:
            subproblem, layers = (
                self.result.subproblem,
                self.result.layers(self.ellipses.currentData()),
            )
            self.annotate(Annotation(layers, subproblem.outcome.data, focus=subproblem.focus))

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        return self.result.histograms(legend=True), self.result.shares()

    def configure(self, **options: object) -> None:
        """`direction`: counted from 0. `ellipses`: "own", "pooled" or "none". `part`: the binary
        model under a strategy.
        """
        if isinstance(index := options.get("direction"), int):
            self._index = max(index, 0)
        if options.get("ellipses") in ELLIPSES:
            self.ellipses.offer(ELLIPSES, options["ellipses"])
        super().configure(**options)
        self.recompute()

    def readings(self) -> dict[str, float]:
        """`direction`, `directions` (how many), its `J` and `share`, the `error` of its thresholds,
        the first `threshold` if any, `ellipses` (0 own, 1 pooled, 2 none), `singular` and `part`.
        """
        if (projection := self.result) is None:
            return {}
        fisher, projected = projection.fisher, projection.projected
        found = {
            "direction": projection.index,
            "directions": len(fisher.directions),
            "J": fisher.eigenvalues[projection.index],
            "share": fisher.shares[projection.index],
            "error": projected.error,
            "ellipses": self.ellipses.currentIndex(),
            "singular": fisher.singular,
            "part": projection.subproblem.part or 0,
        }
        if len(projected.thresholds):
            found["threshold"] = projected.thresholds[0]
        return {name: float(value) for name, value in found.items()}
