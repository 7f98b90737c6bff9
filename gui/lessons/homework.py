"""The work in a lesson: kept between runs, saved as a file, and exported as a report."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from engine.core.atomic import check_writable
from engine.core.errors import InputError
from engine.core.wording import one_line
from engine.files.kinds import PROJECT_SUFFIX, file_kind
from engine.lessons.catalogue import built_in_lessons
from engine.lessons.lesson import Lesson
from engine.lessons.progress import digest
from engine.lessons.work_file import (
    MAX_NAME_LETTERS,
    LessonWork,
    load_work,
    load_work_in,
    save_work,
)
from gui.core.storage import progress_file
from gui.core.worker import Channel
from gui.files.prompts import Button, path_to_write, warn
from gui.files.recovery import AUTOSAVE_MILLISECONDS
from gui.files.saving import FileSaver, Then, file_stamp
from gui.lessons.player import Player
from gui.lessons.reading import VENUE, read_lesson
from gui.lessons.saved_progress import lesson_name
from gui.state.work import Origin
from gui.state.workspace import Workspace
from gui.widgets.pace import Paced
from gui.widgets.text import text_question

_NAME_KEY = "lessons/student"
_NOT_IN_FILE_NAMES = re.compile(r'[\s<>:"/\\|?*.\x00-\x1f]+')


class Opened(NamedTuple):
    """`saved` is what a student's file holds, and `kept` what this computer kept of the work."""

    lesson: Lesson
    origin: Origin
    saved: LessonWork | None
    kept: LessonWork | None


def _kept_file(lesson: Lesson, origin: Origin) -> Path:
    """What is kept of a student's file belongs to just one state of that file."""
    if lesson.is_copy:
        name = f"{origin.path} {origin.stamp}"
    else:
        name = lesson_name(lesson.path, lesson.path in built_in_lessons())
    return progress_file().with_name("lessons") / f"{digest(ascii(name))}{PROJECT_SUFFIX}"


def read_opened(path: Path, is_ours: bool) -> Opened:
    """A lesson, or a student's saved work. Runs on the worker."""
    saved, kept, origin = None, None, Origin()
    if file_kind(path) == "saved lesson":
        origin = Origin(path.name, path.absolute(), file_stamp(path))
        saved = load_work(path, VENUE)
    lesson = saved.lesson if saved else read_lesson(path, is_ours)
    with suppress(InputError):
        kept = load_work_in(lesson, _kept_file(lesson, origin), VENUE)
    return Opened(lesson, origin, saved, kept)


def _check_work_path(path: Path) -> None:
    check_writable(path)
    if path.exists() and path.stat().st_size and file_kind(path) == "project":
        raise InputError(f"{path.name} is a project, and would be lost. Choose another name.")


