"""Any number of folds, and leave-one-out."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.core.errors import InputError
from engine.core.jobs import Job
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.splits import folds
from engine.families.knn.choice import k_curve
from engine.insight.compare.comparison import by_fold
from engine.pipeline.evaluation import cross_validate
from engine.pipeline.outcome import compute_outcome
from engine.pipeline.training import train
from engine.settings.settings import Settings


def blobs(count):
    return generate(Recipe("blobs", count, 0.9, 2))


@pytest.mark.parametrize(("wanted", "count"), [(2, 2), (13, 13), ("loo", 140), (1000, 140)])
def test_folds_agree_with_scikit_learn(wanted, count):
    data = blobs(140)
    crossed = cross_validate(train(data, Settings(algorithm="lda", folds=wanted)))
    split = LeaveOneOut() if count == 140 else PredefinedSplit(folds(data, 0, wanted))
    expected = cross_val_predict(LinearDiscriminantAnalysis(), data.points, data.labels, cv=split)
    assert crossed.predicted.tolist() == expected.tolist()
    assert len(crossed.fold_accuracies) == count
    assert len(by_fold(crossed)) < 80


def test_k_is_chosen_by_leaving_one_out():
    data = blobs(40)
    fit = train(data, Settings(algorithm="knn", k="cv", folds="loo", scale="standard"))
    curve = k_curve(data, fit.model.settings)
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(3))
    wrong = cross_val_predict(model, data.points, data.labels, cv=LeaveOneOut()) != data.labels
    assert curve[2] == pytest.approx(wrong.mean())
    assert fit.facts["k"] == curve.argmin() + 1


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_k_is_chosen_at_the_threshold_and_anew_when_that_moves(weights):
    data = generate(Recipe("moons", 70, 0.9))
    settings = Settings(algorithm="knn", k="cv", weighted=weights == "distance", threshold=0.2)
    split, errors = PredefinedSplit(folds(data, 0)), []
    for k in (1, 2, 5, 10, 25):
        knn = KNeighborsClassifier(k, weights=weights)
        shares = cross_val_predict(knn, data.points, data.labels, cv=split, method="predict_proba")
        errors.append(np.mean((shares[:, 1].round(12) > 0.2) != data.labels))
    curve = k_curve(data, settings)
    assert curve[[0, 1, 4, 9, 24]] == pytest.approx(errors)
    plain = compute_outcome(data, settings.at_threshold(None))
    cross_validate(plain.fit)
    moved = compute_outcome(data, settings, previous=plain).fit
    assert moved.facts["k"] == curve.argmin() + 1 != plain.fit.facts["k"]
    left_out = folds(data, 0) == 0
    want = train(data.subset(~left_out), settings).model.predict(data.points[left_out]).labels
    assert cross_validate(moved).predicted[left_out].tolist() == want.tolist()


def test_too_many_folds_are_refused():
    with pytest.raises(InputError, match=r"Leave-one-out .* 10,002 points, the limit is 9,998"):
        cross_validate(train(blobs(10_002), Settings(folds="loo")))
    with pytest.raises(InputError, match="inside each fold, the limit is 200 folds"):
        cross_validate(train(blobs(202), Settings(algorithm="knn", k="cv", folds="loo")))


def test_progress_counts_the_folds_whatever_happens_inside_them():
    fit, seen = train(blobs(30), Settings(algorithm="knn", k="cv", folds=3)), []
    job = Job(lambda: seen.append(job.stage))
    with job.running():
        cross_validate(fit)
    assert [*filter(None, dict.fromkeys(seen))] == [f"Cross-validation, {n} of 3" for n in "123"]
