"""The regions equal `predict` at every pixel centre, from cold and after edits."""

import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from engine.core.jobs import Cancelled, Job
from engine.data.dataset import make_dataset
from engine.data.edits import Append, Move, Relabel, Remove
from engine.data.styles import styled
from engine.families.knn.changes import match
from engine.families.knn.voting import FAR, kth_distances
from engine.features.plane import Bounds, plane_for
from engine.model.rules import Ambiguity
from engine.pipeline.training import train
from engine.regions import compute, painting
from engine.regions.compute import compute_regions, is_slow
from engine.regions.field import feature_field
from engine.regions.painting import Target
from engine.regions.points import predict_points
from engine.regions.tiles import Tiles
from engine.regions.viewport import Viewport
from engine.settings.settings import Settings
from tests.engine.clouds import OWN_CODE
from tests.engine.survey import survey

METRICS = ["euclidean", "manhattan", "chebyshev"]
STRATEGIES = [
    {"strategy": "native"},
    {"strategy": "ovr"},
    {"strategy": "ovr", "last_takes_rest": True},
    {"strategy": "ovo"},
]
# Pixel centres fall on multiples of 1/8, so they tie exactly between points on whole numbers.
ON_GRID = Viewport(Bounds(-5.0625, 5.0625, -4.0625, 4.0625), 81, 65)


def named(value):
    return "-".join(map(str, value.values())) if isinstance(value, dict) else None


def dataset(points, labels):
    names = [f"x{index}" for index in range(points.shape[1])]
    return make_dataset(points, labels, styled([None] * (max(labels) + 1)), names)


def blobs(seed, count=60, classes=4, width=2, on_grid=False):
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    points = 1.5 * rng.normal(size=(classes, width))[labels] + rng.normal(size=(count, width))
    return dataset(points.round() if on_grid else points, labels)


def fitted(data, **choices):
    settings = Settings(**{"scale": "common", **choices})
    return train(data, settings).model, plane_for(data, settings)


def around(data, plane, width=101, height=75):
    return Viewport(plane.bounds_around(plane.positions(data.points)), width, height)


def assert_exact(model, plane, viewport, previous=None):
    regions = compute_regions(model, plane, viewport, previous)
    assert regions.viewport.bounds == viewport.bounds
    viewport = regions.viewport
    u, v = np.meshgrid(
        viewport.x(np.arange(viewport.width)), viewport.y(np.arange(viewport.height))
    )
    expected = model.predict(plane.points(u.ravel(), v.ravel()))
    np.testing.assert_array_equal(regions.labels, expected.labels.reshape(u.shape))
    np.testing.assert_array_equal(regions.ambiguity, expected.ambiguity.reshape(u.shape))
    assert regions.confidence.shape == regions.painting.target.viewport.cells(
        regions.confidence_step
    )
    assert ((regions.confidence > 0) & (regions.confidence <= 1)).all()
    return regions


def random_edit(rng, data, on_grid):
    count = rng.choice([1, 1, 3, 8])
    rows = np.sort(rng.choice(len(data), count, replace=False))
    points = 2 * rng.normal(size=(count, len(data.features)))
    points = points.round() if on_grid else points
    labels = rng.integers(len(data.classes), size=count)
    edits = Append(points, labels), Remove(rows), Move(rows, points), Relabel(rows, labels)
    return edits[rng.integers(len(edits))].apply(data)[0]


def test_pixel_centres_run_right_and_down():
    viewport = Viewport(Bounds(0, 4, 10, 12), 4, 2)
    assert viewport.x(np.arange(4)).tolist() == [0.5, 1.5, 2.5, 3.5]
    assert viewport.y(np.arange(2)).tolist() == [11.5, 10.5]
    assert viewport.coarser(3) == Viewport(viewport.bounds, 2, 1)


@pytest.mark.parametrize("degree", [1, 2, 3, 6])
@pytest.mark.parametrize(
    "choices",
    [{"algorithm": "ordinal"}]
    + [{"algorithm": name, **how} for name in ("logistic", "lda") for how in STRATEGIES],
    ids=named,
)
def test_linear_regions_are_exact(choices, degree):
    data = blobs(degree, classes=5)
    model, plane = fitted(data, degree=degree, **choices)
    assert_exact(model, plane, around(data, plane, 203, 150))


