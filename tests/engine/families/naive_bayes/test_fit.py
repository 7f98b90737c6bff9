"""Naive Bayes against scikit-learn, and its curves against scipy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import norm
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from engine.charts.chart import Line
from engine.charts.scene import model_layers
from engine.files.tables.reading import read_text
from engine.insight.panel import Question
from engine.pipeline.outcome import compute_outcome
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import SCALES, cloud, dataset, kinds, probes
from tests.engine.survey import survey

BAYES = Settings(algorithm="naive-bayes")


@pytest.mark.parametrize("priors", ["frequency", "equal"])
def test_probabilities_are_scikit_learns(priors):
    data = cloud(features=3)
    data = dataset(data.points * [1, 3e3, 2], data.labels)
    want = GaussianNB(priors=[1 / 3] * 3 if priors == "equal" else None)
    want = want.fit(data.points, data.labels).predict_proba(probes(data))
    have = train(data, BAYES.changed({"priors": priors})).model.predict(probes(data))
    assert_allclose(have.per_class, want, atol=1e-10)


def test_a_spike_and_a_drowned_feature_are_noticed():
    data = cloud()
    assert kinds(train(data, BAYES)) == []
    assert kinds(train(dataset([*data.points, [9, 9]], [*data.labels, 3]), BAYES)) == ["singular"]
    uneven = dataset(data.points * [1, 1e6], data.labels)
    remedy = train(uneven, BAYES).notices[0].remedy
    assert kinds(train(uneven, BAYES.changed(remedy.settings))) == []


def test_the_tab_and_the_canvas_draw_each_features_density():
    outcome, (tab,) = compute_outcome(cloud(), BAYES), BAYES.family.tabs
    panel = BAYES.family.find(tab.show)(Question(outcome, tab.options(), outcome.bounds, (0, 0)))
    on_canvas = model_layers(outcome.scene(), outcome.bounds)[-6:]
    for feature, plot in enumerate(panel.parts):
        lines = [layer for layer in plot.chart.layers if isinstance(layer, Line)]
        assert len(lines) == 3
        for label, line in enumerate(lines):
            own = outcome.data.points[outcome.data.labels == label, feature]
            assert_allclose(line.y, norm(own.mean(), own.std()).pdf(line.x), 1e-6)
            edge = on_canvas[3 * feature + label]
            along, height = (edge.y, edge.x) if feature else (edge.x, edge.y)
            assert_allclose(along, line.x)
            assert np.corrcoef(height, line.y)[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("smoothing", [0.2, 1])
def test_categories_are_counted_as_scikit_learn_counts_them(scale, smoothing):
    data = survey(classes=3, categorical=("rank",))
    age, *others = data.encoding.decode(data.points)
    numbers, codes = age[:, None], np.column_stack(others)
    counts = CategoricalNB(alpha=smoothing).fit(codes, data.labels)
    logs = counts.predict_joint_log_proba(codes) - counts.class_log_prior_
    logs += GaussianNB().fit(numbers, data.labels).predict_joint_log_proba(numbers)
    fit = train(data, BAYES.changed({"smoothing": smoothing, "scale": scale}))
    assert_allclose(fit.model.predict(data.points).per_class, softmax(logs, 1), atol=1e-7)
    assert not fit.notices


def test_without_smoothing_an_unseen_category_rules_a_class_out():
    data = read_text("sky,play\nsun,y\nsun,y\nsun,n\nrain,n\nrain,n\nsun,y").data
    shares = train(data, BAYES.changed({"smoothing": 0})).model.predict(data.points).per_class
    assert_allclose(shares[[0, 3]], [[0.25, 0.75], [1, 0]], atol=1e-12)
