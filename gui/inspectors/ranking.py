"""Every algorithm, ranked on the current points. A click uses one, or pins it."""

import html
import math
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import asdict
from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QScrollArea, QSizePolicy

from engine.charts.chart import Chart
from engine.core.limits import MOST_MODELS
from engine.insight.compare import ranking_table
from engine.insight.compare.comparison import is_among, toggled
from engine.insight.compare.ranking import Ranking, ranking_for
from engine.insight.compare.ranking_table import Row
from engine.insight.tabs import RankingOptions
from engine.pipeline.outcome import Outcome
from engine.pipeline.training import TooFewClasses
from engine.settings.code import revision
from engine.settings.registry import FAMILIES
from gui.core import theme
from gui.inspectors.base import Inspector
from gui.inspectors.model_grid import PinButton
from gui.state.workspace import Workspace
from gui.widgets.controls import ChoiceBox, column, described, holder, row, tab_after
from gui.widgets.text import bold_font, label, tip

_ORDERS = {"accuracy": "Best first", "time": "Quickest first"}
_METHOD = (
    "Every algorithm gets the same folds, and the settings that you have chosen for it. The spread "
    "is the standard deviation between the folds: a smaller difference may be luck. The time is "
    "for training and predicting in all the folds."
)
_REST_MS = 300
# In lines of text.
_NARROWEST_COLUMN, _ROW_HEIGHT = 21, 1.6


class RankingRow(QAbstractButton):
    """It is tinted as far as its accuracy reaches, and framed while its model is in use."""

    def __init__(self, use: Callable[[], object], toggle_pin: Callable[[], object]) -> None:
        super().__init__()
        self.pin, self._share, self._is_current = PinButton(toggle_pin, "pin"), 0.0, False
        self.pin.setCheckable(True)
        self.rank, self.words = label(faint=True), label(wrap=True)
        self.accuracy, self.time = label(), label(faint=True)
        self.words.setTextFormat(Qt.TextFormat.RichText)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.accuracy.setFont(bold_font())
        for number in (self.rank, self.time):
            number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        parts = self.rank, (self.words, 1), self.accuracy, self.time, self.pin
        self.setLayout(row(*parts, margins=(2, 0, 0, 0), spacing=5))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: use())

    def show_row(self, entry: Row, is_current: bool) -> None:
        self._share, self._is_current = entry.score.accuracy if entry.score else 0.0, is_current
        self.words.setText(f"<b>{html.escape(entry.title)}</b> &nbsp;{html.escape(entry.note)}")
        texts = entry.rank, entry.accuracy, entry.time
        for number, text in zip((self.rank, self.accuracy, self.time), texts, strict=True):
            number.setText(text)
        for number in (self.accuracy, self.time):
            number.setHidden(not entry.accuracy)
        described(self, f"Use {entry.title}", f"Click to use this model: {entry.help}.")
        self.setAccessibleDescription(" ".join((*texts, entry.note)))
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            for number, widest in ((self.rank, "12"), (self.time, "888 ms")):
                number.setMinimumWidth(self.fontMetrics().horizontalAdvance(widest))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        box, blue = QRectF(self.rect()), self.palette().highlight().color()
        with QPainter(self) as painter:
            painter.fillRect(box, self.palette().base())
            bar = box.adjusted(0, 0, (self._share - 1) * box.width(), 0)
            painter.fillRect(bar, theme.translucent(blue, 0.16))
            if self.underMouse():
                painter.fillRect(box, theme.translucent(blue, 0.12))
            if self._is_current or self.hasFocus():
                style = Qt.PenStyle.SolidLine if self._is_current else Qt.PenStyle.DotLine
                painter.setPen(QPen(self.palette().link(), 2, style))
                painter.drawRect(box.adjusted(1, 1, -1, -1))


