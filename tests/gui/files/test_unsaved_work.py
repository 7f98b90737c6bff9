"""No work is lost unasked, and nobody is asked about work that they did not do."""

import gc
import signal
import subprocess
import sys
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from engine.data.edits import Move, Relabel, Remove, SetClasses, reorder_classes
from engine.files.project import load_project
from gui.files import recovery
from gui.files.recovery import RecoveryBar
from gui.state import history
from tests.gui.files.test_files import FIXTURES, IRIS, POINTS, ROOT, Button, User, autosaves

FIRST = np.array([0])


@pytest.fixture(autouse=True)
def quick_autosave(monkeypatch):
    monkeypatch.setattr(recovery, "AUTOSAVE_MILLISECONDS", 10)


@pytest.fixture
def user(window, qtbot, monkeypatch):
    return User(window, qtbot, monkeypatch)


def replace_points(user, way, *answers):
    panel, user.answers = user.window.data_side.data, list(answers)
    if way in panel.fields:
        panel.fields[way].box.stepBy(1)
    else:
        getattr(panel, way).actions()[0].trigger()
    user.qtbot.waitUntil(lambda: user.window.workspace.worker.is_idle)
    assert not user.answers, "a question was not asked"


@pytest.mark.parametrize("way", ["samples", "generators", "size", "noise", "classes", "seed"])
def test_drawn_points_are_replaced_only_after_asking(user, window, qtbot, tmp_path, way):
    replace_points(user, "generators")
    user.draw()
    drawn, fields = user.document.data, window.data_side.data.fields.values()
    shown = [field.box.text() for field in fields]
    replace_points(user, way, Button.Cancel)
    assert user.document.data is drawn
    assert [field.box.text() for field in fields] == shown
    qtbot.waitUntil(lambda: len(autosaves()) == 1)
    assert len(load_project(*autosaves()).data) == len(drawn)
    replace_points(user, way, Button.Save, tmp_path / "mine")
    assert len(load_project(tmp_path / "mine.separatrix").data) == len(drawn)
    assert len(user.document.data) != len(drawn)
    assert window.windowTitle().startswith("Untitled"), "or Save would replace the drawn points"
    replace_points(user, way)


def test_the_question_ends_a_drag_of_the_slider(user, window):
    replace_points(user, "generators")
    user.draw()
    slider = window.data_side.data.fields["noise"].slider
    slider.setSliderDown(True)
    replace_points(user, "noise", Button.Discard)
    assert not slider.isSliderDown()
    assert not user.document.in_gesture


def first_class(data, **changes):
    return SetClasses((replace(data.classes[0], **changes), *data.classes[1:]))


@pytest.mark.parametrize(
    ("edit", "asks"),
    [
        (lambda data: Move(FIRST, data.points[FIRST] + 1), True),
        (lambda data: Relabel(FIRST, 1), True),
        (lambda data: Remove(FIRST), True),
        (lambda data: first_class(data, name="other"), True),
        (lambda data: first_class(data, colour="#123456"), False),
        (lambda data: reorder_classes(data, [2, 0, 1]), False),
    ],
)
def test_only_changed_points_of_a_table_are_asked_about(user, window, edit, asks):
    user.do("open", IRIS)
    user.document.change_settings({"algorithm": "knn"})
    user.document.edit(edit(user.document.data), "Edit")
    assert window.isWindowModified() == asks
    replace_points(user, "samples", *[Button.Cancel] * asks)
    user.do("undo")
    user.do("open", IRIS)
    user.document.change_settings({"k": 9})
    assert window.close()


def test_pasted_points_are_asked_about(user):
    QGuiApplication.clipboard().setText("x\ty\tclass\n1\t2\ta\n3\t5\tb\n")
    user.do("paste")
    replace_points(user, "generators", Button.Cancel)
    assert len(user.document.data) == 2


def test_a_projects_settings_are_asked_about_only_where_they_would_be_lost(user, tmp_path):
    user.draw()
    user.do("save", tmp_path / "mine")
    user.document.change_settings({"algorithm": "knn"})
    user.do("quit", Button.Cancel)
    replace_points(user, "samples")
    assert user.document.settings.algorithm == "knn"


