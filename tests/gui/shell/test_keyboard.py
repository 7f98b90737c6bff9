"""The focus, the tab order and the shortcuts."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


@pytest.fixture
def document(blobs):
    return blobs


def press(key):
    QTest.keyClick(QApplication.focusWidget(), key)


def test_tab_leads_from_the_canvas_through_the_inspector_to_the_model(window, document, settle):
    window.inspectors.open_tab("points")
    inspector = window.inspectors.open_tab("scores")
    settle()
    window.canvas.setFocus()
    passed = []
    while not window.model_side.isAncestorOf(QApplication.focusWidget()):
        press(Qt.Key.Key_Tab)
        passed.append(QApplication.focusWidget())
    assert sum(map(inspector.isAncestorOf, passed)) >= 3


def test_tabbing_to_the_canvas_shows_its_cursor(window):
    press(Qt.Key.Key_Tab)
    assert window.workspace.overlays.hover is None
    press(Qt.Key.Key_Backtab)
    assert window.workspace.overlays.hover == pytest.approx((0, 0), abs=0.1)
    press(Qt.Key.Key_Tab)
    assert window.workspace.overlays.hover is None


def test_undo_and_escape_work_from_a_number_field(window, document):
    box = window.model_side.model.controls["degree"].box
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "3")
    press(Qt.Key.Key_Return)
    assert document.settings.degree == 3
    QTest.keySequence(box, QKeySequence.StandardKey.Undo)
    assert (document.settings.degree, box.text()) == (1, "1")
    QTest.keyClicks(box, "2")
    QTest.keySequence(box, QKeySequence.StandardKey.Undo)
    assert (len(document.data), box.text()) == (60, "1")
    press(Qt.Key.Key_Escape)
    assert window.canvas.hasFocus()


def test_the_keyboard_cursor_comes_only_when_asked_for(window, document, settle, qtbot):
    overlays, canvas = window.workspace.overlays, window.canvas
    next(iter(window.lessons_menu.entries.values())).trigger()
    settle()
    window.lessons_menu.player.leave()
    assert overlays.hover is None
    window.inspectors.setFocus()
    window.present(True)
    window.present(False)
    assert overlays.hover is None
    window.inspectors.tabBar().setFocus()
    while not canvas.hasFocus():
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Backtab)
    assert overlays.hover is not None
    pixel = canvas.mapping.pixel(*overlays.hover)
    qtbot.keyClick(canvas, Qt.Key.Key_Left, Qt.KeyboardModifier.ControlModifier)
    assert overlays.hover == pytest.approx(canvas.mapping.position(pixel))
    window.model_side.model.controls["l2"].setFocus()
    assert overlays.hover is None


def test_a_shortcut_and_a_menu_never_find_the_commands_out_of_date(window, document, qtbot):
    commands, k = window.commands, document.settings.value("k")
    assert not commands["raise_k"].isEnabled()
    document.change_settings({"algorithm": "knn"})
    press(Qt.Key.Key_BracketRight)
    assert document.settings.value("k") == k + 1
    document.change_settings({"algorithm": "lda"})
    commands.menus[0].aboutToShow.emit()
    assert commands["algorithm_lda"].isChecked()
    document.change_settings({"algorithm": "logistic"})
    qtbot.waitUntil(commands["algorithm_logistic"].isChecked)


def test_copy_and_paste_have_the_titles_that_macos_looks_for(window):
    titles = [window.commands[name].iconText() for name in ("copy", "paste", "select_all")]
    assert titles == ["Copy", "Paste", "Select All"]
