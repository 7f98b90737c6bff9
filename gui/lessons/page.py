"""One step as it is read: its text and formulas, then the task. A file's text is never markup."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QPalette
from PySide6.QtWidgets import QLabel, QPushButton, QVBoxLayout, QWidget

from engine.lessons.expressions import filled
from engine.lessons.lesson import CLASS_LIST, Passage
from gui.lessons.player import Player
from gui.panels.settings_form import SettingsForm
from gui.state.workspace import Workspace
from gui.widgets.card import Card
from gui.widgets.controls import Choice, described, row
from gui.widgets.formula import Formula
from gui.widgets.text import bold_font, heading, label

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
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 6, 10, 6)
        column.setSpacing(8)
        column.addWidget(_strong(step.title))
        for passage in step.passages:
            column.addWidget(self._shown(passage))
        self.task = Task(workspace, player) if step.task else None
        if self.task is not None:
            column.addSpacing(2)
            column.addWidget(self.task)
        column.addStretch(1)
        for credit in sorted({material.credit for material in step.setup.views} - {""}):
            column.addWidget(label(f"Data: {credit}", wrap=True, faint=True))

    def _shown(self, passage: Passage) -> QWidget:
        if not passage.is_formula:
            return _paragraph(passage.text)
        holder = QWidget()
        formula = Formula(self._workspace.worker, "Formula", [passage.text])
        # A long formula shrinks, and does not push the text out of sight.
        formula.setMinimumWidth(1)
        holder.setLayout(row((QWidget(), 1), formula, (QWidget(), 1)))
        return holder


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
        self.form = SettingsForm(workspace.document, (), settings)
        self.show_me = described(QPushButton("&Show Me"), "Show me", "Do this task for me.")
        self.reset = described(QPushButton("&Reset"), "Reset", "Put the step back as it began.")
        self.show_me.clicked.connect(player.solve)
        self.reset.clicked.connect(player.restart)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 6, 8, 8)
        column.setSpacing(7)
        column.addLayout(row((self.state, 1), self.show_me, self.reset))
        for widget in (self.request, self.choices, self.form, self.watch, self.outcome):
            column.addWidget(widget)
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
            said = f"Done. {self.outcome.text()}"
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, said))
