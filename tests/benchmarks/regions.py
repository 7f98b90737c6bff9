"""A fit and the whole canvas from cold, beside scikit-learn.

Pixels are spot-checked against `predict`, and the model against the peer. Where the peer would take
over 0.3 s, it is timed on 10,000 pixels spread over the view, and scaled up.
"""

from functools import partial

import numpy as np

from engine.features.plane import Bounds, plane_for
from engine.pipeline.training import train
from engine.regions.compute import compute_regions
from engine.regions.viewport import Viewport
from tests.benchmarks import peers
from tests.benchmarks.harness import Case, Result, timed, together
from tests.benchmarks.jobs import check_pixels
from tests.benchmarks.workloads import drawn, every_family, table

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
    check_pixels(regions, model, plane, seed)
    if not (has_peer and peers.has_model(settings)):
        return Result(ours)
    peer = peers.pipeline(data, settings)
    seconds = peers.canvas_seconds(peer, data, plane, view)
    peers.check(peer, model, data)
    return Result(ours, seconds)


def _case(workload, ratio=None, screen="1024×768", zoom=False, has_peer=True):
    name = f"{workload}, {screen}" + ", deep zoom" * zoom
    return Case(name, partial(_run, workload, screen, zoom, has_peer), ratio)


_knn = partial(drawn, algorithm="knn")
# The other families' targets are for a click, and so in `window`.
_TARGETS = {("knn", 200): 10, ("knn", 2_000): 6, ("knn", 20_000): 3}
_FEWER = {name: {"size": 2_000} for name in ("svm", "forest", "network")}
CASES = together(
    [
        *(
            _case(each, _TARGETS.get((each.settings.algorithm, each.size)))
            for each in (*every_family(drawn, 200), *every_family(drawn, 20_000, **_FEWER))
        ),
        _case(drawn(2_000, strategy="ovr")),
        _case(drawn(2_000, strategy="ovo"), screen="4K"),
        _case(drawn(2_000, 3, "spirals", degree=6)),
        _case(drawn(3_000, 30, strategy="ovo"), has_peer=False),
        _case(drawn(2_000), zoom=True),
        _case(_knn(2_000), 6),
        _case(_knn(2_000), 6, "4K"),
        _case(_knn(2_000), 6, zoom=True),
        _case(_knn(2_000, k=100), 6),
        _case(_knn(2_000, strategy="ovo"), 6),
        _case(_knn(2_000, weighted=True, metric="manhattan"), 6),
        _case(_knn(2_000, 4, "far outlier"), 6),
        _case(table(2_000, 3, 20, algorithm="knn"), 6),
        _case(table(2_000, 3, 6, "mixed"), has_peer=False),
        # Here many distances tie. All such points vote, where the peer picks some.
        _case(_knn(20_000, 4, "duplicates"), has_peer=False),
    ]
)
