"""The three model formats against the app, and what a JSON model file may hold."""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

from engine.core.errors import InputError
from engine.data.dataset import make_dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.files.models import MODEL_FORMATS, check_model_path, export_model
from engine.files.models.json_file import load_model
from engine.files.samples import load_sample
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import SCALES

FIXTURES = Path(__file__).parents[2].parent / "fixtures"
NAMES = ["x<y & z", 'say """hi"""\\', "'; raise SystemExit #", "a\nb\r\u2028c", "类", "=1+1"]
FAMILIES = [{"algorithm": "ordinal"}] + [
    {"algorithm": algorithm, "strategy": strategy, "last_takes_rest": rest}
    for algorithm in ("logistic", "lda", "knn")
    for strategy, rest in (("native", False), ("ovr", False), ("ovr", True), ("ovo", False))
]
FAMILIES += [
    {**family, "algorithm": algorithm}
    for algorithm in ("least-squares", "qda", "naive-bayes")
    for family in FAMILIES[1:5]
]


def from_json(path, rows):
    model = load_model(path)
    answer = model.predict(rows)
    return [model.classes[label].name for label in answer.labels], answer.per_class


def from_python(path, rows):
    module = runpy.run_path(str(path))
    return module["predict"](rows), (module.get("predict_proba") or module["decision_function"])(
        rows
    )


def from_onnx(path, rows):
    onnx.checker.check_model(path, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options).run(None, {"rows": rows})


READERS = {".json": from_json, ".py": from_python, ".onnx": from_onnx}


def assert_exports_agree(model, probes, folder):
    want = model.predict(probes)
    for suffix in MODEL_FORMATS:
        export_model(model, folder / f"model{suffix}")
        names, probabilities = READERS[suffix](folder / f"model{suffix}", probes)
        assert list(names) == [model.classes[label].name for label in want.labels], suffix
        np.testing.assert_allclose(probabilities, want.per_class, 1e-12, 1e-7, err_msg=suffix)


def random_case(family, layout, seed):
    rng = np.random.default_rng([seed, FAMILIES.index(family)])
    width, count = rng.choice([1, 2, 2, 3, 4]), rng.integers(6, 50)
    used = rng.permutation(len(NAMES))[: rng.choice([2, 3, 3, 4, 5])]
    labels = used[np.arange(count) % len(used)]
    if layout == "grid":
        unit = rng.choice([1.0, 0.1])
        points = rng.integers(-2, 3, (count, width)) * unit
        probes = rng.integers(-6, 7, (150, width)) / 2 * unit
    else:
        unit = 10.0 ** rng.integers(-2, 3, width)
        origin = (layout == "distant") * rng.choice([1e9, -1.7e9, 0], width)
        points = (rng.normal(size=(count, width)) + rng.normal(0, 2, (6, width))[labels]) * unit
        points, probes = points + origin, rng.normal(0, 4, (150, width)) * unit + origin
    settings = Settings(
        **family,
        degree=int(rng.choice([1, 1, 2, 3])),
        scale=SCALES[rng.integers(3)],
        l2=float(rng.choice([0.01, 1.0])),
        k=int(rng.choice([1, 2, 3, 4, 6, 100])),
        metric=str(rng.choice(["euclidean", "manhattan", "chebyshev"])),
        weighted=bool(rng.integers(2)),
        priors=str(rng.choice(["frequency", "equal"])),
        reduce=bool(rng.integers(2)),
        plane=str(rng.choice(["fisher", "principal", "columns"])),
    )
    data = make_dataset(points, labels, styled(NAMES), NAMES[:width])
    return train(data, settings).model, np.vstack([probes, points])


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: "-".join(map(str, family.values())))
@pytest.mark.parametrize("layout", ["scattered", "grid", "distant"])
def test_every_format_predicts_as_the_app_does(family, layout, tmp_path):
    for seed in range(2):
        assert_exports_agree(*random_case(family, layout, seed), tmp_path)


@pytest.mark.parametrize("family", FAMILIES)
def test_ties_on_lines_of_symmetry_and_distant_points(family, tmp_path):
    data = make_dataset([[1, 1], [-1, 1], [-1, -1], [1, -1]], range(4), styled("abcd"))
    probes = np.vstack([np.mgrid[-2:3, -2:3].reshape(2, -1).T, [[3e8, -1e8], [1e100, 3e99]]])
    model = train(data, Settings(**family, k=2)).model
    # At 1e100, a sum of margins that should cancel is all rounding, and such scores show it.
    shows_sums = not model.has_probabilities and model.settings.strategy == "ovo"
    assert_exports_agree(model, probes[:-1] if shows_sums else probes, tmp_path)


@pytest.mark.parametrize("family", [FAMILIES[0], FAMILIES[4], *FAMILIES[9:]])
@pytest.mark.skipif(
    tuple(map(int, onnxruntime.__version__.split(".")[:2])) < (1, 32),
    reason="older runtimes get the shape wrong when they reduce an empty tensor",
)
def test_no_rows_give_no_answers(family, tmp_path):
    model = train(generate(Recipe("blobs", 12, classes=3)), Settings(**family, degree=2)).model
    assert_exports_agree(model, np.empty((0, 2)), tmp_path)


