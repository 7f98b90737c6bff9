"""A student at the window, and small lessons that do not change when the course is rewritten."""

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from engine.data.edits import Append
from gui.lessons.panel import LessonPanel

POINTS = [[0.1, 0.2], [1.0, 0.5], [3.0, 3.0], [4.0, 2.5]]
_HEAD = """
format = "separatrix-lesson"
version = 2
title = "Trial"
data.blobs = { generator = "blobs", classes = 2, size = 40, noise = 0.9 }
data.iris.sample = "iris"
data.line.points = { A = [[-3, 0], [-2, 1], [-1, 0]], B = [[1, 0], [2, 1], [3, 0]] }
"""
LESSONS = {
    "adding": """
[[steps]]
title = "Add"
text = "Points."
task = "Add three."
until = ["change.points >= 3"]
done = "{points} examples"
hints = [{ when = ["change.points == 2"], text = "One more." }]
setup.settings.l2 = 1
solution.add.A = [[0, 0], [0, 1], [0, 2]]
[[steps]]
title = "Read"
text = "More."
""",
    "solving": """
shows.solvers = ["sgd"]
[[steps]]
title = "Step size"
text = "Slow."
task = "Converge."
controls = ["step"]
until = ["inspector.converged == 1"]
setup.settings = { solver = "batch", step = 0.02, iterations = 100 }
setup.inspector = "surface"
solution.settings.step = 2
[[steps]]
title = "More"
text = "Others."
shows.controls = ["solver", "l2"]
shows.tabs = ["training", "compare", "tune", "hand"]
""",
    "planes": """
[[steps]]
title = "Plane"
text = "Four features."
task = "Choose Fisher's plane."
controls = ["plane"]
until = ["settings.plane == 'fisher'"]
setup = { data = "iris", settings.plane = "columns" }
[[steps]]
title = "Data"
text = "Two sets."
task = "Switch."
choices = ["blobs", "line"]
until = ["data == 'line'"]
""",
    "asking": """
setup = { data = "line", settings = { algorithm = "knn", k = 1 } }
recap.points = ["**Near** points vote: $k$ of <i>them."]
[[steps]]
title = "Choose"
text = "First."
setup = { inspector = "why", probe = [-2, 0] }
task = "Go to k = 3."
controls = ["k"]
until = ["k == 3"]
[steps.question]
kind = "choice"
text = "With k = 5?"
hide = ["regions", "inspector", "score"]
experiment.settings.k = 5
choices = [
    { text = "All for A", when = ["probability.A == 1"], why = "Only {probability.A%}." },
    { text = "Most for A", when = ["probability.A < 1"], why = "Yes." },
]
[[steps]]
title = "Number"
text = "Second."
setup = { probe = [-2, 0], settings.k = 5 }
question = { kind = "number", text = "Share?", answer = "probability.A", percent = true }
[[steps]]
title = "Place"
text = "Third."
[steps.question]
kind = "place"
text = "Where is B?"
when = ["probe.class == 'B'"]
answer = [2, 0]
hints = [{ when = ["probe.x < 0"], text = "Go right." }]
[[steps]]
title = "Write"
text = "Fourth."
question = { kind = "written", text = "Why?" }
""",
}


class Student:
    def __init__(self, window, qtbot, folder):
        self.window, self.qtbot, self.document = window, qtbot, window.workspace.document
        self._folder = folder

    @property
    def player(self):
        return self.window.lessons_menu.player

    @property
    def panel(self):
        return self.window.findChild(LessonPanel)

    @property
    def question(self):
        return self.panel.page.question

    def open(self, name, change=("", "")):
        path = self._folder / f"{name}.toml"
        path.write_text(_HEAD + LESSONS[name].replace(*change), "utf-8")
        self.window.lessons_menu.open_lesson(path)
        assert self.window.property("busy")
        self.wait()

    def go_to(self, page):
        self.panel.steps.activated.emit(page)
        self.wait()

    def wait(self):
        window, worker = self.window, self.window.workspace.worker
        self.qtbot.settle(lambda: not (window.property("busy") or worker.chores or self._lags()))

    def _lags(self):
        if not self.document.is_scratch:
            return False
        self.player.look()
        return not self.player.is_settled

    def show_me(self):
        self.panel.page.task.show_me.click()
        self.wait()

    def answer(self):
        self.question.answer.click()
        self.wait()
        return str(self.question.feedback.text)

    def draw(self):
        self.document.edit(Append(POINTS, [0, 0, 1, 1]), "Add Points")
        self.wait()


@pytest.fixture
def student(window, qtbot, tmp_path):
    return Student(window, qtbot, tmp_path)


class Asked(list):
    """The questions that were put. They get the `answers` in turn, and file dialogs get `path`."""

    answers, path = (), ""


@pytest.fixture
def asked(monkeypatch):
    asked = Asked()
    monkeypatch.setattr(
        QMessageBox, "exec", lambda box: asked.append(box.text()) or asked.answers.pop(0)
    )
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(asked.path), ""))
    return asked
