"""Opening, pasting, copying and saving new cases."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QInputDialog, QWidget

from engine.core.atomic import check_writable
from engine.core.errors import InputError
from engine.files.kinds import file_kind
from engine.files.tables.options import GUESS, OptionError, TableOptions
from engine.pipeline.cases import rows_for
from gui.files.clipboard import copy_rows
from gui.files.exporting import CSV, ModelExporter
from gui.files.opening import TABLES
from gui.files.prompts import path_to_open, path_to_write, warn
from gui.files.recent import remember_folder_of
from gui.state.cases import CaseSource
from gui.state.workspace import Workspace

if TYPE_CHECKING:
    from engine.files.tables.cases import CaseTable

_TITLE = "New Cases"


class CaseFiles(ModelExporter):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window, workspace)
        self._cases = workspace.cases

    def choose(self) -> None:
        if path := path_to_open(self._window, "Classify New Cases", f"Tables ({TABLES})"):
            self.open(path)

    def open(self, path: Path, options: TableOptions = GUESS) -> None:
        features = self._document.data.encoding.names

        def read() -> "CaseTable":
            from engine.files.tables.cases import read_cases

            if (kind := file_kind(path)) != "table":
                raise InputError(f"{path.name} is a {kind}, and new cases come from a table.")
            return read_cases(path, features, options)

        remember_folder_of(path)
        self._read(f"Opening {path.name}", read, path)

    def paste(self) -> None:
        text, features = QGuiApplication.clipboard().text(), self._document.data.encoding.names

        def read() -> "CaseTable":
            from engine.files.tables.cases import pasted_cases

            return pasted_cases(text, features)

        if text.strip():
            self._read("Pasting", read, None)
        else:
            self._document.message.emit("There is nothing to paste. Copy some rows first.")

    def _read(self, title: str, read: Callable[[], "CaseTable"], path: Path | None) -> None:
        def failed(error: Exception) -> None:
            if path and isinstance(error, OptionError) and error.option == "encoding":
                self._ask_for_encoding(path)
            else:
                warn(self._window, _TITLE, error)

        self._cases.reading.start(
            title, read, lambda table: self._cases.show(CaseSource(table, path)), failed
        )

    def _ask_for_encoding(self, path: Path) -> None:
        question = "In which encoding was it saved? cp1252 is usual for CSV from Windows."
        name, is_given = QInputDialog.getItem(
            self._window, "The Table Is Not UTF-8", question, ["cp1252", "utf-16", "mac-roman"]
        )
        if is_given:
            self.open(path, TableOptions(encoding=name))

    def copy(self) -> None:
        """The chosen rows, or all of them, as they would be saved."""
        answers, chosen = self._cases.answers, self._cases.chosen
        if answers is None:
            self._document.message.emit("There are no classified cases to copy.")
            return

        def write() -> str:
            from engine.files.predictions import clipboard_text

            return clipboard_text(answers.model, answers.rows, chosen if len(chosen) else None)

        table, model = answers.rows.table, answers.model
        shape = len(chosen) or len(table), len(table.cells(0)) + len(model.answer_headings)
        copy_rows(self._document, self._worker, "new case", shape, write, is_quick=False)

    def save(self) -> None:
        title, source = "Save New Cases", self._cases.source
        if source is None:
            return
        if self._cases.problem:
            warn(self._window, title, InputError(self._cases.problem))
            return
        stem = f"{source.path.stem if source.path else 'cases'}_predictions"
        check = partial(check_writable, inputs=[source.path] if source.path else [])
        if not (path := path_to_write(self._window, title, stem, CSV, check)):
            return
        current = self._current_model()

        def write() -> None:
            from engine.files.predictions import save_predictions

            model = current()
            save_predictions(model, rows_for(model, source.table, source.former), path)

        self._write(title, path, write)
