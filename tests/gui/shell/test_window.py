"""The panels, the worker's behaviour and the window as a whole."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QPushButton, QWidget
from sklearn.metrics import confusion_matrix

from engine.charts.look import DARK
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.data.dataset import make_dataset
from engine.data.edits import Append
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.settings.settings import SETTINGS, Settings
from gui.core import theme
from gui.shell import system
from gui.shell.window import MainWindow
from gui.state import frames


@pytest.fixture
def document(window, settle, qtbot):
    document = window.workspace.document
    document.load("Open", generate(Recipe("blobs", 60, 0.9, 3)), Settings())
    settle()
    # The frame arrives just before its job ends, and the next edit would wait for that.
    qtbot.waitUntil(lambda: window.workspace.scheduler.job is None)
    return document


@pytest.fixture
def stuck_fit(monkeypatch):
    """Training that goes on until it is cancelled or released."""
    started, released, trained = threading.Event(), threading.Event(), frames.trained

    def slowly(*arguments):
        started.set()
        while not released.wait(0.002):
            checkpoint()
        return trained(*arguments)

    monkeypatch.setattr(frames, "trained", slowly)
    return started, released


def type_into(field, text):
    field.box.selectAll()
    QTest.keyClicks(field.box, text + "\r")


def test_the_model_panel_shows_only_the_settings_that_apply(window, document):
    controls = window.model_side.model.controls
    window.model_side.model.more.click()
    for algorithm in ("logistic", "ordinal", "lda", "knn"):
        controls["algorithm"].setCurrentIndex(controls["algorithm"].findData(algorithm))
        assert document.settings.algorithm == algorithm
        for name, control in controls.items():
            assert control.isVisible() == document.settings.applies(name)
            assert control.toolTip()
    assert controls["k"].isVisible()
    assert not controls["l2"].isVisible()


def test_lesser_settings_are_folded_unless_they_are_changed(window, document):
    controls = window.model_side.model.controls

    def shown():
        return [name for name, control in controls.items() if control.isVisible()]

    assert shown() == ["algorithm", "strategy", "l2", "scale"]
    for degree in (3, 1):
        document.change_settings({"degree": degree})
        assert shown() == ["algorithm", "strategy", "l2", "degree", "scale"]


def test_a_typed_setting_refits_and_a_bad_one_is_refused(window, document, settle):
    field = window.model_side.model.controls["l2"]
    type_into(field, "2.5")
    settle()
    assert window.workspace.scheduler.outcome.model.settings.value("l2") == 2.5
    type_into(field, "-1")
    assert (document.settings.value("l2"), field.box.text()) == (2.5, "2.5")
    assert "from 0 to" in window.toast.text()
    field.box.stepUp()
    assert document.settings.value("l2") == 5
    document.history.undo()
    assert field.box.text() == "0.01"


def test_the_scores_are_those_of_the_model(window, document, qtbot):
    score, data = window.model_side.score, document.data
    predicted = window.workspace.scheduler.outcome.model.predict(data.points).labels
    qtbot.waitUntil(lambda: score.values["cv"].text().endswith("%"))
    assert score.values["training"].text() == f"{np.mean(predicted == data.labels):.1%}"
    assert np.array_equal(score.matrix.matrix, confusion_matrix(data.labels, predicted))
    score.matrix.cell_chosen.emit(1, 1)
    assert np.array_equal(document.selection, np.flatnonzero((data.labels == 1) & (predicted == 1)))


def test_a_test_share_is_scored_apart(window, document, qtbot):
    type_into(window.data_side.split.controls["test_share"], "0.25")
    qtbot.waitUntil(lambda: window.model_side.score.values["test"].isVisible())
    assert window.model_side.score.matrix.matrix.sum() == 15


def test_classes_keep_their_points_and_style_when_renamed_reordered_and_deleted(window, document):
    panel, before = window.data_side.classes, document.data
    panel.list.topLevelItem(0).setText(0, " x<y & z ")
    panel.commands["down"].trigger()
    assert document.data.class_names == ("B", "x<y & z", "C")
    assert document.data.classes[1].colour == before.classes[0].colour
    assert np.array_equal(document.data.labels == 1, before.labels == 0)
    panel.list.topLevelItem(0).setText(0, "C")
    assert "already" in window.toast.text()
    assert panel.list.topLevelItem(0).text(0) == "B"
    panel.commands["delete"].trigger()
    assert (document.data.class_names, len(document.data)) == (("B", "C"), 40)
    for _ in range(3):
        document.history.undo()
    assert document.data.classes == before.classes
    assert np.array_equal(document.data.labels, before.labels)


def test_a_generator_s_controls_redraw_the_data_in_one_undo_step(window, qtbot, settle):
    panel, document = window.data_side.data, window.workspace.document
    panel.generators.actions()[0].trigger()
    qtbot.waitUntil(lambda: len(document.data) > 0)
    settle()
    first = len(document.data)
    for size in (50, 70):
        type_into(panel.fields["size"], str(size))
        qtbot.waitUntil(lambda size=size: len(document.data) == size)
    type_into(panel.fields["size"], "1")
    qtbot.waitUntil(lambda: "size must be" in window.toast.text())
    assert panel.fields["size"].box.text() == "70"
    document.history.undo()
    assert len(document.data) == first


def test_a_notice_s_button_applies_its_remedy(window, qtbot):
    document, panel = window.workspace.document, window.model_side.notices
    data = make_dataset([[0, 0], [1, 0], [4, 0], [5, 1]], [0, 0, 1, 1], styled("ab"))
    document.load("Open", data, Settings(l2=0))
    qtbot.waitUntil(lambda: bool(panel.notices))
    assert "separa" in panel.findChild(QLabel).text()
    panel.findChild(QPushButton).click()
    assert document.settings.value("l2") > 0
    qtbot.waitUntil(lambda: not panel.notices)


def test_the_newest_edit_wins(window, document, settle):
    for x in range(12):
        document.edit(Append([x, 0], x % 3), "Add")
    settle()
    assert window.workspace.scheduler.frame.scene.data is document.data


def test_a_slow_fit_fades_the_old_regions_and_shows_progress(window, document, stuck_fit, qtbot):
    document.edit(Append([0, 0], 0), "Add")
    qtbot.waitUntil(lambda: window.canvas.is_stale and window.status.progress.isVisible())
    qtbot.waitUntil(lambda: window.model_side.score.values["training"].text() == "…")
    assert len(window.canvas.points.scene.data) == 61
    stuck_fit[1].set()
    qtbot.waitUntil(lambda: not window.property("busy"))
    assert not window.canvas.is_stale


def test_a_drag_that_outpaces_the_fit_still_gets_frames(window, document, stuck_fit, settle):
    sizes, scheduler = [], window.workspace.scheduler
    scheduler.frame_changed.connect(lambda: sizes.append(len(scheduler.frame.scene.data)))
    document.in_gesture = True
    for x in range(5):
        document.edit(Append([x, 0], 0), "Spray")
    stuck_fit[1].set()
    settle()
    assert sorted(set(sizes)) == [61, 65]


def test_zooming_does_not_restart_a_slow_fit(window, document, stuck_fit, settle):
    document.edit(Append([0, 0], 0), "Add")
    training = window.workspace.scheduler.job
    window.canvas.zoom(2)
    assert not training.cancelled
    stuck_fit[1].set()
    settle()
    assert window.workspace.scheduler.frame.regions.viewport == window.canvas.target.viewport


def test_closing_in_the_middle_of_a_fit_stops_the_worker(window, document, stuck_fit, qtbot):
    document.edit(Append([0, 0], 0), "Add")
    qtbot.waitUntil(stuck_fit[0].is_set)
    window.files.may_close = lambda: True
    assert window.close()
    assert not any(thread.name.startswith("worker") for thread in threading.enumerate())


def test_a_worker_error_becomes_a_dialog_and_leaves_the_points(qtbot, monkeypatch):
    window = MainWindow()
    window.show()
    qtbot.settle(lambda: not window.property("busy"))
    monkeypatch.setattr(frames, "compute_regions", lambda *_: 1 / 0)
    document = window.workspace.document
    document.edit(Append([[0, 0], [1, 1]], [0, 1]), "Add")
    qtbot.waitUntil(lambda: window.crashes.box is not None)
    assert "ZeroDivisionError" in window.crashes.box.detailedText()
    assert window.property("busy") is False
    assert window.workspace.scheduler.frame.regions is None
    assert "could not be drawn" in window.canvas.hint()
    assert len(document.data) == 2
    window.crashes.box.close()
    document.history.undo()
    window.close()
    window.deleteLater()


def test_the_dark_theme_reaches_the_canvas(window, document, settle, qtbot):
    window.commands["theme_dark"].trigger()
    try:
        qtbot.waitUntil(lambda: window.canvas.target.look == DARK)
        settle()
        assert window.canvas.grab().toImage().pixelColor(1, 1).name() == DARK.background
        assert window.workspace.scheduler.frame.picture.target.look == DARK
    finally:
        theme.choose_theme("system")


def test_presentation_mode_hides_the_panels_and_enlarges_text(window, document, qtbot):
    size = window.canvas.font().pointSizeF()
    window.commands["present"].trigger()
    qtbot.waitUntil(lambda: window.canvas.width() == window.width())
    qtbot.waitUntil(lambda: window.canvas.font().pointSizeF() > 1.4 * size)
    for keys in ("Ctrl+4", "]"):
        QTest.keySequence(window.canvas, keys)
    qtbot.waitUntil(lambda: window.sides.model_strip.controls["k"].box.text() == "6")
    QTest.keyClick(window.canvas, Qt.Key.Key_Escape)
    assert window.model_side.isVisible()
    qtbot.waitUntil(lambda: window.canvas.font().pointSizeF() == pytest.approx(size))


def test_the_layout_is_remembered(window, qtbot):
    window.inspectors.open_tab("points")
    window.close()
    assert QSettings().contains("window/geometry")
    again = MainWindow()
    again.show()
    assert (again.inspectors.is_folded, again.inspectors.current_key) == (False, "points")
    again.close()
    again.deleteLater()


def test_every_control_has_a_name_and_no_key_is_bound_twice(window, document, settle):
    for algorithm in SETTINGS["algorithm"].choices:
        document.change_settings({"algorithm": algorithm, "strategy": "ovr"})
        for index in range(window.inspectors.count()):
            window.inspectors.setCurrentIndex(index)
            window.inspectors.set_folded(False)
            settle(fully=False)
            for widget in window.findChildren(QWidget):
                takes_tab = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
                if widget.isVisible() and takes_tab and not widget.focusProxy():
                    text = widget.text() if isinstance(widget, QAbstractButton) else ""
                    assert widget.accessibleName() or text, (widget, widget.parent())
    keys = [key.toString() for action in window.commands.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_missing_system_libraries_are_named(monkeypatch):
    monkeypatch.setattr(system.sys, "platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system, "_loads", lambda name: "cursor" not in name and "EGL" not in name)
    with pytest.raises(InputError, match=r"apt install libegl1 libxcb-cursor0$"):
        system.check_system()
