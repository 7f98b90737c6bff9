"""Tasks in the real window, and what a lesson must never do to the user."""

import re
import sys

import numpy as np
import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import qt_set_sequence_auto_mnemonic
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QMenu, QMessageBox

from engine.core.errors import InputError
from engine.data.edits import Append
from engine.files.project import load_project
from engine.lessons.catalogue import built_in_lessons
from engine.lessons.progress import LessonProgress, outline, record_progress
from engine.lessons.schema import read_toml
from engine.lessons.work import StepResult
from gui.core.storage import progress_file
from gui.files import recovery
from gui.lessons.reading import check_formula
from resources import FOLDER
from tests.gui.lessons.conftest import POINTS

Button = QMessageBox.StandardButton
TEACHERS = """
format = "separatrix-lesson"
version = 1
title = "<b>Mine</b> & <img src='x.png'>"
data.few.points = { "<i>a" = [[0, 0], [1, 1]], "b & c" = [[3, 3], [4, 2]] }
[[steps]]
title = "<h1>One"
text = "<a href='x'>link</a> {points} $$ x^2 $$"
task = "<b>Add</b> a point"
until = ["points > 4"]
done = "{points} points of {class_order} {__class__.x"
solution.add."b & c" = [[5, 5]]
[[steps]]
title = "Two"
text = "More"
task = "Hopeless"
until = ["probe.x > 1"]
solution = {}
"""


def test_the_menu_is_a_course_with_one_action_per_lesson(window):
    parts = [action.menu() for action in window.findChild(QMenu, "lessons").actions()]
    titles = [action.text() for part in parts for action in part.actions()]
    listed = built_in_lessons().values()
    assert titles == [f"{number}. {each.title}" for number, each in enumerate(listed, 1)]


def test_the_empty_canvas_offers_the_first_lesson(student, window):
    window.invitation.click()
    student.wait()
    assert student.player.lesson.path == next(iter(built_in_lessons()))
    assert not window.invitation.isVisible()
    student.player.leave()
    assert window.invitation.isVisible()
    student.draw()
    assert not window.invitation.isVisible()


@pytest.mark.parametrize(
    ("finished", "left", "offer"),
    [
        ((), 3, "Continue lesson 3: "),
        ((3, 4), 3, "Start lesson 5: "),
        ((1, 0), 0, "Start lesson 2: "),
        (range(len(built_in_lessons())), 2, None),
    ],
)
def test_the_empty_canvas_offers_to_go_on(student, window, qtbot, finished, left, offer):
    """Lessons are numbered from 1, and 0 is the last."""
    course, done = list(built_in_lessons()), StepResult(True, written="So.", was_done=True)
    progress_file().parent.mkdir(parents=True, exist_ok=True)
    for path in (course[number - 1] for number in finished):
        steps = {step.key: done for step in outline(read_toml(path))}
        record_progress(progress_file(), path.stem, LessonProgress("", steps))
    for name in (course[left - 1].stem, "a lecturer's own"):
        record_progress(progress_file(), name, LessonProgress())
    window.hide()
    window.show()
    button = window.invitation
    qtbot.waitUntil(lambda: button.text().startswith(offer) if offer else button.isHidden())
    if not finished:
        button.click()
        student.wait()
        assert student.player.lesson.path == course[left - 1]


def test_leaving_brings_everything_back(student, window, settle):
    document, overlays = student.document, window.workspace.overlays
    student.draw()
    document.change_settings({"algorithm": "knn", "k": 3})
    document.choose_class(1)
    window.canvas.zoom(2)
    window.canvas.set_tool("lasso")
    overlays.set_probe((1.0, 2.0))
    compare = window.inspectors.open_tab("compare")
    compare.configure(pins=[{"k": 1}])
    settle()
    work, tool, pins = document.work, window.canvas.tool, compare.pins
    student.open("solving")
    assert not window.data_side.isVisible()
    assert not window.commands["undo"].isEnabled()
    student.show_me()
    window.commands["undo"].trigger()
    assert document.settings.value("step") == 0.02
    student.open("adding")
    student.panel.leave.click()
    settle()
    assert vars(document.work) == vars(work)
    assert (window.canvas.tool, overlays.probe) == (tool, (1.0, 2.0))
    assert window.inspectors.inspector is compare
    assert compare.pins == pins
    assert window.data_side.isVisible()
    assert not student.panel.isVisible()
    assert window.isWindowModified()
    window.commands["undo"].trigger()
    window.commands["undo"].trigger()
    assert len(document.data) == 0


def test_the_users_project_is_never_replaced_by_a_lesson(student, window, tmp_path, asked):
    path = tmp_path / "mine.separatrix"
    student.draw()
    window.files.saver.save_to(path)
    student.wait()
    student.document.edit(Append([[9, 9]], 1), "Add Point")
    student.open("adding")
    student.show_me()
    asked.path, asked.answers = path, [Button.Save]
    window.commands["save"].trigger()
    refusal = QApplication.activeModalWidget()
    assert "is a project" in refusal.text()
    refusal.close()
    window.files.saver.before_discarding(lambda: None)
    student.wait()
    saved = load_project(path)
    assert saved.data.points.tolist() == [*POINTS, [9, 9]]
    assert saved.settings.value("l2") == 0.01
    student.document.edit(Append([[1, 1]], 1), "Add Point")
    student.player.leave()
    assert not window.isWindowModified()


