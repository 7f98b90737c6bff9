"""Least squares and the Gaussian families in the real window, with their tabs."""

import numpy as np
import pytest

from engine.charts.export import export_figure
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, dataset

DATA = cloud(60), cloud(40, features=1), dataset([[1, 1, 7], [5, 2, 7], [3, 9, 7]], [0, 1, 2])


@pytest.mark.parametrize("strategy", ["native", "ovo"])
@pytest.mark.parametrize(
    ("algorithm", "tab"),
    [("least-squares", "indicators"), ("qda", "why"), ("naive-bayes", "curves")],
)
def test_the_canvas_and_the_tab_follow_the_data(window, settle, tmp_path, algorithm, tab, strategy):
    settings = Settings(algorithm=algorithm, strategy=strategy)
    for data in DATA:
        window.workspace.document.load("Open", data, settings)
        settle()
        inspector = window.inspectors.open_tab(tab)
        settle()
        frame = window.workspace.scheduler.frame
        assert set(np.unique(frame.regions.labels)) >= set(frame.outcome.predicted)
        assert bool(frame.curves) == (settings.family.gives_probabilities or data is DATA[1])
        assert inspector.charts()
    export_figure(inspector.charts(), tmp_path / "tab.svg")
    assert "<text" in (tmp_path / "tab.svg").read_text("utf-8")
