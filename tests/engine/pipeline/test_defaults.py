"""Ordinary data, with its ordinary flaws, under the default settings."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from engine.core.errors import InputError
from engine.data.dataset import draw_tickets
from engine.data.edits import delete_class, reorder_classes
from engine.data.generators import GENERATORS, generate
from engine.families.knn.neighbourhood import neighbourhood
from engine.insight.scores.metrics import scorecard
from engine.model.coefficients import in_own_units
from engine.pipeline.evaluation import cross_validate
from engine.pipeline.outcome import compute_outcome
from engine.pipeline.training import UnknownOrder, train
from engine.settings.settings import Settings
from tests.engine.clouds import SCALES, cloud, dataset, kinds, probes

TABLE = Settings().for_new_table()


def fevers(*wild, count=300):
    random = np.random.default_rng(0)
    sick = np.arange(count) % 2
    points = np.c_[36.8 + 1.1 * sick + random.normal(0, 0.5, count), random.normal(72, 8, count)]
    points[1 : 2 * len(wild) : 2, 0] = wild
    return dataset(points, sick)


@pytest.mark.parametrize("wild", [[9999], [370], [1e12], [9999] * 9, [999, 1e6]])
@pytest.mark.parametrize("changes", [{}, {"l2": 0}, {"degree": 2}, {"algorithm": "knn"}])
def test_a_few_wild_values_do_not_set_the_scale(wild, changes):
    data, settings = fevers(*wild), TABLE.changed(changes)
    fit, clean = train(data, settings), train(fevers(), settings)
    assert cross_validate(fit).accuracy > cross_validate(clean).accuracy - 0.03
    (notice,) = fit.notices
    assert f"{wild[0]:.12g}" in notice.text
    rows = notice.remedy.rows(data)
    assert_array_equal(rows, np.arange(1, 2 * len(wild), 2))
    assert_allclose(fit.model.scale.spread[0], np.delete(data.points[:, 0], rows).std())


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("wild", [1e6, -1e6, 1e12, -1e12])
def test_a_wild_value_does_not_make_classes_separable(wild, scale):
    assert "separable" not in kinds(train(fevers(wild), Settings(l2=0, scale=scale)))


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "skewed"])
def test_ordinary_data_is_standardised_as_in_scikit_learn(name):
    if name == "skewed":
        random = np.random.default_rng(0)
        rare, shape = random.random((20, 400)) < 0.01, (20, 400)
        points = np.vstack([random.lognormal(size=shape), rare, random.standard_t(3, shape)]).T
        labels = np.arange(400) % 2
    else:
        points, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    fit = train(dataset(points, labels), TABLE.changed({"algorithm": "lda"}))
    want = StandardScaler().fit_transform(points)
    assert_allclose(fit.model.transform(points).T, want, atol=1e-9)
    assert "wild-values" not in kinds(fit)


@pytest.mark.parametrize(("classes", "degree"), [(2, 1), (3, 1), (2, 3)])
def test_without_scaling_the_penalty_acts_on_the_datas_own_coordinates(classes, degree):
    data = cloud(90, classes)
    data = dataset(data.points * [0.5, 3] + [1, -4], data.labels)
    expand = PolynomialFeatures(degree, include_bias=False).fit_transform
    want = LogisticRegression(C=1 / 7, solver="newton-cholesky", tol=1e-12)
    want.fit(expand(data.points), data.labels)
    model = train(data, Settings(scale="none", l2=7, degree=degree)).model
    at = probes(data)
    assert_allclose(model.predict(at).per_class, want.predict_proba(expand(at)), atol=1e-5)


def test_without_scaling_two_steps_can_be_checked_by_hand():
    data = dataset(cloud(40, 2).points + np.array([5, -9]), cloud(40, 2).labels)
    x, theta = np.c_[np.ones(40), data.points], np.zeros(3)
    for _ in range(2):
        theta = theta + 0.01 * (data.labels - 1 / (1 + np.exp(-x @ theta))) @ x / 40
    settings = Settings(scale="none", l2=0, solver="batch", step=0.01, iterations=2)
    model = train(data, settings).model
    own = in_own_units(model, model.classifier.weights, model.classifier.bias)
    assert_allclose([own.intercepts[1], *own.weights[1]], theta)


@pytest.mark.parametrize(("unit", "origin"), [([1e-7, 1e7], 0), (1, [1.7e9, 2000]), (1e-12, 0)])
def test_without_scaling_or_penalty_units_and_origin_change_nothing(unit, origin):
    data, settings = cloud(), Settings(scale="none", l2=0)
    moved = dataset(data.points * unit + origin, data.labels)
    want = train(data, settings).model.predict(data.points).per_class
    fit = train(moved, settings)
    assert_allclose(fit.model.predict(moved.points).per_class, want, atol=1e-5)
    assert kinds(fit) == ["moved-origin"] * bool(origin)


def test_without_scaling_a_moved_origin_is_said_and_extremes_are_refused():
    far = dataset(cloud().points + np.array([1.7e9, 0]), cloud().labels)
    assert kinds(train(far, Settings(scale="none", degree=2))) == ["moved-origin"]
    for unit, word in ((1e60, "large"), (1e-60, "small")):
        with pytest.raises(InputError, match=f"too {word}.*--scale"):
            train(dataset(cloud().points * unit, cloud().labels), Settings(scale="none"))


def test_the_ordinal_model_needs_the_order_of_three_classes():
    data, settings = replace(cloud(classes=4), order_known=False), Settings(algorithm="ordinal")
    fewer = delete_class(data, 0).apply(data)[0]
    for unranked in (data, fewer):
        with pytest.raises(UnknownOrder, match="--classes"):
            train(unranked, settings)
    assert train(delete_class(fewer, 0).apply(fewer)[0], settings).model
    ranked, undo = reorder_classes(data, range(4)).apply(data)
    assert train(ranked, settings).model
    assert not undo.apply(ranked)[0].order_known


@pytest.mark.parametrize("name", GENERATORS)
def test_generated_points_do_not_depend_on_the_last_bits_of_a_sine(name, monkeypatch):
    want = generate(GENERATORS[name].defaults)
    for function in (np.sin, np.cos):
        monkeypatch.setattr(np, function.__name__, lambda x, f=function: np.nextafter(f(x), 2))
    assert_array_equal(generate(GENERATORS[name].defaults).tickets, draw_tickets(want.points))


def test_mean_rates_count_a_class_that_is_never_predicted():
    data = dataset(np.random.default_rng(0).normal(size=(60, 2)), [0] * 56 + [1, 1, 2, 2])
    card = scorecard(train(data, Settings(algorithm="knn", k=21)), "training")
    want = precision_recall_fscore_support(
        card.true, card.predicted, average="macro", zero_division=0
    )
    assert_allclose(card.means[:3], want[:3])
    assert card.means[0] < 1 / 3


def test_a_tied_vote_is_titled_with_the_winners_own_votes():
    data = dataset([[0, 0], [2, 0], [0, 3]], [0, 1, 2])
    outcome = compute_outcome(data, Settings(algorithm="knn", k=3))
    assert neighbourhood(outcome.fit, outcome.plane, (0, 0)).chart.title == "A wins, 1 of 3"


def test_lda_has_no_complaint_about_a_full_set_of_indicators():
    data, groups = cloud(), np.eye(3)[np.random.default_rng(0).integers(3, size=120)]
    full, short = (dataset(np.c_[data.points, groups[:, n:]], data.labels) for n in (0, 1))
    fit, want = (train(each, Settings(algorithm="lda")) for each in (full, short))
    assert not fit.notices
    assert_allclose(fit.model.predict(full.points)[1], want.model.predict(short.points)[1], 1e-5)


def test_repeated_rows_are_named_as_the_cause_of_a_perfect_score():
    random, settings = np.random.default_rng(0), Settings(algorithm="knn", k=1)
    once = dataset(random.normal(size=(40, 2)), random.integers(2, size=40))
    data = once.subset(np.tile(np.arange(40), 3))
    fit = train(data, settings)
    assert (cross_validate(fit).accuracy, kinds(fit)) == (1, ["repeated-rows"])
    assert_array_equal(fit.notices[0].remedy.edit.apply(data)[0].points, once.points)
    assert not train(once, settings).notices
