"""The inspector that lays out any `Panel`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from msgspec.structs import asdict
from PySide6.QtWidgets import QBoxLayout, QWidget

from engine.charts.chart import Chart
from engine.insight.panel import (
    Control,
    Panel,
    Part,
    Playback,
    Plot,
    Question,
    Remark,
    Reply,
    Stack,
    panel_for,
)
from engine.pipeline.outcome import Outcome
from engine.settings.tab import Tab
from gui.inspectors.linked import LinkedInspector, canvas_bounds
from gui.inspectors.panel_parts import VIEWS, PartView
from gui.state.overlays import Annotation, Handle
from gui.state.workspace import Workspace
from gui.widgets.controls import column, discard, holder, tab_after
from gui.widgets.layouts import flow, tiles

_REST_MS = 120


class PanelTab(LinkedInspector[tuple[Question, Panel]]):
    """`views` are by the name of what they show, and are kept for as long as that stays."""

    def __init__(self, workspace: Workspace, tab: Tab) -> None:
        super().__init__(workspace)
        self._tab, self.options = tab, tab.options()
        self._memory: dict[str, tuple[object, Any]] = {}
        self.views: dict[str, PartView] = {}
        self._shape: object = None
        self._undo_step: object = None
        self._sheet = QWidget()
        self._frame = column(self._sheet)
        self.lay_out(self._frame)
        overlays = workspace.overlays
        if tab.follows != "nothing":
            moved = overlays.probe_changed if tab.follows == "probe" else overlays.hover_changed
            moved.connect(lambda: self.recompute(flowing=True))
        self.follow_canvas(self.paced(lambda _: self.recompute(flowing=True)))
        workspace.document.changed.connect(self._follow_document)

    def work(self, outcome: Outcome) -> Callable[[], tuple[Question, Panel]]:
        overlays = self.workspace.overlays
        position = {"probe": overlays.probe, "mouse": overlays.hover}.get(self._tab.follows)
        bounds = canvas_bounds(self.workspace)
        recipe = self.workspace.document.source.recipe
        question = Question(outcome, self.options, bounds, position, self._memory, recipe)
        return lambda: (question, panel_for(self._tab, question))

    def is_unfinished(self, result: tuple[Question, Panel]) -> bool:
        return result[1].is_unfinished

    def present(self, result: tuple[Question, Panel]) -> None:
        question, panel = result
        items = [*panel.controls, *_leaves(panel.parts)]
        named = dict(zip(_names(items), items, strict=True))
        shape = [(name, type(item)) for name, item in named.items()], _shares(panel.parts)
        if is_new := shape != self._shape:
            self._shape = shape
            self._lay_out(panel, named)
        # An answer to older options must not pull a control back from under the user.
        is_answered = question.options == self.options
        for name, item in named.items():
            self.views[name].show(item, is_new or is_answered)
        document = self.workspace.document
        if panel.is_costly and not question.outcome.is_of(document.data, document.settings):
            self.annotate(Annotation(hides_marks=panel.hides_marks))
            return
        lapses = panel.model is not None or panel.focus is not None
        # What a family draws takes the plane to be flat.
        is_flat = panel.knows_bands or not question.outcome.plane.has_bands
        self.annotate(
            Annotation(
                panel.layers if is_flat else (),
                question.outcome.data if lapses else None,
                panel.model,
                panel.title,
                panel.focus,
                (Handle(panel.handle, lambda to: self._dragged(*to)),) if panel.handle else (),
                follows_mouse=self._tab.follows == "mouse" and bool(panel.layers),
                hides_marks=panel.hides_marks,
            )
        )

    def _lay_out(self, panel: Panel, named: dict[str, Any]) -> None:
        before, self.views = self.views, {}
        for name, item in named.items():
            kept = before.get(name)
            is_kept = type(kept) is VIEWS[type(item)]
            self.views[name] = kept if kept and is_kept else self._view_for(item)
        views = iter(self.views.values())

        def tiled(parts: Sequence[Part]) -> QBoxLayout:
            placed = [tiled(p.parts) if isinstance(p, Stack) else next(views).widget for p in parts]
            return tiles(*zip(placed, (part.share for part in parts), strict=True))

        controls = flow(*((next(views).widget, _stretch(control)) for control in panel.controls))
        old, self._sheet = self._sheet, holder(column(controls, (tiled(panel.parts), 1)))
        self._frame.replaceWidget(old, self._sheet)
        discard(old)
        tab_after(self.need, self._sheet)

    def _view_for(self, item: Any) -> PartView:
        view = VIEWS[type(item)](item, self.workspace, self._reply)
        if isinstance(item, Plot):
            view.widget.held.connect(self._hold)
        return view

    def _hold(self, is_held: bool) -> None:
        """All that is chosen while the mouse is held is one undo step."""
        self._undo_step = object() if is_held else None

    def _reply(self, reply: Reply) -> None:
        if reply.options:
            self.options = self.options.changed(reply.options)
            self.recompute(flowing=True)
        if reply.settings:
            self.workspace.document.change_settings(reply.settings, self._undo_step)
        if reply.probe is not None:
            self.workspace.overlays.set_probe(reply.probe)

    def _dragged(self, u: float, v: float) -> None:
        if self.result is not None and (dragged := self.result[1].dragged):
            self._reply(dragged(u, v))

    def _follow_document(self) -> None:
        """Whoever makes a change wants to see the fitted model follow, and not an old stand-in."""
        if self.result is not None and (panel := self.result[1]).model is not None:
            played = {each.option: "end" for each in panel.controls if isinstance(each, Playback)}
            self.options = self.options.changed(played)
            self.annotate()
        if self.result is not None and self.result[1].is_costly:
            self._channel.cancel()
            self.annotate(Annotation(hides_marks=self.result[1].hides_marks))
            self._outcome_changed()

    def _outcome_changed(self) -> None:
        if self.result is not None and self.result[1].is_costly:
            self._pace.start(_REST_MS if self.workspace.document.in_gesture else _REST_MS // 3)
        else:
            super()._outcome_changed()

    def _refuse(self, error: Exception) -> None:
        self._memory = {}
        super()._refuse(error)

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        panel = self.result[1]
        if panel.figure is not None:
            return panel.figure()
        plots = [part for part in _leaves(panel.parts) if isinstance(part, Plot)]
        return [replace(plot.chart, title=plot.chart.title or plot.name) for plot in plots]

    def configure(self, **options: object) -> None:
        self.options = self.options.with_known(options)
        self.recompute()

    def chosen_options(self) -> dict[str, object]:
        return asdict(self.options)

    def readings(self) -> dict[str, float]:
        found = self.result[1].readings if self.result else {}
        return {name: float(value) for name, value in found.items()}


def _leaves(parts: Sequence[Part]) -> list[Part]:
    return [leaf for p in parts for leaf in (_leaves(p.parts) if isinstance(p, Stack) else [p])]


def _shares(parts: Sequence[Part]) -> list[object]:
    return [(p.share, _shares(p.parts) if isinstance(p, Stack) else None) for p in parts]


def _names(items: Sequence[Control | Part]) -> list[str]:
    """Each item's own name or else its kind, numbered if an earlier one has the same."""
    names = [getattr(item, "name", type(item).__name__) for item in items]
    repeats = [names[:place].count(name) for place, name in enumerate(names)]
    return [f"{name} {n + 1}" if n else name for name, n in zip(names, repeats, strict=True)]


def _stretch(control: Control) -> int:
    return int(isinstance(control, Remark | Playback) or getattr(control, "slides", False))
