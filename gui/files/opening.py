"""Replacing the work: with a blank canvas, a file, or what a crash left."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.charts.scene import View
from engine.core.errors import InputError
from engine.core.jobs import Job
from engine.data.dataset import empty_dataset
from engine.features.plane import BLANK_BOUNDS
from engine.files.kinds import PROJECT_SUFFIX, file_kind
from engine.files.tables.options import GUESS, OptionError, TableOptions
from engine.lessons.catalogue import LESSON_SUFFIX
from gui.core.worker import Worker
from gui.files.prompts import path_to_open, warn
from gui.files.recent import remember
from gui.files.saving import Saver
from gui.state.document import Document, Edition, Origin

if TYPE_CHECKING:
    from gui.files.reading import Contents

_TABLES = "*.csv *.tsv *.tab *.txt *.dat *.data *.arff *.xlsx *.xls *.ods"
_ANY = "All files (*)"


class Opener:
    """The document changes only once a file has been read in full, and then in one undo step."""

    def __init__(
        self,
        window: QWidget,
        document: Document,
        worker: Worker,
        saver: Saver,
        play: Callable[[Path], None],
    ) -> None:
        self._play = play
        self._window, self._document, self._worker, self._saver = window, document, worker, saver
        self._reading: Job | None = None

    @property
    def is_reading(self) -> bool:
        return self._reading in self._worker.chores

    def new(self) -> None:
        def clear() -> None:
            self._stop_reading()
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
        filters = [f"Tables, projects and models ({_TABLES} *{PROJECT_SUFFIX} *.json)", _ANY]
        if path := path_to_open(self._window, "Open", filters):
            self.open(path)

    def choose_with_options(self) -> None:
        if path := path_to_open(self._window, "Import a Table", [f"Tables ({_TABLES})", _ANY]):
            try:
                is_table = file_kind(path) == "table"
            except InputError as error:
                warn(self._window, "Import a Table", error)
                return
            start = self._review if is_table else self._open
            self._saver.before_discarding(lambda: start(path, GUESS, {}))

    def open(
        self,
        path: Path,
        options: TableOptions = GUESS,
        overrides: Mapping[str, object] | None = None,
    ) -> None:
        """Open any file. `overrides` are settings from the command line."""
        if path.suffix.lower() == LESSON_SUFFIX:
            self._play(path)
            return
        self._saver.before_discarding(lambda: self._open(path, options, overrides or {}))

    def restore(self, path: Path, restored: Callable[[], None]) -> None:
        """Open a recovery file as unsaved work."""

        def show(contents: "Contents") -> None:
            self._load("Restore", contents, Edition(Origin("Recovered"), by_hand=True))
            restored()

        failed = partial(warn, self._window, "Restore")
        self._saver.before_discarding(lambda: self._read(path, GUESS, {}, show, failed))

    def _open(self, path: Path, options: TableOptions, overrides: Mapping[str, object]) -> None:
        def show(contents: "Contents") -> None:
            if contents.needs_review:
                self._review(path, options, overrides)
                return
            self._load(f"Open {path.name}", contents, Edition(Origin(path.name)))
            if contents.is_whole_project:
                self._saver.belong_to(path)
            remember(path)

        def failed(error: Exception) -> None:
            if isinstance(error, OptionError):
                self._review(path, options, overrides, str(error))
            else:
                warn(self._window, "Open", error)

        self._read(path, options, overrides, show, failed)

    def _review(
        self, path: Path, options: TableOptions, overrides: Mapping[str, object], problem: str = ""
    ) -> None:
        from gui.dialogs.import_table import ImportDialog

        dialog = ImportDialog(path, options, self._worker, self._window, problem)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: self._open(path, dialog.options(), overrides))
        dialog.open()

    def _read(
        self,
        path: Path,
        options: TableOptions,
        overrides: Mapping[str, object],
        show: Callable[["Contents"], None],
        failed: Callable[[Exception], None],
    ) -> None:
        data, settings = self._document.work.data, self._document.work.settings

        def read() -> "Contents":
            from gui.files.reading import read_contents

            return read_contents(path, options, settings, overrides)

        def done(contents: "Contents") -> None:
            if job.cancelled:
                return
            if self._document.work.data is data:
                show(contents)
            else:
                # Nobody has been asked about the edits made during the read.
                self._saver.before_discarding(lambda: show(contents))

        def stopped(error: Exception) -> None:
            if not job.cancelled:
                failed(error)

        self._stop_reading()
        job = self._reading = self._worker.chore(f"Opening {path.name}", read, done, stopped)

    def _stop_reading(self) -> None:
        if self._reading is not None:
            self._reading.cancel()

    def _load(self, text: str, contents: "Contents", edition: Edition) -> None:
        self._document.resume()
        parts = contents.data, contents.settings, contents.view, contents.source
        self._document.load(text, *parts, edition=edition, pins=contents.pins)
