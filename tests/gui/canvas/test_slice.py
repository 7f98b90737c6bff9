"""Moving the slice, and categories as axes, in the real window."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.features.column_choice import for_table
from engine.files.models import export_model
from engine.files.project import Project, load_project, save_project
from engine.files.tables.options import TableOptions
from engine.settings.registry import FAMILIES
from engine.settings.settings import Settings
from gui.files.reading import read_contents
from gui.panels.held import HeldPanel
from tests.engine.clouds import cloud
from tests.engine.mixed import expected_labels, mixed
from tests.gui.canvas.test_canvas import User


@pytest.fixture
def user(window, settle):
    return User(window, settle)


def show(user, data, **changes):
    user.document.load("Open", data, for_table(Settings(), data).changed(changes))
    user.settle()


def held_panel(user, qtbot, name):
    panel = user.window.findChild(HeldPanel)
    qtbot.waitUntil(lambda: name in panel.rows and panel.rows[name].isVisible())
    return panel


def assert_drawn(user, across, up, **held):
    user.settle()
    frame = user.window.workspace.scheduler.frame
    labels, _ = expected_labels(frame.scene.model, frame.regions.viewport, across, up, **held)
    assert_array_equal(frame.regions.labels, labels)


def test_the_regions_follow_a_slider_and_a_list_without_training(user, qtbot, tmp_path):
    show(user, mixed(tmp_path), y_feature="port")
    scheduler, history = user.window.workspace.scheduler, user.document.history
    panel, fit, view = held_panel(user, qtbot, "fare"), scheduler.outcome.fit, user.document.view
    panel.rows["sex"].control.setCurrentIndex(0)
    box = panel.rows["rank"].control.box
    box.selectAll()
    QTest.keyClicks(box, "1,5\r")
    fare, steps = panel.rows["fare"].control, history.index()
    for stops in (3, 9, 20), (30, 50):
        fare.slider.setSliderDown(True)
        for stop in stops:
            fare.slider.setValue(stop)
        assert_drawn(user, "age", "port", sex=0, rank=1.5, fare=float(fare.box.text()))
        fare.slider.setSliderDown(False)
    assert history.index() == steps + 2
    assert scheduler.outcome.fit is fit
    assert user.document.view == view
    caption = user.canvas.chart.caption
    assert f"rank = 1.5, sex = f, fare = {fare.box.text()}" in caption
    assert user.canvas.figure()()[0].caption == caption
    save_project(Project(user.document.data, user.document.settings), tmp_path / "p.separatrix")
    assert load_project(tmp_path / "p.separatrix").settings == user.document.settings
    qtbot.waitUntil(panel.reset.isEnabled)
    panel.reset.click()
    qtbot.waitUntil(lambda: panel.rows["sex"].control.currentText() == "m")
    history.undo()
    user.settle()
    assert user.canvas.chart.caption == caption


def test_an_opened_model_has_a_slice_too(user, qtbot, tmp_path):
    show(user, mixed(tmp_path), hold="rank=3")
    export_model(user.window.workspace.scheduler.outcome.model, tmp_path / "m.json")
    options = {"x_feature": "port", "y_feature": "age", "hold": "rank=1,fare=20"}
    assert read_contents(tmp_path / "m.json", TableOptions(), Settings(), {}).settings.hold == ""
    opened = read_contents(tmp_path / "m.json", TableOptions(), Settings(), options)
    user.document.load("Open", opened.data, opened.settings, source=opened.source)
    assert_drawn(user, "port", "age", sex=1, rank=1, fare=20)
    held_panel(user, qtbot, "fare").rows["sex"].control.setCurrentIndex(0)
    assert_drawn(user, "port", "age", sex=0, rank=1, fare=20)


def test_of_many_features_few_show_and_the_rest_are_found_by_name(user, qtbot):
    show(user, cloud(60, 2, 200), plane="columns")
    panel = held_panel(user, qtbot, "x3")
    assert list(panel.rows) == ["x3", "x4", "x5"]
    panel.more.click()
    panel.search.setText("X177")
    panel.rows["x177"].control.box.stepBy(1)
    panel.more.click()
    assert {name for name, row in panel.rows.items() if row.isVisible()} == {
        "x3",
        "x4",
        "x5",
        "x177",
    }
    user.settle()
    assert "x177 = " in user.canvas.chart.caption
    assert "other 197" in user.canvas.chart.caption


def test_a_click_takes_its_band_s_category_and_a_drag_changes_it(user, tmp_path):
    show(user, mixed(tmp_path, "port", "age"))
    document = user.document

    def last():
        user.settle()
        port, age = document.data.encoding.texts(document.data.points[-1:])
        return port[0], round(float(age[0]))

    user.click(1.2, 50)
    assert last() == ("north", 50)
    assert user.canvas.points.scene.positions[0, -1] == pytest.approx(1.2, abs=0.02)
    user.drag((1.2, 50), (2, 45), (2.9, 30))
    assert last() == ("west", 30)
    document.history.undo()
    assert last() == ("north", 50)
    document.select(np.array([len(document.data) - 1]))
    QTest.keyClick(user.canvas, Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert last() == ("east", 50)
    user.canvas.zoom(0.5)
    assert document.view.bounds[:2] == (-0.5, 3.5)


@pytest.mark.parametrize("algorithm", [n for n, f in FAMILIES.items() if not f.code_setting()])
def test_a_family_s_tabs_draw_nothing_flat_across_bands(user, tmp_path, algorithm):
    show(user, mixed(tmp_path), algorithm=algorithm, y_feature="port", hold="sex=f")
    user.window.workspace.overlays.set_probe((40.0, 1.0))
    for key in ("why", *(tab.key for tab in FAMILIES[algorithm].tabs)):
        user.window.inspectors.open_tab(key)
        user.settle()
        assert user.canvas.chart.layers == ()
