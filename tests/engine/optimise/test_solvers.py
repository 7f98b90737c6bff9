"""The losses against finite differences, the solvers against each other, and their notices."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer

from engine.core.algebra import eigen, inverse_root
from engine.core.special import log_sigmoid, sigmoid
from engine.families.linear.classifier import Linear
from engine.families.linear.fast import sigmoids, weighted_gram
from engine.families.logistic.losses import Binomial, Multinomial
from engine.families.ordinal.loss import ProportionalOdds
from engine.features.problem import Problem
from engine.files.samples import load_sample
from engine.model.rules import Thresholds
from engine.optimise.fast import approach
from engine.optimise.likelihood import steps
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import SCALES, cloud, dataset, kinds, probes

LOSSES = [(Binomial, 2), (Multinomial, 3), (ProportionalOdds, 4)]
every_loss = pytest.mark.parametrize(("kind", "classes"), LOSSES)


def loss_of(kind, classes, l2=0.5, count=90, features=2):
    data = cloud(count, classes, features)
    return kind(Problem(data.points.T + 3, data.labels, classes, Settings(l2=l2)))


@every_loss
@pytest.mark.parametrize(("count", "features"), [(90, 9), (12_000, 2)])
def test_derivatives_match_finite_differences(kind, classes, count, features):
    loss = loss_of(kind, classes, count=count, features=features)
    theta = loss.start() + 0.2 * np.random.default_rng(0).normal(size=loss.size)
    at = loss.evaluate(theta, hessian=True)
    for index, nudge in enumerate(np.eye(loss.size) * 1e-5):
        up, down = loss.evaluate(theta + nudge), loss.evaluate(theta - nudge)
        assert_allclose(at.gradient[index], (up.value - down.value) / 2e-5, atol=1e-8)
        assert_allclose(at.hessian[index], (up.gradient - down.gradient) / 2e-5, atol=1e-7)
    assert_allclose(loss.evaluate(theta, rows=np.arange(count)).gradient, at.gradient)


@every_loss
def test_huge_weights_do_not_overflow(kind, classes):
    loss = loss_of(kind, classes)
    at = loss.evaluate(np.arange(loss.size) * 1e6, hessian=True)
    assert 1e5 < at.value < np.inf
    assert np.isfinite(at.hessian).all()


@every_loss
@pytest.mark.parametrize(("solver", "gap"), [("cg", 1e-10), ("batch", 1e-7), ("sgd", 2e-3)])
def test_every_solver_reaches_newtons_optimum_by_default(kind, classes, solver, gap):
    loss = loss_of(kind, classes, l2=0.01)
    *_, best = steps(loss, Settings())
    walk = list(steps(loss, Settings(solver=solver)))
    assert [step.status for step in walk] == ["running"] * (len(walk) - 1) + ["converged"]
    assert_allclose(walk[-1].loss, best.loss, rtol=gap)
    if solver != "sgd":
        assert np.diff([step.loss for step in walk]).max() < 1e-12


@every_loss
@pytest.mark.parametrize(("count", "features"), [(60, 2), (6_000, 25)])
def test_quasi_newton_steps_reach_newtons_optimum(kind, classes, count, features):
    loss = loss_of(kind, classes, 0.01, count, features)
    *_, best = steps(loss, Settings())
    near, arrived = approach(loss, loss.start())
    assert arrived
    for ours, newtons in zip(*map(loss.linear_part, (near, best.theta)), strict=True):
        assert_allclose(ours, newtons, atol=1e-4)


@pytest.mark.parametrize("algorithm", ["logistic", "ordinal"])
@pytest.mark.parametrize("l2", [1e-7, 0.01, 1e6])
@pytest.mark.parametrize(("farthest", "degree"), [(1, 5), (30, 3), (1e6, 2)])
def test_short_cuts_lose_nothing_on_awkward_polynomials(algorithm, l2, farthest, degree):
    data = cloud(400, 4)
    data = dataset(np.vstack([data.points[:1] * farthest, data.points[1:]]), data.labels)
    settings = Settings(algorithm=algorithm, degree=degree, l2=l2)
    quick, plain = (train(data, settings.changed({"iterations": n})) for n in ("auto", 200))
    assert kinds(quick) == kinds(plain)
    assert_allclose(*(fit.model.predict(data.points[1:])[1] for fit in (quick, plain)), atol=1e-4)


def test_the_quick_formulas_are_the_plain_ones():
    z = np.array([-1e6, -150, -3, 0, 0.5, 40, 1e6])
    loss, right, wrong = sigmoids(z)
    assert_allclose(loss, -log_sigmoid(z).sum(), rtol=1e-14)
    assert_allclose([right, wrong], [sigmoid(z), sigmoid(-z)], rtol=1e-12, atol=1e-80)
    x = np.random.default_rng(0).normal(size=(9, 7))
    assert_allclose(weighted_gram(x, right), x @ np.diag(right) @ x.T)


def test_large_matrices_are_factorised():
    table = np.random.default_rng(0).normal(size=(311, 400))
    matrix = table @ table.T
    root, (values, vectors) = inverse_root(matrix), eigen(matrix)
    assert_allclose(root @ matrix @ root.T, np.eye(311), atol=1e-10)
    assert_allclose(vectors * values @ vectors.T, matrix, atol=1e-9)


def test_thresholds_that_round_together_leave_a_class_out():
    linear = Linear(np.ones((1, 1)), np.zeros(1), Thresholds(np.array([2.0, 2.0])))
    probabilities = linear.rule.per_class(linear.scores(np.array([[2.0]])))
    assert_allclose(probabilities[:, 0], [0.5, 0, 0.5])


def test_the_line_search_rescues_newton_from_a_poor_start():
    loss, start = loss_of(Binomial, 2, l2=0.01), np.array([0.0, -8, 8])
    *_, guarded = steps(loss, Settings(), start)
    *_, bare = steps(loss, Settings(line_search=False), start)
    assert (guarded.status, bare.status) == ("converged", "diverged")
    assert guarded.gradient_norm < 1e-8


def test_stochastic_runs_follow_their_seed():
    data = cloud()
    first, again, other = (
        train(data, Settings(solver="sgd", iterations=30, seed=seed)).model.classifier.weights
        for seed in (1, 1, 2)
    )
    assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_a_summed_loss_scales_the_step_with_the_data():
    data, common = cloud(), {"solver": "batch", "iterations": 5}
    summed = train(data, Settings(step=0.001, loss_total="sum", **common))
    mean = train(data, Settings(step=0.12, **common))
    assert_allclose(summed.model.classifier.weights, mean.model.classifier.weights)


SEPARATE = dataset([[-2, 1], [-3, 0], [-2, -1], [2, 1], [3, 0], [2, -2]], [0, 0, 0, 1, 1, 1])
TOUCHING = dataset([0, 1, 2, 2, 3, 4], [0, 0, 0, 1, 1, 1])
ONE_APART = dataset(cloud().points + 40 * (cloud().labels == 2)[:, None], cloud().labels)
XOR = dataset([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1])
TROUBLES = [
    *(("separable", SEPARATE, {"l2": 0, "solver": s}) for s in ("newton", "batch", "sgd", "cg")),
    ("separable", SEPARATE, {"l2": 0, "algorithm": "ordinal"}),
    ("separable", TOUCHING, {"l2": 0}),
    ("separable", ONE_APART, {"l2": 0}),
    ("separable", ONE_APART, {"l2": 0, "strategy": "ovo"}),
    ("diverged", cloud(), {"solver": "batch", "step": 200.0, "iterations": 400}),
    ("unconverged", cloud(), {"solver": "cg", "iterations": 2}),
    ("unconverged", cloud(), {"solver": "sgd", "iterations": 20}),
    ("unconverged", cloud(), {"iterations": 1}),
    ("singular", dataset([[0, 0], [2, 0], [0, 3], [2, 3]], [0, 0, 1, 1]), {"algorithm": "lda"}),
    ("equal-means", XOR, {"algorithm": "lda", "k": 1}),
    ("k-reduced", SEPARATE, {"algorithm": "knn", "k": 50}),
    ("uneven-scales", dataset(cloud().points * [1e3, 1], cloud().labels), {"algorithm": "knn"}),
]


@pytest.mark.parametrize(("kind", "data", "changes"), TROUBLES)
def test_trouble_is_named_and_its_remedy_works(kind, data, changes):
    settings = Settings(**changes)
    fit = train(data, settings)
    assert kinds(fit) == [kind]
    assert np.isfinite(fit.model.predict(probes(data)).per_class).all()
    assert kinds(train(data, settings.changed(fit.notices[0].remedy.settings))) == []


@pytest.mark.parametrize("algorithm", ["logistic", "ordinal"])
def test_overlapping_classes_are_not_called_separable(algorithm):
    data = cloud()
    collinear = dataset(data.points[:, [0, 1, 1]], data.labels)
    assert kinds(train(collinear, Settings(algorithm=algorithm, l2=0))) == []


@pytest.mark.parametrize("solver", ["sgd", "batch", "cg"])
@pytest.mark.parametrize("algorithm", ["logistic", "ordinal"])
@pytest.mark.parametrize("name", ["cancer", "iris", "few"])
def test_a_solver_ends_near_newtons_weights_or_says_so(name, algorithm, solver):
    cancer = load_breast_cancer()
    data = {
        "cancer": dataset(cancer.data[:, :10], cancer.target),
        "iris": replace(load_sample("iris"), order_known=True),
        "few": cloud(16, 2),
    }[name]
    best, fit = (
        train(data, Settings(algorithm=algorithm, scale="standard", solver=each))
        for each in ("newton", solver)
    )
    want, have = best.model.classifier.weights, fit.model.classifier.weights
    gap = np.linalg.norm(have - want) / np.linalg.norm(want)
    assert kinds(fit) == ([] if gap < 0.02 and not fit.notices else ["unconverged"])
    assert name != "few" or not fit.notices


def test_the_default_batch_is_stochastic_on_sixteen_points():
    first, other = (
        train(
            cloud(16, 2), Settings(solver="sgd", iterations=1, seed=seed)
        ).model.classifier.weights
        for seed in (1, 2)
    )
    assert not np.allclose(first, other)


@pytest.mark.parametrize("solver", ["newton", "batch", "sgd", "cg"])
@pytest.mark.parametrize("algorithm", ["logistic", "ordinal"])
@pytest.mark.parametrize("classes", [2, 3])
def test_on_separable_points_no_penalty_gives_the_largest_weights(classes, algorithm, solver):
    side, random = np.arange(30) % classes, np.random.default_rng(0)
    data = dataset(np.c_[4 * side + random.random(30), random.normal(size=30)], side)
    fits = [train(data, Settings(algorithm=algorithm, solver=solver, l2=l2)) for l2 in (1, 1e-4, 0)]
    assert (np.diff([np.linalg.norm(fit.model.classifier.weights) for fit in fits]) > 0).all()
    assert kinds(fits[-1]) == ["separable"]


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("algorithm", ["logistic", "ordinal"])
@pytest.mark.parametrize("seed", range(12))
def test_separable_is_said_just_when_a_linear_programme_finds_it(seed, algorithm, scale):
    random = np.random.default_rng(seed)
    points = random.integers(0, 4, (14, 3)) * [1.0, 30, 0.01]
    labels = (points[:, 0] + random.normal(0, 0.8, 14) > 1.5) * 1
    signed = np.c_[np.ones(14), points / [1, 30, 0.01]] * (2 * labels - 1)[:, None]
    best = linprog(-signed.sum(0), -signed, np.zeros(14), bounds=(-1, 1))
    fit = train(dataset(points, labels), Settings(algorithm=algorithm, l2=0, scale=scale))
    assert ("separable" in kinds(fit)) == (best.fun < -1e-6)
