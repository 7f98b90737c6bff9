"""What the tabs that replay a solver's run share: the transport, and the step on the canvas."""

import math
from collections.abc import Sequence

from PySide6.QtGui import QHideEvent

from engine.insight.solvers.race import Race
from engine.insight.subproblem import Subproblem, part_names
from gui.core.worker import Channel
from gui.inspectors.base import Inspector, Result
from gui.inspectors.playhead import Playhead
from gui.inspectors.transport import Transport
from gui.state.overlays import Annotation
from gui.state.workspace import Workspace
from gui.widgets.controls import ChoiceBox, text_button


class ReplayInspector(Inspector[Result]):
    """A subclass calls `show_race` with each result, and writes `show_moment`.

    Under a strategy it looks into one binary model, which the list `parts` chooses. `details` is
    for quick work that follows a control, where the result stays as it is.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.playhead, self.details = Playhead.of(workspace), Channel(workspace.worker, self)
        self.race: Race | None = None
        help = "Which of the strategy's binary models to look into."
        self.parts = ChoiceBox("Binary model", help, 24)
        self.parts.activated.connect(lambda part: self.configure(part=part))
        self.transport = Transport()
        self.transport.moved.connect(self._moved)
        self.usual_start = text_button(
            "Reset start",
            "Reset start",
            lambda: self.configure(start=None),
            "Start from the usual weights again.",
        )
        self._plays_when_ready = False
        workspace.document.changed.connect(self._follow_document)

    def show_moment(self, race: Race, moment: int) -> None:
        raise NotImplementedError

    @property
    def is_settled(self) -> bool:
        return super().is_settled and self.details.job is None

    def show_parts(self, subproblem: Subproblem) -> None:
        self.parts.offer(dict(enumerate(part_names(subproblem.model))), subproblem.part)

    def show_race(self, race: Race) -> None:
        self.race = race
        self.show_parts(race.descent.subproblem)
        self.usual_start.setHidden(race.has_usual_start or self.usual_start.parent() is None)
        self.transport.set_run(race.last, race.moment_of(self.playhead.iteration))
        is_settled = self.is_settled and not race.is_unfinished
        self._show_step(race)
        if self._plays_when_ready and is_settled:
            self._plays_when_ready = False
            self.transport.set_playing(True)

    def _follow_document(self) -> None:
        """A step under other settings must not stay on the canvas while the new run is made."""
        self.transport.set_playing(False)
        settings = self.workspace.document.settings
        shown = self.race and self.race.descent.subproblem.outcome.settings
        if shown and shown.at_threshold(settings.threshold) != settings:
            self.race = None
            self.annotate()

    def _moved(self) -> None:
        if (race := self.race) is not None:
            moment = self.transport.moment
            self.playhead.iteration = math.inf if moment == race.last else race.iteration(moment)
            self._show_step(race)

    def _show_step(self, race: Race) -> None:
        moment, data = self.transport.moment, race.descent.subproblem.outcome.data
        # While points are dragged, the end of a failed run would flicker with the fitted model.
        is_dragged = self.workspace.document.in_gesture and moment == race.last
        model = None if is_dragged else race.stand_in(moment)
        title = "" if model is None else race.title(moment)
        self.annotate(Annotation(race.boundaries(moment), data, model, title))
        self.show_moment(race, moment)

    def configure(self, **options: object) -> None:
        """`step`: an iteration of the chosen solver, or "end". `play`: true or false.
        `start`: every entry of θ, or None for the usual start. `part`: a binary model, from 0.
        """
        if isinstance(part := options.get("part"), int):
            self.playhead.part = max(part, 0)
        if "start" in options:
            start = options["start"]
            self.playhead.start = tuple(map(float, start)) if isinstance(start, Sequence) else None
        if "step" in options:
            step = options["step"]
            self.playhead.iteration = step if isinstance(step, int | float) else math.inf
        if options.keys() & {"step", "play"}:
            self.transport.set_playing(False)
            self._plays_when_ready = bool(options.get("play"))
        super().configure(**options)
        self.recompute()

    def chosen_options(self) -> dict[str, object]:
        head = self.playhead
        step = "end" if math.isinf(head.iteration) else int(head.iteration)
        own = {"part": head.part, "start": head.start, "step": step, "play": False}
        return super().chosen_options() | own

    def readings(self) -> dict[str, float]:
        """Of the chosen solver: `step`, `steps` (in all), `loss`, `gradient_norm`, `first_loss`,
        `weight_size`, and the flags `converged`, `diverged`, `at_end`, `playing` and `own_start`.
        For each solver on show: `newton_steps`, `newton_passes`, `newton_diverged` and so on.
        In a race, `newton_finish` is how far it has gone at the finish line. Also `part`, and how
        many `parameters` there are.
        """
        if (race := self.race) is None or self.result is None:
            return {}
        own, moment = race.own, self.transport.moment
        found = {
            "step": race.iteration(moment),
            "steps": own.iterations[-1],
            "loss": own.losses[race.index(own, moment)],
            "gradient_norm": own.gradient_norms[race.index(own, moment)],
            "weight_size": race.weight_sizes[race.index(own, moment)],
            "first_loss": own.losses[0],
            "converged": own.status == "converged",
            "diverged": own.status == "diverged",
            "at_end": moment == race.last,
            "playing": self.transport.is_playing,
            "own_start": not race.has_usual_start,
            "part": race.descent.subproblem.part or 0,
            "parameters": race.descent.loss.size,
        }
        for solver, run in race.runs.items():
            found[f"{solver}_steps"] = run.iterations[-1]
            found[f"{solver}_passes"] = run.measures["passes"][-1]
            found[f"{solver}_diverged"] = run.status == "diverged"
        for solver, index in race.finishes.items():
            found[f"{solver}_finish"] = race.runs[solver].measures[race.measure][index]
        return {name: float(value) for name, value in found.items()}

    def hideEvent(self, event: QHideEvent) -> None:
        self.race, self._plays_when_ready = None, False
        self.details.cancel()
        super().hideEvent(event)
