"""The button on the empty canvas that offers the first lesson."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from gui.state.document import Document


class Invitation(QPushButton):
    """It sits at the top edge, so that a click on the plot still adds a point."""

    def __init__(self, canvas: QWidget, document: Document, start: Callable[[], object]) -> None:
        super().__init__("New to classification? Start lesson 1", canvas)
        self._canvas, self._document = canvas, document
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.clicked.connect(lambda: start())
        canvas.installEventFilter(self)
        document.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        document = self._document
        self.setHidden(bool(len(document.data) or document.source.model or document.is_scratch))

    def eventFilter(self, canvas: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self.adjustSize()
            self.move((self._canvas.width() - self.width()) // 2, 1)
        return False
