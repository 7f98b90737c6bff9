"""The Lessons menu. All else about lessons is imported when the first one is opened."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from engine.core.caching import cached_property
from engine.lessons.catalogue import LESSON_SUFFIX, built_in_lessons
from gui.core.worker import NewestChore, Worker
from gui.files.prompts import path_to_open, warn
from gui.files.recent import remember
from gui.widgets.text import button_text

if TYPE_CHECKING:
    from engine.lessons.lesson import Lesson
    from gui.lessons.player import Player


class LessonsMenu(QMenu):
    def __init__(
        self, window: QWidget, worker: Worker, make_player: Callable[[], "Player"]
    ) -> None:
        super().__init__("&Lessons", window)
        self.setObjectName("lessons")
        self._window, self._make_player = window, make_player
        self.titles, self.opening = built_in_lessons(), NewestChore(worker)
        for number, (path, title) in enumerate(self.titles.items(), 1):
            action = self.addAction(f"{number}. {button_text(title)}")
            action.triggered.connect(partial(self.open_lesson, path))

    @cached_property
    def player(self) -> "Player":
        return self._make_player()

    def choose(self) -> None:
        if path := path_to_open(self._window, "Open a Lesson", f"Lessons (*{LESSON_SUFFIX})"):
            self.open_lesson(path)

    def open_lesson(self, path: Path, step: int = 0) -> None:
        is_ours = path in self.titles

        def read() -> "Lesson":
            from gui.lessons.reading import read_lesson

            return read_lesson(path, is_ours)

        def start(lesson: "Lesson") -> None:
            self.player.start(lesson)
            if step:
                self.player.go_to(step)
            if not is_ours:
                remember(path)

        failed = partial(warn, self._window, "Open a Lesson")
        self.opening.start("Opening the lesson", read, start, failed)
