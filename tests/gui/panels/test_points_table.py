"""The table of points, driven by keyboard and mouse."""

from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QApplication, QInputDialog

from engine.data.dataset import make_dataset
from engine.data.edits import Append, Remove
from engine.data.styles import styled
from gui.panels.points_table import PointsTable
from gui.state.overlays import Overlays
from gui.state.scheduler import FrameScheduler

POINTS = [[0.1 + 0.2, 2], [3, 4], [5, 6], [7, 8]]


@pytest.fixture
def table(qtbot, document, worker):
    data = make_dataset(POINTS, [0, 1, 0, 1], styled(["Ash", "Birch"]))
    document.load("Open", data, document.settings)
    document.history.clear()
    scheduler = FrameScheduler(document, Overlays(document), worker)
    table = PointsTable(SimpleNamespace(document=document, scheduler=scheduler))
    qtbot.addWidget(table)
    table.resize(700, 220)
    with qtbot.waitActive(table):
        table.show()
    return table


@pytest.fixture
def keys(qtbot):
    special = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab, "\x1b": Qt.Key.Key_Escape}

    def press(text):
        for character in text:
            qtbot.keyClick(QApplication.focusWidget(), special.get(character, character))
            QApplication.processEvents()

    return press


@pytest.fixture
def click(qtbot, table):
    def click(row, column, modifier=Qt.KeyboardModifier.NoModifier):
        place = table.view.visualRect(table.model.index(row, column)).center()
        table.view.setFocus()
        qtbot.mouseClick(table.view.viewport(), Qt.MouseButton.LeftButton, modifier, place)

    return click


def test_a_typed_value_is_exact_and_one_undo_step(document, click, keys):
    click(1, 2)
    keys("-1.0000000000000002e-7\n")
    assert document.data.points[1].tolist() == [3, -1.0000000000000002e-7]
    assert document.history.count() == 1
    document.history.undo()
    assert document.data.points.tolist() == POINTS


def test_opening_a_cell_and_closing_it_rounds_nothing(document, table, click, keys):
    click(0, 1)
    assert table.model.index(0, 1).data() == "0.3"
    keys("\n")
    assert QApplication.focusWidget().text() == "0.30000000000000004"
    keys("\n")
    assert document.history.count() == 0


def test_digits_are_typed_even_if_the_window_has_them_as_shortcuts(document, table, click, keys):
    QShortcut("2", table, lambda: document.choose_class(1))
    click(0, 1)
    keys("2,5\n")
    assert (document.data.points[0, 0], document.active_class) == (2.5, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("abc", "not a number"), ("nan", "not a number"), ("inf", "between"), ("1,500", "ambiguous")],
)
def test_a_bad_value_is_explained_and_changes_nothing(document, messages, click, keys, text, cause):
    click(1, 1)
    keys(text + "\n")
    assert document.data.points.tolist() == POINTS
    assert [cause in message for message in messages] == [True]


def test_a_class_is_chosen_or_made_by_typing(document, click, keys):
    click(0, 0)
    keys("Birch\n")
    click(1, 0)
    keys("A\n")
    assert document.data.class_names == ("Ash", "Birch", "A")
    assert document.data.labels.tolist() == [1, 2, 0, 1]
    document.history.undo()
    assert document.data.class_names == ("Ash", "Birch")


def test_rows_are_added_one_after_another_by_typing(document, table, keys):
    document.choose_class(1)
    table.add_button.click()
    keys("9\t")
    assert len(document.data) == 4
    keys("10\n11\noops\n12\t\x1b")
    assert document.data.points[4:].tolist() == [[9, 10], [11, 12]]
    assert document.data.labels[4:].tolist() == [1, 1]
    assert document.history.count() == 2


def test_a_new_row_may_start_with_a_new_class(document, click, keys):
    click(4, 0)
    keys("Cedar\t1\t2\n\x1b")
    assert document.data.class_names[document.data.labels[4]] == "Cedar"
    assert document.history.count() == 1


def test_the_selection_is_linked_both_ways(document, table, click):
    click(0, 1)
    click(2, 1, Qt.KeyboardModifier.ShiftModifier)
    assert document.selection.tolist() == [0, 1, 2]
    document.select(np.array([1, 3]))
    assert [index.row() for index in table.view.selectionModel().selectedRows()] == [1, 3]
    click(0, 1, Qt.KeyboardModifier.ControlModifier)
    assert document.selection.tolist() == [0, 1, 3]
    table.view.selectAll()
    assert document.selection.tolist() == [0, 1, 2, 3]


def test_delete_removes_the_selected_rows(qtbot, document, table, click):
    click(1, 1)
    qtbot.keyClick(table.view, Qt.Key.Key_Delete)
    assert document.data.points[:, 1].tolist() == [2, 6, 8]
    assert table.model.rowCount() == 4
    assert not table.delete_button.isEnabled()


def test_a_value_being_typed_never_lands_in_another_point(document, click, keys):
    click(1, 1)
    keys("99")
    document.edit(Remove(np.array([0])), "Delete")
    QApplication.processEvents()
    assert document.data.points.tolist() == POINTS[1:]


def test_columns_are_renamed(document, table, messages):
    for name in ("y", " 长度 <b> "):
        table.view.horizontalHeader().sectionDoubleClicked.emit(1)
        dialog = table.findChildren(QInputDialog)[-1]
        dialog.setTextValue(name)
        dialog.accept()
    assert messages == ["There is already a column named “y”."]
    assert table.model.headerData(1, Qt.Orientation.Horizontal) == "长度 <b>"
    document.history.undo()
    assert document.data.features == ("x", "y")


def test_a_hidden_table_catches_up_when_shown(document, table):
    table.hide()
    document.edit(Append([9, 10], 0), "Add")
    document.select(np.array([4]))
    table.show()
    assert table.model.index(4, 2).data() == "10"
    assert table.view.selectionModel().isRowSelected(4)


def test_a_scattered_selection_of_a_million_rows_is_painted(document, table):
    count = 2_000_000
    data = make_dataset(np.zeros(count), np.zeros(count), styled(["A"]), ["x"])
    document.load("Open", data, document.settings)
    document.select(np.arange(0, count, 2))
    picture = table.view.viewport().grab().toImage()
    cells = (table.view.visualRect(table.model.index(row, 1)) for row in range(1, 5))
    shades = [picture.pixelColor(cell.left() + 3, cell.center().y()).name() for cell in cells]
    assert shades[0] == shades[2] != shades[1] == shades[3]
    assert len(document.selection) == count // 2
