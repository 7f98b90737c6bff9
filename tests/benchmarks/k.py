"""Five-fold search over k = 1 to 50, beside scikit-learn's grid search on the same folds."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from engine.data.splits import folds
from engine.families.knn import LARGEST_K
from engine.families.knn.choice import k_curve
from tests.benchmarks import peers
from tests.benchmarks.harness import Case, Result, timed, together
from tests.benchmarks.workloads import drawn, table


def _run(workload, seed):
    data, settings = workload.data(seed), workload.settings
    ours, curve = timed(lambda: k_curve(data, settings))
    search = GridSearchCV(
        peers.pipeline(data, settings.changed({"k": 1})),
        {"kneighborsclassifier__n_neighbors": range(1, LARGEST_K + 1)},
        cv=PredefinedSplit(folds(data, settings.seed)),
        refit=False,
    )
    peer, _ = timed(lambda: search.fit(data.points, data.labels), warm=True)
    # The folds are equally large, so their mean is the pooled error.
    gaps = np.abs(1 - search.cv_results_["mean_test_score"] - curve)
    # The two break tied votes differently, so compare where there can be none.
    untied = (
        gaps if settings.value("weighted") else gaps[::2] if len(data.classes) == 2 else gaps[:1]
    )
    assert untied.max() < 1e-12
    return Result(ours, peer)


_SEARCH = {"algorithm": "knn", "k": "cv"}
CASES = together(
    Case(str(each), partial(_run, each), 30)
    for each in (
        *(drawn(size, 2, "moons", **_SEARCH) for size in (200, 2_000, 20_000)),
        table(3_000, 2, 50, **_SEARCH),
    )
)
