"""A short message over the foot of the canvas, which goes away by itself."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLabel, QWidget

from gui.widgets.pace import Paced
from gui.widgets.text import announce

_STYLE = "background: #2f343d; color: white; border: 1px solid #666d78; border-radius: 6px;"


class Toast(QLabel):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over, wordWrap=True, margin=9)
        self._over = over
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setStyleSheet(_STYLE)
        self._reading_time = Paced(self, self.hide)
        self.hide()
        over.installEventFilter(self)

    def move_over(self, over: QWidget) -> None:
        if over is not self._over:
            self._over = over
            self.setParent(over)
            over.installEventFilter(self)

    def say(self, text: str) -> None:
        self.setFont(self._over.font())
        self.setText(text)
        self._place()
        self.show()
        self.raise_()
        self._reading_time.start(2500 + 55 * len(text))
        announce(self, text)

    def _place(self) -> None:
        over = self._over
        width = min(self.fontMetrics().horizontalAdvance(self.text()) + 40, over.width() * 4 // 5)
        self.resize(width, self.heightForWidth(width))
        self.move((over.width() - width) // 2, over.height() - self.height() - 56)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False
