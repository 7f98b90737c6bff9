"""Says what code a file has named, or what was stopped, and offers to run it."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from engine.settings.code import Reference, revision
from gui.panels.notices import notice_card
from gui.state.workspace import Workspace
from gui.widgets.controls import column, discard


class CodeOffers(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._own_code, self._column = workspace.own_code, column()
        self._cards: dict[tuple[str, bool], QFrame] = {}
        self.setLayout(self._column)
        self.hide()
        workspace.document.changed.connect(self._follow)
        workspace.document.pins_changed.connect(self._follow)

    def _follow(self) -> None:
        offers = [(code, revision(code) < 0) for code in self._own_code.waiting]
        if offers == list(self._cards):
            return
        discard(*self._cards.values())
        self._cards = {offer: self._card(*offer) for offer in offers}
        self.setVisible(bool(offers))

    def _card(self, code: str, was_stopped: bool) -> QFrame:
        reference = Reference.parse(code)
        if was_stopped:
            text, verb = f"{reference.title} was stopped.", "Run It Again"
        else:
            # All of a long path must show, so it may break at any separator.
            place = reference.place.translate({ord(c): c + "\u200b" for c in "/\\._-"})
            text = f"This work names the code {reference.name} in {place}. "
            text, verb = text + "Run it only if you trust it.", "Run It"
        card = notice_card(text, (verb, partial(self._own_code.run, code)))
        self._column.addWidget(card)
        return card