@pytest.mark.parametrize("degree", [1, 2, 6])
@pytest.mark.parametrize("strategy", STRATEGIES, ids=named)
@pytest.mark.parametrize("algorithm", ["least-squares", "qda", "naive-bayes"])
def test_least_squares_and_gaussian_regions_are_exact(algorithm, strategy, degree):
    data = blobs(degree, classes=5)
    model, plane = fitted(data, algorithm=algorithm, degree=degree, **strategy)
    regions = assert_exact(model, plane, around(data, plane, 150, 110))
    if model.classifier.strategy:
        assert_exact(model.binary(2), plane, regions.viewport)
    lone = dataset(np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1]]), [0, 1, 2, 3])
    assert_exact(*fitted(lone, algorithm=algorithm, degree=degree, **strategy), ON_GRID)


@pytest.mark.parametrize("strategy", STRATEGIES, ids=named)
@pytest.mark.parametrize("algorithm", ["logistic", "lda", "knn"])
def test_boundaries_that_run_through_pixel_centres(algorithm, strategy):
    data = dataset(np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1]]), [0, 1, 2, 3])
    assert_exact(*fitted(data, algorithm=algorithm, k=2, **strategy), ON_GRID)


@pytest.mark.parametrize("on_grid", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("strategy", STRATEGIES, ids=named)
@pytest.mark.parametrize("metric", METRICS)
def test_knn_stays_exact_through_random_edits(metric, strategy, weighted, on_grid):
    rng = np.random.default_rng([len(metric), len(str(strategy)), weighted, on_grid])
    data, k = blobs(rng, on_grid=on_grid), int(rng.choice([1, 2, 3, 4, 5, 8]))
    regions = classes = None
    for _ in range(3):
        model, plane = fitted(
            data, algorithm="knn", k=k, metric=metric, weighted=weighted, **strategy
        )
        regions = assert_exact(model, plane, ON_GRID, regions)
        classes = predict_points(model, data.points, classes)
        np.testing.assert_array_equal(classes.labels, model.predict(data.points).labels)
        data = random_edit(rng, data, on_grid)


@pytest.mark.parametrize(("width", "degree"), [(2, 1), (2, 3), (4, 1)])
@pytest.mark.parametrize("strategy", STRATEGIES, ids=named)
@pytest.mark.parametrize("algorithm", ["tree", "forest"])
def test_trees_are_exact_with_tied_votes_and_splits_on_pixels(algorithm, strategy, width, degree):
    for on_grid in (False, True):
        data = blobs(width, width=width, on_grid=on_grid)
        data = data.subset(data.labels != 1) if on_grid else data
        assert_exact(
            *fitted(data, algorithm=algorithm, trees=8, degree=degree, **strategy), ON_GRID
        )


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    "choices",
    [{"degree": 2}, {"degree": 6}, {"k": 40}, {"k": 100}, {"k": 20, "strategy": "ovo"}],
    ids=named,
)
def test_knn_with_products_and_large_k(metric, choices):
    data = blobs(1)
    model, plane = fitted(data, algorithm="knn", metric=metric, **choices)
    assert_exact(model, plane, around(data, plane, 70, 50))


MODELS = [
    {"algorithm": "logistic", "degree": 2},
    {"algorithm": "lda", "strategy": "ovo"},
    {"algorithm": "least-squares"},
    {"algorithm": "qda"},
    {"algorithm": "naive-bayes", "strategy": "ovr"},
    *({"algorithm": "knn", "metric": metric} for metric in METRICS),
    {"algorithm": "tree"},
    {"algorithm": "forest", "trees": 6, "strategy": "ovr"},
    {"algorithm": "svm"},
    {"algorithm": "svm", "kernel": "poly", "strategy": "ovr", "cost": 0.1},
    {"algorithm": "svm", "degree": 2, "strategy": "ovr"},
]


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("strategy", STRATEGIES[:3], ids=named)
def test_svm_regions_are_exact(strategy, kernel, degree):
    choices = {"algorithm": "svm", "kernel": kernel, "degree": degree, **strategy}
    for classes in (2, 5):
        data = blobs(degree, classes=classes)
        model, plane = fitted(data, **choices)
        assert_exact(model, plane, around(data, plane, 203, 150))
    corners = dataset(np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1]]), [0, 1, 2, 3])
    assert_exact(*fitted(corners, **choices), ON_GRID)


