"""The tree against scikit-learn's, on awkward numbers, in words, on the canvas and in files."""

import json
import re
import runpy
import threading

import numpy as np
import onnxruntime
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeClassifier

from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job
from engine.families.tree import growing
from engine.families.tree.gains import gain_curve
from engine.families.tree.inspector import order_of_growth, pruned
from engine.families.tree.marks import region_layers, split_layers
from engine.families.tree.report import findings
from engine.families.tree.wording import Wording
from engine.files.models import export_model
from engine.files.models.equation import equation_latex, equation_text
from engine.files.models.json_file import load_model
from engine.files.tables.options import TableOptions
from engine.files.tables.reading import read_table
from engine.pipeline.outcome import compute_outcome
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, dataset, probes

TREE = Settings(algorithm="tree")


def fitted(data, **changes):
    return train(data, TREE.changed(changes)).model


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize(("depth", "leaf"), [("none", 1), (3, 1), ("none", 7)])
def test_it_is_scikit_learns_tree(criterion, depth, leaf):
    data = cloud(300, 4, 3)
    fit = train(data, TREE.changed({"criterion": criterion, "max_depth": depth, "min_leaf": leaf}))
    reference = DecisionTreeClassifier(
        criterion=criterion,
        max_depth=None if depth == "none" else depth,
        min_samples_leaf=leaf,
        random_state=0,
    ).fit(data.points, data.labels)
    assert_allclose(fit.model.predict(probes(data))[1], reference.predict_proba(probes(data)))
    assert findings(fit).keys == {
        "leaves": reference.get_n_leaves(),
        "depth": reference.get_depth(),
    }
    root = reference.tree_
    sides = [1, root.children_right[0]]
    fall = root.impurity[0] - root.impurity[sides] @ root.n_node_samples[sides] / len(data)
    curve = gain_curve(data.points[:, root.feature[0]], data.labels, criterion, leaf)
    assert curve.best == pytest.approx(fall)
    assert curve.low[curve.gains.argmax()] < root.threshold[0] < curve.high[curve.gains.argmax()]


@pytest.mark.parametrize(
    "values",
    [
        1e9 + np.arange(8) * 2.0**-23,
        np.arange(8) * 1e-300,
        [-1e100, 0, 1e-9, 2e-9, 1, 1 + 1e-15, 1e30, 1e100],
        [0, 1e-8, 2e-8, 3e-8, 1e9, 1e9 + 1, 1e9 + 2, 1e9 + 3],
    ],
)
def test_any_two_different_numbers_can_be_told_apart(values):
    data = dataset(values, np.arange(8) % 2)
    model = fitted(data, scale="standard")
    assert_array_equal(model.predict(data.points).labels, data.labels)


@pytest.mark.parametrize("changes", [{}, {"degree": 3}, {"reduce": True}, {"min_leaf": 4}])
def test_points_land_in_the_leaves_they_were_fitted_to(changes):
    data = cloud(400, 3, 3)
    data = dataset(data.points.round(1) + 1e9, data.labels)
    model = fitted(data, **changes)
    tree = model.classifier
    counts = np.zeros_like(tree.counts)
    np.add.at(counts, (data.labels, tree.leaves(model.transform(data.points))[0]), 1)
    assert_array_equal(counts, tree.counts * ~tree.is_split)


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (1.9, 3.0, "2.45"),
        (0.1, 0.7, "0.4"),
        (1e9 + 1, 1e9 + 2, "1000000001.5"),
        (1, 1.0002, "1.0001"),
    ],
)
def test_a_threshold_has_the_digits_that_tell_the_points_apart(low, high, text):
    model = fitted(dataset([low, high], [0, 1]), scale="standard")
    assert Wording.of(model).condition(model.classifier, 0) == f"x1 ≤ {text}"
    assert model.predict(np.array([[float(text)]])).labels == 0


def test_a_threshold_gets_more_digits_for_a_probe_beside_it():
    model = fitted(dataset([0, 2.4691], [0, 1]))
    wording, tree = Wording.of(model), model.classifier
    assert wording.condition(tree, 0) == "x1 ≤ 1.23"
    assert wording.condition(tree, 0, at=1.232) == "x1 ≤ 1.235"


@pytest.mark.parametrize(("values", "middle"), [([-0.3, 0.3, 1.7], "0"), ([0.1, 0.5, 1.7], "0.3")])
def test_a_probe_on_the_threshold_shows_no_rounding(values, middle):
    model = fitted(dataset(values, [0, 1, 1]), scale="standard")
    wording, tree = Wording.of(model), model.classifier
    for shift, words in ((-2e-16, ""), (0, ""), (2e-16, "just above ")):
        at = float(tree.threshold[0]) + shift
        assert wording.condition(tree, 0, at=at) == f"x1 ≤ {middle}"
        assert wording.value(tree, 0, at) == words + middle


@pytest.mark.parametrize(
    "changes",
    [{}, {"degree": 2}, {"reduce": True, "degree": 2}, {"reduce": True, "plane": "columns"}],
)
def test_the_rules_as_written_classify_the_points(changes):
    data = cloud(80, 3, 3)
    data = dataset(data.points * [1, 100, 0.01] + [5, -300, 0], data.labels)
    model = fitted(data, scale="standard", **changes)
    text = equation_text(model)
    for old, new in {"≤": "<=", "·": "*", "²": "**2", "′": "_"}.items():
        text = text.replace(old, new)
    rules = re.findall(r"(.*) → (.*) \(", text)
    for point, label in zip(data.points, data.labels, strict=True):
        names = dict(zip(data.features, point, strict=True))
        exec("\n".join(line for line in text.splitlines() if "→" not in line), names)
        assert [name for rule, name in rules if eval(rule, names)] == [data.class_names[label]]
    assert r"\le" in equation_latex(model)


