"""Tune, Variance and the ranking in the real window: the first result, and in the note all of it.

The times are of the processor, in this process, with the score panel's cross-validation stopped.
"""

import time
from functools import partial

import numpy as np
from sklearn.model_selection import PredefinedSplit, cross_val_score

from engine.data.splits import folds
from engine.insight.tab_choice import all_tabs
from engine.insight.validation.setting_axis import tunable
from tests.benchmarks import peers
from tests.benchmarks.harness import Case, Result, together
from tests.benchmarks.inspectors import first_result
from tests.benchmarks.window import shared_window
from tests.benchmarks.workloads import drawn, every_family, table


def _peer_error(data, settings):
    split, peer = PredefinedSplit(folds(data, settings.seed)), peers.pipeline(data, settings)
    return 1 - np.mean(cross_val_score(peer, data.points, data.labels, cv=split))


def _error(key, readings, settings):
    """The tab's cross-validated error for the model in use."""
    if key == "ranking":
        assert readings["waiting"] == 0
        return 1 - readings[f"accuracy_{settings.algorithm}"]
    if key == "variance":
        assert readings["refits"] == 20
        return readings["held_out_error"]
    return readings["cv_error"]


def _run(key, workload, seed):
    driver, data, settings = shared_window(), workload.data(seed), workload.settings
    driver.window.inspectors.set_folded(True)
    driver.load(data, settings)
    first = first_result(driver, key, {})
    start, tab = time.process_time(), driver.window.inspectors.inspector
    assert tab.result is not None, tab.need.text()
    driver.wait(lambda: tab.result is None or not tab.is_unfinished(tab.result))
    whole, error = first + time.process_time() - start, _error(key, tab.readings(), settings)
    if peers.has_model(settings):
        # Samples, tied votes and random starts differ between the two.
        assert abs(error - _peer_error(data, settings)) < 0.08, "differs from the peer"
    return Result(first, note=f"all in {whole:.2f} s")


_SMALL, _LARGE = list(every_family(drawn, 200, 3)), table(100_000, 3, 20)
_WORKLOADS = {
    "tune": [*(each for each in _SMALL if tunable(each.settings)), _LARGE],
    "variance": [*_SMALL, _LARGE],
    "ranking": [drawn(200, 3), _LARGE],
}
CASES = together(
    Case(f"{all_tabs()[key].title}: {each}", partial(_run, key, each), seconds=1)
    for key, workloads in _WORKLOADS.items()
    for each in workloads
)
