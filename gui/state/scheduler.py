"""Keeps the outcome and the canvas's frame up with the document. The newest edit wins."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from engine.core.jobs import Job
from engine.pipeline.outcome import Outcome, compute_outcome, untrained
from engine.settings.code import revision
from gui.core.worker import Channel, Worker
from gui.plot.picture import RenderTarget
from gui.state.document import Document
from gui.state.frames import Frame, FrameMaker, FrameRequest
from gui.state.overlays import Overlays


class FrameScheduler(QObject):
    """`outcome` and `frame` are the latest that arrived. While `busy`, newer ones are due."""

    outcome_changed = Signal()
    frame_changed = Signal()
    busy_changed = Signal()

    def __init__(self, document: Document, overlays: Overlays, worker: Worker) -> None:
        super().__init__(document)
        self._document, self._overlays, self._worker = document, overlays, worker
        self.outcome = untrained(document.data, document.settings)
        self.frame = Frame(self.outcome.scene())
        self.busy = False
        self._target: RenderTarget | None = None
        self._request: FrameRequest | None = None
        self._answered: FrameRequest | None = None
        self._channel, self._maker = Channel(worker, self, "frame"), FrameMaker()
        self._awaits_first_frame = False
        self._interruptions = 0
        document.changed.connect(self._update)
        overlays.annotation_changed.connect(self._update)

    @property
    def job(self) -> Job | None:
        return self._channel.job

    @property
    def is_current(self) -> bool:
        """Whether `outcome` is that of the document as it is now."""
        return self.outcome.is_of(self._document.data, self._document.settings)

    @property
    def awaits_picture(self) -> bool:
        """Like `busy`, but a crowd's picture has no rings, so it is final without their classes."""
        frame = self.frame
        is_drawn = (
            self._answered is self._request and frame.outcome and frame.outcome.awaits_classes
        )
        return self.busy and not (is_drawn and frame.picture and frame.picture.marks is None)

    def current_outcome(self) -> Callable[[], Outcome]:
        """A function for the worker, which trains if `outcome` is still behind the document."""
        document, known = self._document, self.outcome
        if self.is_current and known.model is not None:
            return known.with_classes
        if known.fit and (moved := known.moved_to(document.data, document.settings)):
            return moved.with_classes
        return partial(compute_outcome, document.data, document.settings, document.source.model)

    def draw_for(self, target: RenderTarget | None) -> None:
        """The canvas calls this whenever its size, its theme or the document's view changes."""
        self._target = target
        self._update()

    def _update(self) -> None:
        document, annotation = self._document, self._overlays.annotation
        if self._target is None:
            return
        request = FrameRequest(
            document.data,
            document.settings,
            document.source.model,
            annotation.model if annotation.holds_for(document.data) else None,
            document.view.display,
            self._target if document.view.bounds else None,
            revision(document.settings.code),
            annotation.highlight if annotation.data is document.data else None,
        )
        if request == self._request:
            return
        # A drag, a playback or a zoom that outpaces the worker must still get frames.
        flowing = document.in_gesture or request.stand_in is not None or self._only_moves(request)
        self._interruptions += not flowing
        interrupt = not (flowing and self._awaits_first_frame)
        self._request, self._awaits_first_frame = request, True
        arrive = partial(self._show, request, self._interruptions)
        work = partial(self._maker.make, request, lambda f: self._worker.post(partial(arrive, f)))
        self._channel.request(work, lambda _: None, self._fail, interrupt)
        self._set_busy(True)

    def _only_moves(self, request: FrameRequest) -> bool:
        last = self._request
        if last is None or last.target is None or request.target is None:
            return False
        return replace(last, target=request.target, highlight=request.highlight) == request

    def _show(self, request: FrameRequest, interruptions: int, frame: Frame) -> None:
        if request is self._request:
            self._awaits_first_frame = frame.regions is None and not frame.final
            if frame.outcome is not None and frame.outcome.awaits_classes:
                # The picture is finished, so inspectors need not wait for the points' classes.
                self._worker.set_frame_due(False)
        elif interruptions != self._interruptions:
            return
        elif not frame.final:
            self._channel.cancel_running()
        self._answered, outcome = request, frame.outcome or self.outcome
        is_new, self.frame, self.outcome = outcome is not self.outcome, frame, outcome
        self.frame_changed.emit()
        if is_new:
            self.outcome_changed.emit()
        if request is self._request and frame.final:
            self._set_busy(False)

    def _fail(self, error: Exception) -> None:
        """If not even the points could be drawn, the old regions must go all the same."""
        if self.busy and self._channel.job is None:
            self.frame = Frame(self.frame.scene)
            self.frame_changed.emit()
            self._worker.refused.emit(str(error))
            self._set_busy(False)

    def _set_busy(self, busy: bool) -> None:
        if busy != self.busy:
            self.busy = busy
            self.busy_changed.emit()
