"""The Forest tab in the real window."""

import pytest

from engine.settings.settings import Settings
from tests.engine.clouds import cloud


@pytest.mark.parametrize("strategy", ["native", "ovo"])
def test_one_tree_or_the_first_few_go_on_the_canvas(window, settle, strategy):
    settings = Settings(algorithm="forest", trees=8, strategy=strategy)
    window.workspace.document.load("Open", cloud(90), settings)
    tab = window.inspectors.open_tab("forest")
    settle()
    tab.views["Next"].widget.click()
    settle()
    assert tab.views["Tree 2"].item.chart.title == "Tree 8"
    tab.views["Tree 2"].widget.picked.emit(0.0, 0.0)
    settle()
    shown = window.workspace.scheduler.frame.scene.model.classifier
    tree = shown.binary(0) if shown.strategy else shown
    assert len(tree.roots) == 1
    assert tree.leaf_count <= len(tab.result[1].focus) < tree.sizes[0]
    tab.views["Error"].widget.picked.emit(3.2, 0.0)
    settle()
    shown = window.workspace.scheduler.frame.scene.model.classifier
    assert len((shown.binary(0) if shown.strategy else shown).roots) == tab.readings()["trees"] == 3


def test_why_counts_the_votes(window, settle):
    window.workspace.document.load("Open", cloud(90), Settings(algorithm="forest"))
    window.workspace.overlays.set_probe((0.0, 0.0))
    why = window.inspectors.open_tab("why")
    settle()
    votes = [float(row[2]) for row in why.result.working.sheet.rows]
    assert votes == pytest.approx(50 * why.result.probe.per_class)
