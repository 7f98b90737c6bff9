"""The Features list and the label's choice, and every inspector on categories and blanks."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QMenu, QPushButton

from engine.charts.export import export_figure
from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.insight.tab_choice import tabs_for
from engine.settings.settings import Settings
from gui.panels.sides import DataSide
from gui.state import slow_edits
from tests.engine.clouds import EVERY_MODEL
from tests.engine.survey import survey


@pytest.fixture(params=["at once", "on the worker"])
def side(request, window, settle, monkeypatch):
    if request.param == "on the worker":
        monkeypatch.setattr(slow_edits, "_MOST_CELLS_AT_ONCE", 0)
    window.workspace.document.load("Open", survey(), Settings().for_new_table())
    settle()
    return window.findChild(DataSide)


@pytest.fixture
def fitted(window, settle, qtbot):
    def model():
        qtbot.waitUntil(lambda: not window.workspace.worker.chores)
        settle()
        return window.workspace.scheduler.outcome.model

    return model


def click(qtbot, side, name, part):
    (item,) = side.columns.findItems(name, Qt.MatchFlag.MatchExactly)
    box = side.columns.visualRect(side.columns.indexFromItem(item, part))
    at = QPoint(box.left() + 9, box.center().y())
    qtbot.mouseClick(side.columns.viewport(), Qt.MouseButton.LeftButton, pos=at)
    return item


def choose(qtbot, side, name, text):
    click(qtbot, side, name, 1)
    (menu,) = [menu for menu in side.columns.findChildren(QMenu) if menu.isVisible()]
    next(action for action in menu.actions() if text in action.text()).trigger()
    menu.close()


def test_drawn_points_have_no_columns_to_choose(window, blobs):
    side = window.findChild(DataSide)
    assert not side.columns.isVisible()
    assert not side.label.isVisible()


@pytest.mark.parametrize("points", [6, 9, 14])
@pytest.mark.parametrize("classes", [2, 4, 7])
def test_a_tables_few_classes_are_listed_without_scrolling(window, settle, classes, points):
    side, names = window.findChild(DataSide), styled(list("ABCDEFG"[:classes]))
    font = side.classes.list.font()
    font.setPointSize(points)
    side.classes.list.setFont(font)
    data = make_dataset(np.arange(28.0).reshape(14, 2), np.arange(14) % classes, names, ["a", "b"])
    window.workspace.document.load("Open", data, Settings())
    settle()
    assert side.classes.list.verticalScrollBar().maximum() == 0


def test_ticks_refit_and_can_be_undone(window, side, fitted, qtbot):
    click(qtbot, side, "age", 0)
    click(qtbot, side, "smoker", 0)
    assert fitted().encoding.names == ("town", "rank")
    document = window.workspace.document
    assert len(document.data) == 144
    while document.history.undoText() != "Open":
        document.history.undo()
    assert fitted().encoding.names == ("age", "town", "rank", "smoker")
    assert side.columns.topLevelItem(2).checkState(0) == Qt.CheckState.Checked


def test_a_refused_tick_says_why_and_goes_back(window, side, fitted, qtbot):
    window.workspace.document.message.connect((said := []).append)
    item = click(qtbot, side, "name", 0)
    fitted()
    assert "too many different values" in said[0]
    assert item.checkState(0) == Qt.CheckState.Unchecked


def test_kind_blanks_and_label_are_changed_in_the_panel(side, fitted, qtbot):
    choose(qtbot, side, "rank", "Categories")
    assert "rank=4" in fitted().features
    choose(qtbot, side, "rank", "Blank")
    dialog = side.columns.findChild(QInputDialog)
    dialog.setTextValue("4; 9")
    dialog.accept()
    assert fitted().encoding.variables[2].categories == ("1", "2", "3")
    assert side.label.choice.currentText() == "outcome"
    qtbot.keyClick(side.label.choice, Qt.Key.Key_Up)
    assert fitted().label_name == side.label.choice.currentText() == "smoker"


def test_blanks_are_filled_in_one_click(window, side, fitted, qtbot):
    def buttons():
        return [b for b in window.findChildren(QPushButton) if b.text() == "Fill them in"]

    qtbot.waitUntil(lambda: bool(buttons()))
    buttons()[0].click()
    assert fitted().scale.fill is not None
    assert len(window.workspace.document.data) == 150


@pytest.mark.parametrize(
    "settings", [s for s in EVERY_MODEL if s.strategy == "native"], ids=lambda s: s.algorithm
)
def test_every_inspector_copes_with_categories_and_blanks(window, settle, settings, tmp_path):
    data = survey(60, 3, missing="fill")
    window.workspace.document.load("Open", data, settings.for_new_table())
    settle()
    for tab in tabs_for(settings):
        inspector = window.inspectors.open_tab(tab.key)
        # The ranking does the same whichever algorithm is chosen.
        settle(fully=tab.key != "ranking" or settings.algorithm == "logistic")
        readings = getattr(inspector, "readings", dict)()
        assert all(value == value for value in readings.values()), tab.key
    export_figure(window.canvas.figure()(), tmp_path / "canvas.svg")
    assert "nan" not in (tmp_path / "canvas.svg").read_text("utf-8").replace("dominant", "")
