"""A step's question, the way to answer it, and the verdict."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from engine.core.errors import InputError
from engine.core.keys import ENTER
from engine.lessons.questions import ChoiceQuestion, NumberQuestion, PlaceQuestion, StepQuestion
from engine.lessons.text import RichText, as_typed
from engine.lessons.work import Answer, StepResult
from gui.core.style import with_growing_marks
from gui.lessons.player import Player
from gui.lessons.prose import Prose
from gui.lessons.task_card import reset_button
from gui.state.workspace import Workspace
from gui.widgets.card import AMBER, BLUE, GREEN, Card
from gui.widgets.controls import (
    DELETE_KEYS,
    ENTER_KEYS,
    KeysKept,
    column,
    described,
    push_button,
    row,
)
from gui.widgets.text import announce, heading, label


class _AnswerField(QWidget):
    """Where one kind of answer is given. Enter commits to it."""

    def __init__(self, commit: Callable[[], object]) -> None:
        super().__init__()
        self._commit = commit

    def value(self) -> Answer:
        raise NotImplementedError

    def show_result(self, result: StepResult) -> None:
        """Called at first, and after each try."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._commit()
        else:
            super().keyPressEvent(event)


class _Option(QWidget):
    """A radio button's own text can neither wrap nor hold a formula."""

    def __init__(self, workspace: Workspace, text: RichText) -> None:
        super().__init__()
        # The space makes the button as high as a line of text.
        self.button, self.mark = with_growing_marks(QRadioButton(" ")), label()
        self.button.setAccessibleName(str(text))
        words = Prose(workspace.worker, text, is_selectable=False)
        layout = row(self.button, (words, 1), self.mark, margins=(0, 2, 0, 2), spacing=0)
        self.setLayout(layout)
        for part in (self.button, self.mark):
            layout.setAlignment(part, Qt.AlignmentFlag.AlignTop)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.button.setFocus()
        self.button.click()


class _ChoiceAnswer(_AnswerField):
    def __init__(
        self, commit: Callable[[], object], workspace: Workspace, question: ChoiceQuestion
    ) -> None:
        super().__init__(commit)
        self.options = [_Option(workspace, choice.text) for choice in question.choices]
        self._group = QButtonGroup(self)
        for index, option in enumerate(self.options):
            self._group.addButton(option.button, index)
        self.setLayout(column(*self.options, spacing=0))

    def value(self) -> Answer:
        return self._group.checkedId()

    def show_result(self, result: StepResult) -> None:
        marks = {
            each.answer: {True: "✓", False: "✗", None: ""}[each.is_right] for each in result.tries
        }
        for index, option in enumerate(self.options):
            option.mark.setText(marks.get(index, ""))
            option.button.setChecked(bool(result.tries) and result.tries[-1].answer == index)
            if result.is_answered:
                option.button.setEnabled(False)
                option.setVisible(index in marks)


class _NumberAnswer(_AnswerField):
    def __init__(self, commit: Callable[[], object], question: NumberQuestion) -> None:
        super().__init__(commit)
        self.line = described(QLineEdit(maxLength=40), "Your answer", "Type a number.")
        self.line.setPlaceholderText("Type a percentage" if question.is_share else "Type a number")
        self.setLayout(row(self.line))
        self.setFocusProxy(self.line)

    def value(self) -> Answer:
        return self.line.text().strip()

    def show_result(self, result: StepResult) -> None:
        self.line.setReadOnly(result.is_answered)
        if result.tries:
            self.line.setText(str(result.tries[-1].answer))
            if not result.is_answered:
                self.line.selectAll()


class _PlaceAnswer(_AnswerField):
    def __init__(self, commit: Callable[[], object], workspace: Workspace) -> None:
        super().__init__(commit)
        self._overlays = workspace.overlays
        how = f"Click the canvas, or use the arrow keys and {ENTER} there. Then press Answer."
        self.setLayout(row(label(how, wrap=True, faint=True)))

    def value(self) -> Answer:
        return self._overlays.probe or ""

    def show_result(self, result: StepResult) -> None:
        if result.is_answered:
            self.hide()


