"""Opening, saving, exporting and recovering, in the real window."""

import glob
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QPushButton

from engine.core.jobs import checkpoint
from engine.data.edits import Append
from engine.files.models import export_model
from engine.files.models.json_file import load_model
from engine.files.project import load_project
from engine.files.samples import load_sample
from engine.files.tables.options import TableOptions
from engine.files.tables.reading import read_table
from engine.pipeline.training import train
from engine.settings.settings import Settings
from gui.dialogs.import_table import ImportDialog
from gui.files import reading, recovery
from gui.files.recovery import RecoveryBar
from gui.panels.data import DataPanel
from resources import FOLDER

Button = QMessageBox.StandardButton
ROOT = Path(__file__).parents[3]
FIXTURES = ROOT / "tests" / "fixtures"
IRIS = FOLDER / "samples" / "iris.csv"
POINTS = [[0.1, 0.2], [1.0, 0.5], [3.0, 3.0], [4.0, 2.5]]


class User:
    """Works the window, with answers ready for the dialogs that block."""

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.qtbot, self.document = window, qtbot, window.workspace.document
        self.answers = []
        monkeypatch.setattr(QMessageBox, "exec", lambda box: self._answer(box))
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(self.answers.pop(0)), ""))

    def _answer(self, box):
        box.deleteLater()
        return self.answers.pop(0)

    def do(self, action, *answers):
        self.answers = list(answers)
        self.window.commands[action].trigger()
        self.wait()
        assert not self.answers, "a question was not asked"

    def wait(self):
        window = self.window
        self.qtbot.settle(lambda: not (window.workspace.worker.chores or window.property("busy")))

    def draw(self):
        self.document.edit(Append(POINTS, [0, 0, 1, 1]), "Add Points")

    def recovery_buttons(self):
        buttons = self.window.findChild(RecoveryBar).findChildren(QPushButton)
        return {button.text(): button for button in buttons}

    def warning(self):
        box = QApplication.activeModalWidget()
        text = box.text()
        box.close()
        return text


@pytest.fixture
def user(window, qtbot, monkeypatch):
    return User(window, qtbot, monkeypatch)


def test_save_marks_the_work_clean_and_open_brings_it_back(user, window, tmp_path):
    user.draw()
    user.document.change_settings({"algorithm": "knn", "k": 1})
    assert window.isWindowModified()
    user.do("save", tmp_path / "week 1.2")
    assert not window.isWindowModified()
    assert window.windowTitle().startswith("week 1.2.separatrix")
    view = user.document.view
    user.do("new")
    user.document.change_settings({"algorithm": "lda"})
    assert len(user.document.data) == 0
    window.files.recent_menu.aboutToShow.emit()
    window.files.recent_menu.actions()[0].trigger()
    user.wait()
    assert user.document.data.points.tolist() == POINTS
    assert (user.document.settings.algorithm, user.document.view) == ("knn", view)


def test_undoing_an_open_does_not_aim_save_at_the_opened_file(user, window, tmp_path):
    other = tmp_path / "other.separatrix"
    other.write_bytes((FIXTURES / "project-1.separatrix").read_bytes())
    user.draw()
    user.do("open", other, Button.Discard)
    user.do("undo")
    assert user.document.data.points.tolist() == POINTS
    assert window.isWindowModified()
    user.do("redo")
    assert window.windowTitle().startswith("other")
    user.do("undo")
    user.draw()
    user.do("save", tmp_path / "mine")
    assert len(load_project(other).data) == 6
    assert len(load_project(tmp_path / "mine.separatrix").data) == 8


@pytest.mark.parametrize("menu", ["generators", "samples"])
def test_other_data_is_not_saved_over_the_open_project(user, window, qtbot, tmp_path, menu):
    user.draw()
    user.do("save", tmp_path / "mine")
    getattr(window.findChild(DataPanel), menu).actions()[0].trigger()
    qtbot.waitUntil(lambda: len(user.document.data) > len(POINTS))
    assert window.windowTitle().startswith("Untitled")
    user.do("undo")
    assert window.windowTitle().startswith("mine")
    assert not window.isWindowModified()
    user.do("redo")
    user.do("save", tmp_path / "other")
    assert load_project(tmp_path / "mine.separatrix").data.points.tolist() == POINTS


