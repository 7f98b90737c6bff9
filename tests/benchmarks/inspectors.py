"""The slowest inspector on 100,000 rows of 200 features, until it shows a result or a reason.

The times are of the processor, in this process, with the score panel's cross-validation stopped.
Forests and networks are kept small, and the SVM gets 20,000 rows, or a fit would take many minutes.
"""

import time
from functools import partial

from engine.insight.tab_choice import tabs_for
from engine.settings.registry import FAMILIES
from tests.benchmarks.harness import Case, Result, peak_memory
from tests.benchmarks.workloads import table
from tests.driving import driven_window

# Pages that do other work than the one that a tab opens on.
_PAGES = {
    "equation": [{"show": "equation"}, {"show": "derivatives"}],
    "training": [{"race": True}],
    "scores": [{"basis": "cv"}],
}
_LIGHTER = {"forest": {"trees": 5, "max_depth": 6}, "network": {"iterations": 20}}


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
    driver.pause(0.2)
    driver.wait(is_quiet)


def _first_result(driver, key, options):
    _quieten(driver)
    start = time.process_time()
    inspector = driver.window.inspectors.open_tab(key)
    if options:
        inspector.configure(**options)
    driver.wait(partial(_has_answered, inspector))
    return time.process_time() - start


def _run(workload, seed):
    with driven_window() as driver:
        driver.load(workload.data(seed), workload.settings)
        assert driver.scheduler.outcome.fit is not None, driver.scheduler.outcome.refusal
        driver.window.workspace.overlays.set_probe((0.0, 0.0))
        times = {
            " ".join(map(str, [tab.key, *options.values()])): _first_result(
                driver, tab.key, options
            )
            for tab in tabs_for(workload.settings)
            for options in [{}, *_PAGES.get(tab.key, [])]
        }
        slowest = sorted(times, key=times.get, reverse=True)[:4]
        note = ", ".join(f"{name} {times[name]:.2f} s" for name in slowest)
        return Result(times[slowest[0]], peak_memory(), note=note)


def _workloads():
    for name, family in FAMILIES.items():
        if family.code_setting():
            continue
        of = partial(table, 100_000, features=200, algorithm=name, **_LIGHTER.get(name, {}))
        if name != "svm":
            yield of(classes=2)
            strategies = ["native"] + ["ovr", "ovo"] * (not family.ranks_classes)
            yield from (of(classes=30, strategy=strategy) for strategy in strategies)
    yield table(20_000, 2, 200, algorithm="svm")
    yield table(100_000, 2, 200, l2=0.0)
    yield table(100_000, 30, 200, l2=0.0, strategy="ovo")


CASES = [Case(str(workload), partial(_run, workload), seconds=1) for workload in _workloads()]
