"""The new cases, and their answers under the current model. They are no part of the document."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from engine.charts.chart import Layer
from engine.core.arrays import Ints
from engine.core.wording import without_flags
from engine.features.plane import Bounds, Plane
from engine.model.model import Model
from engine.pipeline.cases import Cases, FormerNames, classify_cases, rows_for
from engine.pipeline.outcome import Outcome
from gui.core.worker import Channel, NewestChore, Worker
from gui.state.document import NO_ROWS, Document
from gui.state.scheduler import FrameScheduler

if TYPE_CHECKING:
    from engine.files.tables.cases import CaseTable

# The marks outlast their model for a moment, as the regions do, so that a drag does not flicker.
_STALE_AFTER_MS = 200


@dataclass(frozen=True)
class CaseSource:
    """Without a `path`, the table was pasted."""

    table: "CaseTable"
    path: Path | None = None
    former: FormerNames = FormerNames()


def _reading_of(model: Model) -> object:
    """All that decides how a table's rows are read for it."""
    return model.encoding, model.scale.fill is None


class NewCases(QObject):
    """`answers` are those of the document as it is now. If it can give none, `problem` says why."""

    changed = Signal()
    marks_changed = Signal()
    arrived = Signal()  # another table

    def __init__(self, document: Document, scheduler: FrameScheduler, worker: Worker) -> None:
        super().__init__(document)
        self._document, self._scheduler = document, scheduler
        self.reading = NewestChore(worker)
        self.answers: Cases | None = None
        self.problem, self.chosen = "", NO_ROWS
        # A lesson has cases of its own.
        self._sources: dict[bool, CaseSource] = {}
        self._data, self._origin, self._was_scratch = document.data, document.edition.origin, False
        self._drawn: Cases | None = None
        self._latest: Cases | None = None
        self._asked: tuple[CaseSource, Outcome] | None = None
        self._channel = Channel(worker, self)
        self._staleness = QTimer(self, singleShot=True, interval=_STALE_AFTER_MS)
        self._staleness.timeout.connect(lambda: self._draw(None))
        document.changed.connect(self._follow_document)
        document.resumed.connect(lambda: self._sources.pop(True, None))
        scheduler.outcome_changed.connect(self._follow)
        scheduler.busy_changed.connect(self._follow)

    @property
    def source(self) -> CaseSource | None:
        return self._sources.get(self._document.is_scratch)

    @property
    def is_settled(self) -> bool:
        is_answered = self.source is None or self.answers is not None or bool(self.problem)
        return is_answered and not self.reading.is_running

    def show(self, source: CaseSource) -> None:
        self._sources[self._document.is_scratch] = source
        self._start_again()
        self.arrived.emit()

    def clear(self) -> None:
        self.reading.cancel()
        self._sources.pop(self._document.is_scratch, None)
        self._start_again()

    def choose(self, rows: Ints) -> None:
        self.chosen = rows
        self.marks_changed.emit()

    def drawn_on(self, plane: Plane) -> Cases | None:
        own = self._drawn and self._drawn.plane
        is_same = own and (own.x_label, own.y_label) == (plane.x_label, plane.y_label)
        return self._drawn if own and is_same and own.bands == plane.bands else None

    def layers(self, plane: Plane, bounds: Bounds) -> tuple[Layer, ...]:
        drawn = self.drawn_on(plane)
        return drawn.layers(bounds, self.chosen) if drawn else ()

    def _start_again(self) -> None:
        self._channel.cancel()
        self._asked = self._latest = self.answers = None
        self.problem, self.chosen = "", NO_ROWS
        self._draw(None)
        self.changed.emit()
        self._follow()

    def _follow_document(self) -> None:
        old, self._data = self._data, self._document.data
        origin, self._origin = self._origin, self._document.edition.origin
        is_scratch = self._document.is_scratch
        if is_scratch != self._was_scratch:
            self._was_scratch = is_scratch
            self._start_again()
        elif source := self.source:
            former = (
                source.former.after(old, self._data) if origin is self._origin else FormerNames()
            )
            self._sources[is_scratch] = replace(source, former=former)
            self._follow()

    def _follow(self) -> None:
        source, outcome, document = self.source, self._scheduler.outcome, self._document
        is_current = self._scheduler.is_current
        if source is None:
            return
        if is_current and self._asked == (source, outcome):
            return
        last = self._latest
        if not self._staleness.isActive():
            self._staleness.start()
        self._answer(None)
        if not (is_current or document.in_gesture):
            self._asked = None
            self._channel.cancel()
            return
        asked = self._asked = source, outcome
        if (model := outcome.model) is None:
            self._channel.cancel()
            self._refuse(outcome.refusal or Exception("There is no model yet."))
            return

        def work() -> Cases:
            # Most refits leave the columns as they were.
            is_matched = last is not None and _reading_of(last.model) == _reading_of(model)
            rows = (
                last.rows if last and is_matched else rows_for(model, source.table, source.former)
            )
            return classify_cases(model, outcome.plane, rows, source.former)

        def done(cases: Cases) -> None:
            self._latest = cases
            self._draw(cases)
            if asked is self._asked and self._scheduler.is_current:
                self._answer(cases)
            else:
                self._staleness.start()

        self._channel.request(work, done, self._refuse, not document.in_gesture)

    def _refuse(self, error: Exception) -> None:
        self._draw(None)
        self._answer(None, without_flags(str(error)) or "The cases could not be classified.")

    def _answer(self, answers: Cases | None, problem: str = "") -> None:
        if (answers, problem) != (self.answers, self.problem):
            self.answers, self.problem = answers, problem
            self.changed.emit()

    def _draw(self, cases: Cases | None) -> None:
        self._staleness.stop()
        if cases is not self._drawn:
            self._drawn = cases
            self.marks_changed.emit()
