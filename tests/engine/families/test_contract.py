"""What every algorithm and strategy promises, on ordinary and on awkward data."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.core.jobs import Cancelled, Job
from engine.data.edits import Append
from engine.pipeline.training import TooFewClasses, train
from engine.settings.family import Family
from tests.engine.clouds import EVERY_MODEL, cloud, dataset, probes

pytestmark = pytest.mark.parametrize("settings", EVERY_MODEL, ids=lambda s: s.title)

ROW = np.array([[0, 0], [0.5, 1], [5, 0.5], [5.5, 0], [10, 1], [10.5, 0.5]])
PAIRS = [0, 0, 1, 1, 2, 2]
WIDE = np.random.default_rng(0).normal(size=(6, 25))
# Points that any model should get right, with their labels.
CLEAR = {
    "one point per class": ([[1, 1], [5, 2]], [0, 1]),
    "duplicates": ([[1, 3], [1, 3], [5, 0], [5, 0], [5, 0]], [0, 0, 1, 1, 1]),
    "collinear": ([[0, 0], [1, 2], [5, 10], [6, 12]], [0, 0, 1, 1]),
    "parallel lines": ([[0, 0], [2, 0], [0, 3], [2, 3]], [0, 0, 1, 1]),
    "a constant feature": ([[0.1, 0], [0.1, 1], [0.1, 5], [0.1, 6]], [0, 0, 1, 1]),
    "one feature": ([0, 1, 5, 6], [0, 0, 1, 1]),
    "near 1e9": (ROW[:4] + 1e9, PAIRS[:4]),
    "near 1e-9": (ROW[:4] * 1e-9, PAIRS[:4]),
    "near the largest value": (ROW[:4] * 1e98, PAIRS[:4]),
    "squares underflow": (ROW[:4] * 1e-200, PAIRS[:4]),
    "more features than rows": (WIDE + 3 * np.array(PAIRS)[:, None] * np.sign(WIDE[0]), PAIRS),
}


def with_own(settings, **changes):
    """Those of the changes that this family has a setting for."""
    return settings.changed({n: value for n, value in changes.items() if settings.applies(n)})


def assert_sound(model, points):
    labels, per_class, _ = model.predict(points)
    assert model.has_probabilities == model.settings.family.gives_probabilities
    assert np.isfinite(per_class).all()
    if model.has_probabilities:
        assert per_class.min() >= 0
        assert_allclose(per_class.sum(1), 1)
    top = per_class.max(1)
    assert (per_class[np.arange(len(labels)), labels] >= top - 1e-9 * (1 + np.abs(top))).all()
    return labels


@pytest.mark.parametrize("degree", [1, 6])
def test_any_finite_point_gets_the_likeliest_class(settings, degree):
    data = cloud(60, 4)
    model = train(data, settings.changed({"degree": degree})).model
    far = np.array([[1e6, 0], [-1e100, 1e100], [1e300, 1e300], [0, 1e-300]])
    assert_sound(model, np.vstack([probes(data), far]))


@pytest.mark.parametrize("case", CLEAR)
def test_awkward_but_clear_points_are_classified_rightly(settings, case):
    data = dataset(*CLEAR[case])
    for changes in ({}, {"scale": "standard", "l2": 0}):
        model = train(data, with_own(settings, k=1, **changes)).model
        assert_array_equal(assert_sound(model, data.points), data.labels)


def test_two_points_give_the_perpendicular_bisector(settings):
    if not settings.family.bisects:
        pytest.skip("the family makes no such promise")
    model = train(dataset([[0, 0], [5, 0.05]], [0, 1]), settings.changed({"k": 1})).model
    bisector = np.array([2.5, 0.025]) + np.outer([-3, 0, 3], [-0.01, 1])
    assert_array_equal(model.predict(bisector - [0.01, 0]).labels, 0)
    assert_array_equal(model.predict(bisector + np.array([0.01, 0])).labels, 1)


def test_classes_on_one_spot_are_equally_likely(settings):
    model = train(dataset([[2, 2]] * 6, PAIRS), settings).model
    prediction = model.predict(np.array([[2.0, 2], [9, -4]]))
    if model.has_probabilities:
        assert_allclose(prediction.per_class, 1 / 3, atol=0.15 * settings.family.is_random)
    assert_array_equal(prediction.labels, prediction.labels[0] if settings.family.is_random else 0)


@pytest.mark.parametrize(("count", "changes"), [(150, {}), (9, {"degree": 6, "l2": 0})])
def test_row_order_does_not_matter(settings, count, changes):
    grid = dataset(np.random.default_rng(1).integers(0, 4, (count, 2)), np.arange(count) % 3)
    shuffled = grid.subset(np.random.default_rng(2).permutation(count))
    one, other = (
        train(data, settings.changed(changes)).model.predict(probes(grid))
        for data in (grid, shuffled)
    )
    assert_array_equal(one.labels, other.labels)
    assert_allclose(one.per_class, other.per_class, atol=1e-7)


def test_units_and_origin_do_not_matter_when_scaled(settings):
    data, settings, unit = cloud(), settings.changed({"scale": "standard"}), np.array([1e3, 1e-9])
    moved = replace(data, points=data.points * unit + [1e9, 0])
    want = train(data, settings).model.predict(probes(data))
    have = train(moved, settings).model.predict(probes(data) * unit + [1e9, 0])
    assert_allclose(have.per_class, want.per_class, atol=1e-6)


def test_empty_classes_get_no_region_and_change_nothing(settings):
    data = cloud()
    want = train(data, settings).model.predict(probes(data))
    have = train(dataset(data.points, 2 * data.labels + 1, 7), settings).model.predict(probes(data))
    assert_array_equal(have.labels, 2 * want.labels + 1)
    assert_allclose(have.per_class[:, 1::2], want.per_class)
    empty, lowest = have.per_class[:, ::2], want.per_class.min(1, keepdims=True)
    assert (empty == 0).all() if settings.family.gives_probabilities else (empty <= lowest).all()


def test_with_two_classes_a_strategy_is_the_native_model(settings):
    data = cloud(classes=2)
    have, want = (
        train(data, settings.changed({"strategy": strategy})).model.predict(probes(data))
        for strategy in (settings.strategy, "native")
    )
    assert_allclose(have.per_class, want.per_class)


def test_a_previous_fit_does_not_change_the_answer(settings):
    data = cloud()
    want = train(data, settings).model.predict(probes(data)).per_class
    for other in (Append([[3, 3]], 0).apply(data)[0], cloud(seed=5, apart=30), cloud(classes=4)):
        warm = train(data, settings, train(other, settings))
        assert_allclose(warm.model.predict(probes(data)).per_class, want, atol=1e-7)


def test_held_out_points_are_not_trained_on(settings):
    data = cloud()
    fit = train(data, settings.changed({"test_share": 0.25}))
    alone = train(data.subset(~fit.is_test), settings)
    assert fit.is_test.sum() == 31
    assert_allclose(fit.model.predict(data.points)[1], alone.model.predict(data.points)[1])


def test_reducing_collinear_points_does_not_learn_from_rounding(settings):
    if settings.family.is_random:
        pytest.skip("one feature and two meet different random numbers")
    along = np.random.default_rng(3).normal(size=120) + np.arange(120) % 3
    data = dataset(np.outer(along, [0.1, 0.7, 1.3]), np.arange(120) % 3)
    reduced = train(data, settings.changed({"reduce": True, "l2": 0})).model
    on_line = replace(dataset(along, data.labels), tickets=data.tickets)
    line = train(on_line, settings.changed({"l2": 0})).model
    assert_allclose(reduced.predict(data.points)[1], line.predict(along[:, None])[1], atol=1e-5)


def test_one_class_is_refused(settings):
    with pytest.raises(TooFewClasses, match="at least two classes"):
        train(dataset(ROW, [1] * 6), settings)


def test_a_job_that_is_cancelled_in_mid_fit_stops(settings, monkeypatch):
    """The cancel comes as the family's own fit begins, so only its checkpoints can notice."""
    job, fit = Job(), settings.family.find("fit.fit")

    def cancelled_fit(problem):
        job.cancel()
        fitted = fit(problem)
        # A lazy learner does its work when it is asked.
        fitted.classifier.scores(problem.features)
        pytest.fail("neither fitting nor classifying looked for a cancel")

    real = Family.find
    monkeypatch.setattr(
        Family, "find", lambda self, name: cancelled_fit if name == "fit.fit" else real(self, name)
    )
    with job.running(), pytest.raises(Cancelled):
        train(cloud(3000), settings)
