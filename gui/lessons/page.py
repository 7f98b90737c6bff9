"""One step as it is read: its text and formulas, then the task. A file's text is never markup."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QWidget

from engine.lessons.expressions import filled
from engine.lessons.lesson import CLASS_LIST, Passage
from gui.lessons.player import Player
from gui.panels.settings_form import SettingsForm
from gui.state.workspace import Workspace
from gui.widgets.card import Card
from gui.widgets.controls import Choice, column, holder, push_button, row
from gui.widgets.formula import Formula
from gui.widgets.text import announce, bold_font, heading, label

_Role = QPalette.ColorRole
_BLUE, _GREEN = "#3d6fd1", "#009e73"


def _strong(text: str) -> QLabel:
    widget = label(text, wrap=True)
    widget.setFont(bold_font())
    return widget


def _paragraph(text: str) -> QLabel:
    widget = label(text, wrap=True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return widget


class Page(QWidget):
    def __init__(self, workspace: Workspace, player: Player) -> None:
        super().__init__()
        self._workspace, step = workspace, player.step
        parts = _strong(step.title), *map(self._shown, step.passages)
        layout = column(*parts, margins=(12, 6, 10, 6), spacing=8)
        self.setLayout(layout)
        self.task = Task(workspace, player) if step.task else None
        if self.task is not None:
            layout.addSpacing(2)
            layout.addWidget(self.task)
        layout.addStretch(1)
        for credit in sorted({material.credit for material in step.setup.views} - {""}):
            layout.addWidget(label(f"Data: {credit}", wrap=True, faint=True))

    def _shown(self, passage: Passage) -> QWidget:
        if not passage.is_formula:
            return _paragraph(passage.text)
        formula = Formula(self._workspace.worker, "Formula", [passage.text])
        # A long formula shrinks, and does not push the text out of sight.
        formula.setMinimumWidth(1)
        return holder(row((QWidget(), 1), formula, (QWidget(), 1)))


class Task(Card):
    """What to try, the controls that it takes, and what came of it."""

    def __init__(self, workspace: Workspace, player: Player) -> None:
        super().__init__(_BLUE)
        self._player, step = player, player.step
        self._was_done: bool | None = None
        self.state = heading("")
        self.request, self.watch, self.outcome = _paragraph(step.task), _strong(""), _paragraph("")
        self.choices = Choice("Data", "The data set on the canvas.", 30)
        self.choices.activated.connect(lambda index: player.choose(step.choices[index]))
        settings = [name for name in step.controls if name != CLASS_LIST]
        self.form = SettingsForm(workspace.document, settings)
        self.show_me = push_button("&Show Me", player.solve, "Do this task for me.")
        self.reset = push_button("&Reset", player.restart, "Put the step back as it began.")
        top = row((self.state, 1), self.show_me, self.reset)
        parts = top, self.request, self.choices, self.form, self.watch, self.outcome
        self.setLayout(column(*parts, margins=(12, 6, 8, 8), spacing=7))
        self.show_me.setVisible(step.solution is not None)
        self.form.setVisible(bool(settings))
        self.watch.setVisible(bool(step.watch))
        player.progressed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        player, step = self._player, self._player.step
        names = dict(enumerate(material.name for material in step.choices))
        chosen = next((n for n, own in enumerate(step.choices) if own is player.material), None)
        self.choices.offer(names, chosen)
        self.watch.setText(filled(step.watch, player.values))
        self.outcome.setText(player.outcomes[player.index] if player.is_done else "")
        self.outcome.setVisible(bool(self.outcome.text()))
        if player.is_done != self._was_done:
            self._was_done = player.is_done
            self._restyle(player.is_done)

    def _restyle(self, is_done: bool) -> None:
        self.set_colour(_GREEN if is_done else _BLUE)
        self.state.setText("✓ DONE" if is_done else "TRY IT")
        self.request.setForegroundRole(_Role.PlaceholderText if is_done else _Role.WindowText)
        if is_done:
            announce(self, f"Done. {self.outcome.text()}")
