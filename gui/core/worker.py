"""The only threading code. Work runs on background threads; its callbacks run on the GUI thread."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import perf_counter
from typing import Any, Literal, NamedTuple, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job

T = TypeVar("T")
Failed = Callable[[Exception], None]
Priority = Literal["frame", "view", "background"]
# For so long after a view asks for something, background work leaves it Python's lock.
_HEAD_START_SECONDS = 1.0


class _Task(NamedTuple):
    job: Job
    work: Callable[[], Any]
    done: Callable[[Any], None]
    failed: Failed | None


_Ended = Callable[[_Task, object, Exception | None], None]


class Worker(QObject):
    """Work gets immutable inputs, touches no widget, and stops at `engine.core.jobs.checkpoint`.

    An error goes to the work's own `failed` callback or else to `refused`, if it is the input's
    fault. Any other error is also sent to `crashed`.
    """

    refused = Signal(str)
    crashed = Signal(object)
    chores_changed = Signal()
    job_started = Signal()
    closing = Signal()
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.chores: dict[Job, str] = {}
        self.exports = WeakSet[Job]()
        self._jobs: set[Job] = set()
        self._closed = False
        # Threads are made on demand, so a long read never keeps a short job waiting.
        self._pool = ThreadPoolExecutor(64, "worker")
        # Frames stay on one thread, whose memory is already warm.
        self._frame_thread = ThreadPoolExecutor(1, "worker-frames")
        self._is_frame_due, self._no_frame_due = False, threading.Event()
        self._next_wait = self._next_background_wait = self._head_start_ends = 0.0
        self._views: set[Job] = set()
        self._no_view_due = threading.Event()
        self._no_frame_due.set()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._jobs

    @property
    def repeating(self) -> list[Job]:
        """The work under way that goes in rounds, such as cross-validation."""
        return [job for job in self._jobs if job.repeats and not job.cancelled]

    def chore(
        self,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Failed | None = None,
    ) -> Job:
        """Run one piece of work, such as a read or an export.

        With a `title`, the status bar shows its progress and a Cancel button. A cancelled chore
        calls `failed` with `Cancelled`.
        """
        job = Job()
        if title:
            self.chores[job] = title
            self.chores_changed.emit()
        self.start(_Task(job, work, done, failed), self._end_chore)
        return job

    def export(
        self, name: str, work: Callable[[], T], done: Callable[[T], None], failed: Failed
    ) -> None:
        """A chore that writes this file. Closing the window meanwhile asks first."""
        self.exports.add(self.chore(f"Exporting {name}", work, done, failed))

    def _end_chore(self, task: _Task, result: object, error: Exception | None) -> None:
        if self.chores.pop(task.job, None):
            self.chores_changed.emit()
        self.deliver(task, result, error)

    def post(self, call: Callable[[], object]) -> None:
        """From any thread, have the GUI thread make this call."""
        self._posted.emit(call)

    def _call(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()

    def start(self, task: _Task, ended: _Ended, priority: Priority | None = None) -> None:
        def run() -> None:
            result: object = None
            error: Exception | None = None
            try:
                with task.job.running():
                    result = task.work()
            except Cancelled:
                # A fresh one, since a traceback would keep the abandoned work's arrays alive.
                error = Cancelled()
            except MemoryError:
                error = InputError("There is not enough memory for that.")
            except Exception as raised:
                error = raised
            self.post(partial(end, result, error))

        def end(result: object, error: Exception | None) -> None:
            self._jobs.discard(task.job)
            self._views.discard(task.job)
            if not self._views:
                self._no_view_due.set()
            ended(task, result, error)

        def submit() -> None:
            if not self._closed:
                (self._frame_thread if priority == "frame" else self._pool).submit(run)

        if not self._closed:
            self._jobs.add(task.job)
            if priority == "view":
                self._views.add(task.job)
                self._head_start_ends = perf_counter() + _HEAD_START_SECONDS
                self._no_view_due.clear()
            if task.job.give_way is None:
                submit()
            else:
                self._after_painting(submit)
            self.job_started.emit()

    def deliver(self, task: _Task, result: object, error: Exception | None) -> None:
        if error is None:
            task.done(result)
            return
        if task.failed is not None:
            task.failed(error)
        elif isinstance(error, InputError):
            self.refused.emit(str(error))
        if not isinstance(error, InputError | Cancelled):
            self.crashed.emit(error)

    def give_way(self) -> None:
        """Wait a moment while the canvas's next frame is made: all threads share one lock."""
        if perf_counter() >= self._next_wait and not self._no_frame_due.wait(0.05):
            # Behind a slow frame, work gets a short turn, however many checkpoints fall in it.
            self._next_wait = perf_counter() + 0.025

    def give_way_to_views(self) -> None:
        """Also wait for a view that has just asked, though with a short turn now and then."""
        self.give_way()
        is_behind = self._next_background_wait <= perf_counter() < self._head_start_ends
        if is_behind and not self._no_view_due.wait(0.25):
            self._next_background_wait = perf_counter() + 0.025

    def set_frame_due(self, due: bool) -> None:
        self._is_frame_due = due
        if due:
            self._no_frame_due.clear()
        else:
            self._after_painting(self._resume)

    def _resume(self) -> None:
        if not self._is_frame_due:
            self._no_frame_due.set()

    def _after_painting(self, call: Callable[[], object]) -> None:
        """For work that can wait. Beside it, a paint waits for Python's lock hundreds of times.

        Qt's next round of posted events includes the paints, and its timers come after that.
        """
        self.post(lambda: QTimer.singleShot(1, self, call))

    def close(self) -> None:
        """Cancel everything and wait for it to stop. No callback runs afterwards."""
        self._closed = True
        self.closing.emit()
        for job in self._jobs:
            job.cancel()
        self._no_frame_due.set()
        self._no_view_due.set()
        for threads in (self._frame_thread, self._pool):
            threads.shutdown(cancel_futures=True)
        self._jobs.clear()


