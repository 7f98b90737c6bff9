"""The By hand tab: the user's own line beside the best, and a solver that carries on from it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.charts.chart import Chart, Layer, Text
from engine.charts.scene import scene_chart
from engine.core.errors import InputError
from engine.core.typed_numbers import typed_number
from engine.features.plane import Position
from engine.insight.hand.fit import HandFit, Tally
from engine.insight.hand.line import HandLine, LineInView
from engine.insight.hand.objective import SolverObjective
from engine.insight.sheet import as_cell
from engine.insight.solvers.race import Race
from engine.insight.solvers.race_results import verdict
from engine.insight.subproblem import subproblem_of
from engine.pipeline.outcome import Outcome
from gui.core.theme import magnification
from gui.inspectors.linked import canvas_bounds
from gui.inspectors.replay import ReplayInspector
from gui.plot.chart_view import ChartView
from gui.state.overlays import Annotation, Handle
from gui.state.workspace import Workspace
from gui.widgets.controls import column, described, holder, row, text_button
from gui.widgets.layouts import flow, tiles
from gui.widgets.number import NumberField
from gui.widgets.table import TextTable
from gui.widgets.text import label

_LINE_OPTIONS = "through", "angle", "steepness"
# In pixels: a handle this near to a point may cover its cost.
_COST_REACH = 60
_FIELDS = {
    "across": ("Across", "Where the middle handle is, across the canvas."),
    "up": ("Up", "Where the middle handle is, up the canvas."),
    "angle": ("Angle", "In degrees: the way to the second class. 0 is right, and 90 is up."),
    "steepness": ("Steepness", "How fast the score rises with the distance from the line."),
}


def _clear_of(handles: Sequence[Handle], view: LineInView, layer: Layer) -> Layer:
    """A cost near a handle is written on the far side of its point."""
    if not isinstance(layer, Text):
        return layer
    offsets = np.subtract([each.position for each in handles], (layer.x, layer.y)) / view.pixel
    across, up = min(offsets, key=lambda offset: math.hypot(*offset))
    if math.hypot(across, up) > _COST_REACH * magnification():
        return layer
    x, y = layer.anchor
    return replace(layer, anchor=(1 - x if across > 0 else x, 1 - y if up > 0 else y))


class HandInspector(ReplayInspector[HandFit]):
    """While it `carries_on`, the canvas shows the solver's step or the best model."""

    # These come with the first result, and outlast it. `_own` is the tally of the user's `line`.
    fit: HandFit
    line: HandLine
    _own: Tally

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.carries_on = self._was_moved = self._has_line = False
        self._asked: dict[str, Any] = {}
        self._step: Tally | None = None
        self._bounds = canvas_bounds(workspace)
        self.fields: dict[str, NumberField] = {}
        self._entries: dict[str, QWidget] = {}
        for key, (name, help) in _FIELDS.items():
            field = self.fields[key] = NumberField(name, [0], typed_number, slider=False)
            described(field.box, name, help)
            field.chosen.connect(partial(self._typed, key))
            field.refused.connect(workspace.document.message)
            self._entries[key] = holder(row(label(name), field, spacing=4))
        self.swap = text_button("Swap sides", "Swap sides", self._swap, "Swap the classes' sides.")
        self.reset = text_button("Reset", "Reset", self._reset, "Put the line where it began.")
        self.carry_on = text_button("", "", self._toggle)
        self.table = TextTable("Your line beside the best")
        self.view = ChartView(workspace.worker, "Each point's cost against its score")
        self.note = label(wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        buttons = flow(self.carry_on, self.swap, self.reset, None)
        side = column(
            self.parts, flow(*self._entries.values(), None), buttons, self.transport, (self.note, 1)
        )
        self.lay_out(tiles((side, 5), (self.table, 5), (self.view, 4), spacing=8))
        workspace.scheduler.frame_changed.connect(self._follow_view)

    def work(self, outcome: Outcome) -> Callable[[], HandFit]:
        part = self.playhead.part
        return lambda: HandFit(subproblem_of(outcome, part))

    def present(self, fit: HandFit) -> None:
        first = fit.first_line()
        if not (self._has_line and fit.keeps_line_of(self.fit)):
            self.line = first
            self._was_moved &= bool(self._asked)
        # An option that is None goes back to its first value.
        usual = tuple(first.through), first.angle(fit.unit), first.steepness(fit.unit)
        asked = {
            name: value if self._asked[name] is None else self._asked[name]
            for name, value in zip(_LINE_OPTIONS, usual, strict=True)
            if name in self._asked
        }
        self.fit, self._asked, self._has_line = fit, {}, True
        self.show_parts(fit.subproblem)
        for key in ("up", "angle"):
            self._entries[key].setHidden(fit.plane.is_line)
        self._show_line(self._changed(fit, self.line, asked))

    def _changed(self, fit: HandFit, line: HandLine, changes: dict[str, Any]) -> HandLine:
        try:
            return fit.changed(line, **changes) if changes else line
        except InputError as error:
            self.workspace.document.message.emit(str(error))
            return line

    def _show_line(self, line: HandLine) -> None:
        fit = self.fit
        self.line, self._own, self._step, self.race = line, fit.tally(line), None, None
        self.details.cancel()
        objective = fit.objective
        if has_solver := isinstance(objective, SolverObjective):
            start = objective.start(fit.weights(line))
            if self._was_moved or self.carries_on:
                self.playhead.start = start
            if self.carries_on:
                descent = self.playhead.descent(fit.subproblem.outcome)
                self.details.request(
                    lambda: Race(descent(), descent().runs(start, False)), self.show_race
                )
        text, help = "Show the best", "Show the fitted model under your line."
        if self.carries_on:
            text, help = "Back to your line", "Show your own model again."
        elif has_solver:
            text, help = "Let the solver go on", "Play the solver's steps, starting from your line."
        described(self.carry_on, text, help).setText(text)
        self.transport.setVisible(has_solver and self.carries_on)
        self._show_fields(fit, line)
        self._draw()

    def _show_fields(self, fit: HandFit, line: HandLine) -> None:
        """The arrow keys step through round numbers near each value."""
        view, steepness = self._in_view(), line.steepness(fit.unit)
        steps = [10.0 ** round(math.log10(5 * size)) for size in view.pixel] + [5.0]
        values = *line.through, line.angle(fit.unit)
        for key, value, step in zip(_FIELDS, values, steps, strict=False):
            self.fields[key].set_stops([(round(value / step) + n) * step for n in range(-11, 12)])
            self.fields[key].set_value(round(float(value), 1 - math.floor(math.log10(step))) + 0.0)
        power = 10.0 ** math.floor(math.log10(steepness))
        stops = 0.7, 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 7, 10
        self.fields["steepness"].set_stops([float(f"{stop * power:.3g}") for stop in stops])
        self.fields["steepness"].set_value(float(f"{steepness:.3g}"))
        per = "standard deviation" if fit.is_standardised else "unit of the axes"
        described(
            self.fields["steepness"].box, "Steepness", f"{_FIELDS['steepness'][1]} Per {per}."
        )

    def _in_view(self) -> LineInView:
        picture = self.workspace.scheduler.frame.picture
        bounds = self._bounds = canvas_bounds(self.workspace)
        pixel = np.array([bounds.width, bounds.height])
        if picture is not None:
            viewport = picture.target.viewport
            pixel *= picture.target.ratio / np.array([viewport.width, viewport.height])
        return LineInView(self.line, self.fit.objective.level, bounds, pixel)

    def _follow_view(self) -> None:
        if self.result is not None and self._bounds != canvas_bounds(self.workspace):
            self._draw()

    def _show_step(self, race: Race) -> None:
        """A step's costs take a pass over the data, so the step is drawn once they are known."""
        if (fit := self.result) is not None and isinstance(fit.objective, SolverObjective):
            weights = fit.objective.weights_at(race.theta(self.transport.moment))
            self.details.request(partial(fit.tally_of, weights), self._show_tally, interrupt=False)

    def _show_tally(self, tally: Tally) -> None:
        self._step = tally
        self._draw()

    @property
    def _shown(self) -> Tally:
        """Of the model on the canvas."""
        if self.carries_on and not isinstance(self.fit.objective, SolverObjective):
            return self.fit.best
        return self._step or self._own

    def _annotation(self) -> Annotation:
        fit = self.fit
        view, race, moment = self._in_view(), self.race, self.transport.moment
        handles = self._handles(fit, view)
        layers = list(fit.line_layers(view, not self.carries_on))
        layers += (_clear_of(handles, view, layer) for layer in fit.cost_layers(self._shown))
        if race is not None and self._step is not None:
            model, title = race.descent.model_at(race.theta(moment)), race.title(moment)
            layers += race.boundaries(moment)
        elif self._shown is fit.best:
            model, title = None, "The best model"
        else:
            model, title = fit.objective.model(fit.weights(self.line)), "Your model"
        return Annotation(
            tuple(layers),
            fit.subproblem.outcome.data,
            model,
            title,
            fit.subproblem.focus,
            handles,
            hides_marks=True,
            outlasts_edits=not self.carries_on,
        )

    def _handles(self, fit: HandFit, view: LineInView) -> tuple[Handle, ...]:
        """Each drag works from the line as it was when the handle was taken."""

        def handle(
            icon: str, change: Callable[[Position], HandLine], score: float, arms: float
        ) -> Handle:
            track = None if arms and not score else view.contour(score, "", 0)
            return Handle(view.spot(score, arms), lambda to: self._move(change(to)), icon, track)

        side, level = view.angle_handle_side, view.level
        move = handle("cursor-move", view.moved, 0, 0)
        steepen = [
            handle("arrow-expand", partial(view.steepened, score=score), score, -0.6 * side)
            for score in (level, -level)
        ]
        turn = handle("rotate-right", partial(view.turned, unit=fit.unit), 0, side)
        return move, *steepen * (not self.carries_on), *[turn] * (not fit.plane.is_line)

    def _draw(self) -> None:
        fit = self.fit
        self.annotate(self._annotation())
        race, moment, tallies = self.race, self.transport.moment, {"Yours": self._own}
        text = fit.verdict(self._own)
        if race is not None and self._step is not None:
            tallies[f"Step {race.iteration(moment):,.0f}"] = self._step
            text = verdict(race).text if moment == race.last else race.title(moment)
        elif not (self._was_moved or self.carries_on):
            text = f"Drag the round handles on the canvas. {text}"
        self.table.show_sheet(fit.sheet(tallies))
        self.view.show_chart(fit.chart(self._shown))
        self.note.setText(text)

    def _move(self, line: HandLine) -> None:
        if self.result is not None:
            self.transport.set_playing(False)
            self.carries_on, self._was_moved = False, True
            self._show_line(line)

    def _typed(self, key: str, value: float) -> None:
        fit, line = self.fit, self.line
        across, up = line.through
        places = {"across": (value, up), "up": (across, value)}
        changes: dict[str, Any] = {"through": places[key]} if key in places else {key: value}
        self._move(self._changed(fit, line, changes))

    def _swap(self) -> None:
        self._move(self.line.swapped())

    def _reset(self) -> None:
        self.configure(**dict.fromkeys(_LINE_OPTIONS), moved=False, carry_on=False, start=None)

    def _toggle(self) -> None:
        self.configure(carry_on=not self.carries_on, step=0, play=not self.carries_on)

    def charts(self) -> Sequence[Chart]:
        fit, shown = self.fit, self._annotation()
        outcome, view = fit.subproblem.outcome, self.workspace.document.view
        outcome = outcome if shown.model is None else outcome.showing(shown.model)
        scene = outcome.scene(replace(view.display, marks=False))
        canvas = scene_chart(scene, view.bounds or self._bounds, view.equal_axes, shown.layers)
        _, *names = (as_cell(header).text for header in self.table.sheet.headers)
        rows = ([as_cell(cell).text for cell in cells] for cells in self.table.sheet.rows)
        numbers = "; ".join(f"{name.lower()} {' / '.join(values)}" for name, *values in rows)
        caption = f"{' / '.join(names)}: {numbers}."
        return [replace(canvas, title=shown.title, caption=caption), fit.chart(self._shown)]

    def configure(self, **options: object) -> None:
        """`through` (across, up), `angle` and `steepness`: each None for its first value.
        `carry_on`: true or false. `moved`: whether this counts as a move. And the replay's.
        """
        asked = {name: options[name] for name in _LINE_OPTIONS if name in options}
        self._asked |= asked
        self._was_moved = bool(options.get("moved", self._was_moved or asked))
        self.carries_on = bool(options.get("carry_on", self.carries_on and not asked))
        self.details.cancel()
        super().configure(**options)

    def chosen_options(self) -> dict[str, object]:
        if self.result is None or self._asked:
            return {}
        line, unit, replayed = self.line, self.fit.unit, super().chosen_options()
        own = tuple(map(float, line.through)), float(line.angle(unit)), float(line.steepness(unit))
        del replayed["start"]
        switches = {"moved": self._was_moved, "carry_on": self.carries_on}
        return replayed | dict(zip(_LINE_OPTIONS, own, strict=True)) | switches

    def readings(self) -> dict[str, float]:
        """Of the user's line and the best, and the replay's while a solver carries on."""
        if self.result is None:
            return {}
        fit, line = self.fit, self.line
        found = fit.readings(self._own) | {
            "shown_gap": fit.gap(self._shown),
            "across": line.through[0],
            "up": line.through[1],
            "angle": line.angle(fit.unit),
            "steepness": line.steepness(fit.unit),
            "moved": self._was_moved,
            "carry_on": self.carries_on,
            "part": fit.subproblem.part or 0,
        }
        return super().readings() | {name: float(value) for name, value in found.items()}
