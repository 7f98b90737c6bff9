"""Work that is kept, saved and reported; steps added from the canvas; notes; `check`."""

import io
from html.parser import HTMLParser

import pytest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QPlainTextEdit

from engine.data.edits import Append, SetClasses
from engine.data.styles import styled
from engine.files.project import load_project
from engine.lessons.work_file import load_work
from gui.core.storage import progress_file
from gui.lessons.reading import VENUE
from gui.shell.check import run_check
from tests.gui.lessons.conftest import _HEAD, LESSONS

Button = QMessageBox.StandardButton
MARKUP = '<script>alert("&amp;")</script><img src="https://example.org/a.png"> $x_$'


def write(student, text):
    student.go_to(3)
    student.question.field.editor.setPlainText(text)


def open_file(student, path):
    student.window.files.opener.open(path)
    student.wait()


def test_saved_work_reopens_without_its_lesson_and_is_not_lost(student, window, asked, tmp_path):
    student.draw()
    student.open("asking")
    write(student, "Because.")
    student.document.edit(Append([[7, 7]], 1), "Add Point")
    asked.path = path = tmp_path / "mine.separatrix"
    window.commands["save"].trigger()
    student.wait()
    student.panel.leave.click()
    (tmp_path / "asking.toml").unlink()
    progress = progress_file().read_bytes()

    open_file(student, path)
    assert student.question.field.editor.toPlainText() == "Because."
    assert student.document.data.points[-1].tolist() == [7, 7]
    for page in (0, 1, 4):
        student.go_to(page)
    assert (window.windowTitle().startswith(path.name), window.isWindowModified()) == (True, False)
    write(student, "No.")
    asked.answers = [Button.Cancel] * 4 + [Button.Discard, Button.Save]
    for way_out in (student.panel.leave.click, window.close, window.files.opener.new):
        way_out()
    next(iter(window.lessons_menu.entries.values())).trigger()
    assert (len(asked), student.player.result.written) == (4, "No.")
    open_file(student, path)
    assert student.player.result.written == "Because."
    write(student, "Yes.")
    student.panel.leave.click()
    student.wait()
    assert load_work(path, VENUE).works[3].result.written == "Yes."
    assert (len(student.document.data), window.isWindowModified()) == (4, True)
    assert progress_file().read_bytes() == progress


@pytest.mark.parametrize("has_file", [False, True])
def test_canvases_outlast_a_run_that_ends_without_a_question(student, qtbot, tmp_path, has_file):
    student.open("adding")
    path = tmp_path / ("mine.separatrix" if has_file else "adding.toml")
    if has_file:
        student.window.lessons_menu.homework.save_to(path)
        student.wait()
        open_file(student, path)
    student.document.edit(Append([[7, 7]], 1), "Add Point")
    student.window.files.close(keep_work=True)
    student.window = later = type(student.window)()
    student.document = later.workspace.document
    open_file(student, path)
    assert student.document.data.points[-1].tolist() == [7, 7]
    assert later.isWindowModified() == has_file
    later.files.close()
    later.deleteLater()


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.words = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.words += data


def export(student, name):
    student.window.commands["export_report"].trigger()
    dialog = QApplication.activeModalWidget()
    offered = dialog.textValue()
    dialog.setTextValue(name)
    dialog.accept()
    return offered


def test_a_report_has_the_work_as_text_and_can_be_cancelled(student, window, asked, tmp_path):
    student.open("asking", ('controls = ["k"]', "solution.settings.k = 3"))
    assert not window.commands["regions"].isEnabled()
    for choice in (0, 1):
        student.question.field.options[choice].button.click()
        student.answer()
    window.commands.refresh()
    assert window.commands["regions"].isEnabled()
    student.show_me()
    write(student, MARKUP)
    student.document.edit(SetClasses(styled([MARKUP, "B"])), "Rename")
    asked.path = path = tmp_path / "report.html"
    export(student, "<b>Zoë</b>")
    window.status.cancel.clicked.emit()
    student.wait()
    assert not path.exists()
    assert export(student, "<b>Zoë</b>") == "<b>Zoë</b>"
    student.wait()
    page = Page(path)
    for words in (MARKUP, "<b>Zoë</b>", "First try: All for A ✗", "Done with Show Me.", "<i>them"):
        assert words in page.words
    assert not {tag for tag, _ in page.tags} & {"script", "a", "link", "i"}
    images = [own for tag, own in page.tags if tag == "img"]
    assert all(own["src"].startswith("data:image/") for own in images)
    assert sum(own["alt"].startswith("The canvas") for own in images) == 4
    assert "k" in [own["alt"] for own in images]


def test_a_canvas_becomes_a_step_with_its_tab(student, window, blobs, settle, tmp_path):
    window.inspectors.open_tab("training").configure(race=True, step=2)
    settle()
    window.commands["add_step"].trigger()
    dialog = QApplication.activeModalWidget()
    dialog.title.setText("A race")
    dialog.add_to(path := tmp_path / "new.toml")
    student.wait()
    view = blobs.view
    open_file(student, path)
    options = window.inspectors.inspector.chosen_options()
    assert (student.player.step.title, options["race"], options["step"]) == ("A race", True, 2)
    assert (blobs.is_scratch, blobs.view) == (True, view)


def test_a_note_is_saved_and_shown_as_text(student, window, tmp_path):
    window.commands["note"].trigger()
    dialog = QApplication.activeModalWidget()
    dialog.findChild(QPlainTextEdit).setPlainText(MARKUP)
    dialog.accept()
    assert window.isWindowModified()
    student.draw()
    window.files.saver.save_to(path := tmp_path / "noted.separatrix")
    student.wait()
    assert load_project(path).note == MARKUP
    window.files.opener.new()
    note = window.files.note
    assert not note.bar.isVisible()
    open_file(student, path)
    assert (note.bar.isVisible(), note.reader.toPlainText()) == (True, MARKUP)
    assert QApplication.activeModalWidget() is None


def test_version_1_opens_with_a_misspelt_reading_and_fails_its_check(student, tmp_path):
    path, out = tmp_path / "old.toml", io.StringIO()
    source = _HEAD + LESSONS["solving"].replace("step = 2", "solver = 'newton'")
    path.write_text(source)
    assert run_check(path, out) == 0
    path.write_text(source.replace("version = 2", "version = 1").replace("converged", "convergd"))
    assert run_check(path, out) == 1
    assert (
        "Step 1, “Step size”: There is no reading of “surface” named “convergd”" in out.getvalue()
    )
    open_file(student, path)
    assert "Step 1" in student.window.toast.text()
    assert any("convergd" in each.text() for each in student.panel.findChildren(QLabel))
