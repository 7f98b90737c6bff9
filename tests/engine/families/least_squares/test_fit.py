"""Least squares against scikit-learn, and the masking of a middle class."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

from engine.charts.chart import Line
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.files.models.equation import equation_text
from engine.insight.panel import Question
from engine.pipeline.outcome import compute_outcome
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, kinds, probes

SQUARES = Settings(algorithm="least-squares")
findings = SQUARES.family.find("report.findings")


@pytest.mark.parametrize(("count", "width"), [(120, 3), (8, 12)])
def test_scores_and_coefficients_are_the_regressions(count, width):
    data = cloud(count, features=width)
    fit, want = train(data, SQUARES), LinearRegression().fit(data.points, np.eye(3)[data.labels])
    assert_allclose(fit.model.predict(probes(data)).per_class, want.predict(probes(data)), 0, 1e-9)
    assert_allclose(findings(fit).keys["coef"], want.coef_, atol=1e-9)
    assert equation_text(fit.model).startswith(f"fit(A) = {want.intercept_[0]:.6g}")


@pytest.mark.parametrize("strategy", ["ovr", "ovo"])
def test_a_margin_is_the_regression_of_plus_and_minus_one(strategy):
    data = cloud(classes=4)
    model, at = train(data, SQUARES.changed({"strategy": strategy})).model, probes(data)
    margins = model.classifier.score(model.transform(at))
    for margin, duel in zip(margins, model.classifier.strategy.duels, strict=True):
        rows = duel.rows(data.labels)
        signs = np.where(data.labels[rows] == duel.positive, 1, -1)
        assert_allclose(margin, LinearRegression().fit(data.points[rows], signs).predict(at))


@pytest.mark.parametrize("seed", range(5))
def test_the_middle_of_three_classes_in_a_row_is_masked(seed):
    data = generate(Recipe("row", classes=3, seed=seed))
    for strategy in "native", "ovr":
        fit = train(data, SQUARES.changed({"strategy": strategy}))
        assert (kinds(fit), findings(fit).keys["masked"]) == (["masked"], [data.class_names[1]])
    for cure in fit.notices[0].remedy.settings, {"degree": 2}:
        outcome = compute_outcome(data, SQUARES.changed(cure))
        assert kinds(outcome.fit) == []
        assert outcome.accuracy() > 0.9


def test_classes_that_merely_overlap_are_not_masked():
    assert kinds(train(cloud(600, 4, apart=0.2), SQUARES)) == []


@pytest.mark.parametrize(
    "changes",
    [{}, {"strategy": "ovr"}, {"strategy": "ovr", "last_takes_rest": True}, {"strategy": "ovo"}],
)
def test_the_tab_draws_the_fits_along_its_line(changes):
    data, (tab, *_) = generate(Recipe("row", classes=3)), SQUARES.family.tabs
    outcome = compute_outcome(data, SQUARES.changed(changes))
    panel = SQUARES.family.find(tab.show)(Question(outcome, tab.options(), outcome.bounds))
    ends = [layer.y[[0, -1]] for layer in panel.parts[0].chart.layers if isinstance(layer, Line)]
    rows = data.labels < len(ends)
    want = LinearRegression().fit(data.points[rows], np.eye(len(ends))[data.labels[rows]])
    assert len(ends) == (2 if changes.get("strategy") == "ovo" else 3)
    assert_allclose(ends, want.predict(np.c_[panel.layers[0].x, panel.layers[0].y]).T)