class _Editor(QPlainTextEdit):
    def sizeHint(self) -> QSize:
        return QSize(100, 7 * self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class _WrittenAnswer(_AnswerField):
    """It is kept as it is typed, and can be changed at any time."""

    def __init__(self, commit: Callable[[], object], player: Player) -> None:
        super().__init__(commit)
        self.editor = described(_Editor(), "Your answer", "It is kept, and not marked.")
        self.editor.setPlainText(player.result.written)
        # Ctrl+Backspace deletes a word here, and not all the points.
        KeysKept(self.editor, lambda event: event.key() in DELETE_KEYS)
        self.editor.setTabChangesFocus(True)
        self.editor.setPlaceholderText("Write in your own words.")
        self.editor.textChanged.connect(lambda: player.write(self.editor.toPlainText()))
        self.setLayout(row(self.editor))
        self.setFocusProxy(self.editor)

    def value(self) -> Answer:
        return self.editor.toPlainText().strip()


def _field_for(
    question: StepQuestion, workspace: Workspace, player: Player, commit: Callable[[], object]
) -> _AnswerField:
    if isinstance(question, ChoiceQuestion):
        return _ChoiceAnswer(commit, workspace, question)
    if isinstance(question, NumberQuestion):
        return _NumberAnswer(commit, question)
    if isinstance(question, PlaceQuestion):
        return _PlaceAnswer(commit, workspace)
    return _WrittenAnswer(commit, player)


class QuestionCard(Card):
    def __init__(self, workspace: Workspace, player: Player, question: StepQuestion) -> None:
        super().__init__(BLUE)
        self._player, self._question = player, question
        self._tries: object = None
        self.state, self.feedback = heading(""), Prose(workspace.worker)
        self.field = _field_for(question, workspace, player, self._commit)
        self.answer = push_button(
            "&Answer", self._commit, "Give this answer, and see the result.", "A"
        )
        self.show_answer = push_button(
            "&Show Answer", player.show_answer, "Stop trying, and see the right answer.", "S"
        )
        self.reset = reset_button(player)
        top = row((self.state, 1), self.reset)
        parts = top, Prose(workspace.worker, question.text), self.field, self.feedback
        buttons = row(self.answer, self.show_answer, None)
        self.setLayout(column(*parts, buttons, margins=(12, 8, 8, 8), spacing=7))

    def _commit(self) -> None:
        try:
            self._player.answer(self.field.value())
        except InputError as error:
            self.feedback.set_text(as_typed(str(error)))
            announce(self, str(error))

    def follow(self) -> bool:
        """Returns whether there is a new verdict, which should be scrolled into view."""
        result = self._player.result
        if result.tries == self._tries:
            return False
        is_first, self._tries = self._tries is None, result.tries
        state, colour, feedback = self._verdict(result)
        self.state.setText(state.upper())
        self.set_colour(colour)
        self.feedback.set_text(feedback)
        self.field.show_result(result)
        self.reset.setHidden(self._player.step.has_open_task(result))
        self.answer.setHidden(result.is_answered)
        was_wrong = any(each.is_right is False for each in result.tries)
        self.show_answer.setVisible(was_wrong and not result.is_answered)
        if is_news := not (is_first or self._player.is_judging):
            announce(self, f"{state}. {feedback}")
        return is_news

    def _verdict(self, result: StepResult) -> tuple[str, str, RichText]:
        if not result.tries:
            return "Question", BLUE, RichText()
        if (last := result.tries[-1]).values is None:
            return "Working…", BLUE, RichText()
        is_right, feedback = self._question.judge(last.answer, last.values)
        if last.was_shown:
            return "The answer", BLUE, feedback
        if is_right is False:
            return "✗ Not right", AMBER, feedback + as_typed("Try again.")
        return "✓ Right" if is_right else "✓ Answer kept", GREEN, feedback
