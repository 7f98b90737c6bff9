"""Inspectors with further work beside their main result, such as an overlay for the canvas."""

from collections.abc import Callable
from typing import TypeVar

from engine.features.plane import BLANK_BOUNDS, Bounds
from gui.core.worker import Channel
from gui.inspectors.base import Inspector, Result
from gui.state.workspace import Workspace
from gui.widgets.pace import Paced

T = TypeVar("T")
# Each result costs the canvas a frame or two, so a drag gets few of them.
_DRAG_PACE_MS, _REST_MS = 250, 300


class LinkedInspector(Inspector[Result]):
    """Side work stops when the main result is dropped."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._sides: list[Channel] = []
        self._dragging = Paced(self, self.recompute, _DRAG_PACE_MS)
        self._timers = [self._dragging]

    def at_rest(self, timer: Paced) -> bool:
        """Run the timer's action soon or, if this returns False, once a drag comes to rest."""
        is_resting = not self.workspace.document.in_gesture
        timer.start(30 if is_resting else _REST_MS)
        return is_resting

    def follow_canvas(self, timer: Paced) -> None:
        """Ask the timer whenever the canvas comes to show other bounds."""
        shown = canvas_bounds(self.workspace)

        def check() -> None:
            nonlocal shown
            shown, before = canvas_bounds(self.workspace), shown
            if shown != before and self.result is not None:
                timer.ask()

        self.workspace.scheduler.frame_changed.connect(check)

    def side_channel(self) -> Channel:
        self._sides.append(Channel(self.workspace.worker, self))
        return self._sides[-1]

    def ask(self, side: Channel, work: Callable[[], T], done: Callable[[T], None]) -> None:
        """During a drag, work under way may finish, so that results keep coming."""
        side.request(work, done, interrupt=not self.workspace.document.in_gesture)

    def paced(self, action: Callable[[Result], object], interval: int = 80) -> Paced:
        """A timer whose `ask` runs `action` on the result, if there is one by then."""
        self._timers.append(Paced(self, lambda: self.result and action(self.result), interval))
        return self._timers[-1]

    @property
    def is_settled(self) -> bool:
        busy = any(side.job for side in self._sides) or any(t.isActive() for t in self._timers)
        return super().is_settled and not busy

    def drop_stale(self) -> None:
        """Side work is taking a while: take away what it is about to replace."""

    def _fade(self) -> None:
        """Slow side work does not make the main result stale."""
        if not super().is_settled:
            super()._fade()
        if not self.workspace.document.in_gesture and self.result is not None:
            (self.drop_stale if super().is_settled else self.annotate)()

    def _outcome_changed(self) -> None:
        """All this work would cost a drag some of its frames if it kept the usual pace."""
        if self.workspace.document.in_gesture:
            self._dragging.ask()
        else:
            super()._outcome_changed()

    def _refuse(self, error: Exception) -> None:
        for side in self._sides:
            side.cancel()
        super()._refuse(error)


def canvas_bounds(workspace: Workspace) -> Bounds:
    """All that the canvas shows, which with equal axes is more than the document's view."""
    picture = workspace.scheduler.frame.picture
    return picture.target.viewport.bounds if picture else BLANK_BOUNDS
