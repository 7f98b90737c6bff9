"""The slowest inspector on 100,000 rows of 200 features, until it shows a result or a reason.

The score panel's cross-validation is stopped. To keep the fits short, trees and networks are small,
and the SVM gets fewer rows. k-NN is still classifying its points meanwhile.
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
        return worker.is_idle or (driver.scheduler.outcome.awaits_classes and not worker.repeating)

    driver.window.inspectors.set_folded(True)
    driver.pause(0.05)
    driver.wait(is_quiet)


def first_result(driver, key, options):
    _quieten(driver)
    start = time.perf_counter()
    inspector = driver.window.inspectors.open_tab(key)
    if options:
        inspector.configure(**options)
    driver.wait(partial(_has_answered, inspector))
    return time.perf_counter() - start


def _run(workload, seed):
    driver, start = shared_window(), time.perf_counter()
    driver.window.inspectors.set_folded(True)
    driver.load(workload.data(seed), workload.settings)
    assert driver.scheduler.outcome.fit is not None, driver.scheduler.outcome.refusal
    driver.window.workspace.overlays.set_probe((0.0, 0.0))
    loading = time.perf_counter() - start
    times = {
        " ".join(map(str, [tab.key, *options.values()])): first_result(driver, tab.key, options)
        for tab in tabs_for(workload.settings)
        for options in [{}, *_PAGES.get(tab.key, [])]
    }
    first_result(driver, "scores", {"basis": "training"})
    shown = driver.window.inspectors.inspector.readings()["accuracy"]
    outcome = driver.scheduler.outcome
    right = outcome.model.predict(outcome.data.points[-1000:]).labels == outcome.data.labels[-1000:]
    assert abs(shown - right.mean()) < 0.08, "differs from other points"
    slowest = sorted(times, key=times.get, reverse=True)[:4]
    note = ", ".join(f"{name} {times[name]:.2f} s" for name in slowest)
    total = time.perf_counter() - start
    return Result(times[slowest[0]], note=f"{note}; loading {loading:.0f} s of {total:.0f} s")


CASES = together(
    Case(str(workload), partial(_run, workload), seconds=1)
    for workload in (
        *every_family(table, 100_000, 30, 200, **_LIGHTER),
        table(100_000, 30, 200, algorithm="lda", strategy="ovo"),
        table(100_000, 2, 200, l2=0.0),
    )
)