def test_autosave_and_the_close_prompt_still_cover_the_users_work(student, window, monkeypatch):
    student.draw()
    student.open("solving")
    student.show_me()
    folder = recovery.recovery_folder()
    student.qtbot.waitUntil(lambda: any(folder.glob("*/*.separatrix")))
    assert load_project(next(folder.glob("*/*.separatrix"))).data.points.tolist() == POINTS
    monkeypatch.setattr(QMessageBox, "exec", lambda _: Button.Cancel)
    assert not window.close()
    assert student.panel.isVisible()


def test_a_lesson_alone_is_nothing_to_save_until_it_is_kept(student, window):
    student.open("adding")
    student.show_me()
    assert not window.isWindowModified()
    data = student.document.data
    window.commands["keep_lesson"].trigger()
    assert student.document.data is data
    assert not student.panel.isVisible()
    assert window.isWindowModified()
    assert not window.commands["keep_lesson"].isEnabled()


def test_opening_a_file_asks_about_the_users_work_and_ends_the_lesson(student, window, monkeypatch):
    answers = [Button.Discard, Button.Cancel]
    monkeypatch.setattr(QMessageBox, "exec", lambda _: answers.pop())
    student.draw()
    student.open("adding")
    for stays in (True, False):
        window.files.opener.open(FOLDER / "samples" / "iris.csv")
        student.wait()
        assert student.panel.isVisible() == stays
    assert len(student.document.data) == 150
    window.commands["undo"].trigger()
    assert student.document.data.points.tolist() == POINTS


@pytest.fixture
def as_on_a_mac():
    """There an ampersand gives a button no key."""
    qt_set_sequence_auto_mnemonic(False)
    yield
    qt_set_sequence_auto_mnemonic(sys.platform != "darwin")


def test_a_task_is_noticed_when_done_by_hand_and_by_keyboard(as_on_a_mac, student, window, qtbot):
    student.open("adding")
    player, panel = student.player, student.panel
    for _ in range(3):
        assert not player.status.holds
        qtbot.keyClick(window.canvas, Qt.Key.Key_Left)
        qtbot.keyClick(window.canvas, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: player.status.holds)
    assert "43 examples" in str(panel.page.task.outcome.text)
    qtbot.keyClick(window, Qt.Key.Key_PageDown)
    assert (player.index, len(student.document.data)) == (1, 40)
    qtbot.keyClick(window, Qt.Key.Key_PageUp)
    student.wait()
    assert (player.index, player.status.holds) == (0, True)
    assert "✓" in panel.steps.currentText()
    for key, points in ((Qt.Key.Key_R, 40), (Qt.Key.Key_S, 43)):
        qtbot.keyClick(window, key, Qt.KeyboardModifier.AltModifier)
        qtbot.waitUntil(lambda points=points: len(student.document.data) == points)


def test_a_steps_own_controls_work_in_presentation_mode(student, window):
    window.present(True)
    student.open("planes")
    assert not window.model_side.isVisible()
    student.panel.page.task.form.controls["plane"].setCurrentIndex(0)
    student.wait()
    assert student.player.status.holds
    student.player.go_to(1)
    student.panel.page.task.choices.activated.emit(1)
    student.wait()
    assert student.player.status.holds
    window.present(False)
    assert not window.data_side.isVisible()
    assert student.panel.page.task.request.font().pointSizeF() == window.font().pointSizeF()


def test_a_teachers_text_stays_text(student, window, monkeypatch, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(TEACHERS)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    window.commands["open_lesson"].trigger()
    student.wait()
    student.show_me()
    labels = [label for label in student.panel.findChildren(QLabel) if "<" in label.text()]
    assert len(labels) == 5
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    assert student.player.result.outcome == "5 points of <i>a, b & c {__class__.x"
    student.panel.next.click()
    student.show_me()
    assert "probe.x has no value" in window.toast.text()
    student.panel.next.click()
    assert not student.document.is_scratch


def test_a_bad_file_is_refused_and_changes_nothing(student, window, tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text(TEACHERS.replace("x^2", "x^"))
    student.draw()
    window.files.opener.open(path)
    student.wait()
    refusal = QApplication.activeModalWidget()
    assert "bad.toml cannot be played. Step 1: The formula" in refusal.text()
    refusal.close()
    assert np.array_equal(student.document.data.points, POINTS)


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        ("x^", "not LaTeX"),
        (r"\def\a{\a\a}\a", "macro"),
        (r"x \hspace{9999em} y", "too large"),
        (r"\text{分类}", "font lacks"),
        ("x" * 401, "longer than"),
    ],
)
def test_a_formula_that_cannot_be_shown_is_refused(qapp, latex, cause):
    with pytest.raises(InputError, match=cause):
        check_formula(latex)


def test_placing_the_probe_leaves_a_tasks_tab_open(student, window):
    student.open("solving", ("shows.solvers", 'shows.tabs = ["why"]\nshows.solvers'))
    student.document.in_gesture = True
    window.workspace.overlays.set_probe((1.0, 1.0))
    student.document.in_gesture = False
    assert student.player.arranger.state().inspector == "surface"


def test_a_lessons_tab_is_not_remembered_for_the_next_start(student, window, asked):
    student.open("solving")
    assert window.inspectors.open_key == "surface"
    assert window.close()
    assert not QSettings().value("window/inspector")


def test_no_line_begins_with_the_punctuation_after_a_formula(student, qtbot):
    student.open("adding", ('"Points."', "'Take $a$, then $b$. Or $c$.5 more.'"))
    (words,) = (each for each in student.panel.findChildren(QLabel) if "Take" in each.text())
    qtbot.waitUntil(lambda: "<img" in words.text())
    assert re.split("<img[^>]*>", words.text()) == ["Take ", " then ", " Or ", ".5 more."]
