"""Exporting and copying figures. All the drawing is done on the worker."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from engine.charts.chart import Chart
from engine.charts.export import (
    FORMATS,
    ChartsOf,
    check_animation_path,
    check_figure_path,
    export_animation,
    export_figure,
    render_png,
)
from engine.core.errors import InputError
from gui.core.worker import NewestChore, Worker
from gui.dialogs.figure import FigureDialog, remembered_choices
from gui.files.exporting import FileExporter
from gui.files.prompts import path_to_write, warn
from gui.state.document import Document

FramesOf = Callable[[], Iterable[Sequence[Chart]]]
# Programs that are pasted into take the whole bitmap at once, uncompressed.
_LONGEST_COPIED_SIDE = 2400


class FigureExporter(FileExporter):
    """`charts_of` and `frames_of` are called on the worker, so they must touch no widget."""

    def __init__(self, document: Document, worker: Worker, parent: QWidget) -> None:
        super().__init__(document, worker, parent)
        self._copying = NewestChore(worker)

    def export_charts(self, charts: Sequence[Chart], alone: int | None = None) -> None:
        """A tab's charts, of which the user may choose one. `alone` is chosen at first."""
        names = [f"{n}. {chart.title or chart.y_label}" for n, chart in enumerate(charts, 1)]
        self.export(lambda: charts, names, alone)

    def export(
        self, charts_of: ChartsOf, names: Sequence[str] = (), alone: int | None = None
    ) -> None:
        """Ask for the size and format, then for a file, and write it."""
        # The previews and the file share one fit.
        charts_of = cache(charts_of)
        title, state = "Export Figure", self._state()
        dialog = FigureDialog(charts_of, self._worker, self._window, names, alone)

        def ask_for_file() -> None:
            options, suffix = dialog.choices.options, dialog.choices.suffix
            formats, chosen = {suffix: FORMATS[suffix]}, dialog.chosen_charts
            if path := path_to_write(self._window, title, "figure", formats, check_figure_path):
                self._save(title, path, state, lambda: export_figure(chosen(), path, options))

        dialog.accepted.connect(ask_for_file)
        dialog.copy_asked.connect(
            lambda: self.copy(dialog.chosen_charts, dialog.choices.options.title)
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def export_animation(self, frames_of: FramesOf, aspect: float | None = None) -> None:
        """Ask for a file, and write a GIF in the size last exported, or its width and `aspect`."""
        title, state, options = "Export Animation", self._state(), remembered_choices().options
        if aspect is not None:
            options = replace(options, height=max(options.width / aspect, 1.0))
        formats = {".gif": "Animated GIF"}
        if path := path_to_write(self._window, title, "animation", formats, check_animation_path):
            self._save(title, path, state, lambda: export_animation(frames_of(), path, options))

    def copy(self, charts_of: ChartsOf, title: str = "") -> None:
        """Put the figure on the clipboard, in the size and style last exported."""
        options = remembered_choices().options
        dpi = min(options.dpi, _LONGEST_COPIED_SIDE / max(options.width, options.height))
        options = replace(options, dpi=dpi, trim=True, title=title)

        def draw() -> QImage:
            return QImage.fromData(render_png(charts_of(), options))

        def done(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._document.message.emit("Copied the figure.")

        self._copying.start("Copying the figure", draw, done)

    def _state(self) -> object:
        return self._document.data, self._document.settings

    def _save(self, title: str, path: Path, state: object, work: Callable[[], None]) -> None:
        # A file that was still being read may have arrived while the dialogs were open.
        if state != self._state():
            stale = InputError("The data changed meanwhile, so nothing was written. Export again.")
            warn(self._window, title, stale)
        else:
            self._write(title, path, work)
