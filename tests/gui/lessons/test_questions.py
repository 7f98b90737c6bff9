"""Questions, hints, what a lesson hides, and what it remembers, in the real window."""

import pytest
from PySide6.QtCore import QLockFile, Qt
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QPushButton

from engine.data.edits import Append
from engine.lessons.catalogue import built_in_lessons
from engine.lessons.progress import outline, read_progress
from engine.lessons.schema import read_toml
from engine.lessons.work import StepResult, Try, work_from_json, work_to_json
from engine.settings.scope import Scope
from gui.core.storage import progress_file
from gui.lessons.saved_progress import SavedProgress
from gui.panels.score import ScorePanel

Key = Qt.Key


def shown_controls(window):
    return {name for name, each in window.model_side.model.controls.items() if each.isVisible()}


def test_a_choice_is_asked_before_it_is_shown_and_then_comes_the_task(student, window):
    student.open("asking")
    card, document = student.question, student.document
    assert window.inspectors.open_tab("why") is None
    assert not document.view.display.shows_model
    assert not window.model_side.score.isVisible()
    assert "k" not in shown_controls(window)
    assert student.answer() == "Choose an answer first."
    card.field.options[0].button.click()
    assert student.answer() == student.answer() == "Only 60.0%.\nTry again."
    assert (document.settings.value("k"), window.inspectors.open_key) == (5, "why")
    assert document.view.display.regions
    assert window.model_side.score.isVisible()
    assert not student.panel.page.task.isVisible()
    # A second try is judged by the experiment, and not by what the student did meanwhile.
    document.change_settings({"k": 3})
    student.wait()
    card.field.options[1].button.click()
    card.answer.click()
    document.change_settings({"k": 1})
    student.wait()
    assert [each.is_right for each in student.player.result.tries] == [False, True]
    assert not student.player.result.was_done
    document.change_settings({"k": 3})
    student.wait()
    assert student.panel.page.task.isVisible()
    assert student.panel.steps.currentText() == "1 ✓ Choose"


def test_a_number_a_place_and_a_written_answer_by_keyboard(student, window, qtbot):
    def type_in(text):
        qtbot.keyClicks(window.focusWidget(), text)

    student.open("asking")
    student.go_to(1)
    type_in("many")
    assert "not a number" in student.answer()
    student.question.field.line.setText("40 %")
    assert student.answer().startswith("40.0% is too low")
    student.question.show_answer.click()
    student.wait()
    assert student.question.field.line.text() == "60%"
    student.go_to(2)
    window.commands["tool_point"].trigger()
    assert "No place was marked" in student.answer()
    for keys, feedback in (([Key.Key_Left], "Go right.\nTry again."), ([Key.Key_Right] * 6, "")):
        for key in (*keys, Key.Key_Return):
            qtbot.keyClick(window.canvas, key)
        assert student.answer() == feedback
    assert len(student.document.data) == 6
    student.go_to(3)
    type_in("<b>2 is sure")
    qtbot.keyClick(window.focusWidget(), Key.Key_Backspace, Qt.KeyboardModifier.ControlModifier)
    assert (student.player.result.written, len(student.document.data)) == ("<b>2 is ", 6)
    qtbot.keyClick(window.focusWidget(), Key.Key_PageDown)

    def recap():
        return "\n".join(label.text() for label in student.panel.page.findChildren(QLabel))

    qtbot.waitUntil(lambda: '<img src="data:' in recap())
    for words in ("<b>Near</b>", "&lt;i&gt;them", "first try: 0 of 3", "was shown", "at try 2"):
        assert words in recap()
    assert "4. Write ✓\nAnswer written." in recap()


def test_a_result_is_stated_only_while_it_holds(student):
    student.open("adding")
    card, history = student.panel.page.task, student.document.history
    said = []
    for change in [lambda: student.document.edit(Append([[0, 0]], 0), "")] * 4 + [history.undo] * 3:
        change()
        student.wait()
        said.append(str(card.hint.text + card.outcome.text)[:11])
    up = ["", "One more.", "43 examples", "44 examples"]
    assert said == [*up, "43 examples", "One more.", "The canvas "]
    result = student.player.result
    assert (result.was_done, result.was_helped, result.holds) == (True, False, False)


def test_a_lesson_hides_what_it_has_not_introduced_and_strands_nobody(student, window, qtbot):
    everything = shown_controls(window), window.inspectors.count()
    student.open("solving")
    assert shown_controls(window) == {"algorithm", "step"}
    assert set(window.inspectors.inspector.race.runs) == {"batch", "sgd"}
    assert window.inspectors.open_tab("scores") is None
    window.commands.refresh()
    assert not window.commands["algorithm_knn"].isEnabled()
    notices = window.model_side.notices
    qtbot.waitUntil(lambda: bool(notices.notices))
    assert not [button for button in notices.findChildren(QPushButton) if button.isVisible()]
    for change, words in (
        (lambda: window.inspectors.set_folded(True), "needs the tab"),
        (lambda: student.document.change_settings({"solver": "newton"}), "Press Reset"),
    ):
        change()
        student.wait()
        assert words in str(student.panel.page.task.hint.text)
    student.go_to(1)
    assert shown_controls(window) == {"algorithm", "solver", "l2"}
    solvers = window.model_side.model.controls["solver"]
    offered = [solvers.itemData(n) for n in range(4) if not solvers.view().isRowHidden(n)]
    assert offered == ["newton", "batch", "sgd"]
    student.player.leave()
    assert (shown_controls(window), window.inspectors.count()) == everything


