"""The Tune tab's numbers, against scikit-learn on the same folds and against the score panel."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from engine.charts.chart import Guide
from engine.charts.export import FigureOptions, render_png
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.splits import folds
from engine.insight import panel as panels
from engine.insight.panel import Question
from engine.insight.tabs import TUNE
from engine.insight.validation.setting_axis import tunable
from engine.insight.validation.tune import show
from engine.pipeline import sweep
from engine.pipeline.evaluation import cross_validate
from engine.pipeline.outcome import compute_outcome
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import cloud

MOONS, THREE = generate(Recipe("moons", 100, 0.8)), cloud(62, 3, apart=0.8)
CURVED_LDA = make_pipeline(PolynomialFeatures(include_bias=False), LinearDiscriminantAnalysis())


def ask(data=MOONS, options=None, memory=None, **settings):
    outcome = compute_outcome(data, Settings(**settings))
    memory = {} if memory is None else memory
    return Question(outcome, TUNE.options(**options or {}), outcome.bounds, None, memory)


def finished(question):
    while (panel := show(question)).is_unfinished:
        assert "best_value" not in panel.readings
    return panel


@pytest.fixture
def fits(monkeypatch):
    made = []
    monkeypatch.setattr(sweep, "train", lambda *given: made.append(given) or train(*given))
    return made


@pytest.mark.parametrize(
    ("algorithm", "name", "values", "peer", "parameter"),
    [
        ("knn", "k", [1, 3, 9, 49], KNeighborsClassifier(), "n_neighbors"),
        ("svm", "cost", [0.1, 1, 10], SVC(gamma=0.5), "C"),
        ("svm", "gamma", [0.02, 0.5, 5], SVC(), "gamma"),
        ("tree", "max_depth", [1, 2], DecisionTreeClassifier(random_state=0), "max_depth"),
        ("lda", "degree", [1, 2, 3], CURVED_LDA, "polynomialfeatures__degree"),
    ],
)
def test_the_curves_agree_with_scikit_learn(algorithm, name, values, peer, parameter):
    question = ask(options={"setting": name}, algorithm=algorithm, scale="none", gamma=0.5)
    finished(question)
    x, y, split = MOONS.points, MOONS.labels, PredefinedSplit(folds(MOONS, 0))
    _, scores = validation_curve(peer, x, y, param_name=parameter, param_range=values, cv=split)
    for value, by_fold in zip(values, 1 - scores, strict=True):
        training = 1 - peer.set_params(**{parameter: value}).fit(x, y).score(x, y)
        ours = question.memory["sweep"][1].errors(value)
        assert ours == pytest.approx((training, by_fold.mean(), by_fold.std(ddof=1)))


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (MOONS, {"algorithm": "knn", "threshold": 0.2, "test_share": 0.3}),
        (MOONS, {"algorithm": "knn", "k": "cv", "threshold": 0.7, "folds": 3}),
        (MOONS, {"algorithm": "knn", "k": 95, "weighted": True}),
        (THREE, {"algorithm": "knn", "k": 4, "strategy": "ovr", "folds": "loo"}),
        (THREE, {"algorithm": "knn", "k": 8, "strategy": "ovo"}),
        (THREE, {"algorithm": "knn", "k": 8, "strategy": "ovr", "last_takes_rest": True}),
        (MOONS, {"algorithm": "svm", "cost": 3.3}),
        (MOONS, {"algorithm": "forest", "trees": 3, "threshold": 0.3, "folds": 2}),
        (THREE, {"algorithm": "ordinal", "degree": 2, "l2": 0}),
        (THREE, {"algorithm": "least-squares", "seed": 4}),
    ],
)
def test_the_value_in_use_is_marked_and_scores_as_in_the_side_panel(data, settings):
    for setting in tunable(Settings(**settings)):
        question = ask(data, {"setting": setting.name, "largest": 0}, **settings)
        while "cv_error" not in (panel := show(question)).readings:
            assert panel.is_unfinished
        assert 1 - panel.readings["cv_error"] == pytest.approx(
            cross_validate(question.fit).accuracy
        )
        assert 1 - panel.readings["training_error"] == pytest.approx(question.outcome.accuracy())
        curve = panel.parts[0]
        (mark,) = (layer.position for layer in curve.chart.layers if isinstance(layer, Guide))
        assert curve.chart.bounds.left < mark < curve.chart.bounds.right
        value = question.outcome.settings[setting]
        assert curve.picked(mark, 0).settings[setting.name] in (value, panel.readings["value"])


def test_values_arrive_one_by_one_and_are_kept_while_only_their_setting_moves(fits, monkeypatch):
    monkeypatch.setattr(panels, "_INSTALMENT_SECONDS", 0)
    memory = {}
    assert show(ask(memory=memory)).is_unfinished
    assert len(fits) == 1
    for changes, more in (
        ({}, 23 * 6 - 1),
        ({"l2": 5}, 0),
        ({"l2": 0.3}, 6),
        ({"seed": 1}, 23 * 6),
    ):
        fits.clear()
        finished(ask(memory=memory, **changes))
        assert len(fits) == more


def test_k_takes_no_fit_and_with_small_folds_the_spread_is_a_standard_error(fits):
    readings = finished(ask(THREE, algorithm="knn", folds="loo")).readings
    error = readings["cv_error"]
    assert (fits, readings["spread"]) == ([], pytest.approx(np.sqrt(error * (1 - error) / 62)))


@pytest.mark.parametrize(
    ("algorithm", "place", "value", "is_log"),
    [("logistic", -9, 0, True), ("tree", 99, "none", False)],
)
def test_zero_and_no_limit_can_be_picked_and_exported(algorithm, place, value, is_log):
    panel = finished(ask(algorithm=algorithm, max_depth=2))
    assert [*panel.parts[0].picked(place, 0).settings.values()] == [value]
    assert panel.parts[0].chart.decades_x == is_log
    assert render_png(panel.figure(), FigureOptions(6, 3, 30)).startswith(b"\x89PNG")


def test_a_fold_is_shown_with_the_model_that_never_saw_it():
    question = ask(options={"fold": 2}, algorithm="knn", k=1, test_share=0.2)
    panel, fit = finished(question), question.fit
    left_out = folds(fit.training, 0) == 2
    assert panel.focus.tolist() == np.flatnonzero(~fit.is_test)[left_out].tolist()
    crossed = cross_validate(fit)
    predicted = panel.model.predict(MOONS.points[panel.focus]).labels
    assert predicted.tolist() == crossed.predicted[left_out].tolist()
    assert 0 < panel.readings["fold_error"] == pytest.approx(1 - crossed.fold_accuracies[2])


def test_a_sample_is_stated_and_can_be_switched_off(monkeypatch):
    monkeypatch.setattr(sweep, "_SAMPLE_ROWS", 40)
    assert "sample of 40 of the" in finished(ask(algorithm="knn")).parts[0].chart.caption
    question = ask(options={"all_points": True}, algorithm="knn")
    error = finished(question).readings["cv_error"]
    assert 1 - error == pytest.approx(cross_validate(question.fit).accuracy)


def test_a_value_that_is_refused_leaves_the_others():
    panel = finished(ask(cloud(40, 2, 50), algorithm="lda"))
    assert panel.readings["best_value"] == 1
    assert "the limit is 1,000" in panel.parts[0].chart.caption
