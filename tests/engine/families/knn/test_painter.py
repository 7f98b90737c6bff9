"""The painter's short cuts against `predict`, on canvases large enough to take them."""

import numpy as np
import pytest

from engine.families.knn.flat import FlatSpace
from engine.features.plane import Bounds
from engine.regions.viewport import Viewport
from tests.engine.regions.test_regions import assert_exact, blobs, dataset, fitted, random_edit

# Pixel centres fall on multiples of 1/16, so they tie exactly between points on eighths.
VIEW = Viewport(Bounds(-161 / 32, 161 / 32, -129 / 32, 129 / 32), 161, 129)


@pytest.mark.parametrize(
    ("classes", "choices"),
    [
        (4, {"k": 2}),
        (4, {"k": 4, "strategy": "ovr"}),
        (12, {"k": 5}),
        (4, {"k": 24}),
        (3, {"k": 20, "strategy": "ovr", "last_takes_rest": True}),
        (2, {"k": 20, "threshold": 0.25}),
        (3, {"k": 22, "metric": "manhattan"}),
    ],
    ids=str,
)
def test_classes_and_shades_are_exact_with_ties_and_edits(classes, choices, monkeypatch):
    batches, decide = [], FlatSpace.decide
    monkeypatch.setattr(FlatSpace, "decide", lambda *it: batches.append(it) or decide(*it))
    rng, data, regions = np.random.default_rng(classes), blobs(classes, 150, classes), None
    data = dataset((data.points * 8).round() / 8 + [0, 1 / 16], data.labels)
    for _ in range(2):
        model, plane = fitted(data, algorithm="knn", **choices)
        regions, data = assert_exact(model, plane, VIEW, regions), random_edit(rng, data, True)
        step = regions.confidence_step
        rows, columns = np.indices((128 // step, 160 // step)) * step + (step - 1) / 2
        shares = model.predict(plane.points(VIEW.x(columns.ravel()), VIEW.y(rows.ravel())))
        expected = model.shading(shares.per_class.T).max(0).reshape(rows.shape)
        np.testing.assert_allclose(regions.confidence[:-1, :-1], expected, atol=1e-6)
    assert bool(batches) == ("metric" not in choices)
