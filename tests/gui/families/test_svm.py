"""The SVM in the real window."""

import pytest

from engine.charts.chart import Dots, Line
from engine.charts.export import export_figure
from engine.insight.tab_choice import tabs_for
from engine.settings.settings import Settings
from tests.engine.clouds import cloud


@pytest.mark.parametrize(
    ("classes", "features", "changes"),
    [(2, 2, {"kernel": "linear"}), (4, 3, {}), (3, 1, {"kernel": "poly", "strategy": "ovr"})],
)
def test_every_tab_shows_scores_and_no_probabilities(window, settle, classes, features, changes):
    workspace, settings = window.workspace, Settings(algorithm="svm", **changes)
    workspace.document.load("Open", cloud(60, classes, features), settings)
    settle()
    assert {Line, Dots} <= set(map(type, workspace.scheduler.frame.curves))
    workspace.overlays.set_probe((0.2, 0.1))
    for tab in tabs_for(settings)[:-1]:
        inspector = window.inspectors.open_tab(tab.key)
        settle(fully=tab.key not in ("tune", "variance", "ranking"))
        assert not {"probability", "log_loss"} & inspector.readings().keys()


def test_a_larger_cost_narrows_the_margin(window, settle, tmp_path):
    document, widths = window.workspace.document, []
    document.load("Open", cloud(60, 2), Settings(algorithm="svm", kernel="linear"))
    settle()
    window.workspace.overlays.set_probe((0.2, 0.1))
    inspector = window.inspectors.open_tab("margins")
    for cost in (0.01, 10):
        document.change_settings({"cost": cost})
        settle()
        widths.append(inspector.readings()["margin_width"])
    assert widths[0] > 1.5 * widths[1]
    export_figure(inspector.charts(), tmp_path / "margins.svg")
    assert "hinge" in (tmp_path / "margins.svg").read_text("utf-8")
