"""Edits that go through a whole table. Those of a large one are worked out on the worker."""

from functools import partial

from engine.data.dataset import Dataset
from engine.data.edits import Batch, Edit, Replace
from gui.core.worker import NewestChore, Worker
from gui.state.document import Document

_MOST_CELLS_AT_ONCE = 200_000


class SlowEdits:
    """Edits that come while another is under way join it, as one undo step."""

    def __init__(self, document: Document, worker: Worker) -> None:
        self._document, self._chore = document, NewestChore(worker)
        self._waiting: list[Edit] = []
        document.interrupted.connect(self._drop)

    def make(self, edit: Edit, text: str) -> None:
        if not self._chore.is_running:
            self._waiting.clear()
        if self._document.data.cell_count <= _MOST_CELLS_AT_ONCE and not self._waiting:
            self._document.edit(edit, text)
            return
        self._waiting.append(edit)
        self._start(text)

    def _start(self, text: str) -> None:
        before, edits = self._document.data, Batch(tuple(self._waiting))
        done = partial(self._finish, text, before)
        self._chore.start("Changing the table", lambda: edits.apply(before)[0], done, self._refuse)

    def _finish(self, text: str, before: Dataset, after: Dataset) -> None:
        if self._document.data is before:
            self._waiting.clear()
            self._document.edit(Replace(after), text)
        else:
            self._start(text)

    def _refuse(self, error: Exception) -> None:
        self._waiting.clear()
        self._document.message.emit(str(error))

    def _drop(self) -> None:
        self._waiting.clear()
        self._chore.cancel()
