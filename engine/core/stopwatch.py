"""Timing work that may pause for more urgent work."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context

from engine.core.jobs import Job, checkpoint


class Stopwatch:
    """Leaves out the time for which the job gives way to more urgent work."""

    def __init__(self) -> None:
        self._outer, self._zero = copy_context(), time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._zero

    @contextmanager
    def running(self) -> Iterator[None]:
        with Job(self._give_way).running():
            yield

    def _give_way(self) -> None:
        began = time.perf_counter()
        self._outer.run(checkpoint)
        self._zero += time.perf_counter() - began
