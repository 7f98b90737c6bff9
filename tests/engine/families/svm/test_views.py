"""The SVM's bounds, marks, inspector and files."""

import json
import runpy

import numpy as np
import onnxruntime
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.charts.chart import Dots, Line, Scene
from engine.core.errors import InputError
from engine.families.svm import inspector, marks
from engine.families.svm.painter import score_field
from engine.families.svm.shares import Shares
from engine.files.models import export_model
from engine.files.models.equation import equation_text
from engine.files.models.json_file import load_model
from engine.insight.answers.probe import Probe
from engine.insight.hand.fit import HandFit
from engine.insight.panel import Question
from engine.insight.subproblem import subproblem_of
from engine.insight.tabs import PartOptions
from engine.pipeline.outcome import compute_outcome, plane_of_model
from engine.regions.compute import compute_regions
from engine.regions.field import feature_field
from engine.regions.painting import Target
from engine.regions.tiles import Tiles
from engine.regions.viewport import Viewport
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, dataset, probes

KERNELS = ["rbf", "linear", "poly"]


def outcome_of(data, **changes):
    return compute_outcome(data, Settings(algorithm="svm", **changes))


@pytest.mark.parametrize("features", [2, 4])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"cost": 300},
        {"gamma": 30},
        {"gamma": 1e5},
        {"degree": 2},
        {"kernel": "poly"},
        {"kernel": "poly", "degree": 3, "cost": 0.01},
    ],
    ids=str,
)
def test_every_pixel_s_scores_lie_within_its_tile_s_bounds(changes, features):
    outcome = outcome_of(cloud(60, features=features), **changes)
    target = Target(outcome.model, outcome.plane, Viewport(outcome.bounds, 170, 101))
    field, sizes = score_field(target, feature_field(outcome.model, outcome.plane, target.viewport))
    for size in sizes:
        tiles = Tiles.covering(target.viewport, size)
        pixels, parents = tiles.split(1)
        middle, spread = field.bounds(tiles)
        gaps = np.abs(outcome.model.classifier.score(target.features(pixels)) - middle[:, parents])
        assert (gaps <= spread[:, parents]).all()


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(
    ("features", "changes"),
    [(2, {}), (2, {"degree": 2}), (4, {"scale": "standard"}), (4, {"reduce": True})],
)
def test_marks_sit_on_the_vectors_and_lines_on_the_margins(kernel, features, changes):
    outcome = outcome_of(cloud(80, 2, features), kernel=kernel, **changes)
    model, layers = outcome.model, list(marks.layers(outcome.scene(), outcome.bounds))
    margins = model.predict(outcome.data.points).per_class[np.arange(80), outcome.data.labels]
    inside, on = (layer for layer in layers if isinstance(layer, Dots))
    for dots, rows in (inside, margins < 1 - 1e-4), (on, np.abs(margins - 1) < 1e-4):
        assert_allclose(np.sort([dots.x, dots.y]), np.sort(outcome.positions[:, rows]), atol=1e-9)
    lines = {layer.colour: layer for layer in layers if isinstance(layer, Line)}
    assert lines
    for label, style in enumerate(model.classes):
        if line := lines.get(style.colour):
            drawn = np.isfinite(line.x)
            scores = model.predict(outcome.plane.points(line.x[drawn], line.y[drawn])).per_class
            assert np.median(np.abs(scores[:, label] - 1)) < 0.01


@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
def test_a_class_s_line_is_where_its_narrowest_margin_is_one(strategy):
    outcome = outcome_of(cloud(120, 3, apart=3), strategy=strategy, cost=10)
    machine, line = outcome.model.classifier, next(marks.layers(outcome.scene(), outcome.bounds))
    points = np.column_stack([line.x, line.y])[np.isfinite(line.x)]
    values = machine.values(outcome.model.transform(points))
    own = -values[:2] if strategy == "ovo" else values * [[1], [-1], [-1]]
    assert_allclose(own.min(0), 1, atol=0.05)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_shares_and_the_bias_add_up_to_the_score(kernel):
    outcome = outcome_of(cloud(), kernel=kernel)
    probe = Probe(outcome.fit, outcome.plane, (0.3, 0.2))
    shares = Shares(outcome.model.binary(2), probe)
    assert shares.shares.sum() + shares.machine.bias[0] == pytest.approx(probe.scores.values[2, 0])


