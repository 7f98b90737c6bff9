"""Scores at a threshold, against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, PredefinedSplit, cross_val_predict

from engine.charts.chart import Guide, Line
from engine.charts.scene import scene_chart
from engine.data.splits import folds
from engine.families.lda.projection import project
from engine.insight.scores.metrics import scorecard
from engine.insight.scores.tradeoff import SortedScores, rates_sheet, roc_point
from engine.insight.solvers.descent import Descent
from engine.insight.solvers.race import Race
from engine.insight.subproblem import subproblem_of
from engine.pipeline import evaluation, outcome
from engine.pipeline.outcome import compute_outcome
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import cloud

DATA = cloud(300, 2, apart=0.7)


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_curves_match_with_and_without_ties(decimals):
    random = np.random.default_rng(decimals)
    true = random.random(300) < 0.3
    scores = (true + random.normal(size=300)).round(decimals)
    curves = SortedScores.of(true, scores).curves()
    assert curves.area == pytest.approx(metrics.roc_auc_score(true, scores))
    assert curves.average_precision == pytest.approx(metrics.average_precision_score(true, scores))
    precision, recall, _ = metrics.precision_recall_curve(true, scores)
    gaps = np.hypot(curves.true_rate[:, None] - recall, curves.precision[:, None] - precision)
    assert gaps[curves.true_rate > 0].min(1).max() < 1e-12


@pytest.mark.parametrize("basis", ["training", "cv"])
def test_the_matrix_and_rates_match(basis):
    x, y = DATA.points, DATA.labels
    reference = FixedThresholdClassifier(LogisticRegression(C=1e12, tol=1e-10), threshold=0.2)
    split = PredefinedSplit(folds(DATA, 0, 5))
    want = cross_val_predict(reference, x, y, cv=split)
    want = want if basis == "cv" else reference.fit(x, y).predict(x)
    card = scorecard(train(DATA, Settings(l2=0, threshold=0.2)), basis)
    assert_array_equal(card.predicted, want)
    assert_array_equal(card.matrix, metrics.confusion_matrix(y, want))
    assert card.baseline == pytest.approx(np.bincount(y).max() / len(y))
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(y, want)
    shown = [float(value) for _, value in rates_sheet(card.matrix, card.classes).rows]
    assert_allclose(shown, [recall[1], recall[0], precision[1], precision[0], f1[1]], atol=5e-4)


def test_a_model_with_only_scores_has_a_curve_but_no_threshold():
    card = scorecard(train(DATA, Settings(algorithm="least-squares", threshold=0.2)), "training")
    scores = LinearDiscriminantAnalysis().fit(DATA.points, DATA.labels).transform(DATA.points)
    area = metrics.roc_auc_score(DATA.labels, scores)
    assert card.curves[1].area == pytest.approx(max(area, 1 - area))
    assert card.threshold is None


def test_a_place_on_the_curve_gives_the_roundest_threshold_that_goes_there():
    by_score = scorecard(train(DATA, Settings(algorithm="knn", k=5)), "training").by_score
    assert by_score.threshold_on_roc(*roc_point(by_score.matrix_at(0.25))) == 0.3
    assert by_score.threshold_on_roc(*roc_point(by_score.matrix_at(0.45))) == 0.5


def test_moving_it_trains_nothing_anew(monkeypatch):
    first = compute_outcome(DATA, Settings(test_share=0.2))
    moved = first.settings.at_threshold(0.15)
    want = evaluation.cross_validate(train(DATA, moved)).predicted
    evaluation.cross_validate(first.fit)
    for module in (evaluation, outcome):
        monkeypatch.setattr(module, "train", None)
    second = compute_outcome(DATA, moved, previous=first)
    assert_array_equal(evaluation.cross_validate(second.fit).predicted, want)
    assert second.fit.model_with_errors.threshold == 0.15


def test_marks_of_the_boundary_move_with_it():
    found = compute_outcome(DATA, Settings(algorithm="lda", threshold=0.2))
    assert project(subproblem_of(found)).projected.error == pytest.approx(1 - found.accuracy())
    found = compute_outcome(DATA, Settings(threshold=0.2))
    descent = Descent(subproblem_of(found))
    race = Race(descent, descent.runs(None, race=True))
    line = race.boundaries(race.last)[list(race.runs).index(found.settings.value("solver"))]
    assert_allclose(found.model.predict(np.c_[line.x, line.y]).per_class[:, 1], 0.2, atol=1e-4)


def test_with_one_feature_the_points_sit_at_zero_and_one_under_one_curve():
    data = cloud(40, 2, 1)
    found = compute_outcome(data, Settings(threshold=0.3))
    scene, curve, guide = scene_chart(found.scene(), found.bounds, False).layers
    assert_array_equal(scene.positions[1], data.labels)
    assert isinstance(curve, Line)
    assert guide == Guide("y", 0.3, "accent")
    assert len(set(compute_outcome(cloud(40, 3, 1), Settings()).positions[1])) == 1