@pytest.mark.parametrize(("width", "plane"), [(2, "fisher"), (4, "fisher"), (4, "columns")])
def test_the_lines_on_the_canvas_are_where_the_leaf_changes(width, plane):
    outcome = compute_outcome(cloud(60, 3, width), TREE.changed({"plane": plane}))
    model, bounds, tree = outcome.model, outcome.bounds, outcome.model.classifier

    def leaves(spots):
        return tree.leaves(model.transform(outcome.plane.points(spots.real, spots.imag)))[0]

    (line,) = split_layers(tree, model, outcome.plane, bounds)
    starts, ends, _ = (line.x + 1j * line.y).reshape(-1, 3).T
    assert len(starts) > 3
    for share in (0.013, 0.51, 0.987):
        on, aside = starts + share * (ends - starts), 1e-8j * (ends - starts)
        assert (leaves(on + aside) != leaves(on - aside)).all()
    leaf = int(leaves(np.array([0.1 + 0.1j]))[0])
    (border,) = region_layers(tree, leaf, model, outcome.plane, bounds)
    corners = border.x + 1j * border.y
    outwards = 1e-7 * (corners - corners.mean())
    assert (leaves(corners - outwards) == leaf).all()


def test_a_split_on_a_category_names_it(tmp_path):
    (path := tmp_path / "table.csv").write_text(
        "fur,age,class\n" + "long,1.5,cat\nshort,1.5,dog\nlong,2.5,cat\nshort,2.5,dog\n" * 3
    )
    assert equation_text(
        fitted(read_table(path, TableOptions(features=("fur", "age"))).data)
    ).splitlines() == [
        "fur ≠ short → cat (6 of 6)",
        "fur = short → dog (6 of 6)",
    ]


def test_growth_passes_through_each_shallower_tree():
    data = cloud(300)
    whole, shallow = fitted(data).classifier, fitted(data, max_depth=2).classifier
    early = pruned(whole, order_of_growth(whole)[: shallow.leaf_count - 1])
    assert_array_equal(early.score(probes(data).T), shallow.score(probes(data).T))


DEEP = dataset(np.c_[np.arange(1200), np.zeros(1200)], np.arange(1200) % 2)
FAR = dataset(cloud(90, 4).points + 1e9, cloud(90, 4).labels)


@pytest.mark.parametrize(
    ("data", "changes"),
    [
        (DEEP, {}),
        (dataset([[1, 1]] * 2, [0, 1]), {}),
        (FAR, {"strategy": "ovr", "degree": 2}),
        (FAR, {"algorithm": "forest", "trees": 4, "strategy": "ovo"}),
        (FAR, {"algorithm": "forest", "trees": 4, "min_leaf": 3}),
    ],
)
def test_exports_give_the_same_answers(tmp_path, data, changes):
    model, points = fitted(data, **changes), np.vstack([probes(data), data.points[:50] + 0.5])
    for suffix in ("json", "py", "onnx"):
        export_model(model, tmp_path / f"model.{suffix}")
        assert (tmp_path / f"model.{suffix}").stat().st_size < 200_000
    want, opened = model.predict(points), load_model(tmp_path / "model.json")
    assert_array_equal(opened.predict(points).per_class, want.per_class)
    assert equation_text(opened) == equation_text(model)
    session = onnxruntime.InferenceSession(str(tmp_path / "model.onnx"))
    module = runpy.run_path(str(tmp_path / "model.py"))
    for names, shares in (module["classify"](points), session.run(None, {"rows": points})):
        assert list(names) == [data.class_names[label] for label in want.labels]
        assert_allclose(shares, want.per_class, atol=1e-12)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"feature": [0, 0, -1]}, "one whole tree"),
        ({"feature": [-1, 0, -1]}, "one whole tree"),
        ({"feature": [1, -1, -1]}, "not there"),
        ({"threshold": []}, "length 1"),
        ({"threshold": [1e308]}, "too large"),
        ({"counts": [[1, 1, 0]]}, "per class"),
        ({"counts": [[1, 1, 0], [1, 0]]}, "length 3"),
        ({"counts": [[1, 1, 0], [1, 0, 0]]}, "no points"),
        ({"counts": [[1, 1, 0], [1, 0, 10**30]]}, "damaged"),
    ],
)
def test_a_damaged_file_gets_a_message(tmp_path, damage, cause):
    export_model(fitted(dataset([0, 1], [0, 1])), path := tmp_path / "model.json")
    content = json.loads(path.read_text())
    content["classifier"]["trees"][0].update(damage)
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match=cause):
        load_model(path)


def test_a_long_fit_can_be_cancelled_and_the_next_is_right(monkeypatch):
    data = cloud(200)
    want = fitted(data).predict(probes(data)).per_class
    monkeypatch.setattr(growing, "_QUICK_ROWS", 0)
    monkeypatch.setattr(growing, "_QUICK_SORT", 0)
    assert_array_equal(fitted(data).predict(probes(data)).per_class, want)
    # Alternating classes are peeled off one point at a time, which would take many minutes.
    job = Job()
    threading.Timer(0.3, job.cancel).start()
    with job.running(), pytest.raises(Cancelled):
        fitted(dataset(np.arange(300_000), np.arange(300_000) % 2))
