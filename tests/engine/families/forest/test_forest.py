"""The forest's samples, its shortcut through scikit-learn, and what it says about itself."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from engine.core.errors import InputError
from engine.data.edits import Append, Move
from engine.families.forest.bootstrap import draws, point_keys, tree_seeds
from engine.families.forest.measures import error_curves, importances
from engine.families.forest.report import findings
from engine.families.tree import library
from engine.features.preparation import prepare
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, dataset, probes

FOREST = Settings(algorithm="forest")


def samples(data, settings=FOREST):
    keys = point_keys(prepare(data, settings).problem)
    return np.array([draws(keys, tree) for tree in range(50)])


def test_samples_follow_the_seed_and_outlast_an_edit():
    data = cloud(200)
    before = samples(data)
    assert_array_equal(samples(Move(np.array([3]), np.array([[9.0, 9]])).apply(data)[0]), before)
    assert_array_equal(samples(Append([[0.5, 0.5]], 1).apply(data)[0])[:, :200], before)
    assert (samples(data, FOREST.changed({"seed": 1})) != before).mean() > 0.5


def test_even_repeated_points_are_drawn_independently():
    drawn = samples(dataset(np.arange(400) % 2, np.arange(400) % 2))
    assert_allclose([drawn.mean(), drawn.var(1).mean()], 1, atol=0.04)
    assert (drawn == 0).mean() == pytest.approx(np.exp(-1), abs=0.02)
    assert np.abs(np.corrcoef(drawn) - np.eye(50)).max() < 0.25


def test_more_trees_leave_the_first_ones_as_they_are():
    data = cloud()
    few, many = (train(data, FOREST.changed({"trees": n})).model.classifier for n in (5, 20))
    assert_array_equal(many.some(0, 5).threshold, few.threshold)


def test_the_shortcut_grows_the_classifiers_trees(monkeypatch):
    data, settings = cloud(300), FOREST.changed({"max_depth": 2})
    quick = train(data, settings).model.classifier
    monkeypatch.setattr(library, "_SMALL_TARGET", 0)
    plain = train(data, settings).model.classifier
    assert_array_equal(quick.counts, plain.counts)
    assert_array_equal(quick.threshold, plain.threshold)


def test_votes_errors_and_importances_are_those_of_scikit_learns_trees():
    data, settings = cloud(200, 3, 4), FOREST.changed({"criterion": "entropy", "min_leaf": 2})
    model, weights = train(data, settings).model, samples(data)
    trees = [
        DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=2, max_features="sqrt", random_state=seed
        ).fit(data.points, data.labels, sample_weight=weight)
        for seed, weight in zip(tree_seeds(0, 50), weights, strict=True)
    ]
    want = np.mean([tree.predict_proba(probes(data)) for tree in trees], 0)
    assert_allclose(model.predict(probes(data)).per_class, want)
    want = np.mean([tree.feature_importances_ for tree in trees], 0)
    assert_allclose(importances(model.classifier, 4, "entropy"), want)
    votes = np.array([tree.predict_proba(data.points) for tree in trees])
    wrong = (votes * (weights == 0)[:, :, None]).sum(0).argmax(1) != data.labels
    curves = error_curves(model.classifier, prepare(data, settings).problem, 200)
    assert curves.out_of_bag[-1] == pytest.approx(wrong.mean())


def test_the_out_of_bag_error_is_near_that_of_a_plain_bootstrap():
    data = cloud(600, 3, 4)
    reference = RandomForestClassifier(50, oob_score=True, random_state=0)
    want = 1 - reference.fit(data.points, data.labels).oob_score_
    assert findings(train(data, FOREST)).keys["oob_error"] == pytest.approx(want, abs=0.03)


def test_a_forest_that_could_fill_the_memory_is_refused():
    data, settings = cloud(3_000, 10), FOREST.changed({"trees": 1000, "strategy": "ovr"})
    with pytest.raises(InputError, match=r"the limit is 100,000,000.*fewer trees"):
        train(data, settings)
