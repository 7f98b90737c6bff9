"""What to try, the controls that it takes, and what came of it."""

from PySide6.QtWidgets import QPushButton

from engine.lessons.expressions import filled
from engine.lessons.lesson import Task
from engine.lessons.text import RichText, as_typed
from gui.lessons.player import Player
from gui.lessons.prose import Prose
from gui.panels.settings_form import SettingsForm
from gui.state.workspace import Workspace
from gui.widgets.card import AMBER, BLUE, GREEN, Card
from gui.widgets.controls import ChoiceBox, column, push_button, row
from gui.widgets.text import announce, bold_font, heading, label

_NO_LONGER = as_typed("The canvas does not show this result now. You keep your tick.")


def reset_button(player: Player) -> QPushButton:
    return push_button("&Reset", player.restart, "Put the canvas back. Your answers stay.", "R")


class TaskCard(Card):
    """What it says of the result is on show only while the task's conditions hold."""

    def __init__(self, workspace: Workspace, player: Player, task: Task) -> None:
        super().__init__(BLUE)
        self._player, self._task = player, task
        self._said: tuple[bool, RichText] | None = None
        self.state, self.watch = heading(""), label(wrap=True)
        self.watch.setFont(bold_font())
        self.request, self.outcome = Prose(workspace.worker, task.text), Prose(workspace.worker)
        self.hint, self._hint_card = Prose(workspace.worker), Card(AMBER)
        self._hint_card.setLayout(column(self.hint, margins=(10, 4, 4, 4)))
        self.choices = ChoiceBox("Data", "The data set on the canvas.", 30)
        self.choices.activated.connect(
            lambda index: player.arranger.show_data(player.step, task.choices[index])
        )
        self.form = SettingsForm(workspace.document, task.settings)
        self.show_me = push_button("&Show Me", player.solve, "Do this task for me.", "S")
        self.reset = reset_button(player)
        top = row((self.state, 1), self.show_me, self.reset)
        parts = top, self.request, self.choices, self.form, self.watch, self._hint_card
        self.setLayout(column(*parts, self.outcome, margins=(12, 6, 8, 8), spacing=7))
        self.show_me.setVisible(task.solution is not None)
        self.form.setVisible(bool(task.settings))
        self.watch.setVisible(bool(task.watch))

    def follow(self) -> bool:
        """Returns whether there is news, which should be scrolled into view."""
        player, task = self._player, self._task
        (holds, text), was_done = player.status, player.result.was_done
        name = player.arranger.data_name
        chosen = task.choices.index(name) if name in task.choices else None
        self.choices.offer(dict(enumerate(task.choices)), chosen)
        self.watch.setText(filled(task.watch, player.values))
        self.set_colour(GREEN if holds else BLUE)
        self.state.setText("✓ DONE" if holds else "✓ EARLIER" if was_done else "TRY IT")
        has_lapsed = was_done and player.values and not text
        self.outcome.set_text(text if holds else _NO_LONGER if has_lapsed else RichText())
        self.hint.set_text(RichText() if holds else text)
        self._hint_card.setVisible(bool(self.hint.text))
        before, self._said = self._said, (holds, self.hint.text)
        if is_news := before != self._said and bool(holds or text):
            announce(self, f"{'Done.' if holds else 'Hint:'} {text}")
        return is_news
