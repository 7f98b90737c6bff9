"""One step as it is read: its text, its question and its task. Or the recap."""

from PySide6.QtWidgets import QLabel, QWidget

from gui.lessons.homework import Homework
from gui.lessons.player import Player
from gui.lessons.prose import Prose
from gui.lessons.question_card import QuestionCard
from gui.lessons.task_card import TaskCard
from gui.state.workspace import Workspace
from gui.widgets.card import AMBER, Card
from gui.widgets.controls import column, push_button, row
from gui.widgets.text import bold_font, heading, label


def _strong(text: str) -> QLabel:
    widget = label(text, wrap=True)
    widget.setFont(bold_font())
    return widget


def _mistake(text: str) -> Card:
    card, words = Card(AMBER), label(f"This step has a mistake. {text}", wrap=True)
    card.setLayout(column(words, margins=(10, 4, 4, 4)))
    return card


class StepPage(QWidget):
    """`spoken` is for screen readers."""

    def __init__(self, workspace: Workspace, player: Player, homework: Homework) -> None:
        super().__init__()
        self._player, self._homework = player, homework
        self.question: QuestionCard | None = None
        self.task: TaskCard | None = None
        self._column = column(margins=(12, 6, 10, 6), spacing=8)
        self.setLayout(self._column)
        (self._add_recap if player.is_at_recap else self._add_step)(workspace)
        self.follow()

    def _add(self, *parts: QWidget | None) -> None:
        for part in filter(None, parts):
            self._column.addWidget(part)

    def _add_step(self, workspace: Workspace) -> None:
        player, step = self._player, self._player.step
        self.question = QuestionCard(workspace, player, step.question) if step.question else None
        self.task = TaskCard(workspace, player, step.task) if step.task else None
        cards = (self.question, self.task) if step.asks_first else (self.task, self.question)
        self._add(_strong(step.title), *map(_mistake, step.mistakes))
        self._add(Prose(workspace.worker, step.text), *cards)
        self._column.addStretch(1)
        for credit in player.lesson.credits(step):
            self._add(label(credit, wrap=True, faint=True))
        asked = step.question or step.task
        self.spoken = f"{step.title}\n{step.text}\n{asked.text if asked else ''}"

    def _add_recap(self, workspace: Workspace) -> None:
        lesson, results = self._player.lesson, [work.result for work in self._player.works]
        self._add(_strong("Recap"), Prose(workspace.worker, lesson.recap))
        self._column.addSpacing(6)
        self._add(heading("How you did"), label(lesson.score(results), wrap=True))
        self.export = push_button(
            "Export Report…",
            self._homework.export_report,
            "Write your answers and figures into one web page, to hand in or to print.",
        )
        save = push_button(
            "Save Work…",
            self._homework.save_as,
            "Save your answers and canvases as a file that opens on any computer.",
        )
        self._column.addLayout(row(self.export, save, None))
        for number, (step, result) in enumerate(zip(lesson.steps, results, strict=True), 1):
            title = label(f"{number}. {step.title}{' ✓' * step.is_complete(result)}", wrap=True)
            summary = label(step.summary(result), wrap=True, faint=True)
            self._column.addLayout(column(title, summary, spacing=0))
        self._column.addStretch(1)
        self.spoken = f"Recap\n{lesson.recap}\n{lesson.score(results)}"

    def follow(self) -> list[QWidget]:
        """Returns what has news, with the most important last."""
        player, news = self._player, list[QWidget]()
        has_verdict = self.question is not None and self.question.follow()
        if self.task is not None:
            self.task.setVisible(player.step.has_open_task(player.result))
            if (self.task.follow() or has_verdict) and not self.task.isHidden():
                news += [self.task, self.task.outcome, self.task.hint]
        if self.question is not None and has_verdict:
            news += [self.question.answer, self.question.feedback]
        return news
