"""Moving the threshold, from any control that can."""

from PySide6.QtCore import QObject

from gui.state.document import Document

_LEAST_DRAGGED = 0.01


class ThresholdDrag(QObject):
    """All that is chosen while the mouse is held is one undo step."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._step: object = None

    @property
    def is_held(self) -> bool:
        return self._step is not None

    def hold(self, is_held: bool) -> None:
        self._step = object() if is_held else None
        self._document.in_gesture = is_held

    def choose(self, threshold: float) -> None:
        self._document.change_settings({"threshold": threshold}, self._step)

    def choose_height(self, height: float) -> None:
        """On an axis of probability."""
        self.choose(round(min(max(height, _LEAST_DRAGGED), 1 - _LEAST_DRAGGED), 2))
