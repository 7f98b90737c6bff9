"""The Lessons menu. All else about lessons is imported when the first one is opened."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from engine.core.jobs import Job
from engine.lessons.catalogue import LESSON_SUFFIX, built_in_lessons
from gui.files.prompts import path_to_open, warn
from gui.files.recent import remember
from gui.widgets.text import button_text

if TYPE_CHECKING:
    from engine.lessons.lesson import Lesson
    from gui.lessons.player import Player
    from gui.shell.window import MainWindow


class LessonsMenu(QMenu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&Lessons", window)
        self.setObjectName("lessons")
        self._window, self.titles = window, built_in_lessons()
        self._opening: Job | None = None
        for number, (path, title) in enumerate(self.titles.items(), 1):
            action = self.addAction(f"{number}. {button_text(title)}")
            action.triggered.connect(partial(self.open_lesson, path))
        window.files.lesson_chosen.connect(self.open_lesson)

    @property
    def is_opening(self) -> bool:
        return self._opening in self._window.workspace.worker.chores

    @cached_property
    def player(self) -> "Player":
        from gui.lessons.panel import LessonPanel
        from gui.lessons.player import Player

        player = Player(self._window)
        self._window.columns.insertWidget(0, LessonPanel(self._window, player))
        return player

    def choose(self) -> None:
        filters = [f"Lessons (*{LESSON_SUFFIX})", "All files (*)"]
        if path := path_to_open(self._window, "Open a Lesson", filters):
            self.open_lesson(path)

    def open_lesson(self, path: Path, _checked: bool = False) -> None:
        is_ours = path in self.titles

        def read() -> "Lesson":
            from gui.lessons.reading import read_lesson

            return read_lesson(path, is_ours)

        def start(lesson: "Lesson") -> None:
            if not job.cancelled:
                self.player.start(lesson)
                if not is_ours:
                    remember(path)

        if self._opening is not None:
            self._opening.cancel()
        worker, failed = self._window.workspace.worker, partial(warn, self._window, "Open a Lesson")
        job = self._opening = worker.chore("Opening the lesson", read, start, failed)