def test_one_tiny_feature_survives_the_onnx_optimiser(tmp_path):
    points = np.array([[1.0], [2.0], [4.0], [5.0]]) * 1e-60
    model = train(make_dataset(points, [0, 0, 1, 1], styled("ab"), ["x"]), Settings()).model
    assert_exports_agree(model, points, tmp_path)


def test_features_of_wildly_different_sizes_survive(tmp_path):
    blobs = generate(Recipe("blobs", 30, classes=3))
    data = make_dataset(blobs.points * [1e-80, 1e80], blobs.labels, blobs.classes)
    assert_exports_agree(train(data, Settings(algorithm="lda")).model, data.points, tmp_path)


def saved(tmp_path, **settings):
    data = replace(load_sample("iris"), order_known=True)
    model = train(data, Settings(scale="standard", **settings)).model
    export_model(model, tmp_path / "model.json")
    return data, model, json.loads((tmp_path / "model.json").read_text("utf-8"))


def test_json_gives_coefficients_and_points_in_the_data_s_own_units(tmp_path):
    data, model, file = saved(tmp_path)
    own = file["in_own_units"]
    odds = np.exp(data.points @ np.transpose(own["coef"]) + own["intercept"])
    assert own["terms"] == list(data.features)
    np.testing.assert_allclose(
        odds / odds.sum(1, keepdims=True), model.predict(data.points).per_class, atol=1e-9
    )
    data, _, file = saved(tmp_path, algorithm="knn", degree=2)
    assert [row for block in file["blocks"] for row in block["points"]] == data.points.tolist()


@pytest.mark.parametrize(
    ("algorithm", "where", "value", "reason"),
    [
        ("lda", "version", 3, "newer"),
        ("lda", "format", "separatrix-project", "It is a project"),
        ("lda", "surprise", 1, "unknown field"),
        ("lda", "trained_classes", ["setosa", "rose"], "trained_classes"),
        ("lda", "steps", [], "`steps` must be"),
        ("lda", "steps.0.spread.0", 0, "> 0"),
        ("lda", "steps.0.centre", [1], "length 4"),
        ("lda", "steps.1.matrix.0.0", 1e300, "overflow"),
        ("lda", "summary.low.0", 99, "impossible"),
        ("lda", "classifier.weights.1", [1], "length 2"),
        ("lda", "classifier.weights", [[1, 2]], "3 rows"),
        ("lda", "classifier.bias.0", 1e300, "bias"),
        ("lda", "classifier.rule.type", "lottery", "rule"),
        ("ordinal", "classifier.rule.thresholds", [2, 1], "decrease"),
        ("knn", "classifier.k", 151, "k is above"),
        ("knn", "classifier.metric", "cosine", "cosine"),
        ("knn", "blocks", [], "0 of its 150"),
        ("knn", "blocks.0.labels", [0] * 150, "no points"),
        ("knn", "blocks.0.labels.0", 3, "not one of the classes"),
    ],
)
def test_a_wrong_model_file_is_refused_with_the_reason(tmp_path, algorithm, where, value, reason):
    file = holder = saved(tmp_path, algorithm=algorithm, reduce=True)[2]
    *parents, last = (int(key) if key.isdigit() else key for key in where.split("."))
    for key in parents:
        holder = holder[key]
    holder[last] = value
    (tmp_path / "model.json").write_text(json.dumps(file))
    with pytest.raises(InputError, match=reason):
        load_model(tmp_path / "model.json")


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("model-*.json")), ids=lambda path: path.stem)
def test_files_of_every_version_still_predict(path):
    flowers = np.array([[5.1, 3.5, 1.4, 0.2], [5.7, 2.8, 4.1, 1.3], [7.2, 3.6, 6.1, 2.5]])
    assert from_json(path, flowers)[0] == ["setosa", "versicolor", "virginica"]


def test_bad_paths_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.json, \.py, \.onnx"):
        check_model_path(tmp_path / "model.pkl")
    with pytest.raises(InputError, match="does not exist"):
        check_model_path(tmp_path / "absent" / "model.py")


@pytest.mark.parametrize("suffix", MODEL_FORMATS)
def test_a_full_disk_leaves_the_old_model_whole(tmp_path, monkeypatch, suffix):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / f"model{suffix}"
    path.write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space"):
        export_model(train(replace(load_sample("iris"), order_known=True), Settings()).model, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_python_module_refuses_bad_rows(tmp_path):
    export_model(
        train(replace(load_sample("iris"), order_known=True), Settings()).model,
        tmp_path / "iris.py",
    )
    predict = runpy.run_path(str(tmp_path / "iris.py"))["predict"]
    assert list(predict([5.1, 3.5, 1.4, 0.2])) == ["setosa"]
    for rows in ([[1, 2]], [[1, 2, 3, np.nan]]):
        with pytest.raises(ValueError, match="finite number"):
            predict(rows)