@pytest.mark.parametrize(
    ("tab", "options"),
    [
        ("training", {"step": 2, "race": True}),
        ("hand", {"angle": 30.0, "through": (1.0, 0.0)}),
        ("tune", {"fold": 1}),
        ("compare", {"pins": [{"l2": 3.0}], "bayes": False}),
    ],
)
def test_back_and_next_keep_a_step_and_so_does_its_json(student, window, tab, options):
    student.open("solving")
    student.go_to(1)
    student.draw()
    student.document.change_settings({"l2": 0.5})
    window.canvas.zoom(2)
    window.workspace.overlays.set_probe((1.0, 2.0))
    window.inspectors.open_tab(tab).configure(**options)
    student.wait()

    def on_show():
        state, readings = student.player.arranger.state(), window.inspectors.inspector.readings()
        return (
            vars(state)
            | {"options": list(state.options)}
            | {"data": state.data.points.tolist(), "readings": readings}
        )

    left = on_show()
    left["readings"] = pytest.approx(left["readings"])
    student.go_to(0)
    assert (len(student.document.data), student.document.pins) == (40, ())
    student.go_to(1)
    assert on_show() == left
    works = [work_from_json(work_to_json(work)) for work in student.player.works]
    student.player.start_again()
    student.player.start(student.player.lesson, 1, works)
    student.wait()
    assert on_show() == left


def test_progress_outlasts_the_window_but_not_a_changed_question(student, window):
    student.open("asking")
    student.go_to(1)
    student.question.field.line.setText("0,6")
    student.answer()
    window.hide()
    (stored,) = read_progress(progress_file()).values()
    assert stored.steps[stored.at].tries[0].is_right
    window.show()
    student.player.leave()
    student.open("asking", ("Second.", "Reworded."))
    assert student.question.state.text() == "✓ RIGHT"
    student.open("asking", ("settings.k = 5 }", "settings.k = 3 }"))
    assert not student.player.works[1].result.tries
    student.panel.again.click()
    QApplication.activeModalWidget().buttons()[0].click()
    student.player.leave()
    (stored,) = read_progress(progress_file()).values()
    assert len(stored.steps) == 1


def test_the_menu_ticks_what_any_window_has_done(window, qtbot):
    menu, paths = window.lessons_menu, list(built_in_lessons())
    done = StepResult(True, (Try("1", {}, True),), was_done=True)
    other = SavedProgress(window, pytest.fail)
    for progress, path, count in ((other, paths[0], 99), (menu.progress, paths[1], 2)):
        for step in outline(read_toml(path))[:count]:
            progress.note(path, step.key, done)
    progress_file().parent.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(f"{progress_file()}.lock")
    assert lock.tryLock(0)
    other.write()
    assert not progress_file().exists()
    lock.unlock()
    other.write()
    menu.aboutToShow.emit()
    first, second, third = (menu.entries[path].text() for path in paths[:3])
    assert (first[-1], "(2 of" in second, "(" in third) == ("✓", True, False)


@pytest.mark.parametrize(("content", "said"), [(b"{oh", "damaged"), (b'{"version": 9}', "newer")])
def test_a_progress_file_that_cannot_be_read_is_kept(student, messages_of, content, said, asked):
    progress_file().parent.mkdir(parents=True, exist_ok=True)
    progress_file().write_bytes(content)
    student.open("adding")
    student.show_me()
    asked.answers = [QMessageBox.StandardButton.Discard]
    student.open("adding")
    assert len(asked) == (said == "newer")
    assert student.player.result.was_done
    assert said in " ".join(messages_of)
    assert content in [path.read_bytes() for path in progress_file().parent.glob("progress*")]


@pytest.fixture
def messages_of(student):
    said = []
    student.document.message.connect(said.append)
    return said


def test_a_step_can_hide_the_score_while_its_task_is_open(student, window):
    student.open("adding", ("setup.settings.l2 = 1", "setup.hide = ['score', 'rings']"))
    score = window.findChild(ScorePanel)
    student.show_me()
    assert not score.isVisible()
    student.go_to(1)
    assert score.isVisible()


def test_no_notice_has_a_button_that_does_the_task(student, window, qtbot):
    notices = window.model_side.notices
    window.lessons_menu.open_lesson(next(p for p in built_in_lessons() if "neighb" in p.stem), 5)
    student.wait()
    qtbot.waitUntil(lambda: [each.kind for each in notices.notices] == ["uneven-scales"])
    assert not notices.remedies(notices.notices[0])
    student.document.set_scope(Scope())
    student.document.change_settings({"k": 7})
    qtbot.waitUntil(lambda: any(map(notices.remedies, notices.notices)))
