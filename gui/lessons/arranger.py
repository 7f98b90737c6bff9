"""Puts the window into a step's state and reads it back, with the user's own work set aside."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from engine.features.plane import Position
from engine.lessons.lesson import Lesson, LessonStep
from engine.lessons.measures import Situation
from engine.lessons.work import StepState
from engine.settings.scope import Scope
from gui.canvas.canvas import Canvas
from gui.canvas.tools import TOOLS
from gui.inspectors.area import InspectorArea
from gui.inspectors.base import Inspector
from gui.inspectors.playhead import Playhead
from gui.state.work import Provenance
from gui.state.workspace import Workspace


class _OwnSetup(NamedTuple):
    """How the user had the window, beyond what the document keeps."""

    tool: str
    probe: Position | None
    tab: str
    inspectors: dict[str, Any]


def shown_state(workspace: Workspace, canvas: Canvas, area: InspectorArea) -> StepState:
    """With the options of the open tab alone, and no name for the data."""
    document, key, tab = workspace.document, area.open_key, area.inspector
    tool = next(name for name, tool in TOOLS.items() if tool is canvas.tool)
    options = {key: tab.chosen_options() if isinstance(tab, Inspector) else {}} if key else {}
    shown = document.data, document.settings, document.view, tool, document.active_class
    return StepState("", *shown, workspace.overlays.probe, key, options)


class Arranger(QObject):
    left = Signal()

    def __init__(self, workspace: Workspace, canvas: Canvas, area: InspectorArea) -> None:
        super().__init__(canvas)
        self._workspace, self._canvas, self._area = workspace, canvas, area
        self._document, self._overlays = workspace.document, workspace.overlays
        self._own_setup: _OwnSetup | None = None
        self._own_inspectors: dict[str, Any] = {}
        self._sources: dict[str, Provenance] = {}
        self._options: dict[str, Mapping[str, Any]] = {}
        self._paused: tuple[str, Position | None, float, Scope] = "", None, 0, Scope()
        self._document.resumed.connect(self._restore_own_setup)
        self._document.glimpsed.connect(self._pause)

    def begin(self, lesson: Lesson) -> None:
        if self._own_setup is None:
            own = shown_state(self._workspace, self._canvas, self._area)
            inspectors = self._area.exchange(self._own_inspectors)
            self._own_setup = _OwnSetup(own.tool, own.probe, own.inspector, inspectors)
            self._document.set_aside()
        materials = lesson.materials.items()
        self._sources = {name: Provenance(m.recipe, credit=m.credit) for name, m in materials}

    def show(self, state: StepState, scope: Scope, undo_text: str = "") -> None:
        """With an `undo_text` it can be undone. Otherwise the history starts here."""
        document = self._document
        # A slider that goes away in mid-drag never reports its release.
        document.in_gesture = False
        self._area.set_folded(True)
        self.narrow(scope)
        source = self._sources.get(state.data_name, Provenance())
        document.load(undo_text, state.data, state.settings, state.view, source, pins=())
        if not undo_text:
            document.history.clear()
        if state.data.classes:
            document.choose_class(min(state.active_class, len(state.data.classes) - 1))
        self._canvas.set_tool(state.tool)
        self._overlays.set_probe(state.probe)
        self._options = dict(state.options)
        # The open tab comes last, since the solver's tabs share their playhead.
        for key in sorted(state.options, key=lambda key: key == state.inspector):
            if self._area.open_tab(key) and self._tab:
                self._tab.configure(**state.options[key])
        if not self._area.open_tab(state.inspector):
            self._area.set_folded(True)

    def narrow(self, scope: Scope) -> None:
        self._document.set_scope(scope)
        self._area.setEnabled("inspector" not in scope.withheld)

    def show_data(self, step: LessonStep, name: str) -> None:
        data, document = step.baseline.data_sets[name], self._document
        document.load(
            f"Show {name}", data, document.settings, step.views[name], self._sources[name]
        )

    @property
    def data_name(self) -> str:
        """The lesson's data set on the canvas, unless the user has brought in another."""
        source = self._document.source
        return next((name for name, own in self._sources.items() if own is source), "")

    @property
    def is_at_rest(self) -> bool:
        is_current = self._workspace.scheduler.is_current and not self._document.in_gesture
        is_current &= not self._workspace.scheduler.outcome.awaits_classes
        tab = self._tab
        return is_current and (tab is None or tab.is_settled)

    def state(self) -> StepState:
        """A tab that has been closed keeps the options that this last saw."""
        shown = shown_state(self._workspace, self._canvas, self._area)
        for key, chosen in shown.options.items():
            self._options[key] = {**self._options.get(key, {}), **chosen}
        return replace(shown, data_name=self.data_name, options=dict(self._options))

    def situation(self, step: LessonStep) -> Situation:
        key, outcome = self._area.open_key, self._workspace.scheduler.outcome
        is_own = key == step.baseline.setup.inspector
        readings = self._tab.readings() if self._tab and is_own else {}
        return Situation(
            outcome, step.baseline, self.data_name, self._overlays.probe, key, readings
        )

    @property
    def _tab(self) -> Inspector[object] | None:
        inspector = self._area.inspector
        return inspector if isinstance(inspector, Inspector) else None

    def _pause(self, paused: bool) -> None:
        """While the user's own work is on show, it must not be drawn over."""
        playhead, scope = Playhead.of(self._workspace), self._document.scope
        if paused:
            self._paused = self._area.open_key, self._overlays.probe, playhead.iteration, scope
            self._area.set_folded(True)
            self._overlays.set_probe(None)
            self.narrow(Scope())
        else:
            key, probe, playhead.iteration, scope = self._paused
            self.narrow(scope)
            self._area.open_tab(key)
            self._overlays.set_probe(probe)

    def _restore_own_setup(self) -> None:
        if (own := self._own_setup) is None:
            return
        self._own_setup, self._document.in_gesture = None, False
        self._own_inspectors = self._area.exchange(own.inspectors)
        self.narrow(Scope())
        self.left.emit()
        self._area.open_tab(own.tab)
        self._canvas.set_tool(own.tool)
        self._overlays.set_probe(own.probe)
