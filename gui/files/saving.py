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
_LESSON_POINTS = "These points are the lesson's. To save them, first choose Keep Lesson's Canvas."


def _stamp(path: Path | None) -> tuple[int, int] | None:
    if path is not None:
        with suppress(OSError):
            status = path.stat()
            return status.st_mtime_ns, status.st_size
    return None


def project_writer(document: Document) -> Callable[[Path], None]:
    """A function that saves the user's work as it is now, from any thread."""
    work = document.work
    parts = work.data, work.settings, work.view, work.source.recipe, work.pins

    def write(path: Path) -> None:
        from engine.files.project import Project, save_project

        save_project(Project(*parts), path)

    return write


class Saver(QObject):
    changed = Signal()  # the name, or whether the work is modified

    def __init__(self, window: QWidget, document: Document, worker: Worker) -> None:
        super().__init__(window)
        self._window, self._document, self._worker = window, document, worker
        # While a save is under way, what is waiting for it to succeed.
        self._waiting: list[Then] | None = None
        document.changed.connect(self._follow)
        document.pins_changed.connect(self._follow)

    @property
    def origin(self) -> Origin:
        return self._document.work.edition.origin

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def has_unsaved_points(self) -> bool:
        """Whether there are points that the user made or changed, and that no project holds."""
        work, saved = self._document.work, self.origin.saved
        is_saved = saved is not None and saved.edition is work.edition
        return work.edition.by_hand and len(work.data) > 0 and not is_saved

    @property
    def is_modified(self) -> bool:
        """Settings count only in a project: a table or a sample has no place for them."""
        saved = self.origin.saved
        return self.has_unsaved_points or saved not in (None, self._document.work.fingerprint)

    def belong_to(self, path: Path) -> None:
        """Say that the work is what this project file holds."""
        self._note_saved(self._document.work.fingerprint, path)

    def _note_saved(self, fingerprint: Fingerprint, path: Path) -> None:
        origin = fingerprint.edition.origin
        origin.name, origin.path = path.name, path.absolute()
        origin.stamp, origin.saved = _stamp(path), fingerprint
        self.changed.emit()

    def before_replacing_points(self, then: Then) -> None:
        """For a change that keeps the settings. In a lesson, it replaces only the lesson's."""
        if self.has_unsaved_points and not self._document.is_scratch:
            self.before_discarding(then)
        else:
            then()

    def before_discarding(self, then: Then) -> None:
        """Call `then` once the work is saved or given up, which may be never."""
        if self._waiting is not None:
            self._waiting.append(partial(self.before_discarding, then))
        elif not self.is_modified:
            then()
        elif (answer := self._ask_to_save()) == Button.Save:
            self.save(partial(self.before_discarding, then))
        elif answer == Button.Discard:
            self.origin.given_up = True
            then()

    def _ask_to_save(self) -> Button:
        document, question = self._document, f"Save the changes to “{self.name}”?"
        if document.is_scratch:
            points = counted(len(document.work.data), "point")
            question += (
                f"\n\nThat is your work from before the lesson ({points}), now on the canvas."
            )
        buttons = Button.Save | Button.Discard | Button.Cancel
        with document.showing_work():
            return ask(self._window, "Unsaved Changes", question, buttons, Button.Save)

    def save(self, then: Then | None = None) -> None:
        path = self.origin.path
        if path is None:
            self.save_as(then)
        elif self._waiting is not None or _stamp(path) in (None, self.origin.stamp):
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
        if self._document.is_scratch and not (len(self._document.work.data) or self.origin.path):
            warn(self._window, "Save", InputError(_LESSON_POINTS))
            return
        if self._document.work.source.model is not None:
            refusal = "A project holds points, and an opened model has none. Use Export Model."
            warn(self._window, "Save", InputError(refusal))
            return
        formats = {PROJECT_SUFFIX: "Separatrix project"}
        in_lesson = self._document.is_scratch
        title = "Save Your Work from Before the Lesson" if in_lesson else "Save Project"
        if path := path_to_write(self._window, title, Path(self.name).stem, formats):
            self.save_to(path, then)

    def save_to(self, path: Path, then: Then | None = None) -> None:
        if self._waiting is not None:
            # Two writes at once could land in the wrong order.
            self._waiting.append(partial(self.save_to, path, then))
            return
        # Taken now, so that edits made during the write count as changes.
        fingerprint = self._document.work.fingerprint
        waiting = self._waiting = [then] if then else []

        def saved(_: None) -> None:
            self._waiting = None
            self._note_saved(fingerprint, path)
            remember(path)
            which = ": your own work, from before the lesson" * self._document.is_scratch
            self._document.message.emit(f"Saved {path.name}{which}.")
            for call in waiting:
                call()

        def failed(error: Exception) -> None:
            self._waiting = None
            warn(self._window, "Save", error)

        # So that no later change merges into this step, and Undo can come back to what was saved.
        self._document.work.history.setClean()
        write = partial(project_writer(self._document), path)
        self._worker.chore(f"Saving {path.name}", write, saved, failed)

    def _follow(self) -> None:
        if not self._document.is_scratch:
            self.changed.emit()
