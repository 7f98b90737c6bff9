"""The slowest inspector on 100,000 rows of 200 features, until it shows a result or a reason.

The times are of the processor, in this process, with the score panel's cross-validation stopped.
Trees and networks are kept small, and the slowest families get fewer rows, to keep the fits short.
"""

import time
from functools import partial

from engine.insight.tab_choice import tabs_for
from tests.benchmarks.harness import Case, Result, together
from tests.benchmarks.window import shared_window
from tests.benchmarks.workloads import every_family, table

# Pages that do other work than the one that a tab opens on.
_PAGES = {
    "equation": [{"show": "equation"}, {"show": "derivatives"}],
    "training": [{"race": True}],
    "scores": [{"basis": "cv"}],
}
_LIGHTER = {
    "knn": {"size": 15_000},
    "svm": {"size": 3_000},
    "tree": {"max_depth": 2},
    "forest": {"trees": 3, "max_depth": 3},
    "network": {"iterations": 5},
}


def _has_answered(inspector):
    if not hasattr(inspector, "need"):
        return True
    return inspector.result is not None or inspector.need.text() not in ("", "Working…")


def _quieten(driver):
    worker = driver.window.workspace.worker

    def is_quiet():
        for job in worker.repeating:
            job.cancel()
        return worker.is_idle

    driver.window.inspectors.set_folded(True)
    driver.pause(0.05)
    driver.wait(is_quiet)


def first_result(driver, key, options):
    _quieten(driver)
    start = time.process_time()
    inspector = driver.window.inspectors.open_tab(key)
    if options:
        inspector.configure(**options)
    driver.wait(partial(_has_answered, inspector))
    return time.process_time() - start


def _run(workload, seed):
    driver, start = shared_window(), time.process_time()
    driver.window.inspectors.set_folded(True)
    driver.load(workload.data(seed), workload.settings)
    assert driver.scheduler.outcome.fit is not None, driver.scheduler.outcome.refusal
    driver.window.workspace.overlays.set_probe((0.0, 0.0))
    loading = time.process_time() - start
    times = {
        " ".join(map(str, [tab.key, *options.values()])): first_result(driver, tab.key, options)
        for tab in tabs_for(workload.settings)
        for options in [{}, *_PAGES.get(tab.key, [])]
    }
    first_result(driver, "scores", {"basis": "training"})
    shown = driver.window.inspectors.inspector.readings()["accuracy"]
    assert abs(shown - driver.scheduler.outcome.accuracy()) < 0.05, "differs from all the points"
    slowest = sorted(times, key=times.get, reverse=True)[:4]
    note = ", ".join(f"{name} {times[name]:.2f} s" for name in slowest)
    total = time.process_time() - start
    return Result(times[slowest[0]], note=f"{note}; loading {loading:.0f} s of {total:.0f} s")


CASES = together(
    Case(str(workload), partial(_run, workload), seconds=1)
    for workload in (
        *every_family(table, 100_000, 30, 200, **_LIGHTER),
        table(100_000, 30, 200, algorithm="lda", strategy="ovo"),
        table(100_000, 2, 200, l2=0.0),
    )
)
