"""The Loss surface tab: contours over two parameters, and each solver's path across them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout

from engine.charts.chart import Chart, Dots
from engine.features.plane import Bounds
from engine.insight.sheet import figure
from engine.insight.solvers.descent import Descent, Portion
from engine.insight.solvers.loss_surface import (
    Bowl,
    LossSurface,
    describe,
    loss_surface,
    newtons_bowl,
    surface_chart,
)
from engine.insight.solvers.race import Race
from engine.insight.solvers.race_results import verdict
from engine.pipeline.outcome import Outcome
from gui.inspectors.replay import ReplayInspector
from gui.plot.chart_view import ChartView
from gui.state.workspace import Workspace
from gui.widgets.controls import ChoiceBox, check_box, column, described, icon_button
from gui.widgets.layouts import flow, tiles
from gui.widgets.number import NumberBox
from gui.widgets.text import label

_FARTHEST_START = 999
_ZOOMS = (0.25, 8.0)
_MOST_LISTED = 400


class Paths(NamedTuple):
    surface: LossSurface
    race: Race
    frame: Bounds


def _pair_in(descent: Descent, wanted: tuple[int, int] | None) -> tuple[int, int]:
    fits = wanted and wanted[0] != wanted[1] and 0 <= min(wanted) <= max(wanted) < descent.loss.size
    return wanted if wanted and fits else descent.first_weights


class SurfaceInspector(ReplayInspector[Paths]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._pair: tuple[int, int] | None = None
        self._spot: tuple[float, float] | None = None
        self._zoom, self._keeps_frame = 1.0, False
        self._bowl: Bowl | None = None
        self.view = ChartView(workspace.worker, "Contours of the loss, with the solvers' paths")
        self.view.setToolTip("Click to start the solvers from there.")
        self.view.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.view.picked.connect(self._pick)
        self.axes: list[ChoiceBox] = []
        self.starts: list[NumberBox] = []
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        for index, way in enumerate(("Across", "Up")):
            axis = ChoiceBox(f"Parameter {way.lower()}", "A parameter, as the solver sees it.")
            start = NumberBox(singleStep=0.5)
            start.refused.connect(workspace.document.message)
            start.setRange(-_FARTHEST_START, _FARTHEST_START)
            described(start, f"Start {way.lower()}", "Where this parameter starts.")
            for place, widget in enumerate((label(way), axis, label("from"), start)):
                grid.addWidget(widget, index, place)
            axis.activated.connect(self._choose_pair)
            start.valueChanged.connect(self._type_start)
            self.axes.append(axis)
            self.starts.append(start)
        self.zoom_in = icon_button("magnify-plus-outline", "Zoom in", lambda: self._magnify(2))
        self.zoom_out = icon_button("magnify-minus-outline", "Zoom out", lambda: self._magnify(0.5))
        self.shows_bowl = check_box(
            "Newton's bowl",
            self.recompute,
            "The quadratic that Newton's method fits at this step. A full step goes to its lowest "
            "point.",
            checked=True,
        )
        self.where = label(wrap=True)
        self.note = label(wrap=True, faint=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.switches = {"bowl": self.shows_bowl}
        tools = flow(self.shows_bowl, self.usual_start, None, self.zoom_out, self.zoom_in)
        side = column(self.transport, self.where, grid, self.parts, tools, (self.note, 1))
        self.lay_out(tiles((self.view, 7), (side, 4)))

    def work(self, outcome: Outcome, portion: Portion = "first") -> Callable[[], Paths]:
        descent_of, start = self.playhead.descent(outcome), self.playhead.start
        wanted, spot, known = self._pair, self._spot, self.result
        keeps_frame = self._keeps_frame
        among = self.workspace.document.scope.values.get("solver")

        def paths() -> Paths:
            descent = descent_of()
            pair = _pair_in(descent, wanted)
            is_known = known and known.race.descent is descent and known.surface.pair == pair
            if known and is_known and not known.surface.is_rough:
                surface = known.surface
            else:
                surface = loss_surface(descent, pair, is_rough=descent.is_slow and not is_known)
            first = start if spot is None else surface.start_at(*spot)
            race = Race(descent, descent.runs(first, True, among, portion))
            is_kept = is_known and keeps_frame
            return Paths(surface, race, known.frame if known and is_kept else surface.frame(race))

        return paths

    def is_unfinished(self, paths: Paths) -> bool:
        return paths.surface.is_rough or paths.race.is_unfinished

    def more_work(self, outcome: Outcome, paths: Paths) -> Callable[[], Paths]:
        return self.work(outcome, "first" if paths.surface.is_rough else "more")

    def present(self, paths: Paths) -> None:
        surface, race, _ = paths
        self.details.cancel()
        self._bowl = None
        self.shows_bowl.setVisible("newton" in race.runs)
        first = race.own.thetas[0]
        if self._spot is not None and self.is_settled:
            if race.has_usual_start and any(self._spot):
                self.workspace.document.message.emit("The thresholds must start in rising order.")
            self._spot = None
            self.playhead.start = None if race.has_usual_start else tuple(first.tolist())
        names = race.descent.parameter_names
        listed = dict(enumerate(names[:_MOST_LISTED])) | {i: names[i] for i in surface.pair}
        for axis, start, index in zip(self.axes, self.starts, surface.pair, strict=True):
            axis.offer(listed, index)
            with QSignalBlocker(start):
                start.setValue(first[index])
        notice = verdict(race)
        words = notice.text if notice.kind == "diverged" else describe(surface)
        self.note.setText(f"Click to move the start, ○. {words}")
        self.show_race(race)

    def show_moment(self, race: Race, moment: int) -> None:
        loss = race.own.losses[race.index(race.own, moment)]
        self.where.setText(f"Loss {figure(loss, 4)}: {race.title(moment)}")
        if self.result is None:
            return
        self._show_bowl(self._bowl)
        if self.shows_bowl.isChecked() and "newton" in race.runs:
            newton, pair = race.runs["newton"], self.result.surface.pair
            theta = newton.thetas[race.index(newton, moment)]
            is_known = self._bowl and np.array_equal(self._bowl.at, theta[list(pair)])
            if self.details.job or not is_known:
                work = partial(newtons_bowl, race.descent.loss, theta, pair)
                self.details.request(work, self._show_bowl, interrupt=False)

    def _show_bowl(self, bowl: Bowl | None) -> None:
        self._bowl = bowl
        if self.result is not None:
            self.view.show_chart(replace(self.charts()[0], caption=""))

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        surface, race, frame = self.result
        bounds = surface.zoomed(frame, self._zoom)
        return [surface_chart(surface, race, self.transport.moment, bounds, self._bowl)]

    def configure(self, **options: object) -> None:
        """`start`: a spot (across, up) of the surface, or None for the usual start. `pair`: the
        two entries of θ on the axes, counted from 0. `zoom`: from 0.25 to 8. `bowl`: true or false.
        And the replay's.
        """
        if isinstance(pair := options.get("pair"), Sequence):
            self._pair = int(pair[0]), int(pair[1])
        if isinstance(zoom := options.get("zoom"), int | float):
            self._zoom = float(np.clip(zoom, *_ZOOMS))
        if "start" in options:
            self._spot, self._keeps_frame = None, bool(options.get("keeps_frame"))
            if isinstance(start := options["start"], Sequence) and len(start) == 2:
                self._mark_start(*map(float, start))
                del options["start"]
        super().configure(**options)

    def chosen_options(self) -> dict[str, object]:
        spot = self._spot
        if spot is None and self.playhead.start is not None and self.result is not None:
            across, up = self.result.race.own.thetas[0, list(self.result.surface.pair)].tolist()
            spot = across, up
        return super().chosen_options() | {"pair": self._pair, "zoom": self._zoom, "start": spot}

    def readings(self) -> dict[str, float]:
        """`start_x`, `start_y`, `optimum_x`, `optimum_y`, `lowest_loss`, the lowest point of
        Newton's bowl as `bowl_x` and `bowl_y`, and the replay's.
        """
        if self.result is None:
            return {}
        surface, race, _ = self.result
        values = *race.own.thetas[0, list(surface.pair)], *surface.centre, surface.lowest
        names = "start_x", "start_y", "optimum_x", "optimum_y", "lowest_loss"
        found = dict(zip(names, map(float, values), strict=True))
        if self._bowl is not None:
            found["bowl_x"], found["bowl_y"] = self._bowl.lowest.tolist()
        return super().readings() | found

    def _mark_start(self, x: float, y: float) -> None:
        """At once, as the runs take a moment."""
        self._spot = x, y
        if self.result is not None:
            chart = replace(self.charts()[0], caption="")
            mark = Dots(np.array([x]), np.array([y]), "ink", "halo", 8)
            self.view.show_chart(replace(chart, layers=(*chart.layers, mark)))

    def _pick(self, x: float, y: float) -> None:
        """The view must not move under the mouse."""
        self.configure(start=(x, y), keeps_frame=True)

    def _type_start(self) -> None:
        self.configure(start=[start.value() for start in self.starts])

    def _choose_pair(self) -> None:
        """Choosing the other axis's parameter swaps the two."""
        pair = [axis.currentData() for axis in self.axes]
        if self.result is not None:
            self.configure(pair=self.result.surface.pair[::-1] if pair[0] == pair[1] else pair)

    def _magnify(self, factor: float) -> None:
        self.configure(zoom=self._zoom * factor)