def test_the_inspector_measures_a_linear_margin_in_the_data_s_units():
    data = dataset([[0, 0], [-9, -5], [30, 40], [50, 45]], [0, 0, 1, 1])
    outcome = outcome_of(data, kernel="linear", cost=100)
    panel = inspector.panel(Question(outcome, PartOptions(), outcome.bounds))
    assert panel.readings == {"inside_margin": 0, "margin_width": pytest.approx(50)}


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(
    ("classes", "changes"),
    [(2, {"scale": "none"}), (4, {"degree": 2}), (3, {"reduce": True, "strategy": "ovr"})],
)
def test_exports_give_the_same_answers_near_1e9(tmp_path, kernel, classes, changes):
    data = cloud(60, classes, 3)
    data = dataset(data.points + np.array([1e9, 0, 0]), data.labels)
    assert_exports_agree(outcome_of(data, kernel=kernel, **changes).model, probes(data), tmp_path)


def test_exports_of_a_very_narrow_kernel(tmp_path):
    data = cloud(40)
    assert_exports_agree(outcome_of(data, gamma=1e9).model, data.points + 1e-5, tmp_path)


def assert_exports_agree(model, rows, folder):
    want = model.predict(rows)
    for suffix in (".json", ".py", ".onnx"):
        export_model(model, folder / f"model{suffix}")
    module = runpy.run_path(str(folder / "model.py"))
    names = np.array([style.name for style in model.classes])
    opened = load_model(folder / "model.json").predict(rows)
    for classes, scores in (
        (names[opened.labels], opened.per_class),
        (module["predict"](rows), module["decision_function"](rows)),
        onnxruntime.InferenceSession(str(folder / "model.onnx")).run(None, {"rows": rows}),
    ):
        assert_array_equal(classes, names[want.labels])
        assert_allclose(scores, want.per_class, atol=1e-8)
    assert "f(" in equation_text(model)


def test_an_opened_model_shows_its_vectors_without_the_points(tmp_path):
    outcome = outcome_of(cloud(features=3), reduce=True)
    export_model(outcome.model, tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    bare = Scene(plane_of_model(model, model.settings), outcome.data.subset(np.arange(0)), model)
    rings = list(marks.layers(bare, outcome.bounds))[-1]
    x, y = bare.plane.positions(outcome.data.points)
    assert np.hypot(rings.x[:, None] - x, rings.y[:, None] - y).min(1).max() < 1e-9


@pytest.mark.parametrize(
    "damage",
    [
        {"gamma": -1},
        {"power": 10**9},
        {"copies": [1]},
        {"machines": []},
        {"rule": {"type": "highest"}},
        *(
            {"machines": [{"support": support, "weights": weights, "bias": 0}] * 3}
            for support, weights in [([9999], [1]), ([0], []), ([], []), ([0], [0]), ([0], [1e300])]
        ),
    ],
    ids=str,
)
def test_a_damaged_model_gets_a_message(tmp_path, damage):
    path = tmp_path / "model.json"
    export_model(outcome_of(cloud(30)).model, path)
    file = json.loads(path.read_text("utf-8"))
    file["classifier"] |= damage
    path.write_text(json.dumps(file))
    with pytest.raises(InputError, match=r"model\.json"):
        load_model(path)


def test_what_the_solver_cannot_tell_from_zero_is_zero():
    points = [[-2, 1], [0.4, -2.2], [-3.2, 1.4], [0.8, 0.6], [0.4, 2.6], [2.8, -0.6]]
    data = dataset(points, [0, 0, 0, 1, 1, 1])
    outcome = outcome_of(data, kernel="linear", cost=1000, scale="none")
    assert outcome.model.classifier.bias == [0]
    assert HandFit(subproblem_of(outcome, 0)).best.cost == 0


@pytest.mark.parametrize(
    ("classes", "strategy"), [(2, "native"), (3, "ovr"), (4, "ovo"), (6, "native")]
)
def test_a_wide_kernel_is_blended_from_corners_and_stays_exact(classes, strategy):
    settings = Settings(algorithm="svm", strategy=strategy, gamma=0.3, cost=10, scale="common")
    outcome = compute_outcome(cloud(90, classes), settings)
    view = Viewport(outcome.bounds, 403, 301)
    target = Target(outcome.model, outcome.plane, view)
    assert score_field(target, feature_field(outcome.model, outcome.plane, view))[0].step == 8
    regions = compute_regions(outcome.model, outcome.plane, view)
    u, v = np.meshgrid(view.x(np.arange(view.width)), view.y(np.arange(view.height)))
    expected = outcome.model.predict(outcome.plane.points(u.ravel(), v.ravel()))
    assert np.array_equal(regions.labels.ravel(), expected.labels)
    assert np.array_equal(regions.ambiguity.ravel(), expected.ambiguity)