@pytest.mark.parametrize("choices", MODELS, ids=named)
@pytest.mark.parametrize(
    "view",
    [
        {"plane": "columns"},
        {"plane": "principal"},
        {"plane": "principal", "reduce": True, "scale": "standard"},
    ],
    ids=named,
)
@pytest.mark.parametrize("width", [1, 3, 12])
def test_lines_and_slices(width, view, choices):
    data = blobs(width, width=width)
    model, plane = fitted(data, **view, **choices)
    assert_exact(model, plane, around(data, plane, 70, 50))


AWKWARD = {
    "near 1e9": lambda points: points + 1e9,
    "near 1e-9": lambda points: points * 1e-9,
    "few digits left": lambda points: points * 1e-5 + 1e9,
    "an outlier": lambda points: np.vstack([points[1:], [1e6, -1e5]]),
    "heaps": lambda points: np.sign(points),
    "one spot": lambda points: points * 0,
    "collinear": lambda points: points[:, [0, 0]],
}


@pytest.mark.parametrize("choices", MODELS, ids=named)
@pytest.mark.parametrize("shape", AWKWARD)
def test_awkward_data(shape, choices):
    data = blobs(2, count=120)
    data = dataset(AWKWARD[shape](data.points), data.labels)
    model, plane = fitted(data, **choices)
    assert_exact(model, plane, around(data, plane, 70, 50))


@pytest.mark.parametrize("choices", MODELS, ids=named)
def test_zooming_in_on_a_boundary_and_far_out(choices):
    model, plane = fitted(blobs(3), **choices)
    x = y = 0.0
    for half in [1e30, 1e6, 30, *(4 * 0.03 ** np.arange(11))]:
        viewport = Viewport(Bounds(x - half, x + half, y - half, y + half), 40, 33)
        rows, columns = np.nonzero(np.diff(assert_exact(model, plane, viewport).labels))
        if half <= 4 and len(rows):
            x, y = viewport.x(columns[0] + 0.5), viewport.y(rows[0])


@pytest.mark.parametrize("algorithm", ["logistic", "knn", "svm", "tree"])
def test_thirty_classes_one_vs_one_and_its_binary_models(algorithm):
    data = blobs(4, count=120, classes=30)
    model, plane = fitted(data, algorithm=algorithm, strategy="ovo")
    regions = assert_exact(model, plane, around(data, plane, 50, 40))
    assert_exact(model.binary(17), plane, regions.viewport, regions)


@pytest.mark.parametrize("size", [(1, 1), (1, 70), (300, 2), (64, 64), (65, 9)])
@pytest.mark.parametrize("algorithm", ["lda", "knn", "tree"])
def test_any_shape_of_canvas_with_an_empty_class(algorithm, size):
    data = blobs(5)
    data = data.subset(data.labels != 1)
    model, plane = fitted(data, algorithm=algorithm, degree=2)
    assert_exact(model, plane, around(data, plane, *size))


def pan(view, down, across):
    (left, right, bottom, top), bounds = view.bounds, view.bounds
    x, y = across * bounds.width / view.width, down * bounds.height / view.height
    return replace(view, bounds=Bounds(left + x, right + x, bottom - y, top - y))