def test_save_asks_before_replacing_what_another_copy_saved(user, tmp_path):
    path, theirs = tmp_path / "shared.separatrix", (FIXTURES / "project-1.separatrix").read_bytes()
    user.draw()
    user.do("save", path)
    path.write_bytes(theirs)
    user.draw()
    user.do("save", Button.Cancel)
    assert path.read_bytes() == theirs
    user.do("save", Button.Yes)
    user.draw()
    user.do("save")
    assert len(load_project(path).data) == 12
    path.write_bytes(theirs)
    user.do("save", Button.No, tmp_path / "mine")
    assert path.read_bytes() == theirs
    assert len(load_project(tmp_path / "mine.separatrix").data) == 12


def test_a_table_opens_without_a_dialog_and_is_never_saved_over(user, window, tmp_path):
    user.do("open", IRIS)
    assert QApplication.activeModalWidget() is None
    assert (len(user.document.data), user.document.settings.scale) == (150, "standard")
    assert not window.isWindowModified()
    user.do("save", tmp_path / "iris.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["iris.csv.separatrix"]


def test_a_table_that_needs_a_choice_goes_through_the_import_dialog(user, window, qtbot):
    window.files.opener.open(IRIS, TableOptions(label="colour"), {"k": 9})
    user.wait()
    dialog = window.findChild(ImportDialog)
    qtbot.waitUntil(dialog.import_button.isEnabled)
    dialog.import_button.click()
    user.wait()
    assert (user.document.data.label_name, user.document.settings.value("k")) == ("species", 9)


def test_table_options_apply_to_a_project_which_save_then_spares(user, window, tmp_path):
    user.draw()
    user.document.set_note("Week 1")
    user.do("save", tmp_path / "mine")
    window.files.opener.open(tmp_path / "mine.separatrix", TableOptions(blanks=("3",)))
    user.wait()
    assert (len(user.document.data), user.document.source.note) == (3, "Week 1")
    assert window.files.saver.origin.path is None


def test_closing_asks_only_while_an_export_is_under_way(user, window):
    release = threading.Event()
    window.workspace.worker.export("model.json", release.wait, print, print)
    user.answers = [Button.No]
    may_close = window.files.may_close()
    release.set()
    assert not may_close
    user.wait()
    assert window.files.may_close()


def drop(path, target, spot):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    how = Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    try:
        entry = QDragEnterEvent(spot, *how)
    except TypeError:
        # PySide6 6.9 takes only whole pixels, which later versions deprecate.
        entry = QDragEnterEvent(spot.toPoint(), *how)
    QApplication.sendEvent(target, entry)
    QApplication.sendEvent(target, QDropEvent(spot, *how))


def test_a_file_dropped_on_the_canvas_opens(user, window, qtbot):
    spot = window.canvas.mapTo(window, QPointF(200, 200))
    drop(FIXTURES / "model-1-linear.json", window.windowHandle(), spot)
    qtbot.waitUntil(lambda: user.document.source.model is not None)
    user.wait()
    assert len(np.unique(window.workspace.scheduler.frame.regions.labels)) == 3


def test_a_failed_or_cancelled_open_leaves_the_work(user, window, tmp_path, monkeypatch):
    def endless(*_, **__):
        while not threading.Event().wait(0.001):
            checkpoint()

    user.draw()
    data, path = user.document.data, tmp_path / "cut.separatrix"
    path.write_bytes((FIXTURES / "project-1.separatrix").read_bytes()[:-40])
    user.do("open", path, Button.Discard)
    assert "damaged" in user.warning()
    user.do("open", IRIS, Button.Cancel)
    monkeypatch.setattr(reading, "read_table", endless)
    user.answers = [Button.Discard]
    window.files.opener.open(IRIS)
    (job,) = window.workspace.worker.chores
    job.cancel()
    user.wait()
    assert user.document.data is data
    assert window.isWindowModified()


def test_points_drawn_during_a_read_are_asked_about(user, window):
    window.files.opener.open(IRIS)
    user.draw()
    user.answers = [Button.Cancel]
    user.wait()
    assert user.document.data.points.tolist() == POINTS


def test_closing_waits_for_a_save_that_succeeds(user, window, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    user.draw()
    user.do("quit", Button.Cancel)
    user.do("quit", Button.Save, "")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        user.do("quit", Button.Save, tmp_path / "work")
    assert "No space" in user.warning()
    assert window.isVisible()
    assert window.isWindowModified()
    user.do("quit", Button.Save, tmp_path / "work")
    assert not window.isVisible()
    assert load_project(tmp_path / "work.separatrix").data.points.tolist() == POINTS


def test_an_edit_during_a_save_still_counts_as_a_change(user, window, tmp_path):
    user.draw()
    window.files.saver.save_to(tmp_path / "work.separatrix")
    user.draw()
    user.wait()
    assert window.isWindowModified()


def test_exports_use_the_model_of_the_current_data(user, tmp_path):
    user.draw()
    user.wait()
    user.document.edit(Append([[-4, 4]], 1), "Add Point")
    user.do("export_model", tmp_path / "model.json")
    assert load_model(tmp_path / "model.json").summary.low[0] == -4
    user.do("export_predictions", tmp_path / "predicted")
    assert len((tmp_path / "predicted.csv").read_bytes().splitlines()) == 6
    user.do("save_points", tmp_path / "points")
    assert np.array_equal(read_table(tmp_path / "points.csv").data.points[:4], POINTS)
    user.document.change_settings({"algorithm": "knn", "k": 3})
    user.do("copy_equation")
    assert "3 nearest" in QGuiApplication.clipboard().text()
    user.do("copy_latex")
    assert QGuiApplication.clipboard().text().startswith(r"\begin{aligned}")


def test_the_plane_list_names_the_plane_that_an_opened_model_is_drawn_on(user, window, tmp_path):
    export_model(train(load_sample("iris"), Settings()).model, tmp_path / "iris.json")
    user.do("open", tmp_path / "iris.json")
    user.wait()
    assert window.workspace.scheduler.frame.scene.plane.columns == (0, 1)
    assert window.data_side.plane.controls["plane"].currentText() == "Columns"


def test_exports_refuse_what_cannot_work_and_ask_before_replacing(user, tmp_path):
    user.do("export_model")
    assert "no points" in user.warning()
    user.draw()
    user.do("export_model", tmp_path / "model.pkl")
    assert ".onnx" in user.warning()
    (tmp_path / "points.csv").write_text("old")
    user.do("save_points", tmp_path / "points", Button.No)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def autosaves():
    # Unlike Path.glob, this bears with a folder that the worker removes meanwhile.
    folder = recovery.recovery_folder()
    return [folder / name for name in glob.glob("*/*.separatrix", root_dir=folder)]  # noqa: PTH207


@pytest.fixture
def quick_autosave(monkeypatch):
    monkeypatch.setattr(recovery, "AUTOSAVE_MILLISECONDS", 10)


def test_the_autosave_lasts_as_long_as_the_changes(quick_autosave, user, qtbot, tmp_path):
    user.draw()
    qtbot.waitUntil(lambda: len(autosaves()) == 1)
    user.do("save", tmp_path / "work")
    qtbot.waitUntil(lambda: not autosaves())
    user.draw()
    qtbot.waitUntil(lambda: len(autosaves()) == 1)
    assert recovery.claim_abandoned() == []
    user.do("quit", Button.Discard)
    assert list(recovery.recovery_folder().iterdir()) == []


OTHER_COPY = f"""
from PySide6.QtWidgets import QApplication
from engine.data.edits import Append
from gui.shell.application import configure
from gui.files import recovery
from gui.shell.window import MainWindow

recovery.AUTOSAVE_MILLISECONDS = 10
app = QApplication([])
configure(app)
window = MainWindow()
window.workspace.document.edit(Append({POINTS}, [1, 0, 1, 0]), "Add Points")
app.exec()
"""


def test_the_work_of_a_killed_copy_is_offered_back(quick_autosave, request, qtbot):
    with subprocess.Popen([sys.executable, "-c", OTHER_COPY], cwd=ROOT) as other:
        try:
            qtbot.waitUntil(lambda: len(autosaves()) == 1)
            assert recovery.claim_abandoned() == [], "a running copy keeps its work"
        finally:
            other.kill()
    (left,) = autosaves()
    user = request.getfixturevalue("user")
    qtbot.waitUntil(lambda: user.window.findChild(RecoveryBar) is not None)
    assert QApplication.activeModalWidget() is None
    bar = user.window.findChild(RecoveryBar)
    user.recovery_buttons()["Restore"].click()
    user.wait()
    assert user.document.data.points.tolist() == POINTS
    assert user.window.isWindowModified()
    assert not bar.isVisible()
    qtbot.waitUntil(lambda: not left.exists())
    assert load_project(*autosaves()).data.labels.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(("button", "is_kept"), [("Later", True), ("Discard", False)])
def test_damaged_recovery_is_kept_until_it_is_discarded(request, qtbot, button, is_kept):
    folder = recovery.recovery_folder() / "crashed"
    folder.mkdir(parents=True)
    (folder / "work.separatrix").write_text("{")
    user = request.getfixturevalue("user")
    qtbot.waitUntil(lambda: user.window.findChild(RecoveryBar) is not None)
    buttons = user.recovery_buttons()
    buttons["Restore"].click()
    user.wait()
    assert "damaged" in user.warning()
    buttons[button].click()
    user.do("quit")
    assert folder.exists() == is_kept
