"""The ranking of every algorithm, against scikit-learn on the same folds."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from engine.core import stopwatch
from engine.core.jobs import checkpoint
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.splits import folds
from engine.insight.compare import ranking as module
from engine.insight.compare.ranking import ranking_for
from engine.insight.compare.ranking_table import readings, rows, summary
from engine.pipeline.outcome import untrained
from engine.settings.settings import Settings

DATA = generate(Recipe("unequal", 150, 0.8, 3))
PEERS = {
    "least-squares": RidgeClassifier(alpha=1e-9),
    "lda": LinearDiscriminantAnalysis(),
    "qda": QuadraticDiscriminantAnalysis(),
    "naive-bayes": GaussianNB(),
    "knn": KNeighborsClassifier(1),
    "svm": SVC(C=3, gamma=0.2, break_ties=True),
}


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time stands still unless a test moves it."""
    clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(stopwatch, "time", clock)
    return clock


def ranked(algorithms, data=DATA, **settings):
    ranking = ranking_for(untrained(data, Settings(**settings)), algorithms)
    while ranking.waiting:
        ranking = ranking.advanced()
    return ranking


def notes(ranking):
    return {row.algorithm: row.note for row in rows(ranking, "accuracy")}


def test_accuracy_and_spread_are_scikit_learns_on_the_training_points():
    ranking = ranked(list(PEERS), scale="none", k=1, cost=3.0, gamma=0.2, test_share=0.2, seed=3)
    data = DATA.subset(~ranking.outcome.is_test)
    split, found = PredefinedSplit(folds(data, 3)), readings(ranking)
    for name, peer in PEERS.items():
        shares = cross_val_score(peer, data.points, data.labels, cv=split)
        key = name.replace("-", "_")
        assert found[f"accuracy_{key}"] == pytest.approx(shares.mean()), name
        assert found[f"spread_{key}"] == pytest.approx(shares.std(ddof=1)), name
    shares = [row.score.accuracy for row in rows(ranking, "accuracy")]
    assert shares == sorted(shares, reverse=True)
    assert found["best_accuracy"] == shares[0]
    assert notes(ranking)["svm"] == "RBF kernel, C = 3, γ = 0.2"
    assert "120 training points" in summary(ranking)


def test_leave_one_out_gives_the_standard_error():
    data = DATA.subset(np.arange(0, 150, 5))
    ranking = ranked(["lda"], data, folds="loo")
    share = cross_val_score(PEERS["lda"], data.points, data.labels, cv=LeaveOneOut()).mean()
    score = ranking.scores["lda"]
    assert (score.accuracy, score.spread) == pytest.approx(
        (share, (share * (1 - share) / 30) ** 0.5)
    )
    assert "standard error" in summary(ranking)


def test_slow_families_wait_and_loading_is_not_timed(clock, monkeypatch):
    seconds, real = {"qda": 99.0, "lda": 1.0, "knn": 0.125}, module.cross_validate

    def slowly(fit):
        with stopwatch.untimed():
            clock.now += 1000
            checkpoint()
        clock.now += seconds[fit.model.settings.algorithm]
        return real(fit)

    monkeypatch.setattr(module, "cross_validate", slowly)
    ranking = replace(ranking_for(untrained(DATA, Settings()), list(seconds)), gives_up=True)
    ranking = ranking.advanced().advanced().advanced()
    assert (list(ranking.scores), ranking.waiting) == (["knn"], ["qda", "lda"])
    assert "best_accuracy" not in readings(ranking)
    ranking = ranking.advanced().advanced().advanced()
    times = [(row.algorithm, row.time) for row in rows(ranking, "time")]
    assert times == [("knn", "125 ms"), ("lda", "1 s"), ("qda", "")]
    assert "too long" in notes(ranking)["qda"]
    assert ranked(["qda"]).scores["qda"].seconds == 99


def test_an_order_is_either_stated_or_missing():
    assert notes(ranked(["ordinal"]))["ordinal"].startswith("assumes the order A < B < C")
    ranking = ranked(["ordinal", "lda"], replace(DATA, order_known=False))
    assert list(ranking.scores) == ["lda"]
    assert "none is known" in notes(ranking)["ordinal"]


def test_code_that_was_not_allowed_does_not_run(tmp_path):
    trace, code = tmp_path / "ran", tmp_path / "mine.py"
    code.write_text(f"open({str(trace)!r}, 'w').close()\nclass Mine: pass\n")
    ranking = ranked(["estimator"], estimator=f"{code}:Mine")
    assert "only if you choose it" in notes(ranking)["estimator"]
    assert not trace.exists()


def test_a_sample_is_stated_and_keeps_each_class(monkeypatch):
    monkeypatch.setattr(module, "MOST_ROWS", 30)
    ranking = ranked(["lda"])
    assert ranking.sample.counts.tolist() == [10, 10, 10]
    assert "a sample of 30 of the 150 points" in summary(ranking)


@pytest.mark.parametrize(
    ("change", "again"),
    [
        ({"algorithm": "knn"}, []),
        ({"plane": "principal"}, []),
        ({"k": 9}, ["knn"]),
        *(({name: 2}, ["lda", "knn"]) for name in ("seed", "folds", "degree")),
        ({"reduce": True}, ["lda", "knn"]),
    ],
)
def test_only_what_a_change_touches_is_ranked_again(change, again):
    outcome = untrained(DATA, Settings(**change))
    assert ranking_for(outcome, ["lda", "knn"], ranked(["lda", "knn"])).waiting == again
