"""The numbers of the binary-model, strategy, probe, score and comparison tabs."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, softmax
from scipy.stats import multivariate_normal
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsOneClassifier
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job, checkpoint
from engine.data.dataset import make_dataset
from engine.data.generators import gaussians, generate
from engine.data.recipe import Recipe
from engine.data.splits import folds
from engine.data.styles import styled
from engine.families.knn.neighbourhood import ball, neighbourhood
from engine.features.plane import Bounds
from engine.insight.answers.why import explain
from engine.insight.compare.bayes import bayes_for, bayes_labels
from engine.insight.compare.comparison import disagreement, distinct, outcomes_for, titles
from engine.insight.multiclass import binaries as gallery
from engine.insight.multiclass.strategy_costs import costs, timed
from engine.insight.scores.metrics import score_sheet, scorecard
from engine.insight.scores.tradeoff import SortedScores
from engine.insight.sheet import as_cell, chance, figure
from engine.pipeline.outcome import compute_outcome
from engine.settings.settings import Settings

HERE = (0.3, 0.2)


def fitted(classes=3, data=None, name="blobs", **settings):
    data = generate(Recipe(name, 40 * classes, 0.9, classes)) if data is None else data
    return compute_outcome(data, Settings(**settings))


def texts(sheet, header):
    index = [as_cell(cell).text for cell in sheet.headers].index(header)
    return [as_cell(row[index]).text for row in sheet.rows]


def number(text):
    return float(text.split("=")[-1].replace("−", "-").replace(",", "").replace("∞", "inf"))


def numbers(sheet, header):
    return [number(text) for text in texts(sheet, header)]


def working(outcome, position=HERE):
    return explain(outcome.fit, outcome.plane, position).working


def test_numbers_are_written_honestly():
    assert [figure(v) for v in (-0.0, 1234.5, -2.5e-7, 3e12)] == ["0", "1,234", "−2.5e−7", "3e12"]
    assert [chance(p) for p in (0, 1e-9, 0.25, 1 - 1e-9)] == ["0%", "<0.1%", "25.0%", ">99.9%"]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("unit", [1.0, 1e9])
def test_neighbours_and_their_ball(metric, unit):
    data = generate(Recipe("blobs", 90, 0.9, 3))
    data, here = replace(data, points=data.points * unit), np.multiply(HERE, unit)
    outcome = fitted(data=data, algorithm="knn", metric=metric, k=7)
    near = neighbourhood(outcome.fit, outcome.plane, tuple(here))
    distances, rows = NearestNeighbors(metric=metric).fit(data.points).kneighbors([here], 7)
    assert near.rows.tolist() == rows[0].tolist()
    assert near.distances == pytest.approx(distances[0])
    assert near.votes.tolist() == np.bincount(data.labels[rows[0]], minlength=3).tolist()
    outline = np.column_stack([near.layers[0].x, near.layers[0].y])
    reach = metrics.pairwise_distances(outline, [here], metric)
    assert reach == pytest.approx(np.full_like(reach, distances[0, -1]))


@pytest.mark.parametrize("settings", [{"scale": "standard"}, {"degree": 3}, {"reduce": True}])
def test_the_ball_is_round_as_the_model_sees_it(settings):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(60, 3)) * (1, 100, 0.01) + 1e4
    data = make_dataset(points, np.arange(60) % 3, styled([None] * 3), "abc")
    outcome = fitted(data=data, algorithm="knn", **settings)
    model, plane = outcome.model, outcome.plane
    seen = model.transform(plane.points(*np.vstack([HERE, ball(outcome.fit, plane, HERE, 0.5)]).T))
    assert np.linalg.norm(seen[:, 1:] - seen[:, :1], axis=0) == pytest.approx(0.5, rel=1e-4)


def test_tied_neighbours_all_vote_and_that_is_said():
    data = make_dataset([[1, 0], [-1, 0], [0, 1], [0, -1]], [0, 0, 1, 1], styled([None] * 2))
    text = working(fitted(data=data, algorithm="knn", k=1), (0, 0)).text
    assert "4 points vote" in text
    assert "tied" in text


@pytest.mark.parametrize("basis", ["training", "test", "cv"])
def test_scores_match_scikit_learn(basis):
    fit = fitted(algorithm="lda", test_share=0.25).fit
    card, known, model = scorecard(fit, basis), fit.training, fit.model
    asked = fit.data.subset(card.rows)
    assert fit.is_test[card.rows].tolist() == [basis == "test"] * (30 if basis == "test" else 90)
    _, probabilities, _ = model.predict(asked.points)
    if basis == "cv":
        lda, split = LinearDiscriminantAnalysis(), PredefinedSplit(folds(known, 0))
        theirs = cross_val_predict(
            lda, known.points, known.labels, cv=split, method="predict_proba"
        )
        probabilities = theirs
    true, said = asked.labels, probabilities.argmax(1)
    assert card.matrix.tolist() == metrics.confusion_matrix(true, said).tolist()
    rates = metrics.precision_recall_fscore_support(true, said)[:3]
    assert card.rates[:, :3] == pytest.approx(np.transpose(rates))
    # Releases of scikit-learn differ on dividing the scatter by N or by N − C.
    close = 0.01 if basis == "cv" else 1e-9
    assert card.log_loss == pytest.approx(metrics.log_loss(true, probabilities), rel=close)
    areas = metrics.roc_auc_score(true, probabilities, multi_class="ovr", average=None)
    assert card.rates[:, 3] == pytest.approx(areas, rel=close)
    assert card.rows_in(0, 1).tolist() == card.rows[(true == 0) & (said == 1)].tolist()


@pytest.mark.parametrize("digits", [0, 1, 9])
def test_roc_with_ties_and_thinning(digits):
    rng = np.random.default_rng(digits)
    true = rng.random(5000) < 0.3
    scores = rng.normal(true, 1).round(digits)
    curve, (false_rate, true_rate, _) = (
        SortedScores.of(true, scores).curves(),
        metrics.roc_curve(true, scores),
    )
    assert curve.area == pytest.approx(metrics.roc_auc_score(true, scores), abs=1e-12)
    assert len(curve.true_rate) <= 802
    along = curve.true_rate + curve.false_rate
    assert curve.true_rate == pytest.approx(np.interp(along, true_rate + false_rate, true_rate))


def test_scores_that_do_not_exist_are_not_made_up():
    points = [[0, 0], [1, 0], [2, 0], [2.1, 0], [9, 9]]
    fit = fitted(
        data=make_dataset(points, [0, 0, 2, 0, 3], styled([None] * 4)), algorithm="knn"
    ).fit
    card = scorecard(fit, "training")
    assert [style.name for style in card.classes] == ["A", "C", "D"]
    assert texts(score_sheet(card), "Precision") == ["0.200", "0.600", "0.000", "0.000"]
    assert scorecard(fit, "cv").rows.tolist() == [0, 1, 3]
    with pytest.raises(InputError, match="test share"):
        scorecard(fit, "test")
    card = scorecard(fitted(algorithm="knn", k=1).fit, "cv")
    assert card.log_loss == np.inf
    assert card.impossible == card.matrix.sum() - card.matrix.trace()


@pytest.mark.parametrize("strategy", ["ovr", "ovo"])
@pytest.mark.parametrize(
    ("algorithm", "reference"),
    [("logistic", LogisticRegression(C=np.inf, tol=1e-9)), ("knn", KNeighborsClassifier())],
)
def test_binary_models(strategy, algorithm, reference):
    outcome = fitted(4, algorithm=algorithm, strategy=strategy, l2=0, test_share=0.2)
    found, data = gallery.binaries(outcome.fit), outcome.data
    sides = [(c,) for c in range(4)] if strategy == "ovr" else itertools.combinations(range(4), 2)
    for binary, side in zip(found, sides, strict=True):
        rows = np.flatnonzero((np.isin(data.labels, side) | (len(side) == 1)) & ~outcome.is_test)
        x, y = data.points[rows], data.labels[rows] == side[0]
        assert gallery.rows_of(outcome.fit, binary).tolist() == rows.tolist()
        assert binary.counts == (y.sum(), (~y).sum())
        assert binary.classes[0] == data.classes[side[0]]
        assert binary.accuracy == pytest.approx(reference.fit(x, y).score(x, y))


def test_accuracies_from_a_sample_are_marked(monkeypatch):
    fit = fitted(data=generate(Recipe("imbalanced", 6000, 0.5, 3)), strategy="ovr").fit
    exact = gallery.binaries(fit)
    monkeypatch.setattr(gallery, "MOST_SCORED", 3000)
    for whole, sampled in zip(exact, gallery.binaries(fit), strict=True):
        assert (whole.score[0] == "≈", sampled.score[0] == "≈") == (False, True)
        assert sampled.accuracy == pytest.approx(whole.accuracy, abs=0.02)


def test_strategy_costs():
    found = costs(fitted(5, algorithm="lda").fit).values()
    assert [cost.models for cost in found] == [1, 5, 4, 10]
    assert [cost.rows for cost in found] == [200, 5 * 200, 4 * 200, 4 * 200]
    assert [cost.model.classifier.stored_numbers for cost in found] == [15, 15, 12, 30]
    with pytest.raises(InputError, match="three or more"):
        costs(fitted(2).fit)


def test_timed_work_can_be_cancelled():
    job = Job()
    with job.running(), pytest.raises(Cancelled):
        timed(lambda: (job.cancel(), checkpoint()))


@pytest.mark.parametrize("classes", [2, 3])
def test_why_logistic(classes):
    outcome = fitted(classes, l2=0, scale="standard")
    sheet, data = working(outcome).sheet, outcome.data
    reference = LogisticRegression(C=np.inf, tol=1e-9).fit(data.points, data.labels)
    logs = reference.predict_log_proba([HERE])[0]
    assert numbers(sheet, "Score") == pytest.approx(logs - logs[0], rel=0.006)
    assert texts(sheet, "Probability") == [chance(p) for p in np.exp(logs)]
    terms = texts(sheet, "Score")[1].split(" = ")[0].replace("− ", "+ −").split(" + ")
    total = sum(np.prod([number(factor) for factor in term.split("×")]) for term in terms)
    assert total == pytest.approx(logs[1] - logs[0], abs=0.01)


def test_why_ordinal():
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    outcome = fitted(name="bands", algorithm="ordinal", l2=0)
    model = OrderedModel(outcome.data.labels, outcome.data.points, distr="logit")
    found = model.fit(method="bfgs", disp=False).params
    thresholds, sheet = model.transform_threshold_params(found)[1:], working(outcome).sheet
    assert numbers(sheet, "Threshold") == pytest.approx(thresholds, rel=0.006)
    below = expit(thresholds - found[:2] @ HERE)
    assert numbers(sheet, "σ of that") == pytest.approx(below, abs=0.001)


@pytest.mark.parametrize("classes", [2, 4])
def test_why_lda(classes):
    outcome = fitted(classes, name="imbalanced", algorithm="lda")
    found, data = working(outcome), outcome.data
    means = np.array([data.points[data.labels == c].mean(0) for c in range(classes)])
    residuals = data.points - means[data.labels]
    pooled = residuals.T @ residuals / (len(data) - classes)
    logs = np.log(data.counts) + [multivariate_normal(m, pooled).logpdf(HERE) for m in means]
    assert softmax(numbers(found.sheet, "Score")) == pytest.approx(softmax(logs), abs=0.005)
    if classes == 2:
        here, threshold = (layer.position for layer in found.chart.layers if hasattr(layer, "axis"))
        gap = np.sqrt(np.diff(means, axis=0)[0] @ np.linalg.solve(pooled, means[1] - means[0]))
        assert (here - threshold) * gap == pytest.approx(logs[1] - logs[0])


def test_why_strategies():
    reference, data = LogisticRegression(C=np.inf, tol=1e-9), fitted(4).data
    sheet = working(fitted(data=data, strategy="ovr", l2=0)).sheet
    own = [reference.fit(data.points, data.labels == c).decision_function([HERE]) for c in range(4)]
    assert numbers(sheet, "Score") == pytest.approx(np.ravel(own), rel=0.006)
    sheet = working(fitted(data=data, strategy="ovo", l2=0)).sheet
    votes = OneVsOneClassifier(reference).fit(data.points, data.labels).decision_function([HERE])
    assert numbers(sheet, "Votes") == votes[0].round().tolist()
    assert [len(t.strip("–").split()) for t in texts(sheet, "Beats")] == votes[0].round().tolist()


@pytest.mark.parametrize("width", [1, 2, 7])
@pytest.mark.parametrize("algorithm", ["logistic", "ordinal", "lda", "knn"])
def test_every_model_explains_itself_anywhere(algorithm, width):
    points = np.random.default_rng(width).normal(size=(15, width))
    data = make_dataset(points, [0, 2, 3] * 5, styled([None] * 4), list("abcdefg")[:width])
    forms = [{"strategy": "ovr", "last_takes_rest": True}, {"strategy": "ovo", "reduce": True}]
    for form in [{}, {"degree": 2, "reduce": True}, {"strategy": "ovr"}, *forms]:
        outcome = fitted(data=data, algorithm=algorithm, **form)
        for position in (HERE, (1e100, -1e100)):
            found = working(outcome, position)
            cells = [as_cell(cell).text for row in found.sheet.rows for cell in row]
            assert "nan" not in " ".join([found.text, *cells])
            assert {len(row) for row in found.sheet.rows} == {len(found.sheet.headers)}


def test_bayes_rule_and_when_it_lapses():
    recipe = Recipe("unequal", 200, 0.5, 3)
    data, truth = generate(recipe), gaussians(recipe)
    clouds = zip(*truth, strict=True)
    best = np.argmax([p * multivariate_normal(m, c).pdf(data.points) for p, m, c in clouds], 0)
    assert bayes_labels(truth, data.points.T).tolist() == best.tolist()
    assert bayes_for(recipe, data).accuracy == (best == data.labels).mean()
    assert bayes_for(recipe, replace(data, labels=2 - data.labels)) is not None
    assert bayes_for(recipe, replace(data, labels=np.roll(data.labels, 1))) is None
    assert bayes_for(recipe, replace(data, points=data.points + 1)) is None
    assert bayes_for(Recipe("moons", noise=0), generate(Recipe("moons", noise=0))) is None


def test_disagreement_is_the_area_between_the_boundaries():
    def bisector(x):
        data = make_dataset([[x - 1, 0], [x + 1, 0]], [0, 1], styled([None] * 2))
        return fitted(data=data, algorithm="lda")

    left, right = bisector(0), bisector(2.5)
    found = disagreement([left.model, right.model], left.plane, Bounds(-5, 5, -1, 1))
    assert found.share == pytest.approx(0.25, abs=0.01)
    assert (np.nanmin(found.area.x), np.nanmax(found.area.x)) == pytest.approx((0, 2.5), abs=0.01)
    assert disagreement([left.model] * 2, left.plane, Bounds(-5, 5, -1, 1)).share == 0


def test_compared_models_share_their_folds_and_are_told_apart():
    current, models = fitted(test_share=0.3, seed=4), [Settings(algorithm="lda"), Settings(l2=5.0)]
    first = outcomes_for(current, models)
    assert all(np.array_equal(outcome.is_test, current.is_test) for outcome in first)
    assert outcomes_for(current, models, first) == first
    assert distinct([*models, Settings(algorithm="lda", k=9, seed=1)]) == models
    assert titles([*models, Settings()]) == [
        ("Fisher LDA", ""),
        ("Logistic regression", "L2 penalty 5.0"),
        ("Logistic regression", "L2 penalty 0.01"),
    ]
    assert titles([Settings(algorithm="knn", k=k) for k in (1, 9)])[1] == ("k-NN", "k = 9")
