"""Sets a lesson's steps up in the window, and watches for each task to be done."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.data.edits import Batch
from engine.features.plane import Position
from engine.lessons.expressions import Values, filled, shown
from engine.lessons.lesson import Lesson, LessonStep
from engine.lessons.material import Material
from engine.lessons.measures import Situation, measure
from engine.settings.settings import Settings
from gui.canvas.canvas import Canvas
from gui.canvas.tools import TOOLS
from gui.core.worker import Channel
from gui.inspectors.area import InspectorArea
from gui.inspectors.base import Inspector
from gui.inspectors.linear import Playhead
from gui.state.work import Provenance
from gui.state.workspace import Workspace

# An inspector's controls send no word of a change, so the player looks this often.
_LOOK_EVERY_MS = 80


class _Desk(NamedTuple):
    """How the user had the window, beyond what the document keeps."""

    tool: str
    probe: Position | None
    tab: str
    inspectors: dict[str, QWidget]


class Player(QObject):
    """`outcomes` holds, by step number, what was said when each task was done.

    `values` are the step's measures. `is_done` holds until the step is set up again.
    """

    started = Signal()
    restarted = Signal()
    step_changed = Signal()
    progressed = Signal()
    left = Signal()
    lesson: Lesson

    def __init__(self, workspace: Workspace, canvas: Canvas, area: InspectorArea) -> None:
        super().__init__(canvas)
        self._workspace, self._canvas, self._area = workspace, canvas, area
        self._document, self._overlays = workspace.document, workspace.overlays
        self.index = 0
        self.outcomes: dict[int, str] = {}
        self.values: Values = {}
        self.is_done = False
        self._desk: _Desk | None = None
        self._own_inspectors: dict[str, QWidget] = {}
        self._sources: dict[Material, Provenance] = {}
        self._seen: Situation | None = None
        self._should_be_done = False
        self._channel = Channel(workspace.worker, self)
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self.look)
        self._document.resumed.connect(self._tidy_up)
        self._document.glimpsed.connect(self._pause)
        self._paused: tuple[str, Position | None, float] = "", None, 0

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.index]

    @property
    def material(self) -> Material | None:
        """The lesson's data set on the canvas, unless the user has brought in another."""
        source = self._document.source
        return next((material for material, own in self._sources.items() if own is source), None)

    @property
    def is_settled(self) -> bool:
        """Whether `values` and `is_done` belong to the window as it is now."""
        return self._is_at_rest and self.situation() == self._seen and self._channel.job is None

    def start(self, lesson: Lesson) -> None:
        has_work = not self._document.is_scratch and len(self._document.data) > 0
        if self._desk is None:
            tool = next(name for name, tool in TOOLS.items() if tool is self._canvas.tool)
            probe, tab = self._overlays.probe, self._area.open_key
            self._desk = _Desk(tool, probe, tab, self._area.exchange(self._own_inspectors))
            self._document.set_aside()
        self.lesson, self.outcomes = lesson, {}
        self.started.emit()
        self.go_to(0)
        self._timer.start()
        if has_work:
            self._document.message.emit(
                "Your own work is safe. It comes back when you leave the lesson."
            )

    def go_to(self, index: int) -> None:
        self.index = index
        self.restart()
        self.step_changed.emit()

    def restart(self) -> None:
        setup = self.step.setup
        self._forget()
        self.restarted.emit()
        self._sources = {m: Provenance(m.recipe, credit=m.credit) for m in setup.views}
        self._area.set_folded(True)
        self._load(setup.material, setup.settings)
        self._document.history.clear()
        self._document.choose_class(setup.active_class)
        self._canvas.set_tool(setup.tool)
        self._overlays.set_probe(setup.probe)
        if self._area.open_tab(setup.inspector) and self._tab:
            self._tab.configure(**setup.options)
        self.progressed.emit()

    def choose(self, material: Material) -> None:
        self._load(material, self._document.settings)

    def solve(self) -> None:
        """From the step's setup, so that it works whatever has been tried. It can be undone."""
        if (solution := self.step.solution) is None:
            return
        self.restart()
        if solution.material is not self.material:
            self.choose(solution.material)
        if solution.edits:
            self._document.edit(Batch(solution.edits), "Show Me")
        self._document.change_settings(solution.settings)
        if solution.probe is not None:
            self._overlays.set_probe(solution.probe)
        if solution.options and self._tab:
            self._tab.configure(**solution.options)
        self._should_be_done = not solution.options.get("play")

    def leave(self) -> None:
        self._document.resume()

    def look(self) -> None:
        """What a drag passes through is shown, but only where it ends is judged."""
        is_at_rest, is_dragging = self._is_at_rest, self._document.in_gesture
        if (is_at_rest or is_dragging) and (now := self.situation()) != self._seen:
            self._seen = now if is_at_rest else None
            work = partial(_measured, self.step.measures, now)
            show = partial(self._show, is_at_rest)
            self._channel.request(work, show, interrupt=not is_dragging)

    @property
    def _tab(self) -> Inspector[object] | None:
        inspector = self._area.inspector
        return inspector if isinstance(inspector, Inspector) else None

    @property
    def _is_at_rest(self) -> bool:
        is_current = self._workspace.scheduler.is_current and not self._document.in_gesture
        return is_current and (not self._tab or self._tab.is_settled)

    def situation(self) -> Situation:
        material, setup, key = self.material, self.step.setup, self._area.open_key
        return Situation(
            self._workspace.scheduler.outcome,
            (material or setup.material).data,
            material.name if material else "",
            self._overlays.probe,
            key,
            self._tab.readings() if self._tab and key == setup.inspector else {},
        )

    def _show(self, is_at_rest: bool, values: Values) -> None:
        step, self.values = self.step, values
        if is_at_rest:
            if step.until and all(condition.holds(values) for condition in step.until):
                self.is_done, self.outcomes[self.index] = True, filled(step.done, values)
            elif self._should_be_done:
                self._name_unmet()
            self._should_be_done = False
        self.progressed.emit()

    def _name_unmet(self) -> None:
        """For whoever is writing the lesson."""
        unmet = next(condition for condition in self.step.until if not condition.holds(self.values))
        value = self.values[unmet.name]
        found = "has no value here" if value is None else f"is {shown(value)}"
        said = f"This solution does not meet “{unmet.text}”: {unmet.name} {found}."
        self._document.message.emit(said)

    def _load(self, material: Material, settings: Settings) -> None:
        view, source = self.step.setup.views[material], self._sources[material]
        self._document.load(f"Show {material.name}", material.data, settings, view, source)

    def _forget(self) -> None:
        self._channel.cancel()
        # A slider that goes away in mid-drag never reports its release.
        self._document.in_gesture = False
        self.values, self.is_done = {}, False
        self._seen, self._should_be_done = None, False

    def _pause(self, paused: bool) -> None:
        """While the user's own work is on show, it must not be judged or drawn over."""
        playhead = Playhead.of(self._workspace)
        if paused:
            self._paused = self._area.open_key, self._overlays.probe, playhead.iteration
            self._timer.stop()
            self._area.set_folded(True)
            self._overlays.set_probe(None)
        else:
            key, probe, playhead.iteration = self._paused
            self._area.open_tab(key)
            self._overlays.set_probe(probe)
            self._timer.start()

    def _tidy_up(self) -> None:
        if (desk := self._desk) is None:
            return
        self._desk = None
        self._timer.stop()
        self._forget()
        self._own_inspectors = self._area.exchange(desk.inspectors)
        self._area.open_tab(desk.tab)
        self._canvas.set_tool(desk.tool)
        self._overlays.set_probe(desk.probe)
        self.left.emit()


def _measured(names: frozenset[str], now: Situation) -> Values:
    return {name: measure(name, now) for name in names}
