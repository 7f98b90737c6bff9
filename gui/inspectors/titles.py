"""The inspectors' tab bar."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyleOptionTab, QTabBar

from gui.core.theme import scaled_font

_WIDEST_PADDING, _LEAST_PADDING = 24, 10
_TEXT_SIZES = [1 - step / 20 for step in range(11)]


class Titles(QTabBar):
    """Every title is whole and in sight: the padding gives way, and then the size of the text."""

    is_folded = True
    _padding = _WIDEST_PADDING

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Inspectors")
        self.lettering = self.font()

    def fit_into(self, width: int) -> None:
        for size in _TEXT_SIZES:
            self.lettering = scaled_font(self.font(), size)
            spare = width - sum(map(self._text_width, range(self.count())))
            self._padding = min(spare // max(1, self.count()), _WIDEST_PADDING)
            if self._padding >= _LEAST_PADDING:
                break
        # Qt has no other call that makes it measure the tabs again.
        self.setIconSize(self.iconSize())

    def _text_width(self, index: int) -> int:
        metrics = QFontMetrics(self.lettering)
        return metrics.size(Qt.TextFlag.TextShowMnemonic, self.tabText(index)).width()

    def tabSizeHint(self, index: int) -> QSize:
        return QSize(self._text_width(index) + self._padding, self.fontMetrics().height() + 12)

    def minimumTabSizeHint(self, index: int) -> QSize:
        return self.tabSizeHint(index)

    def initStyleOption(self, option: QStyleOptionTab, index: int) -> None:
        super().initStyleOption(option, index)
        # The style would cut the text off at a padding of its own.
        option.text = ""
        if self.is_folded:
            option.state &= ~QStyle.StateFlag.State_Selected

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextShowMnemonic
        with QPainter(self) as painter:
            painter.setFont(self.lettering)
            for index in range(self.count()):
                painter.drawText(self.tabRect(index), flags, self.tabText(index))
