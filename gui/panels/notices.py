"""What the user should know about the data and the fit, each with its remedy as a button."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from engine.core.wording import without_flags
from engine.data.blanks import blank_notices
from engine.data.notices import Notice, Remedy
from engine.data.spellings import spelling_notices
from gui.dialogs.class_order import OrderQuestion
from gui.state.workspace import Workspace
from gui.widgets.card import AMBER, Card
from gui.widgets.controls import column, discard, row
from gui.widgets.pace import PacedAfterFrame
from gui.widgets.text import button_text, label

_Action = tuple[str, Callable[[], object]]
_UNRANKED = Notice(
    "unknown-order", "This model needs the order of the classes.", Remedy("Give the order…")
)


def notice_card(text: str, *actions: _Action, closer: QWidget | None = None) -> QFrame:
    """With a `closer`, it is a flat card for the status bar."""
    card, words = Card(AMBER), label(text, wrap=True)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if closer is None:
        card.setLayout(layout := column(words, margins=(12, 6, 6, 6), spacing=6))
    else:
        card.setLayout(layout := row((words, 1), margins=(10, 0, 0, 0)))
    for title, run in actions:
        button = QPushButton(button_text(title))
        button.clicked.connect(lambda _checked=False, run=run: run())
        layout.addWidget(button, alignment=Qt.AlignmentFlag.AlignLeft)
    if closer is not None:
        layout.addWidget(closer)
    return card


class NoticePanel(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document, self._scheduler = workspace.document, workspace.scheduler
        self._slow_edits = workspace.slow_edits
        self.notices: tuple[Notice, ...] = ()
        self._cards: list[QFrame] = []
        self._column = column(spacing=6)
        self.setLayout(self._column)
        showing = PacedAfterFrame(self, self._show, 150)
        self._scheduler.outcome_changed.connect(showing.ask)
        self._document.changed.connect(showing.ask)
        self._order_question = OrderQuestion(workspace, self)
        self.hide()

    def _show(self) -> None:
        document, fit = self._document, self._scheduler.outcome.fit
        follows = self._scheduler.is_current or document.in_gesture
        of_fit = fit.notices if fit and follows else ()
        if self._order_question.is_needed:
            of_fit = (_UNRANKED,)
        of_data = *spelling_notices(document.data), *blank_notices(document.data)
        notices = (*of_fit, *of_data, *document.source.notices)
        notices = tuple(map(document.scope.vetted, notices))
        if notices == self.notices:
            return
        self.notices = notices
        discard(*self._cards)
        self._cards = [self._card(notice) for notice in notices]
        self.setVisible(bool(notices))
        self.changed.emit()

    def remedies(self, notice: Notice) -> list[_Action]:
        remedies = filter(None, (notice.remedy, notice.other_remedy))
        return [(remedy.label, partial(self._apply, remedy)) for remedy in remedies]

    def _card(self, notice: Notice) -> QFrame:
        card = notice_card(without_flags(notice.text), *self.remedies(notice))
        self._column.addWidget(card)
        return card

    def _apply(self, remedy: Remedy) -> None:
        if remedy is _UNRANKED.remedy:
            self._order_question.ask()
        elif remedy.edit is not None and not remedy.settings:
            self._slow_edits.make(remedy.edit, remedy.label)
        else:
            self._document.apply_remedy(remedy)
