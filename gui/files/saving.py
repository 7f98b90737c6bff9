"""Which file the work belongs to, whether it has changed since, and saving it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.core.errors import InputError
from engine.core.wording import counted
from engine.files.kinds import PROJECT_SUFFIX
from gui.core.worker import Worker
from gui.files.prompts import Button, ask, path_to_write, warn
from gui.files.recent import remember
from gui.state.document import Document
from gui.state.work import Fingerprint, Origin

Then = Callable[[], object]


def file_stamp(path: Path | None) -> tuple[int, int] | None:
    if path is not None:
        with suppress(OSError):
            status = path.stat()
            return status.st_mtime_ns, status.st_size
    return None


def project_writer(document: Document) -> Callable[[Path], None]:
    """A function that saves the user's work as it is now, from any thread."""
    work = document.work
    parts = work.data, work.settings, work.view, work.source.recipe, work.pins, work.source.note

    def write(path: Path) -> None:
        from engine.files.project import Project, save_project

        save_project(Project(*parts), path)

    return write


class FileSaver(QObject):
    """Save, Save As and the question before work is lost. A subclass says what the work is."""

    changed = Signal()  # the name, or whether the work is modified

    def __init__(self, window: QWidget, document: Document, worker: Worker) -> None:
        super().__init__(window)
        self._window, self._document, self._worker = window, document, worker
        # While a save is under way, what is waiting for it to succeed.
        self._waiting: list[Then] | None = None

    @property
    def origin(self) -> Origin:
        raise NotImplementedError

    @property
    def is_modified(self) -> bool:
        raise NotImplementedError

    def _ask_to_save(self) -> Button:
        raise NotImplementedError

    def _choose_path(self) -> Path | None:
        raise NotImplementedError

    def _snapshot(self, path: Path) -> tuple[Then, Then]:
        """What writes the work as it is now, on the worker, and what to call once it is written."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        return self.origin.name

    def _note_file(self, origin: Origin, path: Path) -> None:
        origin.name, origin.path, origin.stamp = path.name, path.absolute(), file_stamp(path)
        self.changed.emit()

    def before_discarding(self, then: Then) -> None:
        """Call `then` once the work is saved or given up, which may be never."""
        again = partial(FileSaver.before_discarding, self, then)
        if self._waiting is not None:
            self._waiting.append(again)
        elif not self.is_modified:
            then()
        elif (answer := self._ask_to_save()) == Button.Save:
            self.save(again)
        elif answer == Button.Discard:
            self.origin.given_up = True
            then()

    def _ask(self, question: str) -> Button:
        buttons = Button.Save | Button.Discard | Button.Cancel
        return ask(self._window, "Unsaved Changes", question, buttons, Button.Save)

    def save(self, then: Then | None = None) -> None:
        path = self.origin.path
        if path is None:
            self.save_as(then)
        elif self._waiting is not None or file_stamp(path) in (None, self.origin.stamp):
            self.save_to(path, then)
        else:
            question = (
                f"“{path.name}” has changed on the disk since it was opened or saved here. "
                "Replace it? Choose No to save under another name."
            )
            buttons = Button.Yes | Button.No | Button.Cancel
            answer = ask(self._window, "Save", question, buttons, Button.No)
            if answer == Button.Yes:
                self.save_to(path, then)
            elif answer == Button.No:
                self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        if path := self._choose_path():
            self.save_to(path, then)

    def save_to(self, path: Path, then: Then | None = None) -> None:
        if self._waiting is not None:
            # Two writes at once could land in the wrong order.
            self._waiting.append(partial(self.save_to, path, then))
            return
        # Taken now, so that edits made during the write count as changes.
        write, written = self._snapshot(path)
        waiting = self._waiting = [then] if then else []

        def saved(_: object) -> None:
            self._waiting = None
            written()
            remember(path)
            for call in waiting:
                call()

        def failed(error: Exception) -> None:
            self._waiting = None
            warn(self._window, "Save", error)

        self._worker.chore(f"Saving {path.name}", write, saved, failed)


class Saver(FileSaver):
    """Saves the user's own work as a project. `of_lesson` saves the work in a lesson."""

    def __init__(self, window: QWidget, document: Document, worker: Worker) -> None:
        super().__init__(window, document, worker)
        self.of_lesson: FileSaver | None = None
        document.changed.connect(self._follow)
        document.pins_changed.connect(self._follow)

    @property
    def in_use(self) -> FileSaver:
        """The one for what is on show."""
        return self.of_lesson if self.of_lesson and self._document.is_scratch else self

    @property
    def origin(self) -> Origin:
        return self._document.work.edition.origin

    @property
    def has_unsaved_points(self) -> bool:
        """Whether the user made or changed points, or their note, and no project holds them."""
        work, saved = self._document.work, self.origin.saved
        is_saved = saved is not None and saved.edition is work.edition
        return work.edition.by_hand and bool(len(work.data) or work.source.note) and not is_saved

    @property
    def is_modified(self) -> bool:
        """Settings count only in a project: a table or a sample has no place for them."""
        saved = self.origin.saved
        return self.has_unsaved_points or bool(saved and saved != self._document.work.fingerprint)

    def belong_to(self, path: Path) -> None:
        """Say that the work is what this project file holds."""
        self._note_saved(self._document.work.fingerprint, path)

    def _note_saved(self, fingerprint: Fingerprint, path: Path) -> None:
        fingerprint.edition.origin.saved = fingerprint
        self._note_file(fingerprint.edition.origin, path)

    def before_replacing_points(self, then: Then) -> None:
        """For a change that keeps the settings. In a lesson, it replaces only the lesson's."""
        if self.has_unsaved_points and not self._document.is_scratch:
            self.before_discarding(then)
        else:
            then()

    def before_discarding(self, then: Then) -> None:
        """Whatever replaces the user's own work also ends a lesson."""
        own = partial(super().before_discarding, then)
        own() if self.in_use is self else self.in_use.before_discarding(own)

    def _ask_to_save(self) -> Button:
        document, question = self._document, f"Save the changes to “{self.name}”?"
        if document.is_scratch:
            points = counted(len(document.work.data), "point")
            question += (
                f"\n\nThat is your work from before the lesson ({points}), now on the canvas."
            )
        with document.showing_work():
            return self._ask(question)

    def _choose_path(self) -> Path | None:
        if self._document.work.source.model is not None:
            refusal = "A project holds points, and an opened model has none. Use Export Model."
            warn(self._window, "Save", InputError(refusal))
            return None
        formats = {PROJECT_SUFFIX: "Separatrix project"}
        in_lesson = self._document.is_scratch
        title = "Save Your Work from Before the Lesson" if in_lesson else "Save Project"
        return path_to_write(self._window, title, Path(self.name).stem, formats)

    def _snapshot(self, path: Path) -> tuple[Then, Then]:
        fingerprint = self._document.work.fingerprint

        def written() -> None:
            self._note_saved(fingerprint, path)
            which = ": your own work, from before the lesson" * self._document.is_scratch
            self._document.message.emit(f"Saved {path.name}{which}.")

        # So that no later change merges into this step, and Undo can come back to what was saved.
        self._document.work.history.setClean()
        return partial(project_writer(self._document), path), written

    def _follow(self) -> None:
        if not self._document.is_scratch:
            self.changed.emit()
