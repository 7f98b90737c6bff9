"""The Tree tab in the real window."""

import numpy as np
import pytest

from engine.charts.chart import Line
from engine.charts.export import export_figure
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, dataset


def opened(window, settle, data, **changes):
    window.workspace.document.load("Open", data, Settings(algorithm="tree", **changes))
    tab = window.inspectors.open_tab("tree")
    settle()
    return tab


def lit_edges(tab):
    layers = tab.views["Diagram"].item.chart.layers
    return sum(isinstance(layer, Line) and layer.colour == "accent" for layer in layers)


def test_the_diagram_and_the_canvas_are_linked_both_ways(window, settle):
    data = dataset([[0, 0], [1, 0], [2, 0], [5, 0], [5, 4], [6, 4]], [0, 0, 0, 1, 2, 2])
    tab = opened(window, settle, data)
    assert lit_edges(tab) == 0
    tab.views["Diagram"].widget.picked.emit(0.67, -1.0)
    settle()
    assert tab.result[1].focus.tolist() == [3, 4, 5]
    assert tab.result[1].layers[0].x.min() == pytest.approx(3.5)
    assert tab.views["Remark"].item.text.endswith("x1 > 3.5")
    window.workspace.overlays.set_probe((1.0, 1.0))
    settle()
    assert lit_edges(tab) == 1
    assert tab.result[1].focus is None
    assert tab.result[1].layers[0].x.max() == pytest.approx(3.5)
    why = window.inspectors.open_tab("why")
    settle()
    assert why.result.working.sheet.rows == [["x1 ≤ 3.5 ?", "1", "yes", "3"]]


def test_the_canvas_follows_the_growth(window, settle):
    tab = opened(window, settle, cloud(90))
    for step in (0, 1, 4):
        tab.views["Playback"].widget.go_to(step)
        settle()
        frame = window.workspace.scheduler.frame
        assert frame.scene.model.classifier.leaf_count == tab.readings()["leaves"] == step + 1
        assert len(np.unique(frame.regions.labels)) <= step + 1


@pytest.mark.parametrize(
    ("data", "changes"),
    [
        (cloud(60, 3, 1), {}),
        (cloud(60, 4, 5), {"strategy": "ovo", "degree": 2, "reduce": True, "test_share": 0.2}),
        (dataset([[1, 1]] * 2, [0, 1]), {}),
        (dataset(1e9 + np.arange(200), np.arange(200) % 2), {}),
    ],
)
def test_every_view_of_awkward_trees(window, settle, tmp_path, data, changes):
    tab = opened(window, settle, data, **changes)
    window.workspace.overlays.set_probe((0.0, 0.0))
    for show, name in (("gains", "Gain"), ("rules", "Rules"), ("outline", "Whole tree")):
        tab.configure(show=show, node="nn", part=2)
        settle()
        assert name in tab.views
    export_figure(tab.charts(), tmp_path / "tree.svg")
    assert "Diagram" in (tmp_path / "tree.svg").read_text("utf-8")
