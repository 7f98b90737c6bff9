"""The SVM against scikit-learn and the textbook, and how a long fit stops."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from engine.core import process
from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job
from engine.families.svm import solver
from engine.families.svm.fast import FlatKernel
from engine.families.svm.fit import MOST_ROWS
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, dataset, kinds, probes

KERNELS = ["rbf", "linear", "poly"]


def svm(**changes):
    return Settings(**{"algorithm": "svm", "scale": "none", **changes})


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(
    ("count", "classes", "strategy"),
    [(90, 2, "native"), (120, 4, "native"), (450, 4, "native"), (120, 3, "ovr")],
)
def test_scores_agree_with_scikit_learn(kernel, count, classes, strategy):
    data = cloud(count, classes, 3, seed=1)
    fit = train(data, svm(kernel=kernel, cost=0.7, strategy=strategy))
    peer = SVC(kernel=kernel, C=0.7, gamma=1 / data.points.var(0).sum(), coef0=1, tol=1e-5)
    peer = (OneVsRestClassifier(peer) if strategy == "ovr" else peer).fit(data.points, data.labels)
    have, want = fit.model.predict(probes(data)).per_class, peer.decision_function(probes(data))
    # At LIBSVM's usual tolerance, a vote can flip right at a boundary.
    assert np.isclose(have[:, 1] if classes == 2 else have, want, 0.01, 0.01).mean() > 0.99
    machines = getattr(peer, "estimators_", [peer])
    vectors = {row for each in machines for row in each.support_}
    assert fit.facts["support_vectors"] == pytest.approx(len(vectors), abs=2)


def test_the_textbook_margin_of_two_points():
    machine = train(dataset([[0, 0], [1, 1]], [0, 1]), svm(kernel="linear")).model.classifier
    assert_allclose([*machine.normals[0], *machine.bias, 2 / machine.norms[0]], [1, 1, -1, 2**0.5])
    # α is just C here, and yet both points are on the margin.
    assert not machine.is_inside.any()


@pytest.mark.parametrize("kernel", KERNELS)
def test_vectors_are_on_or_inside_their_margin_and_give_its_width(kernel):
    data = cloud(300, 2, apart=0.5)
    machine = train(data, svm(kernel=kernel)).model.classifier
    margins = machine.values(machine.vectors)[0] * (2 * machine.labels - 1)
    assert_allclose(margins[~machine.is_inside], 1, atol=1e-3)
    assert margins[machine.is_inside].max() < 1.001
    # Strong duality: ‖w‖² = Σ α − C Σ hinge.
    slack = (1 - margins).clip(0).sum()
    assert machine.norms[0] ** 2 == pytest.approx(np.abs(machine.weights).sum() - slack, abs=1e-2)


def test_copies_of_a_point_are_one_vector_and_pull_as_many():
    data = cloud(40, 2, apart=0.5)
    tripled = dataset(np.tile(data.points, (3, 1)), np.tile(data.labels, 3))
    have, want = train(tripled, svm()), train(data, svm(cost=3))
    assert have.facts == want.facts
    assert_array_equal(have.model.classifier.is_inside, want.model.classifier.is_inside)
    assert_allclose(*(fit.model.predict(probes(data))[1] for fit in (have, want)), atol=1e-6)


def test_row_order_changes_no_digit_of_a_large_fit():
    data = cloud(700)
    shuffled = data.subset(np.random.default_rng(0).permutation(700))
    models = (train(each, svm(scale="standard")).model for each in (data, shuffled))
    assert_array_equal(*(model.predict(probes(data)).per_class for model in models))


@pytest.mark.parametrize("kernel", KERNELS)
def test_unscaled_points_near_1e9_with_a_constant_feature(kernel):
    points = np.array([[0, 0, 5], [1, 1, 5], [0, 1, 5], [6, 0, 5], [7, 1, 5], [7, 0, 5]]) + 1e9
    data = dataset(points, [0, 0, 0, 1, 1, 1])
    assert_array_equal(train(data, svm(kernel=kernel)).model.predict(points).labels, data.labels)


def test_a_kernel_far_narrower_than_the_data_still_knows_each_point():
    data = cloud(30, 2)
    data = dataset(data.points * 1e9, data.labels)
    assert_array_equal(train(data, svm(gamma=1)).model.predict(data.points).labels, data.labels)


@pytest.mark.parametrize("size", [0.1, 3])
def test_quick_kernels_agree_with_the_plain_one(size):
    machine, random = train(cloud(features=4), svm()).model.classifier, np.random.default_rng(0)
    origin, steps, spots = random.normal(size=4), size * random.normal(size=(4, 2)), np.r_[-9:10.0]
    points = origin[:, None] + steps @ np.reshape(np.meshgrid(spots, spots, indexing="ij"), (2, -1))
    plain = machine.kernel(machine.vectors, points)
    assert_allclose(machine.similarities(points), plain, atol=1e-13)
    flat = FlatKernel.of(machine.vectors, machine.kernel.gamma, origin, steps)
    sums = flat.sums(machine.weights, spots, spots)
    assert_allclose(sums.reshape(3, -1), machine.weights @ plain, atol=1e-11)


def test_a_class_that_no_line_cuts_off_gets_a_notice():
    data = dataset([0, 1, 2, 3, 4, 5, 6, 7], [0, 0, 0, 1, 1, 2, 2, 2])
    (notice,) = train(data, svm(kernel="linear", strategy="ovr")).notices
    assert notice.text.startswith("In 1 of the 3 binary models: The score is almost flat")
    assert not train(data, svm(kernel="linear")).notices


def test_what_is_too_large_is_refused_with_advice():
    with pytest.raises(InputError, match=r"at most 100,000 training rows.*logistic regression"):
        train(cloud(MOST_ROWS + 1), svm())
    with pytest.raises(InputError, match="lower γ"):
        train(cloud(), svm(kernel="poly", gamma=1e20))


def test_a_child_gives_the_same_fit_says_if_it_stops_short_and_dies_at_a_cancel(monkeypatch):
    data = cloud(450, 2, apart=0.1)
    here = train(data, svm()).model.classifier
    monkeypatch.setattr(solver, "_BRIEF_VISITS", 1000)
    assert_array_equal(train(data, svm()).model.classifier.weights, here.weights)
    with monkeypatch.context() as patch:
        patch.setattr(solver, "MOST_ITERATIONS", 10)
        assert kinds(train(data, svm())) == ["not-converged"]

    job, busy, send = Job(), [], process._Child._send

    def send_and_cancel(child, *call):
        busy.append(child)
        job.cancel()
        return send(child, *call)

    monkeypatch.setattr(process._Child, "_send", send_and_cancel)
    with job.running(), pytest.raises(Cancelled):
        train(data, svm(kernel="poly", cost=1e6, gamma=100))
    assert [child.is_alive for child in busy] == [False]
