"""Fitting by hand, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from engine.charts.chart import Text
from engine.charts.export import export_figure
from engine.data.dataset import make_dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.settings.settings import Settings

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def open_hand(window, settle):
    def load_and_open(classes=2, **settings):
        data = generate(Recipe("blobs", 40, 1.0, classes))
        window.workspace.document.load("Load", data, Settings(**settings))
        settle()
        tab = window.inspectors.open_tab("hand")
        settle()
        return tab

    return load_and_open


def drawn(window):
    return window.workspace.scheduler.frame.scene


def test_the_handles_move_turn_and_steepen_the_line(window, open_hand, settle, qtbot):
    tab, canvas = open_hand(), window.canvas
    assert not tab.readings()["moved"]

    def changed_by_drag(start):
        before, end = tab.readings(), start + QPoint(25, -20)
        qtbot.mousePress(canvas.viewport(), LEFT, pos=start)
        qtbot.mouseMove(canvas.viewport(), end)
        during = tab.readings()
        qtbot.mouseRelease(canvas.viewport(), LEFT, pos=end)
        settle()
        assert drawn(window).wrong.sum() == during["errors"]
        names = "across", "angle", "steepness"
        return [name for name in names if during[name] != pytest.approx(before[name])]

    for index, name in ((0, "across"), (1, "steepness"), (3, "angle")):
        handle = window.workspace.overlays.annotation.handles[index]
        assert changed_by_drag(canvas.mapping.pixel(*handle.position).toPoint()) == [name]
    on_line = canvas.mapping.pixel(*tab._in_view().spot(0, -1.6)).toPoint()
    assert changed_by_drag(on_line) == ["across"]
    assert tab.readings()["moved"]
    assert len(window.workspace.document.data) == 40


@pytest.mark.parametrize("side", [1, -1])
def test_a_cost_is_written_away_from_a_handle(window, open_hand, settle, side):
    tab, overlays = open_hand(), window.workspace.overlays
    data = window.workspace.document.data
    data = make_dataset(data.points[:4], np.array([0, 0, 1, 1]), data.classes, data.features)
    window.workspace.document.load("Load", data, Settings())
    settle()
    point = data.points[0]
    tab.configure(through=tuple(point + side * 14 * tab._in_view().pixel), steepness=0.01)
    settle()
    texts = [layer for layer in overlays.annotation.layers if isinstance(layer, Text)]
    (cost,) = (text for text in texts if (text.x, text.y) == pytest.approx(point))
    is_left, is_below = cost.anchor[0] > 1, cost.anchor[1] < 0
    assert is_left == is_below == (side > 0)


def test_typing_swapping_and_editing_the_points(window, open_hand, settle, qtbot):
    tab, document = open_hand(), window.workspace.document
    messages = []
    document.message.connect(messages.append)
    for key, text in (("angle", "10"), ("steepness", "3"), ("steepness", "-1")):
        tab.fields[key].box.selectAll()
        qtbot.keyClicks(tab.fields[key].box, text)
        qtbot.keyClick(tab.fields[key].box, Qt.Key.Key_Return)
    before = tab.readings()
    assert (before["angle"], before["steepness"]) == pytest.approx((10, 3))
    assert "above 0" in messages[-1]
    qtbot.mouseClick(tab.swap, LEFT)
    assert tab.readings()["errors"] == 40 - before["errors"]
    settle()
    frames, scheduler = [], window.workspace.scheduler
    scheduler.frame_changed.connect(lambda: frames.append(scheduler.frame.stand_in_accuracy()))
    window.canvas.points.add(np.array([[3.0, 3.0]]), "Add Point")
    settle()
    assert tab.readings()["angle"] == pytest.approx(-170)
    assert max(frames) < 0.5


def test_a_solver_carries_on_in_every_tab(window, open_hand, settle, qtbot):
    tab = open_hand(iterations=30)
    tab.configure(through=(1, 0), angle=120, steepness=0.5, moved=False)
    settle()
    own = tab.readings()
    assert (own["across"], own["angle"], own["moved"]) == pytest.approx((1, 120, 0))
    qtbot.mouseClick(tab.carry_on, LEFT)
    qtbot.waitUntil(lambda: tab.transport.is_playing)
    total = own["cost"] + own["penalty"]
    assert 40 * tab.readings()["first_loss"] == pytest.approx(total)
    qtbot.mouseClick(tab.transport.finish, LEFT)
    settle()
    assert (tab.readings()["shown_gap"], tab.readings()["gap"]) == (0, own["gap"])
    assert drawn(window).wrong.sum() == own["best_errors"]
    surface = window.inspectors.open_tab("surface")
    surface.configure(step=0)
    settle()
    assert 40 * surface.readings()["first_loss"] == pytest.approx(total)
    assert surface.readings()["bowl_x"] > surface.readings()["start_x"]


def test_an_svm_of_three_classes_shows_the_best_and_exports(
    window, open_hand, settle, qtbot, tmp_path
):
    tab = open_hand(3, algorithm="svm", kernel="linear")
    fitted = window.workspace.scheduler.outcome.model
    assert drawn(window).model is not fitted
    export_figure(tab.charts(), tmp_path / "hand.svg")
    assert b"Yours / Best: hinge loss" in (tmp_path / "hand.svg").read_bytes()
    qtbot.mouseClick(tab.carry_on, LEFT)
    settle()
    assert drawn(window).model is fitted
