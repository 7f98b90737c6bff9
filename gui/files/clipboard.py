"""Rows to and from a spreadsheet."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from PySide6.QtGui import QGuiApplication

from engine.core.errors import InputError
from engine.core.wording import counted, without_flags
from engine.features.column_choice import for_table
from engine.files.tables.options import OptionError
from gui.core.worker import Worker
from gui.state.document import Document
from gui.state.work import Provenance

if TYPE_CHECKING:
    from engine.files.tables.matching import Addition
    from engine.files.tables.reading import Table

T = TypeVar("T")

# Only the GUI thread can fill the clipboard, and it stands still meanwhile.
MAX_COPIED_CELLS = 5_000_000
# Jobs this small take a few milliseconds, so they are done before the next key is pressed.
_INSTANT_CELLS = 2_000
_CHARACTERS_PER_CELL = 8


def copy_points(document: Document, worker: Worker) -> None:
    """Copy the selected points, or all of them if none is selected, under a header."""
    data, rows = document.data, document.selection

    def write() -> str:
        from engine.files.tables.writing import table_text

        return table_text(data.subset(rows) if len(rows) else data)

    copy_rows(
        document, worker, "point", (len(rows) or len(data), len(data.encoding.names) + 1), write
    )


def copy_rows(
    document: Document,
    worker: Worker,
    noun: str,
    shape: tuple[int, int],
    write: Callable[[], str],
    is_quick: bool = True,
) -> None:
    """Unless `write` `is_quick`, even a few rows are left to the worker."""
    count, cells = shape[0], shape[0] * shape[1]

    def copied(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        document.message.emit(f"Copied {counted(count, noun)}.")

    if not count:
        document.message.emit(f"There are no {noun}s to copy.")
    elif cells > MAX_COPIED_CELLS:
        document.message.emit(
            f"That is {cells:,} cells, and the limit for copying is {MAX_COPIED_CELLS:,}. "
            f"Select fewer {noun}s, or export them as CSV."
        )
    else:
        _run(document, worker, "Copying", cells if is_quick else MAX_COPIED_CELLS, write, copied)


def paste_points(document: Document, worker: Worker) -> None:
    """Add the clipboard's rows as one undo step. On an empty canvas they open as a table."""
    text = QGuiApplication.clipboard().text()
    if not text or text.isspace():
        document.message.emit("There is nothing to paste. Copy some rows from a spreadsheet.")
    else:
        _paste(document, worker, text)


def _paste(document: Document, worker: Worker, text: str) -> None:
    data, active = document.data, document.active_class

    def read(reader: Callable[..., T], use: Callable[[T], None]) -> None:
        def done(result: T) -> None:
            # Classes and columns may have changed during a long read.
            if document.data is data:
                use(result)
            else:
                _paste(document, worker, text)

        cells = len(text) // _CHARACTERS_PER_CELL
        _run(document, worker, "Pasting", cells, lambda: reader(text, data, active), done)

    def add(rows: "Addition") -> None:
        if document.edit(rows.edit, "Paste"):
            document.select(np.arange(len(data), len(document.data)))
            remarks = (notice.text for notice in rows.notices)
            document.message.emit(" ".join([f"Pasted {counted(rows.count, 'point')}.", *remarks]))

    def load(table: "Table") -> None:
        settings = for_table(document.settings, table.data)
        source = Provenance(notices=table.notices, note=document.source.note)
        document.load("Paste", table.data, settings, source=source)
        document.message.emit(f"Pasted {counted(len(table.data), 'point')}.")

    from engine.files.tables.matching import pasted_rows, pasted_table

    if len(data):
        read(pasted_rows, add)
    else:
        read(pasted_table, load)


def _run(
    document: Document,
    worker: Worker,
    title: str,
    cells: int,
    work: Callable[[], T],
    done: Callable[[T], None],
) -> None:
    def failed(error: Exception) -> None:
        if isinstance(error, OptionError):
            advice = "To choose, save the rows as a file and open that."
            document.message.emit(f"{without_flags(str(error))} {advice}")
        elif isinstance(error, InputError):
            document.message.emit(str(error))

    if cells > _INSTANT_CELLS:
        worker.chore(title, work, done, failed)
        return
    try:
        result = work()
    except InputError as error:
        failed(error)
    else:
        done(result)
