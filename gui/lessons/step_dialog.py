"""Add This Canvas as a Step: asks for the step's words, and for the lesson file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from engine.core.errors import InputError
from engine.lessons.authoring import NewStep, add_step
from engine.lessons.catalogue import LESSON_SUFFIX
from gui.canvas.canvas import Canvas
from gui.files.prompts import path_to_open, path_to_write, warn
from gui.files.recent import remember
from gui.inspectors.area import InspectorArea
from gui.lessons.arranger import shown_state
from gui.lessons.reading import VENUE
from gui.state.work import Origin
from gui.state.workspace import Workspace
from gui.widgets.controls import column, described, dialog_buttons, push_button
from gui.widgets.text import button_text, label

_TITLE = "Add This Canvas as a Step"
_LAST_KEY = "lessons/written"
_LONGEST_NAME = 24


def offer_step(workspace: Workspace, canvas: Canvas, area: InspectorArea) -> None:
    document = workspace.document
    source, origin = document.source, document.edition.origin
    if source.model is not None:
        refusal = InputError("A step trains on points, and an opened model has none.")
        warn(canvas.window(), _TITLE, refusal)
        return
    name = "" if origin.name == Origin().name else Path(origin.name).stem
    state = shown_state(workspace, canvas, area)
    state = replace(state, data_name=source.recipe.name if source.recipe else name)
    step = NewStep("", "", state, source.recipe, source.credit)
    StepDialog(workspace, step, canvas.window()).open()


class StepDialog(QDialog):
    """It stays open until the step is written, so that a refusal does not cost the words."""

    def __init__(self, workspace: Workspace, step: NewStep, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._step = workspace, step
        self.setWindowTitle(_TITLE)
        self.title = described(QLineEdit(maxLength=80, placeholderText="Title"), "Title")
        self.text = described(QPlainTextEdit(placeholderText="Text"), "Text")
        self.text.setTabChangesFocus(True)
        self._buttons, likeliest = dialog_buttons(self, "New Lesson…")
        self._buttons.accepted.disconnect()
        likeliest.clicked.connect(self._to_new)
        self._add("Existing Lesson…", self._to_existing, "Add the step at the end of a lesson.")
        if last := str(QSettings().value(_LAST_KEY, "")):
            name = Path(last).name
            name = name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"
            add = partial(self.add_to, Path(last))
            likeliest = self._add(f"Add to {button_text(name)}", add, last)
        about = label(
            "The step gets the points, settings, view and tab that you see now. A table goes "
            "in whole, also the columns that are not in use.",
            wrap=True,
        )
        parts = about, self.title, self.text, self._buttons
        self.setLayout(column(*parts, margins=(12, 12, 12, 12), spacing=8))
        self.setTabOrder(self.text, likeliest)
        likeliest.setDefault(True)
        self.resize(QSize(36, 18) * self.fontMetrics().height())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def _add(self, text: str, action: Callable[[], None], help: str) -> QPushButton:
        button = push_button(text, action, help)
        self._buttons.addButton(button, QDialogButtonBox.ButtonRole.ActionRole)
        return button

    def _to_new(self) -> None:
        if path := path_to_write(self, "New Lesson", "My lesson", {LESSON_SUFFIX: "Lesson"}):
            self.add_to(path)

    def _to_existing(self) -> None:
        if path := path_to_open(self, "Add to a Lesson", f"Lessons (*{LESSON_SUFFIX})"):
            self.add_to(path)

    def add_to(self, path: Path) -> None:
        title, text = self.title.text().strip() or "New step", self.text.toPlainText().strip()
        workspace, step = self._workspace, self._step._replace(title=title, text=text)

        def done(number: int) -> None:
            QSettings().setValue(_LAST_KEY, str(path.absolute()))
            remember(path)
            workspace.document.message.emit(f"Added step {number} to {path.name}.")
            self.accept()

        def failed(error: Exception) -> None:
            self._buttons.setEnabled(True)
            warn(self, _TITLE, error)

        self._buttons.setEnabled(False)
        workspace.worker.export(path.name, partial(add_step, path, step, VENUE), done, failed)

    def reject(self) -> None:
        if self._buttons.isEnabled():
            super().reject()
