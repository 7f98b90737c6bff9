"""Notices that lead somewhere: to a row, or to a question."""

from dataclasses import replace

from PySide6.QtWidgets import QPushButton

from engine.settings.settings import Settings
from gui.dialogs.class_order import OrderDialog
from tests.engine.clouds import cloud, dataset


def remedy_button(window, qtbot, text):
    def find():
        buttons = window.model_side.notices.findChildren(QPushButton)
        return next((b for b in buttons if b.isVisible() and b.text() == text), None)

    qtbot.waitUntil(lambda: find() is not None)
    return find()


def open_dialogs(window):
    return [dialog for dialog in window.findChildren(OrderDialog) if dialog.isVisible()]


def test_a_wild_value_can_be_selected_from_its_notice(window, settle, qtbot):
    document, points = window.workspace.document, cloud().points.copy()
    points[77, 1] = 9999
    document.load("Open", dataset(points, cloud().labels), Settings().for_new_table())
    settle()
    remedy_button(window, qtbot, "Select its row").click()
    assert document.selection.tolist() == [77]
    assert window.inspectors.open_key == "points"


def test_the_order_is_asked_for_before_an_ordinal_fit_is_shown(window, settle, qtbot):
    document, scheduler = window.workspace.document, window.workspace.scheduler
    document.load("Open", replace(cloud(), order_known=False), Settings())
    settle()
    assert not open_dialogs(window)
    document.change_settings({"algorithm": "ordinal"})
    settle()
    assert scheduler.frame.regions is None
    open_dialogs(window)[0].reject()

    remedy_button(window, qtbot, "Give the order…").click()
    (dialog,) = open_dialogs(window)
    dialog.down.click()
    dialog.down.click()
    dialog.accept()
    settle()
    assert document.data.class_names == ("B", "C", "A")
    assert scheduler.frame.regions is not None

    document.history.undo()
    settle()
    assert scheduler.frame.regions is None
    document.change_settings({"algorithm": "logistic"})
    settle()
    assert not open_dialogs(window)
