"""Cancelling and progress for long work, without passing a token through every call."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TYPE_CHECKING, TypeVar

from engine.core.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
Item = TypeVar("Item")

# Starts the program as a child of `engine.core.process`, which most runs never import.
CHILD_OPTION = "--serve-parent"


class Cancelled(Exception):
    """Raised inside a job that nobody waits for any more."""


class Job:
    """A handle on running work. Any thread may cancel it or read its progress.

    `give_way` is called at each checkpoint, and may wait there for more urgent work.
    """

    def __init__(self, give_way: Callable[[], None] | None = None) -> None:
        self.give_way = give_way
        self.cancelled = False
        self.stage = ""
        self.fraction: float | None = None
        # What it repeats, if it has begun any `one_round`, and whether it is inside one.
        self.repeats = ""
        self.in_round = False
        self.rounds_stopped = False

    def stop_rounds(self) -> None:
        """Unlike a cancel, this ends in a refusal, which whoever waits for the job can show."""
        self.rounds_stopped = True

    def cancel(self) -> None:
        self.cancelled = True

    @contextmanager
    def running(self) -> Iterator[None]:
        """Make this the job that `checkpoint` and `progress` speak to on this thread."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Job | None] = ContextVar("job", default=None)


def current_job() -> Job | None:
    return _current.get()


def checkpoint() -> None:
    """Stop here if the job was cancelled. Long loops call this every few milliseconds."""
    job = _current.get()
    if job is None:
        return
    if job.give_way is not None and not job.cancelled:
        job.give_way()
    if job.cancelled:
        raise Cancelled
    if job.in_round and job.rounds_stopped:
        raise InputError(f"{job.repeats} was cancelled. It starts again at the next change.")


def progress(stage: str, fraction: float | None = None) -> None:
    """Say what the job is doing and, if known, how much of it is done. Also a checkpoint."""
    job = _current.get()
    if job is not None and not job.in_round:
        job.stage, job.fraction = stage, fraction
    checkpoint()


@contextmanager
def one_round(title: str, done: int, count: int) -> Iterator[None]:
    """One of `count` like pieces of work. Their count is the progress, not what goes on inside."""
    job = _current.get()
    if job is None or job.in_round:
        checkpoint()
        yield
        return
    job.stage, job.fraction = f"{title}, {done + 1:,} of {count:,}", done / count
    job.repeats, job.in_round = title, True
    try:
        checkpoint()
        yield
    finally:
        job.in_round = False


def on_termination(stop: Callable[[int], object]) -> None:
    """Call `stop` with an exit status when told to end, so that no file is left half written."""
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"):
        # Each system has only some of these, and nohup asks for one to be ignored.
        if (known := getattr(signal, name, None)) and signal.getsignal(known) == signal.SIG_DFL:
            signal.signal(known, lambda number, _: stop(128 + number))


def started(work: Callable[[], T]) -> "Future[T]":
    """Run a library call that cannot be interrupted on a thread, which a cancel leaves behind."""
    from concurrent.futures import ThreadPoolExecutor

    thread = ThreadPoolExecutor(1)
    future = thread.submit(work)
    thread.shutdown(wait=False)
    return future


def awaited(future: "Future[T]") -> T:
    """Wait for `started` work, stopping if the job is cancelled."""
    from concurrent.futures import wait

    while not wait([future], timeout=0.02).done:
        checkpoint()
    return future.result()


def usable_cores() -> int:
    """A job leaves one free, for the window and for other jobs."""
    return max(1, (os.cpu_count() or 1) - (_current.get() is not None))


def on_threads(work: Callable[[Item], T], items: Sequence[Item], threads: int) -> list[T]:
    """For long numpy calls, which let go of Python's lock. Checkpoints speak to this same job."""
    from concurrent.futures import ThreadPoolExecutor

    if threads == 1:
        return [work(item) for item in items]
    context = copy_context()
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda item: context.copy().run(work, item), items))
