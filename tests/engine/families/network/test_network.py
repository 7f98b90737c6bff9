"""The network's derivatives, training, regions and files."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neural_network import MLPClassifier

from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job
from engine.core.special import softmax
from engine.data.generators import GENERATORS, generate
from engine.families.network import HIDDEN
from engine.families.network.bounds import score_field
from engine.families.network.fit import classifier_at, loss_for
from engine.features.problem import Problem
from engine.files.models import export_model
from engine.files.models.equation import equation_text
from engine.files.models.json_file import load_model
from engine.optimise import nonconvex
from engine.optimise.likelihood import steps
from engine.pipeline.training import train
from engine.regions.field import feature_field
from engine.regions.tiles import Tiles
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, dataset, kinds, probes
from tests.engine.files.models.test_model_files import assert_exports_agree
from tests.engine.regions.test_regions import STRATEGIES, around, assert_exact, blobs, fitted, named

NETWORK = Settings(algorithm="network")
every_activation = pytest.mark.parametrize("activation", ["tanh", "relu"])


def somewhere(classes, **changes):
    data = cloud(40, classes, 3)
    loss = loss_for(Problem(data.points.T + 2, data.labels, classes, NETWORK.changed(changes)))
    return loss, np.random.default_rng(0).normal(0, 0.7, loss.size)


def shape(name, seed=0):
    return generate(replace(GENERATORS[name].defaults, seed=seed))


def accuracy(fit):
    return np.mean(fit.model.predict(fit.data.points).labels == fit.data.labels)


@every_activation
@pytest.mark.parametrize(("hidden", "classes"), [("1", 2), ("4,3", 3), ("3,4,2", 5)])
def test_derivatives_match_finite_differences(hidden, classes, activation):
    loss, theta = somewhere(classes, hidden=hidden, activation=activation, l2=0.5)
    at, nudges = loss.evaluate(theta, hessian=True), np.eye(loss.size) * 1e-6

    def slopes(function):
        return np.array([function(theta + n) - function(theta - n) for n in nudges]) / 2e-6

    def scores(theta):
        return classifier_at(loss, theta).score(loss.features)

    assert_allclose(at.gradient, slopes(lambda t: loss.evaluate(t).value), atol=1e-7)
    jacobian, p = slopes(scores), softmax(scores(theta))
    middle = np.eye(classes)[:, :, None] * p - p[:, None] * p
    want = np.einsum("icn,cdn,jdn->ij", jacobian, middle, jacobian) / loss.count
    assert_allclose(at.hessian, want + np.diag(loss.penalty), atol=1e-6)


@every_activation
def test_the_loss_and_the_probabilities_are_scikit_learns(activation):
    loss, theta = somewhere(3, activation=activation, l2=0.5)
    network, rows = classifier_at(loss, theta), loss.features.T
    peer = MLPClassifier((8, 8), activation, alpha=0.5).partial_fit(
        rows, loss.labels, classes=[0, 1, 2]
    )
    peer.coefs_ = [layer.weights.T.copy() for layer in network.layers]
    peer.intercepts_ = [layer.bias.copy() for layer in network.layers]
    assert_allclose(
        network.rule.per_class(network.scores(loss.features)).T, peer.predict_proba(rows)
    )
    assert_allclose(loss.evaluate(theta).value, peer.partial_fit(rows, loss.labels).loss_)


@every_activation
@pytest.mark.parametrize("name", ["moons", "circles", "xor"])
def test_the_defaults_solve_the_classic_shapes(name, activation):
    for seed in range(5):
        fit = train(shape(name, seed), NETWORK.changed({"seed": seed, "activation": activation}))
        assert accuracy(fit) > 0.98
        assert not fit.notices


@pytest.mark.parametrize("hidden", ["16,16", "32,32"])
def test_wider_layers_solve_the_spirals(hidden):
    assert accuracy(train(shape("spirals"), NETWORK.changed({"hidden": hidden}))) > 0.99


@pytest.mark.parametrize("solver", ["newton", "batch", "sgd", "cg"])
def test_every_solver_learns_xor(solver):
    data = shape("xor")
    settings = NETWORK.changed({"solver": solver})
    walk = list(steps(loss_for(Problem(data.points.T / 2, data.labels, 2, settings)), settings))
    assert [step.status == "running" for step in walk] == [True] * (len(walk) - 1) + [False]
    assert walk[-1].loss < 0.05
    assert solver == "sgd" or np.diff([step.loss for step in walk]).max() < 1e-12


def test_many_rows_are_learnt_from_the_curvature_of_a_sample():
    data = generate(replace(GENERATORS["circles"].defaults, size=8_000))
    settings = NETWORK.changed({"hidden": "16,16"})
    loss = loss_for(Problem(data.points.T, data.labels, 2, settings))
    assert "curvature of" in nonconvex.newton_variant(loss)
    assert accuracy(train(data, settings)) > 0.99


def test_the_seed_alone_picks_the_model():
    data = cloud()
    first, again, other = (
        train(data, NETWORK.changed({"seed": seed})).model.predict(probes(data)).per_class
        for seed in (1, 1, 2)
    )
    assert_array_equal(first, again)
    assert not np.allclose(first, other, atol=0.01)


@pytest.mark.parametrize(
    ("kind", "changes"),
    [("unconverged", {"iterations": 3}), ("diverged", {"solver": "batch", "step": 500.0})],
)
def test_trouble_is_named_and_its_remedy_works(kind, changes):
    data, settings = shape("moons"), NETWORK.changed(changes)
    fit = train(data, settings)
    assert kinds(fit) == [kind]
    assert not train(data, settings.changed(fit.notices[0].remedy.settings)).notices


def test_a_long_fit_reports_its_steps_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(nonconvex, "_QUIET_SECONDS", -1)
    job = Job(lambda: job.cancel() if job.stage == "Training, step 5" else None)
    with job.running(), pytest.raises(Cancelled):
        train(cloud(), NETWORK)
    assert 0 < job.fraction < 1


def test_layers_are_read_as_people_type_them():
    assert {HIDDEN.parse(text) for text in ("8,4", " 8, 4 ", "8x4", "(8, 4)", "8 4,")} == {"8,4"}
    for text in ("", "0", "33", "8,8,8,8", "8.5", "-1", "²", "many"):
        with pytest.raises(InputError, match="such as 8,8"):
            HIDDEN.parse(text)


@every_activation
@pytest.mark.parametrize("strategy", STRATEGIES, ids=named)
@pytest.mark.parametrize(
    ("width", "degree", "hidden"), [(1, 1, "3"), (2, 3, "4,4"), (4, 1, "6,5,4")]
)
def test_regions_are_exact(width, degree, hidden, strategy, activation):
    data = blobs(width, width=width)
    own = {"hidden": hidden, "activation": activation, "degree": degree}
    model, plane = fitted(data, algorithm="network", **own, **strategy)
    assert_exact(model, plane, around(data, plane, 203, 150))


@every_activation
@pytest.mark.parametrize("size", [2, 8, 32])
def test_scores_stay_within_their_bounds(size, activation):
    data = blobs(size)
    model, plane = fitted(data, algorithm="network", activation=activation)
    viewport = around(data, plane)
    tiles = Tiles.covering(viewport, size)
    field = score_field(model.classifier, feature_field(model, plane, viewport))
    (middle, spread), (pixels, parents) = field.bounds(tiles), tiles.split(1)
    scores = model.classifier.score(model.transform(plane.points(*pixels.positions())))
    assert (np.abs(scores - middle[:, parents]) <= spread[:, parents]).all()


@every_activation
@pytest.mark.parametrize("strategy", STRATEGIES, ids=named)
def test_every_format_predicts_as_the_app_does(strategy, activation, tmp_path):
    data = dataset(cloud().points + np.array([1.7e9, 0]), cloud().labels)
    model = train(data, NETWORK.changed({"activation": activation, **strategy})).model
    assert_exports_agree(model, probes(data), tmp_path)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda layers: layers.pop(), "3 rows"),
        (lambda layers: layers.extend(layers), "length <= 4"),
        (lambda layers: layers[1]["weights"][0].pop(), "length 8"),
        (lambda layers: layers[0]["bias"].pop(), "length 8"),
        (lambda layers: layers[0]["weights"].clear(), "1 to 32"),
        (lambda layers: layers[0]["weights"][0].insert(0, 1e300), "weights"),
    ],
)
def test_a_damaged_file_is_refused_with_the_reason(damage, reason, tmp_path):
    export_model(train(cloud(), NETWORK).model, path := tmp_path / "model.json")
    file = json.loads(path.read_text("utf-8"))
    damage(file["classifier"]["layers"])
    path.write_text(json.dumps(file))
    with pytest.raises(InputError, match=reason):
        load_model(path)


def test_the_equation_gives_the_scores():
    model = train(cloud(), NETWORK.changed({"hidden": "3,2"})).model
    values = {"x1": 0.3, "x2": -1.0, "tanh": np.tanh}
    for line in equation_text(model).splitlines()[:-1]:
        exec(re.sub(r"^s\((.)\)", r"\1", line).replace("·", "*"), values)
    want = model.classifier.score(model.transform(np.array([[0.3, -1.0]])))[:, 0]
    assert_allclose([values[name] for name in "ABC"], want, atol=1e-2)
