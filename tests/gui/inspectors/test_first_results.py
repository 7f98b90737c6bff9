"""On large data a tab shows something at once, and ends with what it would have shown anyway."""

import threading
from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from engine.core.arrays import sample_rows
from engine.core.jobs import awaited
from engine.core.wording import percent, sample_note
from engine.insight import panel
from engine.insight.multiclass import strategy_costs
from engine.insight.solvers import descent
from engine.insight.solvers.descent import Descent
from engine.insight.subproblem import subproblem_of
from engine.insight.validation import variance
from engine.settings.settings import Settings
from gui.inspectors import equation, scores
from gui.inspectors.base import Inspector
from tests.engine.clouds import cloud
from tests.gui.waiting import PATIENCE_SECONDS


@pytest.fixture
def shown(window, settle, monkeypatch):
    """Opens a tab on a few points that count as many. It gives the tab and all that it showed."""
    for module, name, value in (
        (descent, "_SLOW_RUN", 0),
        (descent, "_SLOW_STEP", 0),
        (descent, "_STRETCH_SECONDS", 0),
        (equation, "_MANY_CELLS", 0),
        (scores, "_MANY_CELLS", 0),
        (scores, "_FIRST_ROWS", 20),
        (strategy_costs, "_QUICK_SECONDS", 0),
        (strategy_costs, "_MOST_ROWS", 60),
        (panel, "_SLOW_FIT_SECONDS", 0),
    ):
        monkeypatch.setattr(module, name, value)
    results, present = [], Inspector._present
    monkeypatch.setattr(Inspector, "_present", lambda *a: (results.append(a[1]), present(*a)))

    def show(key, data, **settings):
        window.workspace.document.load("Open", data, Settings(**settings))
        settle()
        tab = window.inspectors.open_tab(key)
        settle()
        return tab, results

    return show


@pytest.mark.parametrize("algorithm", ["logistic", "network"])
def test_a_run_grows_from_its_start_into_the_whole_run(window, shown, algorithm):
    tab, races = shown("training", cloud(120), algorithm=algorithm)
    whole = Descent(subproblem_of(window.workspace.scheduler.outcome)).runs(None, False)["newton"]
    assert [len(race.own.losses) for race in races[:3]] == [1, 1, 2]
    for race in races:
        assert np.array_equal(race.own.thetas, whole.thetas[: len(race.own.thetas)])
        assert race.own.losses == pytest.approx(whole.losses[: len(race.own.losses)])
    assert races[-2].progress(0).endswith("so far")
    assert (races[-1].own.status, len(races[-1].own.losses)) == (whole.status, len(whole.losses))
    assert "so far" not in tab.verdict.text()


def test_the_surface_is_rough_at_first(shown, monkeypatch):
    monkeypatch.setattr(descent, "RIVAL_SECONDS", 0)
    _, (first, *_, last) = shown("surface", cloud(120))
    assert (first.surface.is_rough, last.surface.is_rough) == (True, False)
    assert first.surface.levels == pytest.approx(last.surface.levels)
    assert last.race.own.thetas[-1] == pytest.approx(first.surface.optimum, abs=1e-2)


def test_estimates_come_before_their_errors(shown):
    data = cloud(120, features=3)
    data = replace(data, labels=(np.arange(120) % 2).astype(np.int8))
    tab, (first, last) = shown("equation", data, l2=0.0)
    reference = sm.Logit(data.labels, sm.add_constant(data.points)).fit(disp=0)
    assert [row.estimate for row in first.equations[0].rows] == pytest.approx(reference.params)
    assert "being worked out" in first.notices[0].text
    assert [row.se for row in last.equations[0].rows] == pytest.approx(reference.bse)
    assert tab.coefficients.export.isEnabled()


@pytest.mark.parametrize(("seconds", "numbers"), [(0, 1e9), (1e9, 0)])
def test_variance_gives_the_training_error_before_any_refit(shown, monkeypatch, seconds, numbers):
    monkeypatch.setattr(panel, "_SLOW_FIT_SECONDS", seconds)
    monkeypatch.setattr(panel, "_MANY_NUMBERS", numbers)
    _, ((question, first), *_, (_, last)) = shown("variance", data := cloud(120), algorithm="lda")
    error = (question.fit.model.predict(data.points).labels != data.labels).mean()
    chart = first.parts[0].chart
    assert percent(error) in [getattr(layer, "text", "") for layer in chart.layers]
    assert "20 samples of 120 points" in chart.caption
    assert (first.readings["refits"], last.readings["refits"]) == (0, 20)


def test_variance_does_not_wait_for_the_points_classes(shown, monkeypatch):
    monkeypatch.setattr(variance, "_FIRST_POINTS", 30)
    _, ((question, _), *_) = shown("variance", data := cloud(120), algorithm="lda")
    unclassified = replace(question.outcome, classified=None)
    chart = variance.show(replace(question, outcome=unclassified, memory={})).parts[0].chart
    some = data.subset(sample_rows(120, 30))
    error = (question.fit.model.predict(some.points).labels != some.labels).mean()
    assert percent(error) in [getattr(layer, "text", "") for layer in chart.layers]
    assert chart.caption.startswith(sample_note(30, 120))


def test_a_sample_is_scored_before_all_the_points(shown):
    tab, results = shown("scores", cloud(120))
    assert [len(result.card.rows) for result in results] == [20, 120]
    assert "sample" not in tab.summary.text()


def test_a_new_frame_does_not_restart_slow_work(window, shown, settle, qtbot, monkeypatch):
    monkeypatch.setattr("gui.inspectors.base._STALE_AFTER_MS", 0)
    (tab, _), asked = shown("scores", cloud(120)), []
    released, work = threading.Event(), tab.work(window.workspace.scheduler.outcome)
    tab.work = lambda of: asked.append(of) or (lambda: released.wait(PATIENCE_SECONDS) and work())
    tab.recompute()
    qtbot.waitUntil(lambda: tab.body.graphicsEffect() is not None)
    window.canvas.zoom(2)
    released.set()
    settle()
    assert len(asked) == 1


def test_a_first_result_is_finished_after_an_undone_change(window, shown, settle, monkeypatch):
    tab, results = shown("scores", cloud(120))
    document, present = window.workspace.document, tab._present
    monkeypatch.setattr("gui.state.frames.trained", lambda *_: awaited(Future()))

    def amid_a_change(result):
        del tab._present
        document.change_settings({"l2": 3.0})
        present(result)
        document.history.undo()

    tab._present, tab.result, results[:] = amid_a_change, None, []
    tab.recompute()
    settle()
    assert (len(results[0].card.rows), len(results[-1].card.rows)) == (20, 120)


def test_strategies_are_counted_at_once_and_timed_on_a_stated_sample(shown):
    tab, results = shown("strategies", cloud(120), algorithm="lda")
    assert [sum(bool(c.model) for c in r.costs.values()) for r in results] == [0, 1, 2, 3, 4]
    assert [cost.rows for cost in results[0].costs.values()] == [120, 360, 240, 240]
    assert "a sample of 60 of the 120 points" in tab.text.text()
    assert tab.readings()["stored_ovo"] > 0


def test_tune_gives_the_training_error_before_any_refit(window, shown):
    _, ((_, first), *_, (_, last)) = shown("tune", cloud(120), algorithm="lda")
    wrong = 1 - window.workspace.scheduler.outcome.accuracy()
    assert f"{wrong:.1%}".removesuffix(".0%") in first.parts[0].chart.caption
    assert "cv_error" in last.readings.keys() - first.readings.keys()
