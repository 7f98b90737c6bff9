"""A strip across the window that offers back the work that a crash left."""

from collections.abc import Callable

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtWidgets import QMainWindow, QStyle, QToolBar

from gui.files.recovery import Slot
from gui.widgets.controls import holder, push_button, row
from gui.widgets.text import ElidedLabel, label

Restore = Callable[[Slot, Callable[[], None]], None]


class RecoveryBar(QToolBar):
    """Offers the newest first. `restore` calls its second argument if it succeeds."""

    def __init__(self, window: QMainWindow, found: list[Slot], restore: Restore) -> None:
        super().__init__("Recovered work", window)
        self.setObjectName("recovery")
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self._found, self._restore = found, restore
        self._text, icon = ElidedLabel(), label()
        symbol = self.style().standardIcon(QStyle.StandardPixmap.SP_MessageBoxInformation)
        icon.setPixmap(symbol.pixmap(self.fontMetrics().height() * 3 // 2))
        buttons = (
            push_button("Restore", self._restore_newest, "Open the recovered work."),
            push_button("Discard", self._discard_newest, "Delete the recovered work for good."),
            push_button("Later", self.put_off, "Offer it again at the next start."),
        )
        self.buttons = {button.text(): button for button in buttons}
        self.addWidget(
            holder(row(icon, (self._text, 1), *buttons, margins=(8, 4, 8, 4), spacing=6))
        )
        window.addToolBarBreak(Qt.ToolBarArea.TopToolBarArea)
        window.addToolBar(self)
        self._show_newest()

    def put_off(self) -> None:
        while self._found:
            self._found.pop().release()
        self.hide()

    def _restore_newest(self) -> None:
        work = self._found[-1]

        def restored() -> None:
            if work in self._found:
                self._found.remove(work)
            self._show_newest()

        self._restore(work, restored)

    def _discard_newest(self) -> None:
        self._found.pop().discard()
        self._show_newest()

    def _show_newest(self) -> None:
        self.setVisible(bool(self._found))
        if self._found:
            moment = QDateTime.fromSecsSinceEpoch(int(self._found[-1].saved_at))
            when = moment.toString("d MMMM 'at' HH:mm")
            text = f"Separatrix stopped with unsaved work, last changed on {when}."
            if older := len(self._found) - 1:
                text += f" Older work is waiting too ({older})."
            self._text.setText(text)