@pytest.mark.parametrize("strategy", ["native", "ovo"])
@pytest.mark.parametrize("algorithm", ["logistic", "qda", "knn", "svm", "tree"])
def test_a_pan_paints_only_what_is_new_and_edits_go_on_from_it(algorithm, strategy, monkeypatch):
    rng, data, asked = np.random.default_rng(3), blobs(3, on_grid=True), []
    paint = compute._paint
    monkeypatch.setattr(compute, "_paint", lambda *to: asked.append(to[0].pixels) or paint(*to))
    model, plane = fitted(data, algorithm=algorithm, strategy=strategy)
    view = Viewport(Bounds(-5.025, 5.025, -4.025, 4.025), 201, 161)
    regions = assert_exact(model, plane, view)
    for step, (down, across) in enumerate([(3, -5), (-2, 1), (40, 37), (-70, 0), (0, 0), (9, 20)]):
        view, asked[:] = pan(view, down, across), []
        regions = assert_exact(model, plane, view, regions)
        area = regions.painting.target
        assert sum(asked) < (0.6 if down else 1e-9) * area.pixels
        cold = paint(area)
        np.testing.assert_allclose(regions.confidence, cold.confidence, atol=1e-3)
        if step % 2:
            data = random_edit(rng, data, on_grid=True)
            model, plane = fitted(data, algorithm=algorithm, strategy=strategy)
            regions = assert_exact(model, plane, view, regions)
    for down, across in [(0.5, 0), (1000, -3)]:
        assert_exact(model, plane, pan(view, down, across), regions)