def test_pinned_models_go_with_the_project_and_its_recovery_copy(
    user, window, qtbot, settle, tmp_path
):
    user.draw()
    user.do("save", tmp_path / "mine")
    compare = window.inspectors.open_tab("compare")
    settle()
    # The copy from before the save must be gone, or it would be taken for the new one.
    qtbot.waitUntil(lambda: window.workspace.worker.is_idle)
    compare.pin.click()
    pins = (user.document.settings,)
    assert window.isWindowModified()
    qtbot.waitUntil(lambda: len(autosaves()) == 1)
    assert load_project(*autosaves()).pins == pins
    user.document.change_settings({"algorithm": "lda"})
    user.do("open", FIXTURES / "project-1.separatrix", Button.Save)
    assert (compare.pins, window.isWindowModified()) == ((), False)
    user.do("undo")
    assert (compare.pins, window.isWindowModified()) == (pins, False)
    user.do("redo")
    user.do("open", tmp_path / "mine.separatrix")
    settle()
    assert (compare.pins, compare.readings()["models"]) == (pins, 2)


@pytest.fixture
def restored(request, qtbot):
    """A user who has restored work, which the window's own recovery file now holds too."""
    left = recovery.recovery_folder() / "crashed" / "work.separatrix"
    left.parent.mkdir(parents=True)
    left.write_bytes((FIXTURES / "project-1.separatrix").read_bytes())
    user = request.getfixturevalue("user")
    qtbot.waitUntil(lambda: user.window.findChild(RecoveryBar) is not None)
    user.recovery_buttons()["Restore"].click()
    qtbot.waitUntil(lambda: not left.exists())
    return user


@pytest.mark.parametrize("command", ["undo", "clear"])
def test_restored_work_that_was_taken_off_the_canvas_is_offered_again(restored, command):
    restored.do(command)
    restored.do("quit")
    (again,) = recovery.claim_abandoned()
    assert len(load_project(again.file).data) == 6
    again.release()


@pytest.mark.parametrize("answer", [Button.Discard, Button.Save])
def test_restored_work_that_was_settled_is_not_offered_again(restored, tmp_path, answer):
    restored.do("undo")
    restored.do("redo")
    restored.do("quit", answer, *[tmp_path / "mine"] * (answer == Button.Save))
    assert list(recovery.recovery_folder().iterdir()) == []


def test_the_end_of_the_session_writes_the_last_clicks_at_once(user, window):
    user.draw()
    window.files.autosave.write_now()
    assert load_project(*autosaves()).data.points.tolist() == POINTS


