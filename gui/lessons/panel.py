"""The column that takes the place of the data controls while a lesson runs."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QShortcut
from PySide6.QtWidgets import QFrame, QMessageBox, QScrollArea, QWidget

from engine.core.keys import PAGE_DOWN, PAGE_UP
from engine.lessons.lesson import CLASS_LIST
from engine.lessons.questions import PlaceQuestion
from gui.lessons.menu import LessonsMenu
from gui.lessons.page import StepPage
from gui.lessons.player import Player
from gui.panels.classes import ClassPanel
from gui.state.workspace import Workspace
from gui.widgets.controls import ChoiceBox, column, icon_button, push_button, row, tab_after
from gui.widgets.pace import Paced
from gui.widgets.text import label, message_box

_LINES_WIDE = 21
_WIDEST_SHARE = 0.4


class LessonPanel(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        player: Player,
        menu: LessonsMenu,
        focus_canvas: Callable[[], None],
    ) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._workspace, self._player, self._menu = workspace, player, menu
        self._focus_canvas = focus_canvas
        self._sequels = dict(pairwise(menu.course))
        self._news: list[QWidget] = []
        self.setAccessibleName("Lesson")
        self.title = label(wrap=True, faint=True)
        self.leave = icon_button("close", "Leave the lesson, and get your work back", self._leave)
        self.reader = QScrollArea(widgetResizable=True)
        self.reader.setFrameShape(QFrame.Shape.NoFrame)
        self.reader.setAccessibleName("Lesson text")
        self.classes = ClassPanel(workspace.document)
        self.show_classes = icon_button("shape-outline", "Show the class list", self._show_classes)
        self.show_classes.setCheckable(True)
        self.back = push_button(
            "&Back", lambda: player.go_to(player.page - 1), f"The step before ({PAGE_UP})"
        )
        self.next = push_button("&Next", self._advance, f"The next step ({PAGE_DOWN})")
        self.steps = ChoiceBox("Step", "Go to any step. Those that are done have a tick.", 8)
        self.again = icon_button("restart", "Start this lesson again", self._ask_to_start_again)
        # Once the news has been laid out.
        self._scrolling = Paced(self, self._scroll_to_news, 30)
        top = row((self.title, 1), self.again, self.show_classes, self.leave, margins=(12, 4, 6, 0))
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
    def page(self) -> StepPage:
        page = self.reader.widget()
        assert isinstance(page, StepPage)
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
        where = f" · {player.page + 1}\xa0of\xa0{len(player.lesson.steps)}"
        self.title.setText(player.lesson.title + where * (not player.is_at_recap))
        self._news = []
        self.reader.setWidget(StepPage(self._workspace, player, self._menu.homework))
        self.reader.setAccessibleDescription(self.page.spoken)
        self.back.setEnabled(player.page > 0)
        is_last = player.page == player.pages - 1
        self.next.setText("&Next" if not is_last else "&Next Lesson" if self._sequel else "Fi&nish")
        task = player.step.task
        self.show_classes.setChecked(bool(self.page.task and task and CLASS_LIST in task.controls))
        self._show_classes()
        tab_after(self.reader, self.page)
        self.show()
        card = None if player.result.is_answered else self.page.question
        if card and isinstance(player.step.question, PlaceQuestion):
            self._focus_canvas()
        elif card and card.field.focusProxy():
            # Or the first letters of an answer would be taken for the window's keys.
            card.field.setFocus()
        elif had_focus:
            self.reader.setFocus()

    def _show_classes(self) -> None:
        self.classes.setVisible(self.show_classes.isChecked())

    def _show_progress(self) -> None:
        player, steps = self._player, self._player.lesson.steps
        done = [step.is_complete(w.result) for step, w in zip(steps, player.works, strict=True)]
        titles = [f"{n + 1}{' ✓' if done[n] else '.'} {s.title}" for n, s in enumerate(steps)]
        self.steps.offer(dict(enumerate([*titles, "Recap"][: player.pages])), player.page)
        listing = self.steps.view()
        listing.setMinimumWidth(listing.sizeHintForColumn(0) + 2 * self.fontMetrics().height())
        self.next.setDefault(done[player.index] or player.is_at_recap)
        focus = self.window().focusWidget()
        if news := self.page.follow():
            self._news = news
            self._scrolling.ask()
        if (
            focus
            and self.reader.isAncestorOf(focus)
            and not (focus.isVisible() and focus.isEnabled())
        ):
            self.reader.setFocus()

    def _scroll_to_news(self) -> None:
        for part in filter(QWidget.isVisible, self._news):
            self.reader.ensureWidgetVisible(part, 0, 14)

    def _ask_to_start_again(self) -> None:
        text = "Start this lesson again? Your answers, ticks and canvases in it will be deleted."
        box, buttons = message_box(self, "Start Again", text), QMessageBox.StandardButton
        box.addButton("Start Again", QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(box.addButton(buttons.Cancel))
        box.accepted.connect(self._player.start_again)
        box.open()

    def hideEvent(self, event: QHideEvent) -> None:
        """As when the window closes."""
        self._player.progress.write()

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
        if player.page + 1 < player.pages:
            player.go_to(player.page + 1)
        elif sequel := self._sequel:
            self._menu.open_lesson(sequel)
        else:
            self._leave()

    def _leave(self) -> None:
        self._menu.homework.before_discarding(self._player.leave)
