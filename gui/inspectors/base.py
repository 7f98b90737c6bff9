"""What all inspectors share: they compute on the worker, and only while they are visible."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QGraphicsOpacityEffect,
    QLayout,
    QStackedLayout,
    QWidget,
)

from engine.charts.chart import Chart
from engine.core.errors import InputError
from engine.core.wording import without_flags
from engine.pipeline.outcome import Outcome
from gui.core.worker import Channel
from gui.state.overlays import Annotation
from gui.state.workspace import Workspace
from gui.widgets.pace import Paced
from gui.widgets.text import label

Result = TypeVar("Result")
# Results wait this long after a change, and follow a drag this often: the canvas comes first.
_PACE_MS, _PACE_IN_DRAG_MS = 40, 140
_STALE_AFTER_MS = 450


class Inspector(QWidget, Generic[Result]):
    """A subclass calls `lay_out` with its widgets, and writes `work`, `present` and `charts`.

    An `InputError` from the work is shown in place of the body: it says what is needed.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.result: Result | None = None
        self.body = QWidget()
        # The options that are on or off, by name.
        self.switches: dict[str, QAbstractButton] = {}
        self.need = label(wrap=True, faint=True)
        self.need.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.need)
        self._pages.addWidget(self.body)
        self._channel = Channel(workspace.worker, self)
        self._pace = Paced(self, self.recompute)
        self._stale = Paced(self, self._fade, _STALE_AFTER_MS)
        workspace.scheduler.outcome_changed.connect(self._outcome_changed)
        workspace.document.changed.connect(self._fall_behind)
        self._awaits_outcome = False
        workspace.scheduler.busy_changed.connect(self._busy_changed)

    def lay_out(self, layout: QLayout) -> None:
        layout.setContentsMargins(6, 4, 6, 3)
        self.body.setLayout(layout)

    def work(self, outcome: Outcome) -> Callable[[], Result]:
        """On the GUI thread: read the controls, and return what the worker should do.

        `outcome` has a fit, unless `can_show` asks for less.
        """
        raise NotImplementedError

    def can_show(self, outcome: Outcome) -> bool:
        return outcome.fit is not None

    def is_unfinished(self, result: Result) -> bool:
        """Whether `result` is true as far as it goes, and `more_work` would add to it."""
        return False

    def more_work(self, outcome: Outcome, result: Result) -> Callable[[], Result]:
        """What follows an unfinished result for this outcome."""
        return self.work(outcome)

    def present(self, result: Result) -> None:
        """Show a result, and `annotate` the canvas if there is something to add there."""
        raise NotImplementedError

    def charts(self) -> Sequence[Chart]:
        """The panels of the exported figure. Called only when there is a result."""
        raise NotImplementedError

    def chart_at(self, at: QPoint) -> Chart | None:
        """For a chart that is not in a `ChartView`: the one at this place on the screen."""
        return None

    def configure(self, **options: object) -> None:
        """Set the controls as a lesson asks. Options that it does not know are ignored."""
        for name, switch in self.switches.items():
            switch.setChecked(bool(options.get(name, switch.isChecked())))

    def chosen_options(self) -> dict[str, object]:
        """What `configure` takes to put the controls back as they are now."""
        return {name: switch.isChecked() for name, switch in self.switches.items()}

    def readings(self) -> dict[str, float]:
        """Numbers on show and the state of the controls, by name, for lessons to watch."""
        return {}

    @property
    def is_settled(self) -> bool:
        """Whether what is on show belongs to the document as it is now."""
        return self._is_answered

    @property
    def _is_answered(self) -> bool:
        """Whether the result does, whatever further work a subclass has under way."""
        waiting = self._awaits_outcome or self._pace.isActive() or self._channel.job is not None
        return not waiting and self.workspace.scheduler.is_current

    def annotate(self, annotation: Annotation = Annotation()) -> None:
        if self.isVisible():
            self.workspace.overlays.annotate(annotation)

    def recompute(self, *, flowing: bool = False) -> None:
        """Call this when a control changes what `work` would do.

        If changes come in a flow, work under way may finish, so that results keep coming.
        """
        scheduler = self.workspace.scheduler
        outcome = scheduler.outcome
        self._pace.stop()
        if not self.isVisible():
            return
        self._awaits_outcome = not (scheduler.is_current or self.workspace.document.in_gesture)
        if self._awaits_outcome:
            self._channel.cancel()
            self._fall_behind()
            return
        if not self.can_show(outcome):
            self._channel.cancel()
            self._refuse(outcome.refusal or InputError("This needs points to train on."))
            return
        self._fall_behind()
        interrupt = not (flowing or self.workspace.document.in_gesture)
        self._channel.request(self.work(outcome), self._present, self._refuse, interrupt)

    def _outcome_changed(self) -> None:
        if self.isVisible() and not self._pace.isActive():
            self._pace.start(_PACE_IN_DRAG_MS if self.workspace.document.in_gesture else _PACE_MS)

    def _busy_changed(self) -> None:
        """An undo may bring back the outcome that is already there, which then never changes."""
        is_partial = self.result is not None and self.is_unfinished(self.result)
        is_due = self._awaits_outcome or is_partial or self.body.graphicsEffect() is not None
        if is_due and self._channel.job is None:
            self._outcome_changed()

    def _fall_behind(self) -> None:
        if self.isVisible():
            self._stale.ask()

    def _fade(self) -> None:
        if not self.is_settled:
            self.body.setGraphicsEffect(QGraphicsOpacityEffect(self.body, opacity=0.4))
            if self.result is None:
                self.need.setText("Working…")

    def _present(self, result: Result) -> None:
        self.result = result
        self._stale.stop()
        self.body.setGraphicsEffect(None)  # type: ignore[arg-type]
        self._pages.setCurrentWidget(self.body)
        self.present(result)
        if self._is_answered and self.is_unfinished(result):
            more = self.more_work(self.workspace.scheduler.outcome, result)
            self._channel.request(more, self._present, self._refuse)
        elif not self.is_settled:
            self._fall_behind()

    def _refuse(self, error: Exception) -> None:
        self.result = None
        self._stale.stop()
        self.need.setText(without_flags(str(error)))
        self._pages.setCurrentWidget(self.need)
        self.annotate()

    def showEvent(self, event: QShowEvent) -> None:
        self.recompute()

    def hideEvent(self, event: QHideEvent) -> None:
        """What is hidden goes out of date, so it is dropped."""
        self._channel.cancel()
        self._refuse(InputError(""))
        self.workspace.overlays.annotate()
