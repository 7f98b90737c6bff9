"""The network's tabs, in the real window."""

import numpy as np
import pytest

from engine.charts.export import export_figure
from engine.insight.answers.why import explain
from engine.settings.settings import Settings
from tests.engine.clouds import cloud


@pytest.fixture
def open_tab(window, settle):
    def load_and_open(key, features=2, **settings):
        data = cloud(60, 3, features)
        window.workspace.document.load("Load", data, Settings(algorithm="network", **settings))
        settle()
        inspector = window.inspectors.open_tab(key)
        settle()
        return inspector

    return load_and_open


@pytest.mark.parametrize(
    ("features", "settings", "last"),
    [(1, {"hidden": "1"}, "P(C)"), (12, {"strategy": "ovo", "activation": "relu"}, "P(B)")],
)
def test_a_click_enlarges_a_unit(open_tab, settle, tmp_path, features, settings, last):
    tab = open_tab("network", features, **settings)
    assert tab.charts()[1].title.startswith("Layer 1, unit 1")
    tab.views["Network"].widget.picked.emit(21.0, 0.0)
    settle()
    assert tab.charts()[1].title.startswith(last)
    export_figure(tab.charts(), tmp_path / "network.svg")
    assert last in (tmp_path / "network.svg").read_text("utf-8")


def test_playback_runs_from_a_blank_canvas_to_the_fitted_model(window, open_tab, settle):
    tab, scheduler = open_tab("training"), window.workspace.scheduler
    race, points = tab.result, scheduler.outcome.data.points
    ended = race.descent.model_at(race.theta(race.last)).predict(points).per_class
    assert np.array_equal(ended, scheduler.outcome.model.predict(points).per_class)
    assert "not convex" in tab.verdict.text()
    tab.configure(step=0)
    settle()
    assert np.allclose(scheduler.frame.regions.confidence, 1 / 3)


def test_the_terms_of_why_add_up_to_the_score(window, open_tab):
    open_tab("why")
    outcome = window.workspace.scheduler.outcome
    for _, *terms, score, _ in explain(outcome.fit, outcome.plane, (0.5, 0.5)).working.sheet.rows:
        factors = (term.replace("−", "-").split("×") for term in terms)
        total = sum(np.prod([float(each.strip("()")) for each in term]) for term in factors)
        assert total == pytest.approx(float(score.replace("−", "-")), abs=0.15)
