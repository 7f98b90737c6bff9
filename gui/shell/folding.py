"""Folding the side panels away, and the slim strips that then stand in for them."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout

from gui.panels.sides import DataSide, ModelSide
from gui.panels.status import StatusBar
from gui.panels.toolbar import ToolBar
from gui.state.document import Document

if TYPE_CHECKING:
    from gui.panels.strips import ModelStrip

_KEYS = {"data": "window/fold_data", "model": "window/fold_model"}


class SideFolding(QObject):
    """A presentation begins with both sides folded, and leaves the user's own choice alone."""

    changing = Signal()
    changed = Signal()

    def __init__(
        self, document: Document, data_side: DataSide, model_side: ModelSide, status: StatusBar
    ) -> None:
        super().__init__(status)
        self._document, self._status = document, status
        self._data_side, self._model_side = data_side, model_side
        self._own = {side for side, key in _KEYS.items() if QSettings().value(key, False, bool)}
        self._folded = self._own
        self.model_strip: ModelStrip | None = None
        self._data_strip: QAction | None = None

    def put_strips_in(self, toolbar: ToolBar, rows: QBoxLayout) -> None:
        """They are built when first needed."""
        self._toolbar, self._rows = toolbar, rows
        self._document.setup_changed.connect(self._show_scores)
        self.arrange()

    def shows(self, side: str) -> bool:
        """A lesson's panel takes the place of the data controls."""
        is_taken = side == "data" and self._document.is_scratch
        return not (is_taken or side in self._folded)

    def toggle(self, side: str) -> None:
        self._folded.symmetric_difference_update({side})
        self.arrange()

    def set_presenting(self, on: bool) -> None:
        self._folded = set(_KEYS) if on else self._own
        self.arrange()

    def remember(self) -> None:
        for side, key in _KEYS.items():
            QSettings().setValue(key, side in self._own)

    def arrange(self) -> None:
        self.changing.emit()
        # Or each part that is shown would lay the canvas and the inspector out again.
        self._rows.setEnabled(False)
        if self.model_strip is None and self._folded:
            from gui.panels.strips import DataStrip, ModelStrip

            self.model_strip, data = ModelStrip(self._document), self._data_side.data
            self._rows.insertWidget(0, self.model_strip)
            strip = DataStrip(self._document, data.generators, data.samples)
            self._data_strip = self._toolbar.add_first(strip)
        if self.model_strip is not None and self._data_strip is not None:
            self.model_strip.setVisible("model" in self._folded)
            self._data_strip.setVisible("data" in self._folded)
        self._data_side.setVisible(self.shows("data"))
        self._model_side.setVisible(self.shows("model"))
        self._show_scores()
        self._rows.setEnabled(True)
        self._rows.invalidate()
        self._toolbar.name_tools()
        self.changed.emit()

    def _show_scores(self) -> None:
        self._status.stand_in_for(self._model_side, not self.shows("model"))