class NewestChore:
    """A chore that starting another cancels. Once cancelled, it calls back no more."""

    def __init__(self, worker: Worker) -> None:
        self._worker, self._job = worker, Job()

    @property
    def is_running(self) -> bool:
        return self._job in self._worker.chores

    def cancel(self) -> None:
        self._job.cancel()

    def start(
        self,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Failed | None = None,
    ) -> None:
        def unless_cancelled(call: Callable[[Any], None]) -> Callable[[Any], None]:
            return lambda answer: None if job.cancelled else call(answer)

        self.cancel()
        done, failed = unless_cancelled(done), failed and unless_cancelled(failed)
        job = self._job = self._worker.chore(title, work, done, failed)


class Channel:
    """A stream of requests from one view, of which only the newest matters.

    One runs at a time, and one waits. A view's work gives way to frames, background work to both.
    Nothing is delivered once `owner` is deleted.
    """

    def __init__(self, worker: Worker, owner: QObject, priority: Priority = "view") -> None:
        self._worker, self._owner, self._priority = worker, owner, priority
        self._running: _Task | None = None
        self._waiting: _Task | None = None

    @property
    def job(self) -> Job | None:
        """The newest request, until it is answered."""
        task = self._waiting or self._running
        return None if task is None or task.job.cancelled else task.job

    def request(
        self,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Failed | None = None,
        interrupt: bool = True,
    ) -> None:
        """Without `interrupt`, running work may finish and deliver first, as a drag needs."""
        if interrupt:
            self.cancel()
        waits = {"view": self._worker.give_way, "background": self._worker.give_way_to_views}
        job = Job(waits.get(self._priority))
        self._waiting = _Task(job, work, done, failed)
        if self._running is None:
            self._start_next()

    def cancel(self) -> None:
        self._waiting = None
        self.cancel_running()

    def cancel_running(self) -> None:
        if self._running is not None:
            self._running.job.cancel()

    def _start_next(self) -> None:
        self._running, self._waiting = self._waiting, None
        if self._priority == "frame":
            self._worker.set_frame_due(self._running is not None)
        if self._running is not None:
            self._worker.start(self._running, self._ended, self._priority)

    def _ended(self, task: _Task, result: object, error: Exception | None) -> None:
        self._start_next()
        if not task.job.cancelled and isValid(self._owner):
            self._worker.deliver(task, result, error)
