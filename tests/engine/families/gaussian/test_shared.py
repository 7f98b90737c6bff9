"""What QDA and naive Bayes share: strategies, marks, working, equations and model files."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

from engine.charts.chart import Dots
from engine.charts.scene import model_layers
from engine.core.errors import InputError
from engine.files.models import export_model
from engine.files.models.equation import equation_text
from engine.files.models.json_file import load_model
from engine.insight.answers.why import explain
from engine.pipeline.outcome import compute_outcome
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, dataset, kinds, probes

BOTH = pytest.mark.parametrize("algorithm", ["qda", "naive-bayes"])


@BOTH
@pytest.mark.parametrize("priors", ["frequency", "equal"])
@pytest.mark.parametrize("strategy", ["ovr", "ovo"])
def test_each_binary_model_is_the_one_that_its_points_give(algorithm, strategy, priors):
    data = cloud(150, 4, 3)
    settings, at = Settings(algorithm=algorithm, strategy=strategy, priors=priors), probes(data)
    model = train(data, settings).model
    margins = model.classifier.score(model.transform(at))
    for index, duel in enumerate(model.classifier.strategy.duels):
        rows = duel.rows(data.labels)
        pair = dataset(data.points[rows], 1 * (data.labels[rows] == duel.positive))
        want = train(pair, settings).model.predict(at).per_class
        assert_allclose(model.binary(index).predict(at).per_class, want, atol=1e-7)
        assert_allclose(softmax([0 * margins[index], margins[index]], 0).T, want, atol=1e-7)


@BOTH
def test_a_constant_feature_changes_nothing(algorithm):
    data, settings = cloud(), Settings(algorithm=algorithm)
    fit, at = train(dataset(np.c_[data.points, [0.1] * 120], data.labels), settings), probes(data)
    have = fit.model.predict(np.c_[at, [1e9] * len(at)]).per_class
    assert_allclose(have, train(data, settings).model.predict(at).per_class, atol=1e-12)
    assert kinds(fit) == []


@pytest.mark.parametrize(
    ("algorithm", "width", "changes"),
    [
        ("lda", 2, {}),
        ("lda", 5, {"test_share": 0.3}),
        ("naive-bayes", 4, {"plane": "columns", "scale": "standard"}),
        ("qda", 2, {"degree": 2, "strategy": "ovr"}),
        ("qda", 5, {"scale": "standard"}),
        ("qda", 5, {"reduce": True, "plane": "principal"}),
    ],
)
def test_ellipses_lie_two_deviations_from_the_points_on_show(algorithm, width, changes):
    data = cloud(features=width)
    data = dataset(data.points * np.arange(1, width + 1) + 1e4, data.labels)
    outcome = compute_outcome(data, Settings(algorithm=algorithm, **changes))
    *rings, means = model_layers(outcome.scene(), outcome.bounds)[:4]
    assert isinstance(means, Dots)
    classes = [outcome.positions[:, (data.labels == c) & ~outcome.is_test] for c in range(3)]
    pooled = np.average([*map(np.cov, classes)], 0, [own.shape[1] - 1 for own in classes])
    for label, (own, ring) in enumerate(zip(classes, rings, strict=True)):
        want = {"lda": pooled, "qda": np.cov(own), "naive-bayes": np.diag(own.var(1))}[algorithm]
        offsets = np.array([ring.x, ring.y]) - own.mean(1)[:, None]
        assert_allclose([means.x[label], means.y[label]], own.mean(1), atol=1e-8)
        assert_allclose((offsets * np.linalg.solve(want, offsets)).sum(0), 4, 1e-6)


@BOTH
@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("origin", [3, 1e9])
def test_the_equation_gives_the_probabilities(algorithm, degree, origin):
    data = cloud()
    data = dataset(data.points * [1, 30] + origin, data.labels)
    model = train(data, Settings(algorithm=algorithm, degree=degree, scale="standard")).model
    code = equation_text(model).replace("·", "*").replace("²", "**2")
    scores = []
    for total, *definitions in (part.splitlines() for part in re.split(r"\ns\(.*?\) = ", code)[1:]):
        names = dict(zip(data.features, data.points.T, strict=True))
        exec("\n".join(map(str.strip, definitions)), names)
        scores.append(eval(total, names))
    assert_allclose(softmax(scores, 0).T, model.predict(data.points).per_class, atol=1e-3)


@BOTH
@pytest.mark.parametrize("width", [1, 2, 7])
def test_the_working_gives_the_probabilities(algorithm, width):
    outcome = compute_outcome(cloud(features=width, apart=0.4), Settings(algorithm=algorithm))
    found = explain(outcome.fit, outcome.plane, (0.3, -0.2))
    scores = [float(row[-2].replace("−", "-")) for row in found.working.sheet.rows]
    assert_allclose(softmax(scores), found.probe.per_class, atol=0.02)


@pytest.mark.parametrize(
    ("algorithm", "field", "value", "reason"),
    [
        ("qda", "covariances", [[[1, 2], [2, 1]]] * 3, "positive definite"),
        ("qda", "covariances", [[[1e-200, 1e300], [1e300, 1e-200]]] * 3, "positive definite"),
        ("qda", "covariances", [[[1, 0], [0.5, 1]]] * 3, "symmetric"),
        ("qda", "covariances", [], "2 rows"),
        ("qda", "means", [[0, 0]], "3 Gaussians"),
        ("qda", "rule", {"type": "one-vs-rest", "last_takes_rest": False}, "6 Gaussians"),
        ("naive-bayes", "variances", [[1, -1]] * 3, "negative"),
        ("naive-bayes", "variances", [[1, 1e-320]] * 3, "too small"),
        ("naive-bayes", "priors", [0, 0.5, 0.5], "priors"),
        ("naive-bayes", "means", [[0]] * 3, "length 2"),
    ],
)
def test_a_wrong_model_file_is_refused(tmp_path, algorithm, field, value, reason):
    path = tmp_path / "model.json"
    export_model(train(cloud(), Settings(algorithm=algorithm)).model, path)
    file = json.loads(path.read_text("utf-8"))
    file["classifier"][field] = value
    path.write_text(json.dumps(file))
    with pytest.raises(InputError, match=reason):
        load_model(path)
