"""The models agree with scikit-learn and statsmodels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from engine.data.splits import folds
from engine.families.knn.choice import k_curve
from engine.model.coefficients import in_own_units
from engine.model.rules import Ambiguity
from engine.pipeline.evaluation import cross_validate
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, dataset, probes

DATA = cloud(200, 4, 3)
PROBES = probes(DATA, 500)


def logistic(l2=0.01):
    return LogisticRegression(C=1 / l2, solver="newton-cg", tol=1e-10)


class UnbiasedLda(LinearDiscriminantAnalysis):
    """Divides the pooled scatter by N − C, as textbooks do, and not by N."""

    def fit(self, points, labels):
        super().fit(points, labels)
        shrink = 1 - len(self.classes_) / len(labels)
        prior = np.log(self.priors_)
        prior = np.diff(prior) if len(prior) == 2 else prior
        self.coef_, self.intercept_ = (
            self.coef_ * shrink,
            (self.intercept_ - prior) * shrink + prior,
        )
        return self


PEERS = {"logistic": logistic, "lda": lambda: UnbiasedLda("lsqr"), "knn": KNeighborsClassifier}


def both(peer, data=DATA, at=PROBES, **changes):
    ours = train(data, Settings(scale="standard", **changes)).model.predict(at)
    return ours, make_pipeline(StandardScaler(), peer).fit(data.points, data.labels)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("algorithm", PEERS)
def test_native_probabilities(algorithm, classes):
    ours, peer = both(PEERS[algorithm](), cloud(200, classes, 3), algorithm=algorithm)
    assert_allclose(ours.per_class, peer.predict_proba(PROBES), atol=1e-6)


def test_penalised_polynomial():
    ours, peer = both(make_pipeline(PolynomialFeatures(3), logistic(2.0)), degree=3, l2=2.0)
    assert_allclose(ours.per_class, peer.predict_proba(PROBES), atol=1e-6)


def test_the_paths_for_large_problems(monkeypatch):
    for module in ("loss", "fast"):
        monkeypatch.setattr(f"engine.optimise.{module}.LARGEST_HESSIAN", 0)
    monkeypatch.setattr("engine.families.linear.loss._LARGEST_KEPT_DESIGN", 0)
    ours, peer = both(logistic(), cloud(20_000, 3, 3))
    assert_allclose(ours.per_class, peer.predict_proba(PROBES), atol=1e-5)


@pytest.mark.parametrize("algorithm", PEERS)
def test_one_vs_rest(algorithm):
    ours, peer = both(OneVsRestClassifier(PEERS[algorithm]()), algorithm=algorithm, strategy="ovr")
    assert_allclose(ours.per_class, peer.predict_proba(PROBES), atol=1e-6)
    claims = sum(model.predict(peer[0].transform(PROBES)) for model in peer[1].estimators_)
    assert_array_equal(ours.ambiguity == Ambiguity.UNCLAIMED, claims == 0)
    assert_array_equal(ours.ambiguity == Ambiguity.CONTESTED, claims > 1)


def test_the_last_class_takes_what_nobody_claims():
    ours, peer = both(OneVsRestClassifier(logistic()), strategy="ovr", last_takes_rest=True)
    scores = peer.decision_function(PROBES)[:, :-1]
    assert_array_equal(ours.labels, np.where(scores.max(1) > 0, scores.argmax(1), 3))


@pytest.mark.parametrize("algorithm", PEERS)
def test_one_vs_one(algorithm):
    ours, peer = both(OneVsOneClassifier(PEERS[algorithm]()), algorithm=algorithm, strategy="ovo")
    votes = np.sort(peer.decision_function(PROBES).round(), 1)
    tied = votes[:, -1] == votes[:, -2]
    assert_array_equal(ours.ambiguity == Ambiguity.TIED, tied)
    # Without a decision function, scikit-learn's confidence favours the later class of a pair.
    comparable = ~tied if algorithm == "knn" else slice(None)
    assert_array_equal(ours.labels[comparable], peer.predict(PROBES)[comparable])


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_neighbours(metric, weights):
    peer = KNeighborsClassifier(8, metric=metric, weights=weights)
    ours, peer = both(peer, algorithm="knn", k=8, metric=metric, weighted=weights == "distance")
    assert_allclose(ours.per_class, peer.predict_proba(PROBES), atol=1e-9)


def test_equal_priors():
    ours = train(DATA, Settings(algorithm="lda", priors="equal")).model.predict(PROBES)
    peer = UnbiasedLda("lsqr").fit(DATA.points, DATA.labels)
    want = peer.predict_proba(PROBES) / peer.priors_
    assert_allclose(ours.per_class, want / want.sum(1, keepdims=True), atol=1e-9)


def test_fisher_directions():
    fit = train(DATA, Settings(algorithm="lda", scale="standard"))
    peer = LinearDiscriminantAnalysis(solver="eigen").fit(DATA.points, DATA.labels)
    ours = in_own_units(fit.model, fit.facts["directions"], np.zeros(3)).weights
    assert_allclose(np.abs(ours), np.abs(peer.scalings_.T) * np.sqrt(1 - 4 / 200), atol=1e-9)
    assert_allclose(fit.facts["explained_ratio"], peer.explained_variance_ratio_)


def test_coefficients_are_in_the_datas_own_units():
    data = cloud(300)
    data = dataset(data.points * [3, 0.5] + [4, -2], data.labels)
    model = train(data, Settings(l2=0, degree=2, scale="standard")).model
    own = in_own_units(model, model.classifier.weights, model.classifier.bias)
    table = np.column_stack([own.intercepts, own.weights])
    peer = MNLogit(data.labels, PolynomialFeatures(2).fit_transform(data.points)).fit(disp=False)
    assert own.term_names == ["x1", "x2", "x1²", "x1·x2", "x2²"]
    assert_allclose(table[1:] - table[0], peer.params.T, atol=1e-6)


def test_ordinal():
    ours = train(DATA, Settings(algorithm="ordinal", l2=0)).model.predict(PROBES)
    peer = OrderedModel(DATA.labels, DATA.points, distr="logit").fit(method="newton", disp=False)
    assert_allclose(ours.per_class, peer.predict(PROBES), atol=1e-6)


@pytest.mark.parametrize("algorithm", ["logistic", "lda"])
def test_cross_validation(algorithm):
    ours = cross_validate(train(DATA, Settings(algorithm=algorithm, scale="standard", seed=3)))
    peer = make_pipeline(StandardScaler(), PEERS[algorithm]())
    want = cross_val_predict(peer, DATA.points, DATA.labels, cv=PredefinedSplit(folds(DATA, 3)))
    assert_array_equal(ours.predicted, want)
    assert ours.accuracy == (want == DATA.labels).mean()


@pytest.mark.parametrize(("classes", "weights"), [(2, "uniform"), (4, "distance")])
def test_the_k_curve(classes, weights):
    data, ks = cloud(200, classes, apart=0.8), np.array([1, 3, 9, 49])
    settings = Settings(algorithm="knn", k="cv", scale="standard", weighted=weights == "distance")
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(weights=weights))
    grid = {"kneighborsclassifier__n_neighbors": ks}
    search = GridSearchCV(peer, grid, cv=PredefinedSplit(folds(data, 0)))
    curve = k_curve(data, settings)
    want = search.fit(data.points, data.labels).cv_results_["mean_test_score"]
    assert_allclose(1 - curve[ks - 1], want)
    assert curve[train(data, settings).facts["k"] - 1] == curve.min()
