"""Timing work that may pause for more urgent work."""

import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar, copy_context

from engine.core.jobs import Cancelled, Job, checkpoint

_running: ContextVar["Stopwatch | None"] = ContextVar("stopwatch", default=None)


class OutOfTime(Cancelled):
    """The work has reached its stopwatch's limit."""


class Stopwatch:
    """Leaves out the time for which the job gives way to more urgent work, or is `untimed`.

    Past `limit` seconds, the work's next checkpoint raises `OutOfTime`.
    """

    def __init__(self, limit: float = math.inf) -> None:
        self._outer, self._zero, self.limit = copy_context(), time.perf_counter(), limit

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._zero

    @contextmanager
    def running(self) -> Iterator[None]:
        token = _running.set(self)
        try:
            with Job(self._give_way).running():
                yield
        finally:
            _running.reset(token)

    @contextmanager
    def paused(self) -> Iterator[None]:
        seconds, limit, self.limit = self.seconds, self.limit, math.inf
        try:
            yield
        finally:
            self._zero, self.limit = time.perf_counter() - seconds, limit

    def _give_way(self) -> None:
        with self.paused():
            self._outer.run(checkpoint)
        if self.seconds > self.limit:
            raise OutOfTime


def untimed() -> AbstractContextManager[None]:
    """For loading a library or starting a process, which says nothing about the work's speed."""
    watch = _running.get()
    return nullcontext() if watch is None else watch.paused()