BUSY_COPY = f"""
import sys, threading
from pathlib import Path
import main
from engine.data.edits import Append
from engine.core.atomic import atomic_write
from engine.core.jobs import checkpoint
from gui.shell import application
from gui.files import recovery

def write_for_ever(*_):
    with atomic_write(target):
        print(flush=True)
        while not threading.Event().wait(0.01):
            checkpoint()

def get_busy(worker):
    worker.parent().workspace.document.edit(Append({POINTS}, 0), "Add Points")
    worker.export("model.json", write_for_ever, print, print)

import engine.cli.fit
target, recovery.AUTOSAVE_MILLISECONDS = Path(sys.argv.pop()), 10**9
application.warm_up, engine.cli.fit.run_fit = get_busy, write_for_ever
main.main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP, and its SIGTERM kills")
@pytest.mark.parametrize(
    ("name", "arguments"), [("SIGTERM", []), ("SIGHUP", []), ("SIGTERM", ["fit", IRIS])]
)
def test_being_told_to_end_keeps_the_work_and_leaves_no_draft(tmp_path, name, arguments):
    command = [sys.executable, "-c", BUSY_COPY, *arguments, tmp_path / "figure.png"]
    number = getattr(signal, name)
    # The tests themselves may have been started with nohup.
    before = signal.signal(number, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as other:
        signal.signal(number, before)
        try:
            other.stdout.readline()
            other.send_signal(number)
            assert other.wait(60) == 128 + number
        finally:
            other.kill()
    assert list(tmp_path.iterdir()) == []
    kept = [load_project(path).data.points.tolist() for path in autosaves()]
    assert kept == ([] if arguments else [POINTS])


def test_quitting_in_a_lesson_shows_the_work_in_question(user, window, settle, monkeypatch):
    user.draw()
    [*window.lessons_menu.entries.values()][1].trigger()
    user.wait()
    user.document.change_settings({"l2": 5.0})
    settle()
    readings = window.inspectors.inspector.readings()
    document, seen = user.document, []
    lesson = document.data, document.settings, window.inspectors.open_key

    def look(box):
        user.wait()
        seen.extend([box.text(), window.workspace.scheduler.frame.scene.data.points.tolist()])
        return Button.Cancel

    monkeypatch.setattr(QMessageBox, "exec", look)
    assert not window.close()
    assert "before the lesson (4 points)" in seen[0]
    assert seen[1] == POINTS
    settle()
    assert (document.data, document.settings, window.inspectors.open_key) == lesson
    assert window.inspectors.inspector.readings() == readings
    assert document.history.canUndo()
    replace_points(user, "samples")
    assert len(seen) == 2, "a sample replaces only the lesson's points"


def test_reopening_a_large_table_keeps_few_copies_and_all_drawn_work(user, monkeypatch):
    monkeypatch.setattr(history, "_SMALL_BYTES", 1000)
    monkeypatch.setattr(history, "_KEPT_BYTES", 10_000)
    copies = []
    user.draw()
    for count in range(8):
        user.do("open", IRIS, *[Button.Discard] * (count == 0))
        user.document.change_settings({"k": count + 10})
        copies.append(weakref.ref(user.document.data))
        if count == 4:
            user.do("undo")
            user.do("undo")
            user.do("redo")

    def only_the_newest_are_kept():
        gc.collect()
        assert [copy() is not None for copy in copies] == [False] * 5 + [True] * 3

    # A panel holds what it last showed until it has caught up.
    user.qtbot.waitUntil(only_the_newest_are_kept)
    user.document.history.setIndex(1)
    assert user.document.data.points.tolist() == POINTS
    assert user.window.isWindowModified()
    user.document.history.setIndex(user.document.history.count())
    assert (user.document.data, user.document.settings.value("k")) == (copies[-1](), 17)


@pytest.mark.parametrize("place", ["setting", "class name", "cell", "probe"])
def test_no_shortcut_takes_an_editing_key_from_a_text_field(user, window, qtbot, settle, place):
    user.draw()
    user.document.select(FIRST)
    if place == "setting":
        window.model_side.model.controls["l2"].setFocus()
    elif place == "class name":
        window.data_side.classes.commands["rename"].trigger()
    elif place == "cell":
        window.inspectors.open_tab("points").points.view.add_row()
    else:
        tab = window.inspectors.open_tab("why")
        settle()
        tab.fields[0].setFocus()
    field, data, fired = window.focusWidget(), user.document.data, []
    for name, action in window.commands.items():
        action.triggered.connect(lambda _=False, name=name: fired.append(name))
    control = Qt.KeyboardModifier.ControlModifier
    qtbot.keyClick(field, Qt.Key.Key_End)
    qtbot.keyClick(field, Qt.Key.Key_Backspace, control)
    field.selectAll()
    qtbot.keyClicks(field, "12 sp[,34")
    for key in (Qt.Key.Key_Delete, Qt.Key.Key_D, Qt.Key.Key_Y, Qt.Key.Key_Backspace):
        qtbot.keyClick(field, key, control)
    assert (fired, field.text()) == ([], "12 sp[,")
    assert user.document.data is data
    window.canvas.setFocus()
    qtbot.keyClick(window.canvas, Qt.Key.Key_Backspace, control)
    assert fired == ["clear"]