class Homework(FileSaver):
    """The work is kept on this computer as it changes, so leaving a lesson needs no question.

    There is one if the work has a file of its own, which is then out of date, or cannot be kept.
    """

    def __init__(self, window: QWidget, workspace: Workspace, player: Player) -> None:
        super().__init__(window, workspace.document, workspace.worker)
        self._player, self._origin, self._student = player, Origin(), ""
        self._edits = self._saved_edits = 0
        self._is_open = self._cannot_keep = False
        self._draft: Path | None = None
        # By file, so that one lesson's last write is not displaced by the next lesson's first.
        self._channels: dict[Path, Channel] = {}
        self._unwritten: dict[Path, Then] = {}
        self._keeping = Paced(self, self._keep, AUTOSAVE_MILLISECONDS)
        player.edited.connect(self._note_edit)
        player.step_changed.connect(self._keeping.ask)
        player.left.connect(self._end)

    @property
    def origin(self) -> Origin:
        return self._origin

    @property
    def is_modified(self) -> bool:
        is_at_risk = self._cannot_keep or self._player.progress.has_failed
        return self._edits != self._saved_edits and (is_at_risk or self._origin.path is not None)

    def start(self, opened: Opened, step: int | None) -> None:
        lesson, origin, saved, kept = opened
        if saved and self._origin.given_up and self._origin.path == origin.path:
            kept = None
        self._end()
        self._origin, self._saved_edits, self._is_open = origin, self._edits, True
        if saved is None:
            self._student = ""
            self._player.start(lesson, step, kept=kept.works if kept else ())
        else:
            work = kept or saved
            self._student = work.student
            self._player.start(lesson, work.page, work.works)
            if kept:
                self._draft = _kept_file(lesson, origin)
                self._note_edit()
                self._document.message.emit("Your unsaved changes to this file are back.")
        self.changed.emit()

    def _end(self) -> None:
        self._keep()
        self._is_open, self._draft = False, None
        self.changed.emit()

    def _work(self) -> LessonWork:
        player = self._player
        player.keep_state()
        return LessonWork(player.lesson, tuple(player.works), player.page, self._student)

    def _note_edit(self) -> None:
        self._edits += 1
        self._origin.given_up = False
        self._keeping.ask()
        self.changed.emit()

    def _keep(self) -> None:
        """Of a student's file, only unsaved changes are kept, in case the app stops."""
        if not self._is_open:
            return
        work = self._work()
        self._keeping.stop()
        file = _kept_file(work.lesson, self._origin)
        is_needed = not work.lesson.is_copy or (self.is_modified and not self._origin.given_up)
        if self._draft is not None and not (is_needed and self._draft == file):
            self._write(self._draft, partial(_remove, self._draft))
        self._draft = file if is_needed and work.lesson.is_copy else None
        if is_needed:
            self._write(file, partial(_keep_in, file, work))

    def _write(self, file: Path, write: Then) -> None:
        def ended(error: object) -> None:
            if error is not None and not self._cannot_keep:
                self._document.message.emit(f"Your canvases are not kept, so save them. {error}")
            self._cannot_keep = error is not None
            if self._unwritten.get(file) is write:
                del self._unwritten[file]

        if file not in self._channels:
            self._channels[file] = Channel(self._worker, self)
        self._unwritten[file] = write
        self._channels[file].request(write, ended, ended, interrupt=False)

    def keep_now(self) -> None:
        """For the app's end, when the worker has stopped."""
        self._end()
        self._player.progress.write()
        while self._unwritten:
            with suppress(InputError):
                self._unwritten.popitem()[1]()

    def before_discarding(self, then: Then) -> None:
        self._player.keep_state()
        self._player.progress.write()
        super().before_discarding(then)

    def _ask_to_save(self) -> Button:
        if self._origin.path is None:
            return self._ask(
                "This computer cannot keep your work in this lesson. Save it as a file?"
            )
        return self._ask(f"Save your new work in this lesson to “{self.name}”?")

    def _stem(self) -> str:
        words = f"{self._player.lesson.title} {self._student}"
        return _NOT_IN_FILE_NAMES.sub(" ", words)[:60].strip() or "Lesson"

    def _choose_path(self) -> Path | None:
        stem = Path(self.name).stem if self._origin.path else self._stem()
        title, formats = "Save Your Work in This Lesson", {PROJECT_SUFFIX: "Saved lesson"}
        return path_to_write(self._window, title, stem, formats, _check_work_path)

    def _snapshot(self, path: Path) -> tuple[Then, Then]:
        work, origin, edits = self._work(), self._origin, self._edits

        def written() -> None:
            if origin is self._origin:
                self._saved_edits = edits
            self._note_file(origin, path)
            self._keep()
            self._document.message.emit(f"Saved your work in this lesson as {path.name}.")

        return partial(save_work, work, path), written

    def export_report(self, prompt: str = "Your name, for the top of the report:") -> None:
        name = self._student or str(QSettings().value(_NAME_KEY, ""))
        dialog = text_question(self._window, "Export Report", prompt, name, self._export_for)
        dialog.setOkButtonText("Export…")

    def _export_for(self, typed: str) -> None:
        from gui.lessons.reporting import write_report

        if not (name := one_line(typed)[:MAX_NAME_LETTERS]):
            self.export_report("The report needs your name. Type it here:")
            return
        # A name that came in a file is someone else's, perhaps.
        if name != self._student:
            self._student = name
            QSettings().setValue(_NAME_KEY, name)
        title, formats = "Export Report", {".html": "Web page"}
        if path := path_to_write(self._window, title, self._stem(), formats):
            work = self._work()
            done = partial(self._document.message.emit, f"Wrote {path.name}.")
            write_report(work, path, self._worker, done, partial(warn, self._window, title))


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


def _keep_in(file: Path, work: LessonWork) -> None:
    with suppress(OSError):
        # If this fails, the write says why.
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
    save_work(work, file)
