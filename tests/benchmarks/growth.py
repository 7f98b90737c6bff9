"""Growth: each job beside ten times its own time on a tenth of the points.

A ratio of 1 is linear growth, and 0.7 leaves room for a logarithm and for caches. The note says
how the memory that the job allocates grows; much more than tenfold is a failure.
"""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

from tests.benchmarks import jobs
from tests.benchmarks.harness import Case, Result, timed, together
from tests.benchmarks.workloads import drawn, table


def _cost(job, workload, seed):
    with tempfile.TemporaryDirectory() as folder:
        work = job(workload.data(seed), workload.settings, Path(folder))
        seconds, _ = timed(work, 0.2)
        tracemalloc.start()
        work()
        _, allocated = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    return seconds, allocated


def _run(job, workload, seed):
    (short, little), (long, much) = (_cost(job, workload.times(n), seed) for n in (1, 10))
    assert much < 13 * little, f"memory grew {much / little:.1f}-fold"
    return Result(long, 10 * short, f"memory ×{much / little:.1f}")


CASES = together(
    Case(jobs.title(job, workload.times(10)), partial(_run, job, workload), 0.7)
    for job, workload in (
        (jobs.classify, drawn(100_000)),
        (jobs.classify, drawn(10_000, algorithm="knn")),
        (jobs.classify, drawn(10_000, algorithm="tree")),
        (jobs.classify, drawn(10_000, 4, "duplicates", algorithm="knn")),
        (jobs.fit, table(10_000, 5, 50)),
        (jobs.choose_k, drawn(5_000, algorithm="knn", k="cv")),
        (jobs.project, table(10_000, 5, 50)),
        (jobs.paint, drawn(10_000, algorithm="knn")),
        (jobs.import_table, drawn(10_000)),
        (jobs.export_table, drawn(10_000)),
        (jobs.save_and_open, drawn(10_000)),
        (jobs.export_models, drawn(10_000, algorithm="knn")),
        (jobs.run_exported_python, drawn(3_000, algorithm="knn")),
        (jobs.run_exported_onnx, drawn(3_000, algorithm="knn")),
        (jobs.draw_figure, drawn(10_000)),
    )
)
