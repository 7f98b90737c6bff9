"""The column that takes the place of the data controls while a lesson runs."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from engine.lessons.lesson import CLASS_LIST
from gui.lessons.page import Page
from gui.lessons.player import Player
from gui.panels.classes import ClassPanel
from gui.state.workspace import Workspace
from gui.widgets.controls import Choice, column, icon_button, push_button, row, tab_after
from gui.widgets.text import label

_LINES_WIDE = 21
_WIDEST_SHARE = 0.4


class LessonPanel(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        player: Player,
        course: Iterable[Path],
        open_lesson: Callable[[Path], None],
    ) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._workspace, self._player, self._open_lesson = workspace, player, open_lesson
        self._sequels = dict(pairwise(course))
        self._was_done = False
        self.setAccessibleName("Lesson")
        self.title = label(wrap=True, faint=True)
        self.leave = icon_button("close", "Leave the lesson, and get your work back", player.leave)
        self.reader = QScrollArea(widgetResizable=True)
        self.reader.setFrameShape(QFrame.Shape.NoFrame)
        self.reader.setAccessibleName("Lesson text")
        self.classes = ClassPanel(workspace.document)
        self.show_classes = icon_button("shape-outline", "Show the class list", self._show_classes)
        self.show_classes.setCheckable(True)
        self.back = push_button(
            "&Back", lambda: player.go_to(player.index - 1), "The step before (Page Up)"
        )
        self.next = push_button("&Next", self._advance, "The next step (Page Down)")
        self.steps = Choice("Step", "Go to any step. Those that are done have a tick.", 8)
        top = row((self.title, 1), self.show_classes, self.leave, margins=(12, 4, 6, 0))
        stepping = row(self.back, (self.steps, 1), self.next)
        foot = column(self.classes, stepping, margins=(12, 0, 10, 6))
        self.setLayout(column(top, (self.reader, 1), foot))
        for first, second in pairwise([self.classes.list, self.back, self.steps, self.next]):
            QWidget.setTabOrder(first, second)
        self.steps.activated.connect(player.go_to)
        # These are the keys that a presenter's remote sends.
        QShortcut(Qt.Key.Key_PageUp, self).activated.connect(self.back.click)
        QShortcut(Qt.Key.Key_PageDown, self).activated.connect(self._turn_page)
        player.step_changed.connect(self._show_step)
        player.progressed.connect(self._show_progress)
        player.left.connect(self.hide)
        workspace.document.glimpsed.connect(self.setHidden)

    @property
    def page(self) -> Page:
        page = self.reader.widget()
        assert isinstance(page, Page)
        return page

    def sizeHint(self) -> QSize:
        width = min(
            _LINES_WIDE * self.fontMetrics().height(), _WIDEST_SHARE * self.window().width()
        )
        return QSize(round(width), 200)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hasHeightForWidth(self) -> bool:
        return False

    def _show_step(self) -> None:
        player, focus = self._player, self.window().focusWidget()
        had_focus = self.isHidden() or (focus is not None and self.reader.isAncestorOf(focus))
        self.title.setText(player.lesson.title)
        self.reader.setWidget(Page(self._workspace, player))
        spoken = player.step.title, *(passage.text for passage in player.step.passages)
        self.reader.setAccessibleDescription("\n".join((*spoken, player.step.task)))
        self.back.setEnabled(player.index > 0)
        is_last = player.index == len(player.lesson.steps) - 1
        self.next.setText("&Next" if not is_last else "&Next Lesson" if self._sequel else "Fi&nish")
        self.show_classes.setChecked(CLASS_LIST in player.step.controls)
        self._show_classes()
        tab_after(self.reader, self.page)
        self.show()
        if had_focus:
            self.reader.setFocus()

    def _show_classes(self) -> None:
        self.classes.setVisible(self.show_classes.isChecked())

    def _show_progress(self) -> None:
        player = self._player
        count = len(player.lesson.steps)
        titles = {n: f"{n + 1} of {count}{' ✓' * (n in player.outcomes)}" for n in range(count)}
        self.steps.offer(titles, player.index)
        self.next.setDefault(player.is_done)
        if player.is_done and not self._was_done:
            # Once the new sentence has been laid out.
            QTimer.singleShot(30, self, self._scroll_to_end)
        self._was_done = player.is_done

    def _scroll_to_end(self) -> None:
        if self._player.is_done:
            bar = self.reader.verticalScrollBar()
            bar.setValue(bar.maximum())

    def _turn_page(self) -> None:
        bar = self.reader.verticalScrollBar()
        if bar.value() < bar.maximum():
            bar.triggerAction(bar.SliderAction.SliderPageStepAdd)
        else:
            self.next.click()

    @property
    def _sequel(self) -> Path | None:
        return self._sequels.get(self._player.lesson.path)

    def _advance(self) -> None:
        player = self._player
        if player.index + 1 < len(player.lesson.steps):
            player.go_to(player.index + 1)
        elif sequel := self._sequel:
            self._open_lesson(sequel)
        else:
            player.leave()