class _RowGrid(QScrollArea):
    """The rows run down one column or, where there is more width than height, down several."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self._grid, self.rows = QGridLayout(), list[RankingRow]()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(2)
        self._arranged: object = None
        self.setWidget(holder(self._grid))
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def arrange(self, rows: list[RankingRow]) -> None:
        line = self.fontMetrics().height()
        needed = math.ceil(len(rows) * _ROW_HEIGHT * line / max(self.height(), 1))
        columns = max(1, min(needed, self.width() // (_NARROWEST_COLUMN * line)))
        if (rows, columns) == self._arranged:
            return
        for each in self.rows:
            self._grid.removeWidget(each)
            each.setVisible(each in rows)
        self._arranged, self.rows = (rows, columns), rows
        for index, each in enumerate(rows):
            self._grid.addWidget(each, *divmod(index, math.ceil(len(rows) / columns))[::-1])
            each.show()
        for each in reversed(rows):
            tab_after(self, each)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 60)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self.arrange(self.rows)
        return super().eventFilter(watched, event)


class RankingInspector(Inspector[Ranking]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.options = RankingOptions()
        self.summary, self.list = label(wrap=True), _RowGrid()
        self.summary.setToolTip(tip(_METHOD))
        self.order = ChoiceBox("Order", "Which algorithms come first in the list.")
        self.order.activated.connect(lambda: self.configure(order=self.order.currentData()))
        self.rows = {
            name: RankingRow(partial(self._use, name), partial(self._toggle_pin, name))
            for name in FAMILIES
        }
        self.lay_out(column(row((self.summary, 1), self.order), (self.list, 1)))
        # It outlasts the result, so that a look at another tab costs no new ranking.
        self._last: Ranking | None = None
        workspace.document.pins_changed.connect(self._show_pins)
        # The user's code may be saved anew, or stopped, while another model is on the canvas.
        workspace.document.changed.connect(self._outcome_changed)

    def can_show(self, outcome: Outcome) -> bool:
        """The others may fit where the current model does not."""
        return len(outcome.data) > 0 and not isinstance(outcome.refusal, TooFewClasses)

    def work(self, outcome: Outcome) -> Callable[[], Ranking]:
        algorithms, last, shown = self.options.algorithms, self._last, self.result

        def rank() -> Ranking:
            ranking = ranking_for(outcome, algorithms, last)
            # What is out of date goes first, before a try that may be long.
            return ranking.advanced() if shown and ranking.entries == shown.entries else ranking

        return rank

    def is_unfinished(self, result: Ranking) -> bool:
        return bool(result.waiting)

    def _outcome_changed(self) -> None:
        """A drag would start it again and again, so it waits for the mouse to rest."""
        if self.workspace.document.in_gesture:
            self._channel.cancel()
            self._pace.start(_REST_MS)
        else:
            super()._outcome_changed()

    def present(self, result: Ranking) -> None:
        self._last, table = result, ranking_table.rows(result, self.options.order)
        self.summary.setText(ranking_table.summary(result))
        self.order.offer(_ORDERS, self.options.order)
        self.list.arrange([self.rows[entry.algorithm] for entry in table])
        for entry in table:
            is_current = entry.algorithm == result.outcome.settings.algorithm
            self.rows[entry.algorithm].show_row(entry, is_current)
        self._show_pins()

    def _show_pins(self) -> None:
        pins = self.workspace.document.pins
        for name, entry in self.result.entries.items() if self.result else ():
            self.rows[name].pin.show_pinned(is_among(entry.settings, pins))
            self.rows[name].pin.setEnabled(not entry.lacks_code)

    def _use(self, name: str) -> None:
        document = self.workspace.document
        if revision(document.settings.changed({"algorithm": name}).code) > 0:
            document.change_settings({"algorithm": name})
        else:
            document.choose_algorithm(name)

    def _toggle_pin(self, name: str) -> None:
        document = self.workspace.document
        pins = toggled(document.pins, document.settings.changed({"algorithm": name}))
        if pins == document.pins:
            document.message.emit(f"At most {MOST_MODELS} models can be pinned. Unpin one first.")
        document.set_pins(pins)
        self._show_pins()

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        return [ranking_table.ranking_chart(self.result, self.options.order)]

    def configure(self, **options: object) -> None:
        self.options = self.options.with_known(options)
        if self.result is not None:
            self.present(self.result)
        if "algorithms" in options:
            self.recompute()

    def chosen_options(self) -> dict[str, object]:
        return asdict(self.options)

    def readings(self) -> dict[str, float]:
        found = ranking_table.readings(self.result) if self.result else {}
        return found | {"pinned": len(self.workspace.document.pins)}
