"""What stands in for a side panel while it is folded away, as in presentation mode."""

from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton, QWidget

from engine.core.wording import one_line, without_flags
from engine.data.notices import Notice
from engine.settings.setting import Setting
from engine.settings.settings import Settings
from gui.core import theme
from gui.panels.model_form import model_names
from gui.panels.notices import NoticePanel, notice_card
from gui.panels.score import ScorePanel
from gui.panels.settings_form import SettingsForm
from gui.state.document import Document
from gui.widgets.controls import ChoiceBox, column, described, discard, icon_button, row
from gui.widgets.text import bold_font, label

_SCORE_ROWS = 2


class ModelStrip(SettingsForm):
    """The algorithm, its main settings, and any other that is not at its default."""

    def __init__(self, document: Document) -> None:
        self._kept: set[Setting[Any]] = set()
        self._algorithm = ""
        super().__init__(document, [*model_names(), "threshold"], self._is_listed, across=True)
        self.setAccessibleName("Main settings")

    def _is_listed(self, setting: Setting[Any]) -> bool:
        settings = self._document.settings
        if settings.algorithm != self._algorithm:
            self._algorithm, self._kept = settings.algorithm, set()
        if settings[setting] != setting.default and setting is not Settings.scale:
            self._kept.add(setting)
        family = settings.family
        main = Settings.algorithm, *family.main_settings, *[Settings.degree] * family.is_linear
        return setting in main or setting in self._kept or self._document.scope.controls is not None

    def _follow(self) -> None:
        super()._follow()
        self.setEnabled(self._document.source.model is None)


class DataStrip(QWidget):
    """The active class, and new data."""

    def __init__(self, document: Document, generators: QMenu, samples: QMenu) -> None:
        super().__init__()
        self._document, self._shown = document, object()
        self.classes = ChoiceBox("Active class", "The class of new points (keys 1 to 9).", 8)
        self.classes.activated.connect(document.choose_class)
        menu = QMenu(self)
        menu.setToolTipsVisible(True)
        menu.addActions(generators.actions())
        menu.addSeparator()
        menu.addMenu(samples)
        self.generate = described(QToolButton(), "Generate", "Generate data, or open a sample.")
        self.generate.setText("Generate ")
        self.generate.setMenu(menu)
        self.generate.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setLayout(row(self.generate, self.classes, margins=(2, 0, 4, 0)))
        document.changed.connect(self._follow)
        document.active_class_changed.connect(self._follow)
        self._follow()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            line = self.fontMetrics().height()
            self.classes.setIconSize(QSize(line, line))
        return super().event(event)

    def _follow(self) -> None:
        document = self._document
        shown = document.data.classes, document.active_class, document.source.model is None
        if shown == self._shown:
            return
        self._shown = classes, active, can_add = shown
        with QSignalBlocker(self.classes):
            self.classes.clear()
            for style in classes:
                self.classes.addItem(theme.class_icon(style), one_line(style.name))
            self.classes.addItems(["New"] * can_add)
            self.classes.setCurrentIndex(active)


class ScoreStrip(QWidget):
    """The score panel's accuracies, in two lines."""

    def __init__(self, panel: ScorePanel) -> None:
        super().__init__()
        self._panel, grid = panel, QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        self._cells = [(label(), label()) for _ in range(2 * _SCORE_ROWS)]
        for place, (name, value) in enumerate(self._cells):
            value.setFont(bold_font())
            value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            across, down = divmod(place, _SCORE_ROWS)
            name.setIndent(16 * across)
            grid.addWidget(name, down, 2 * across)
            grid.addWidget(value, down, 2 * across + 1)
        panel.shown.connect(self._follow)

    def _follow(self) -> None:
        if not self.isVisible():
            return
        scores = self._panel.accuracies()
        for place, (name, value) in enumerate(self._cells):
            title, text = scores[place] if place < len(scores) else ("", "")
            name.setText(title)
            value.setText(text)
            value.setMinimumWidth(value.fontMetrics().horizontalAdvance("99.9% ") * bool(title))

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self._panel.set_mirrored(visible)


class NoticeStrip(QWidget):
    """The notice panel's first notice that the user has not closed, with its remedies."""

    def __init__(self, panel: NoticePanel, otherwise: QWidget) -> None:
        super().__init__()
        self._panel, self._otherwise, self._card = panel, otherwise, QWidget()
        self._closed: set[str] = set()
        self._is_wanted = False
        self.notice: Notice | None = None
        self._column = column(self._card)
        self.setLayout(self._column)
        panel.changed.connect(self._follow)

    def set_wanted(self, is_wanted: bool) -> None:
        self._is_wanted = is_wanted
        self._follow()

    def _close(self, notice: Notice) -> None:
        self._closed.add(notice.kind)
        self._follow()

    def _follow(self) -> None:
        notices = self._panel.notices
        self._closed &= {notice.kind for notice in notices}
        notice = next((n for n in notices if self._is_wanted and n.kind not in self._closed), None)
        if notice is not None and notice != self.notice:
            close = icon_button("close", "Close this notice", lambda: self._close(notice))
            text, remedies = without_flags(notice.text), self._panel.remedies(notice)
            old, self._card = self._card, notice_card(text, *remedies, closer=close)
            self._column.replaceWidget(old, self._card)
            discard(old)
        self.notice = notice
        self.setVisible(notice is not None)
        self._otherwise.setVisible(notice is None)
