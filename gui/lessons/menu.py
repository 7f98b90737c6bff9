"""The Lessons menu. All else about lessons is imported when it is first needed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from engine.core.caching import cached_property
from engine.files.kinds import PROJECT_SUFFIX
from engine.lessons.catalogue import LESSON_SUFFIX, built_in_lessons
from gui.core.worker import NewestChore
from gui.files.controller import FileController
from gui.files.prompts import path_to_open, warn
from gui.files.recent import remember
from gui.state.workspace import Workspace
from gui.widgets.text import button_text

if TYPE_CHECKING:
    from gui.lessons.homework import Homework, Opened
    from gui.lessons.player import Player
    from gui.lessons.saved_progress import SavedProgress


class LessonsMenu(QMenu):
    """A submenu for each part of the course. `entries` are the lessons' actions, in order."""

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        files: FileController,
        make_player: Callable[[], "Player"],
    ) -> None:
        super().__init__("&Lessons", window)
        self.setObjectName("lessons")
        self._window, self._make_player = window, make_player
        self._workspace, self._document, self._files = workspace, workspace.document, files
        self.course, self.opening = built_in_lessons(), NewestChore(workspace.worker)
        self.entries: dict[Path, QAction] = {}
        self._parts: dict[str, QMenu] = {}
        for path, (_, part) in self.course.items():
            if part and part not in self._parts:
                self._parts[part] = self.addMenu(button_text(part))
            self.entries[path] = self._parts.get(part, self).addAction("")
            self.entries[path].triggered.connect(lambda _=False, path=path: self.open_lesson(path))
        self._show_progress({})
        self.aboutToShow.connect(lambda: self._show_progress(self.progress.counts()))

    @cached_property
    def player(self) -> "Player":
        return self._make_player()

    @cached_property
    def homework(self) -> "Homework":
        from gui.lessons.homework import Homework

        homework = Homework(self._window, self._workspace, self.player)
        self._files.save_lessons_with(homework)
        self._files.closed.connect(homework.keep_now)
        return homework

    @cached_property
    def progress(self) -> "SavedProgress":
        from gui.lessons.saved_progress import SavedProgress

        return SavedProgress(self, self._document.message.emit)

    def _show_progress(self, counts: dict[Path, tuple[int, int]]) -> None:
        unfinished = set()
        for number, (path, (title, part)) in enumerate(self.course.items(), 1):
            done, steps = counts.get(path, (0, None))
            note = "  ✓" if done == steps else f"  ({done} of {steps} steps)" if done else ""
            self.entries[path].setText(f"{number}. {button_text(title)}{note}")
            if done != steps:
                unfinished.add(part)
        for part, menu in self._parts.items():
            menu.setTitle(button_text(part) + "  ✓" * (part not in unfinished))

    def choose(self) -> None:
        kind = f"Lessons and saved lessons (*{LESSON_SUFFIX} *{PROJECT_SUFFIX})"
        if path := path_to_open(self._window, "Open a Lesson", kind):
            self._files.opener.open(path)

    def open_lesson(self, path: Path, step: int | None = None) -> None:
        """Or a student's saved work. At a `step`, counted from 0, or else where it was left."""
        is_ours = path in self.course

        def read() -> "Opened":
            from gui.lessons.homework import read_opened

            return read_opened(path, is_ours)

        def start(opened: "Opened") -> None:
            self.homework.start(opened, step)
            if not is_ours:
                remember(path)

        failed = partial(warn, self._window, "Open a Lesson")
        begin = partial(self.opening.start, "Opening the lesson", read, start, failed)
        self.homework.before_discarding(begin) if self._document.is_scratch else begin()