@pytest.mark.parametrize("choices", [{"algorithm": a} for a in ("lda", "knn")], ids=named)
def test_a_dense_screen_is_shaded_in_larger_squares(choices, monkeypatch):
    monkeypatch.setattr(painting, "_DENSE_PIXELS", 0)
    rng, data, regions = np.random.default_rng(4), blobs(4), None
    for step in range(4):
        model, plane = fitted(data, **choices)
        view = pan(replace(ON_GRID, width=162, height=130), 7 * (step // 2), 0)
        regions, data = assert_exact(model, plane, view, regions), random_edit(rng, data, False)
    assert regions.painting.target.cell == 16


def test_previous_is_only_a_hint_and_is_left_alone():
    data = blobs(6)
    moved = replace(ON_GRID, bounds=Bounds(-3, 4, -2, 5))
    targets = [
        (*fitted(data, algorithm="knn"), ON_GRID),
        (*fitted(data, algorithm="knn"), moved),
        (*fitted(data, algorithm="knn", k=2), ON_GRID),
        (*fitted(data, algorithm="knn", scale="standard"), ON_GRID),
        (*fitted(data.subset(data.labels != 0), algorithm="knn"), ON_GRID),
        (*fitted(data.subset(np.arange(59, 2, -1)), algorithm="knn"), ON_GRID),
        (*fitted(data, algorithm="lda", strategy="ovr"), ON_GRID),
    ]
    cold = [assert_exact(*target) for target in targets]
    for (target, expected), hint in itertools.product(zip(targets, cold, strict=True), cold):
        before = hint.labels.copy(), hint.confidence.copy()
        regions = compute_regions(*target, hint)
        np.testing.assert_array_equal(regions.labels, expected.labels)
        np.testing.assert_allclose(regions.confidence, expected.confidence, atol=1e-6)
        np.testing.assert_array_equal(hint.labels, before[0])
        np.testing.assert_array_equal(hint.confidence, before[1])
    for (model, *_), (other, *_) in itertools.product(targets, repeat=2):
        classes = predict_points(model, data.points, predict_points(other, data.points[5:]))
        np.testing.assert_array_equal(classes.labels, model.predict(data.points).labels)


@pytest.mark.parametrize("algorithm", ["logistic", "knn"])
def test_confidence_and_shares(algorithm):
    data = blobs(7)
    model, plane = fitted(data, algorithm=algorithm, strategy="ovr")
    viewport = around(data, plane, 96, 64)
    regions = compute_regions(model, plane, viewport)
    cells = viewport.coarser(regions.confidence_step)
    u, v = np.meshgrid(cells.x(np.arange(cells.width)), cells.y(np.arange(cells.height)))
    expected = model.predict(plane.points(u.ravel(), v.ravel())).per_class.max(1)
    np.testing.assert_allclose(regions.confidence.ravel(), expected, atol=1e-6)
    shares = regions.shares()
    assert sum(shares.values()) == pytest.approx(1)
    assert shares[Ambiguity.UNCLAIMED] == (regions.ambiguity == Ambiguity.UNCLAIMED).mean() > 0


def test_matching_pairs_equal_columns_once_each():
    rng = np.random.default_rng(8)
    for _ in range(50):
        old, new = (rng.integers(3, size=(2, rng.integers(1, 30))) * 1.0 for _ in range(2))
        sources = match(old, new)
        used = sources[sources >= 0]
        np.testing.assert_array_equal(old[:, used], new[:, sources >= 0])
        assert len(set(used)) == len(used)
    old = rng.normal(size=(2, 40))
    order = rng.permutation(40)[:30]
    np.testing.assert_array_equal(match(old, old[:, order]), order)


def test_a_click_among_many_points_is_not_slow_but_a_cold_frame_is():
    data = blobs(9, count=20_000)
    model, plane = fitted(data, algorithm="knn")
    viewport = around(data, plane, 640, 480)
    assert is_slow(model, plane, viewport, None)
    tracemalloc.start()
    regions = compute_regions(model, plane, viewport)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    edited = fitted(Append([0.0, 0.0], 1).apply(data)[0], algorithm="knn")
    assert not is_slow(*edited, viewport, regions)
    assert not is_slow(*fitted(data, algorithm="lda"), viewport, None)
    assert_exact(*edited, viewport, regions)


@pytest.mark.parametrize("strategy", ["native", "ovo"])
def test_more_points_than_pixels_and_then_an_edit(strategy):
    data = blobs(11, count=20_000)
    regions = classes = None
    for edit in Append([[0.1, 0.2]] * 4, 3), Remove(np.array([7])), Append([4.0, -3.0], 1):
        data = edit.apply(data)[0]
        model, plane = fitted(data, algorithm="knn", k=1, strategy=strategy)
        regions = assert_exact(model, plane, replace(ON_GRID, width=60, height=45), regions)
        classes = predict_points(model, data.points, classes)
    np.testing.assert_array_equal(classes.labels, model.predict(data.points).labels)


@pytest.mark.parametrize("degree", [1, 6])
@pytest.mark.parametrize("shape", ["near 1e9", "few digits left", "an outlier"])
def test_bounds_on_features_allow_for_rounding(shape, degree):
    data = blobs(13)
    data = dataset(AWKWARD[shape](data.points), data.labels)
    model, plane = fitted(data, algorithm="lda", degree=degree)
    target = Target(model, plane, around(data, plane))
    field = feature_field(model, plane, target.viewport)
    for size in 1, 4, 32:
        tiles = Tiles.covering(target.viewport, size)
        pixels, parents = tiles.split(1)
        gaps = np.abs(target.features(pixels) - field.at(tiles)[:, parents])
        assert (gaps <= field.spread(tiles)[:, parents] + field.error[:, None]).all()


def test_kth_distances_agree_with_sorting():
    rng = np.random.default_rng(12)
    for length, k in [*itertools.product(range(2, 10), range(1, 9)), (400, 3)]:
        distances = rng.integers(9, size=(2, length, 1000 if length < 10 else 3)) * 1.0
        ordered = np.pad(np.sort(distances, 1), [(0, 0), (0, 9), (0, 0)], constant_values=FAR)
        np.testing.assert_array_equal(
            kth_distances(distances, k), [ordered[:, k - 1], ordered[:, k]]
        )


@pytest.mark.parametrize("algorithm", ["logistic", "knn"])
def test_a_cancelled_job_stops(algorithm):
    model, plane = fitted(blobs(10), algorithm=algorithm)
    job = Job()
    job.cancel()
    with job.running(), pytest.raises(Cancelled):
        compute_regions(model, plane, ON_GRID)


@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.parametrize("strategy", STRATEGIES, ids=named)
def test_the_regions_of_the_users_own_classifier_are_exact(strategy, width):
    data = blobs(width, width=width)
    model, plane = fitted(data, algorithm="estimator", estimator=OWN_CODE, degree=2, **strategy)
    assert_exact(model, plane, around(data, plane))


@pytest.mark.parametrize("strategy", STRATEGIES, ids=named)
@pytest.mark.parametrize("smoothing", [0, 1])
def test_counted_categories_are_exact_on_a_plane_that_mixes_them(strategy, smoothing):
    data = survey(60, 3, categorical=("rank",), missing="fill")
    choices = {"algorithm": "naive-bayes", "plane": "fisher", "scale": "standard"}
    model, plane = fitted(data, smoothing=smoothing, **choices, **strategy)
    assert len(np.unique(assert_exact(model, plane, around(data, plane)).labels)) > 1
