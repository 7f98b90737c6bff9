"""The longest wait for a cancel: the widest gap between two checkpoints of a job.

A job that is still running after `PATIENCE` seconds is cancelled there.
"""

import tempfile
import time
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path

from engine.core.jobs import Cancelled, Job
from tests.benchmarks import jobs
from tests.benchmarks.harness import Case, Result, together
from tests.benchmarks.workloads import drawn, table

PATIENCE, TARGET = 1.5, 0.1


def _widest_gap(work):
    """The gap, and the function in which it ends."""
    start = last = time.perf_counter()
    widest = (0.0, "")

    def at_checkpoint():
        nonlocal last, widest
        gap = time.perf_counter() - last
        if gap > widest[0]:
            callers = [frame.name for frame in traceback.extract_stack(limit=6)]
            widest = gap, next(name for name in callers[::-1] if name not in _GO_BETWEENS)
        last = time.perf_counter()
        if last - start > PATIENCE:
            job.cancel()

    job = Job(at_checkpoint)
    with job.running(), suppress(Cancelled):
        work()
    at_checkpoint()
    return widest


_GO_BETWEENS = ("at_checkpoint", "checkpoint", "progress", "blocks", "report", "<genexpr>")


def _run(job, workload, seed):
    with tempfile.TemporaryDirectory() as folder:
        work = job(workload.data(seed), workload.settings, Path(folder))
        gap, place = _widest_gap(work)
        # A first run also loads libraries, which cannot be interrupted.
        if gap > TARGET:
            gap, place = _widest_gap(work)
    return Result(gap, note=f"before `{place}`")


_MILLION = drawn(1_000_000)
CASES = together(
    Case(jobs.title(job, workload), partial(_run, job, workload), seconds=TARGET)
    for job, workload in (
        (jobs.validate, _MILLION),
        (jobs.fit, drawn(1_000_000, solver="sgd")),
        (jobs.fit, drawn(3_000, 30, degree=6)),
        (jobs.fit, table(50_000, 30, 200)),
        (jobs.fit, table(5_000, 3, 43, degree=2)),
        (jobs.fit, table(5_000, 3, 43, degree=2, algorithm="lda")),
        *((jobs.fit, table(20_000, 3, 20, algorithm=name)) for name in ("forest", "network")),
        (jobs.fit, table(5_000, 3, 20, algorithm="svm")),
        (jobs.classify, drawn(1_000_000, algorithm="knn")),
        (jobs.classify, table(100_000, 3, 200, algorithm="knn")),
        (jobs.choose_k, drawn(1_000_000, algorithm="knn", k="cv")),
        (jobs.project, table(100_000, 5, 200)),
        (jobs.paint, drawn(20_000, 30, algorithm="knn", strategy="ovo", k=25)),
        (jobs.import_table, _MILLION),
        (jobs.export_table, _MILLION),
        (jobs.save_and_open, _MILLION),
        (jobs.export_models, drawn(1_000_000, algorithm="knn")),
        (jobs.draw_figure, _MILLION),
    )
)
