"""Exports of the points, the model, its predictions and its equation."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine.core.errors import InputError
from engine.files.models import check_model_path, export_model, formats_of
from engine.model.model import Model
from gui.core.worker import Worker
from gui.files.prompts import path_to_write, warn
from gui.files.saving import Saver
from gui.state.document import Document
from gui.state.workspace import Workspace

CSV = {".csv": "CSV table"}
_NO_ARITHMETIC = "this model gives only answers"


class FileExporter(QObject):
    def __init__(self, document: Document, worker: Worker, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._worker, self._window = document, worker, window

    def _write(self, title: str, path: Path, write: Callable[[], None]) -> None:
        """Write on the worker, and say how it went."""
        self._worker.export(
            path.name,
            write,
            lambda _: self._document.message.emit(f"Wrote {path.name}."),
            partial(warn, self._window, title),
        )


class ModelExporter(FileExporter):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(workspace.document, workspace.worker, window)
        self._scheduler = workspace.scheduler

    def _current_model(self, with_errors: bool = False) -> Callable[[], Model]:
        """A function for the worker. It trains if the canvas is still behind the document."""
        current = self._scheduler.current_outcome()

        def model() -> Model:
            outcome = current()
            if (found := outcome.model_with_errors if with_errors else outcome.model) is None:
                raise outcome.refusal or InputError("There are no points to train on.")
            return found

        return model


class Exporter(ModelExporter):
    def __init__(self, window: QWidget, workspace: Workspace, saver: Saver) -> None:
        super().__init__(window, workspace)
        self._saver = saver

    def points(self) -> None:
        from engine.files.tables.writing import write_table

        title = "Save Points as CSV"
        if self._has_points(title) and (path := self._path(title, "points", CSV)):
            data = self._document.data
            self._write(title, path, lambda: write_table(path, data))

    def why_no_model_file(self) -> str:
        return "" if formats_of(self._document.settings.family) else _NO_ARITHMETIC

    def why_no_equation(self) -> str:
        return "" if self._document.settings.family.offers("equation") else "this model has none"

    def model(self) -> None:
        title, stem, family = "Export Model", self._stem("model"), self._document.settings.family
        check = partial(check_model_path, family=family)
        if self._has_model(title) and (
            path := path_to_write(self._window, title, stem, formats_of(family), check)
        ):
            model = self._current_model(with_errors=True)
            self._write(title, path, lambda: export_model(model(), path, beside_window=True))

    def predictions(self) -> None:
        from engine.files.predictions import export_predictions

        title = "Export Predictions"
        ready = self._has_points(title) and self._has_model(title)
        if ready and (path := self._path(title, "predictions", CSV)):
            model, data = self._current_model(), self._document.data
            self._write(title, path, lambda: export_predictions(model(), data, path))

    def copy_equation(self, latex: bool) -> None:
        title, model = "Copy Equation", self._current_model()

        def write() -> str:
            from engine.files.models.equation import equation_latex, equation_text

            return (equation_latex if latex else equation_text)(model())

        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._document.message.emit(f"Copied the equation as {'LaTeX' if latex else 'text'}.")

        self._worker.chore("Writing the equation", write, copy, partial(warn, self._window, title))

    def _has_model(self, title: str) -> bool:
        """False, with the reason shown, if it is already known that there is no model."""
        refusal = self._scheduler.outcome.refusal if self._scheduler.is_current else None
        if refusal is not None:
            warn(self._window, title, refusal)
        return refusal is None

    def _has_points(self, title: str) -> bool:
        if len(self._document.data) == 0:
            warn(self._window, title, InputError("There are no points to write."))
        return len(self._document.data) > 0

    def _stem(self, what: str) -> str:
        # Never the name of the table that was opened, and one that Python can import.
        return f"{Path(self._saver.name).stem}_{what}".replace(".", "_")

    def _path(self, title: str, what: str, formats: dict[str, str]) -> Path | None:
        return path_to_write(self._window, title, self._stem(what), formats)
