"""The Turn the axis tab: choose a direction by hand, and see how well it separates the classes."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QToolButton

from engine.charts.chart import Chart
from engine.families.lda.axis import SNAPS, TurnedAxis, turned_axis
from engine.families.lda.projected_histograms import ProjectedHistograms
from engine.pipeline.outcome import Outcome
from gui.core import theme
from gui.inspectors.linear import LinearInspector
from gui.plot.chart_view import ChartView
from gui.state.overlays import Annotation
from gui.state.workspace import Workspace
from gui.widgets.controls import column, described, row, text_button
from gui.widgets.number import NumberBox
from gui.widgets.text import label

_SNAP_HELP = {
    "fisher": "Fisher's direction, where J is highest.",
    "principal": "The first principal component: the widest direction, with classes ignored.",
    "means": "The difference of the two means or, with more, the way that the means spread most.",
}


class AxisInspector(LinearInspector[tuple[TurnedAxis, ProjectedHistograms]]):
    """While `snap` names one of the angles, the axis follows it as the points change."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.angle = 0.0
        self.snap: str | None = None
        self.projected: ProjectedHistograms | None = None
        help = "The axis's angle. You can also drag the round handle on the canvas."
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(180)
        self.box = NumberBox(maximum=180, decimals=1, suffix="°")
        self.box.setWrapping(True)
        self.box.refused.connect(workspace.document.message)
        for control, name in ((self.slider, "Angle slider"), (self.box, "Angle")):
            described(control, name, help)
        self.slider.valueChanged.connect(self._turn)
        self.box.valueChanged.connect(self._turn)
        self.buttons: dict[str, QToolButton] = {}
        for snap, style in SNAPS.items():
            snap_to = partial(self.configure, snap=snap)
            button = text_button(style.name, f"Snap to {style.name}", snap_to, _SNAP_HELP[snap])
            button.setCheckable(True)
            button.setIcon(theme.class_icon(style))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            self.buttons[snap] = button
        self.histograms = ChartView(workspace.worker, "Each class's histogram along the axis")
        self.curve = ChartView(workspace.worker, "Fisher's criterion against the angle")
        self.curve.setToolTip(
            "J(w) is the scatter between classes over that within. Click to turn."
        )
        self.curve.picked.connect(lambda x, _: self._turn(min(max(x, 0), 180)))
        workspace.overlays.handle_moved.connect(self._drag)
        snaps = label("  Snap to"), *self.buttons.values()
        controls = row(self.parts, label("Angle"), (self.slider, 1), self.box, *snaps)
        self.lay_out(column(controls, (row((self.histograms, 1), (self.curve, 1)), 1)))

    def work(self, outcome: Outcome) -> Callable[[], tuple[TurnedAxis, ProjectedHistograms]]:
        subproblem, angle, snap = self.subproblem(outcome), self.angle, self.snap

        def first_look() -> tuple[TurnedAxis, ProjectedHistograms]:
            table = turned_axis(subproblem())
            return table, table.projected(angle if snap is None else table.snaps[snap])

        return first_look

    def present(self, result: tuple[TurnedAxis, ProjectedHistograms]) -> None:
        self.show_parts(result[0].subproblem)
        self.details.cancel()
        self._show_shadows(*result)
        self._show_axis()

    def _show_axis(self) -> None:
        if self.result is None:
            return
        table = self.result[0]
        angle = self.angle = self.angle if self.snap is None else table.snaps[self.snap]
        shown = angle if 0 <= angle <= 180 else angle % 180
        with QSignalBlocker(self.slider), QSignalBlocker(self.box):
            self.slider.setValue(round(shown))
            self.box.setValue(shown)
        for snap, button in self.buttons.items():
            button.setChecked(snap == self.snap)
        self.curve.show_chart(table.curve(shown))
        subproblem, handle = table.subproblem, table.handle(angle)
        self.annotate(
            Annotation(
                table.layers(angle), subproblem.outcome.data, focus=subproblem.focus, handle=handle
            )
        )
        show = partial(self._show_shadows, table)
        self.details.request(partial(table.projected, angle), show, interrupt=False)

    def _show_shadows(self, table: TurnedAxis, projected: ProjectedHistograms) -> None:
        self.projected = projected
        self.histograms.show_chart(table.histograms(projected))

    def _turn(self, angle: float) -> None:
        self.angle, self.snap = angle, None
        self._show_axis()

    def _drag(self, u: float, v: float) -> None:
        if self.result is not None:
            self._turn(self.result[0].angle_towards(u, v))

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        assert self.projected is not None
        table = self.result[0]
        return table.histograms(self.projected, legend=True), table.curve(self.angle % 180, True)

    def configure(self, **options: object) -> None:
        """`angle`: in degrees. `snap`: "fisher", "principal" or "means". `part`: the binary model
        under a strategy.
        """
        if isinstance(angle := options.get("angle"), int | float):
            self._turn(float(angle))
        if (snap := options.get("snap")) in SNAPS:
            self.snap = str(snap)
            self._show_axis()
        super().configure(**options)

    def readings(self) -> dict[str, float]:
        """`angle` (from 0 to 180), its `J`, `best_J`, `J_share` (the one over the other), the
        `error` of thresholds on the axis, and `part`. For each snap, such as Fisher's:
        `fisher_angle`, and `fisher_gap`, the degrees from the axis to it.
        """
        if self.result is None or self.projected is None:
            return {}
        table = self.result[0]
        now, best = table.criterion([self.angle, table.snaps["fisher"]])
        found = {"angle": self.angle % 180, "J": now, "best_J": best, "error": self.projected.error}
        found |= {"J_share": now / best if best else 1, "part": table.subproblem.part or 0}
        for snap, angle in table.snaps.items():
            found[f"{snap}_angle"] = angle
            found[f"{snap}_gap"] = abs((self.angle - angle + 90) % 180 - 90)
        return {name: float(value) for name, value in found.items()}
