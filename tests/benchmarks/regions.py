"""A fit and the whole canvas from cold, beside scikit-learn.

Pixels are spot-checked against `predict` and the peer. The peer is timed on `SAMPLE` pixels spread
over the view, and its time to predict is scaled up to all of them.
"""

from functools import partial

import numpy as np

from engine.features.plane import Bounds, plane_for
from engine.pipeline.training import train
from engine.regions.compute import compute_regions
from engine.regions.viewport import Viewport
from tests.benchmarks.harness import Case, Result, peak_memory, timed
from tests.benchmarks.workloads import drawn, table

SAMPLE = 50_000
_SCREENS = {"1024×768": (1024, 768), "4K": (3840, 2160)}


def _zoomed(model, data):
    """A view a billionth of the data's width, on a boundary."""
    labels = model.predict(data.points).labels
    inside, outside = data.points[0], data.points[labels != labels[0]][0]
    for _ in range(50):
        middle = (inside + outside) / 2
        is_inside = model.predict(middle[None]).labels[0] == labels[0]
        inside, outside = (middle, outside) if is_inside else (inside, middle)
    (x, y), reach = inside, np.ptp(data.points) * 1e-9
    return Bounds(x - reach, x + 1.1 * reach, y - reach, y + 1.2 * reach)


def _run(workload, screen, zoom, has_peer, seed):
    data, settings = workload.data(seed), workload.settings
    plane, model = plane_for(data, settings), train(data, settings).model
    bounds = _zoomed(model, data) if zoom else plane.bounds_around(plane.positions(data.points))
    view = Viewport(bounds, *_SCREENS[screen])
    ours, regions = timed(lambda: compute_regions(train(data, settings).model, plane, view))
    memory, pixels = peak_memory(), view.width * view.height
    sample = SAMPLE // 10 if settings.strategy == "ovo" and len(data.classes) > 10 else SAMPLE
    chosen = np.sort(np.random.default_rng(seed).choice(pixels, sample, replace=False))
    rows, columns = np.divmod(chosen, view.width)
    points = np.ascontiguousarray(plane.points(view.x(columns), view.y(rows)))
    answer = model.predict(points)
    assert (regions.labels[rows, columns] == answer.labels).all(), "differs from predict"
    assert (regions.ambiguity[rows, columns] == answer.ambiguity).all(), "differs from predict"
    if not has_peer:
        return Result(ours, memory)
    from tests.benchmarks import peers

    exact = {"solver": "newton-cholesky", "tol": 1e-8} if settings.applies("l2") else {}
    peer = peers.pipeline(data, settings, **exact)
    fitting, _ = timed(lambda: peer.fit(data.points, data.labels), 0.1)
    predict = peer.predict if settings.strategy == "ovo" else peer.predict_proba
    predicting, theirs = timed(lambda: predict(points), 0.1, warm=True)
    theirs = theirs if settings.strategy == "ovo" else theirs.argmax(1)
    # The two break ties differently.
    top = np.sort(answer.per_class, 1)
    clear = (answer.ambiguity == 0) & (top[:, -1] > top[:, -2] + 0.01)
    assert (answer.labels == theirs)[clear].all(), "differs from the peer"
    return Result(ours, memory, fitting + predicting * pixels / sample)


def _case(workload, ratio=None, screen="1024×768", zoom=False, has_peer=True):
    name = f"{workload}, {screen}" + ", deep zoom" * zoom
    return Case(name, partial(_run, workload, screen, zoom, has_peer), ratio)


_knn = partial(drawn, algorithm="knn")
_ORDINAL = drawn(2_000, 4, "bands", algorithm="ordinal")
CASES = [
    *(
        _case(drawn(2_000, algorithm=algorithm, strategy=strategy), ratio, screen)
        for algorithm, ratios in {
            "logistic": (8, 8, 15),
            "lda": (5, 5, 15),
            "knn": (6,) * 3,
        }.items()
        for strategy, ratio in zip(("native", "ovr", "ovo"), ratios, strict=True)
        for screen in _SCREENS
    ),
    *(_case(_ORDINAL, screen=screen, has_peer=False) for screen in _SCREENS),
    _case(drawn(2_000, 3, "spirals", degree=6), 8),
    _case(drawn(3_000, 30, strategy="ovo"), 15),
    _case(drawn(2_000), 8, zoom=True),
    _case(_knn(200), 10),
    _case(_knn(20_000), 3),
    _case(_knn(200_000)),
    *(_case(_knn(2_000, k=k), 6) for k in (1, 25, 100)),
    _case(_knn(2_000, weighted=True), 6),
    _case(_knn(2_000, metric="manhattan"), 6),
    _case(_knn(2_000, 3, "spirals"), 6),
    _case(_knn(2_000, 4, "far outlier"), 6),
    _case(_knn(2_000), 6, zoom=True),
    _case(_knn(3_000, 30, strategy="ovo"), 6),
    _case(table(2_000, 3, 20, algorithm="knn"), 6),
    # Here many distances tie. All such points vote, where the peer picks some.
    _case(_knn(2_000, metric="chebyshev"), has_peer=False),
    _case(_knn(20_000, 4, "duplicates"), has_peer=False),
]
