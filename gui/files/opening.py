"""Replacing the work: with a blank canvas, a file, or what a crash left."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.charts.scene import View
from engine.core.errors import InputError
from engine.data.dataset import empty_dataset
from engine.features.plane import BLANK_BOUNDS
from engine.files.kinds import PROJECT_SUFFIX, file_kind
from engine.files.tables.options import GUESS, OptionError, TableOptions
from engine.lessons.catalogue import LESSON_SUFFIX
from gui.core.worker import Failed, NewestChore
from gui.files.prompts import path_to_open, warn
from gui.files.recent import remember
from gui.files.saving import Saver
from gui.state.work import Edition, Origin
from gui.state.workspace import Workspace

if TYPE_CHECKING:
    from gui.files.reading import Contents

TABLES = (
    "*.csv *.tsv *.tab *.txt *.dat *.data *.arff *.xlsx *.xls *.ods "
    "*.mat *.sav *.zsav *.dta *.svm *.libsvm *.scale *_scale"
)


def _is_lesson(path: Path) -> bool:
    """A file that cannot be read is refused later, with the reason."""
    with suppress(InputError):
        return path.suffix.lower() == LESSON_SUFFIX or file_kind(path) == "saved lesson"
    return False


class _File(NamedTuple):
    path: Path
    options: TableOptions = GUESS
    overrides: Mapping[str, object] = {}


class Opener:
    """The document changes only once a file has been read in full, and then in one undo step."""

    def __init__(
        self, window: QWidget, workspace: Workspace, saver: Saver, play: Callable[[Path], None]
    ) -> None:
        self._window, self._saver, self._play = window, saver, play
        self._document, self._worker = workspace.document, workspace.worker
        self.reading = NewestChore(workspace.worker)

    def new(self) -> None:
        def clear() -> None:
            self.reading.cancel()
            document = self._document
            document.resume()
            settings = document.settings.changed({"scale": "common", "reduce": False})
            view = View(BLANK_BOUNDS, display=document.view.display)
            document.load("New", empty_dataset(), settings, view)

        self._saver.before_discarding(clear)

    def keep_scratch(self) -> None:
        """Leave a lesson, and make what it shows the user's work."""

        def keep() -> None:
            document = self._document
            shown = document.data, document.settings, document.view, document.source
            document.resume()
            document.load("Keep Lesson's Canvas", *shown)

        self._saver.before_discarding(keep)

    def choose(self) -> None:
        kind = f"Tables, projects, saved lessons and models ({TABLES} *{PROJECT_SUFFIX} *.json)"
        if path := path_to_open(self._window, "Open", kind):
            self.open(path)

    def choose_with_options(self) -> None:
        if path := path_to_open(self._window, "Import a Table", f"Tables ({TABLES})"):
            try:
                is_table = file_kind(path) == "table"
            except InputError as error:
                warn(self._window, "Import a Table", error)
                return
            if is_table:
                self._saver.before_discarding(lambda: self._review(_File(path)))
            else:
                self.open(path)

    def open(
        self,
        path: Path,
        options: TableOptions = GUESS,
        overrides: Mapping[str, object] | None = None,
    ) -> None:
        """Open any file. `overrides` are settings from the command line."""
        if _is_lesson(path):
            self._play(path)
            return
        self._saver.before_discarding(lambda: self._open(_File(path, options, overrides or {})))

    def restore(self, path: Path, restored: Callable[[], None]) -> None:
        """Open a recovery file as unsaved work."""

        def show(contents: "Contents") -> None:
            self._load("Restore", contents, Edition(Origin("Recovered"), by_hand=True))
            restored()

        failed = partial(warn, self._window, "Restore")
        self._saver.before_discarding(lambda: self._read(_File(path), show, failed))

    def _open(self, file: _File) -> None:
        def show(contents: "Contents") -> None:
            if contents.needs_review:
                self._review(file)
                return
            self._load(f"Open {file.path.name}", contents, Edition(Origin(file.path.name)))
            if contents.is_whole_project:
                self._saver.belong_to(file.path)
            remember(file.path)

        def failed(error: Exception) -> None:
            if isinstance(error, OptionError):
                self._review(file, str(error))
            else:
                warn(self._window, "Open", error)

        self._read(file, show, failed)

    def _review(self, file: _File, problem: str = "") -> None:
        from gui.dialogs.import_table import ImportDialog

        dialog = ImportDialog(file.path, file.options, self._worker, self._window, problem)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: self._open(file._replace(options=dialog.options())))
        dialog.open()

    def _read(self, file: _File, show: Callable[["Contents"], None], failed: Failed) -> None:
        data, settings = self._document.work.data, self._document.work.settings

        def read() -> "Contents":
            from gui.files.reading import read_contents

            return read_contents(file.path, file.options, settings, file.overrides)

        def done(contents: "Contents") -> None:
            if self._document.work.data is data:
                show(contents)
            else:
                # Nobody has been asked about the edits made during the read.
                self._saver.before_discarding(lambda: show(contents))

        self.reading.start(f"Opening {file.path.name}", read, done, failed)

    def _load(self, text: str, contents: "Contents", edition: Edition) -> None:
        self._document.resume()
        parts = contents.data, contents.settings, contents.view, contents.source
        self._document.load(text, *parts, edition=edition, pins=contents.pins)
