"""Refits, the learning curve and the Bayes rule, against scikit-learn and scipy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad_vec
from scipy.stats import mode
from sklearn import model_selection
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.core.errors import InputError
from engine.data.dataset import make_dataset
from engine.data.encoding import Encoding, Variable
from engine.data.generators import GENERATORS, generate
from engine.data.recipe import Recipe
from engine.data.splits import folds
from engine.data.styles import styled
from engine.insight.compare.bayes import bayes_rule
from engine.insight.panel import Question
from engine.insight.tabs import VARIANCE
from engine.insight.validation import learning_curve as curves
from engine.insight.validation.resampling import Resampler
from engine.insight.validation.variance import show
from engine.pipeline.outcome import compute_outcome
from engine.settings.settings import Settings

MOONS = Recipe("moons", 120, 0.7)


def asking(data, recipe=None, options=None, memory=None, **settings):
    outcome = compute_outcome(data, Settings(**settings))
    options = VARIANCE.options(**{"refits": 3} | (options or {}))
    return Question(
        outcome, options, outcome.bounds, None, {} if memory is None else memory, recipe
    )


def finished(ask):
    while (answer := ask()).is_unfinished:
        pass
    return answer


def panel_of(question):
    return finished(lambda: show(question))


@pytest.mark.parametrize("bootstrap", [False, True])
def test_bias_variance_and_lines_agree_with_scikit_learn(bootstrap):
    options = {"refits": 5, "bootstrap": bootstrap}
    question = asking(generate(MOONS), MOONS, options, algorithm="knn", k=1)
    panel, resampler = panel_of(question), question.memory["resampler"][1]
    samples = [resampler.sample(index) for index in range(5)]
    theirs = [KNeighborsClassifier(1).fit(each.points, each.labels) for each in samples]
    answers = np.array([knn.predict(resampler.asked.points) for knn in theirs])
    winners, best = mode(answers).mode, bayes_rule(MOONS)(resampler.asked.points.T)
    assert panel.readings["variance"] == pytest.approx((answers != winners).mean())
    assert panel.readings["bias"] == pytest.approx((winners != best).mean())
    assert panel.readings["fresh"] != bootstrap
    for each in samples:
        assert each.counts.tolist() == [60, 60]
        assert np.isin(each.tickets, question.fit.data.tickets).mean() == bootstrap
    corners = question.memory["lines"][1][0].T
    corners = corners[np.isfinite(corners).all(1)]
    around = corners[:, None] + 0.05 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    sides = theirs[0].predict(around.reshape(-1, 2)).reshape(-1, 4)
    assert (np.ptp(sides, axis=1) == 1).mean() > 0.9


def test_k_trades_variance_for_bias_on_the_same_samples():
    data, memory, found, samples = generate(MOONS), {}, [], []
    for k, kept in ((1, memory), (61, {})):
        found.append(panel_of(asking(data, MOONS, {"refits": 7}, kept, algorithm="knn", k=k)))
        samples.append(kept["resampler"][1].sample(3).points)
    loose, stiff = (panel.readings for panel in found)
    assert loose["variance"] > 2 * stiff["variance"]
    assert stiff["bias"] > 2 * loose["bias"]
    assert np.array_equal(*samples)


def test_fresh_draws_follow_reordered_classes_and_lapse_after_an_edit():
    data = generate(MOONS)
    plain = panel_of(asking(data, MOONS)).readings
    swapped = panel_of(asking(replace(data, labels=1 - data.labels), MOONS)).readings
    assert swapped == pytest.approx(plain)
    edited = panel_of(asking(replace(data, points=data.points + 0.1), MOONS)).readings
    assert (edited["fresh"], "bias" in edited) == (0, False)


def test_the_learning_curve_prepares_inside_each_fit():
    rng, labels = np.random.default_rng(0), np.arange(100) % 2
    points = (rng.normal(size=(100, 3)) + labels[:, None]) * [1, 30, 0.1]
    data = make_dataset(points.copy(), labels, styled([None] * 2), "abc")
    points[rng.choice(100, 10, replace=False), 1] = np.nan
    data = replace(data, points=points, fills=True)
    question = asking(data, algorithm="knn", k=7, scale="standard")
    resampler = Resampler(data, 0)
    ours = finished(lambda: curves.learning_curve(question, resampler, False))
    row_of = {ticket: row for row, ticket in enumerate(data.tickets)}
    splits = [[[row_of[t] for t in part.tickets] for part in trial] for trial in resampler.trials]
    for fold, (known, unseen) in enumerate(splits):
        assert sorted(known + unseen) == list(range(100))
        assert set(folds(data, 0)[unseen]) == {fold}
    pipeline = make_pipeline(
        SimpleImputer(strategy="median"), StandardScaler(), KNeighborsClassifier(7)
    )
    _, training, held_out = model_selection.learning_curve(
        pipeline, points, labels, train_sizes=ours.sizes, cv=splits
    )
    assert ours.sizes[[0, -1]].tolist() == [8, 80]
    assert ours.training == pytest.approx(1 - training)
    assert ours.held_out == pytest.approx(1 - held_out)


def test_a_large_table_is_sampled_with_every_class_and_says_so():
    labels = np.r_[np.arange(7000) % 2, 2]
    points = np.random.default_rng(0).normal(size=(7001, 2)) + labels[:, None]
    question = asking(make_dataset(points, labels, styled([None] * 3)), algorithm="lda")
    summary = panel_of(question).parts[0].chart
    assert summary.title == "3 bootstrap samples of 5,000 points"
    assert "7,001" in summary.caption
    assert question.memory["resampler"][1].sample(0).counts.tolist() == [2500, 2499, 1]


def test_test_points_are_never_used():
    question = asking(generate(MOONS), test_share=0.4)
    panel_of(question)
    resampler, fit = question.memory["resampler"][1], question.fit
    for part in (resampler.sample(0), resampler.asked, *resampler.trials[0]):
        assert not np.isin(part.tickets, fit.data.tickets[fit.is_test]).any()


@pytest.mark.parametrize("algorithm", ["logistic", "knn", "qda", "tree"])
def test_two_lone_points_have_refits_but_no_curve(algorithm):
    data = make_dataset([[0, 0], [1, 1]], [0, 1], styled([None] * 3))
    readings = panel_of(asking(data, algorithm=algorithm)).readings
    assert (readings["variance"], "held_out_error" in readings) == (0, False)


def test_lines_cross_an_axis_of_categories():
    rng = np.random.default_rng(0)
    kind, x = rng.integers(2, size=80), rng.normal(size=80)
    encoding = Encoding((Variable("x"), Variable("kind", ("a", "b"))))
    data = make_dataset(np.c_[x, kind], x > kind - 0.5, styled([None] * 2), encoding.terms)
    panel = panel_of(asking(replace(data, variables=encoding)))
    assert panel.knows_bands
    line = panel.layers[0]
    assert np.nanmedian(line.x[line.y < 0.2]) == pytest.approx(-0.5, abs=0.3)
    assert np.nanmedian(line.x[line.y > 0.8]) == pytest.approx(0.5, abs=0.3)


def test_refused_refits_give_their_reason(monkeypatch):
    def refuse(*_):
        raise InputError("Too flat.")

    question = asking(generate(MOONS))
    monkeypatch.setattr(curves, "train", refuse)
    with pytest.raises(InputError, match="Too flat"):
        panel_of(question)


@pytest.mark.parametrize("name", [name for name, each in GENERATORS.items() if each.odds])
def test_the_odds_are_calibrated_on_the_generators_own_points(name):
    generator = GENERATORS[name]
    recipe = Recipe(name, 20_000, 0.8, min(3, generator.class_counts[-1]))
    data = generate(recipe)
    odds = generator.odds(recipe, data.points.T)
    sure, right = (odds / odds.sum(0)).max(0), odds.argmax(0) == data.labels
    for rows in np.array_split(sure.argsort(), 4):
        assert right[rows].mean() == pytest.approx(sure[rows].mean(), abs=0.02)


def test_the_odds_of_circles_agree_with_quadrature():
    recipe, places = Recipe("circles", noise=0.5), np.random.default_rng(0).uniform(-4, 4, (2, 50))
    gap = 3.9 / 1.7

    def heights(angle):
        centres = gap * np.outer([0.7, 1.7], [np.cos(angle), np.sin(angle)])
        return np.exp(-((places - centres[:, :, None]) ** 2).sum(1) / (2 * (0.225 * gap) ** 2))

    theirs, ours = quad_vec(heights, 0, 2 * np.pi)[0], GENERATORS["circles"].odds(recipe, places)
    assert ours / ours.sum(0) == pytest.approx(theirs / theirs.sum(0), abs=1e-6)
