"""Keeps the progress file up with this window, beside any other windows that write to it."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject

from engine.core.errors import InputError
from engine.lessons.catalogue import built_in_lessons
from engine.lessons.progress import (
    DamagedProgress,
    LessonProgress,
    read_progress,
    record_progress,
)
from engine.lessons.work import StepResult
from gui.core.storage import progress_file
from gui.widgets.pace import Paced

_WRITE_AFTER_MS = 1000
_LOCK_WAIT_MS = 200


def lesson_name(lesson: Path, is_ours: bool) -> str:
    """The app's own lessons move when it is updated."""
    return lesson.stem if is_ours else str(lesson.resolve())


def _counts(
    lessons: dict[str, LessonProgress], course: Iterable[Path]
) -> dict[Path, tuple[int, int]]:
    """For each lesson that was begun: its complete steps, and all its steps."""
    begun = ((path, lessons.get(lesson_name(path, True))) for path in course)
    return {path: own.count_in(path) for path, own in begun if own}


def next_lesson(course: Sequence[Path]) -> tuple[Path, bool] | None:
    """The lesson that was left or the next unfinished one, and whether it was begun."""
    lessons, names = read_progress(progress_file()), [lesson_name(path, True) for path in course]
    counts = _counts(lessons, course)
    last = next((names.index(name) for name in reversed(lessons) if name in names), 0)
    for path in (*course[last:], *course[:last]):
        if path not in counts or counts[path][0] < counts[path][1]:
            return path, path in counts
    return None


class SavedProgress(QObject):
    """The file is small, and is written on this thread so that closing the window cannot cut in."""

    def __init__(self, parent: QObject, say: Callable[[str], object]) -> None:
        super().__init__(parent)
        self._say, self._said = say, ""
        self._file, self._built_in = progress_file(), set(built_in_lessons())
        # By lesson. None forgets all that came before it.
        self._unwritten: list[tuple[str, LessonProgress | None]] = []
        self._writing = Paced(self, self.write, _WRITE_AFTER_MS)

    @property
    def has_failed(self) -> bool:
        return bool(self._said and self._unwritten)

    def _name(self, lesson: Path) -> str:
        return lesson_name(lesson, lesson in self._built_in)

    def _read(self) -> dict[str, LessonProgress]:
        """With what could not be written, so that it lasts at least for this run."""
        self.write()
        try:
            lessons = read_progress(self._file)
        except InputError as error:
            self._warn(error)
            lessons = {}
        for name, changes in self._unwritten:
            stored = lessons.pop(name, LessonProgress()).steps
            if changes is not None:
                lessons[name] = LessonProgress(changes.at, stored | changes.steps)
        return lessons

    def of(self, lesson: Path) -> LessonProgress:
        return self._read().get(self._name(lesson), LessonProgress())

    def counts(self) -> dict[Path, tuple[int, int]]:
        return _counts(self._read(), self._built_in)

    def note(self, lesson: Path, key: str, result: StepResult) -> None:
        name, steps = self._name(lesson), {key: result}
        if self._unwritten and self._unwritten[-1][0] == name and (last := self._unwritten[-1][1]):
            steps = last.steps | steps
            self._unwritten.pop()
        self._unwritten.append((name, LessonProgress(key, steps)))
        self._writing.ask()

    def forget(self, lesson: Path) -> None:
        self._unwritten.append((self._name(lesson), None))

    def write(self) -> None:
        if not self._unwritten:
            return
        lock = QLockFile(f"{self._file}.lock")
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            if not lock.tryLock(_LOCK_WAIT_MS):
                if lock.error() != QLockFile.LockError.LockFailedError:
                    raise InputError(f"Cannot write in {self._file.parent}.")
                self._writing.start(_WRITE_AFTER_MS)
            while lock.isLocked() and self._unwritten:
                if aside := record_progress(self._file, *self._unwritten[0]):
                    self._say(f"Your progress file was damaged. It is kept as {aside}.")
                del self._unwritten[0]
        except (InputError, OSError, UnicodeError) as error:
            self._warn(error)
        finally:
            lock.unlock()

    def _warn(self, error: Exception) -> None:
        if str(error) != self._said:
            self._said, is_damaged = str(error), isinstance(error, DamagedProgress)
            what = (
                "Your earlier progress cannot be read." if is_damaged else "Progress is not saved."
            )
            self._say(f"{what} {error}")
