"""Asking how the classes are ranked, for a model that needs to know."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from engine.data.dataset import Dataset
from engine.data.edits import reorder_classes
from engine.pipeline.training import UnknownOrder
from gui.core import theme
from gui.state.workspace import Workspace
from gui.widgets.controls import column, dialog_buttons, icon_button, row
from gui.widgets.text import label

_INDEX = Qt.ItemDataRole.UserRole
_ADVICE = (
    "This model takes the classes to be steps on one scale. "
    "Drag them into order, or use the arrows. The lowest goes at the top."
)


class OrderDialog(QDialog):
    def __init__(self, data: Dataset, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Order of the Classes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list = QListWidget()
        self.list.setAccessibleName("Classes, from lowest to highest")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        for index, style in enumerate(data.classes):
            QListWidgetItem(theme.class_icon(style), style.name, self.list).setData(_INDEX, index)
        self.list.setCurrentRow(0)
        self.up = icon_button("arrow-up", "Move up", lambda: self._move(-1))
        self.down = icon_button("arrow-down", "Move down", lambda: self._move(1))
        buttons, use = dialog_buttons(self, "Use This Order")
        ranking = row((self.list, 1), column(self.up, self.down, (label(), 1)))
        advice = label(_ADVICE, wrap=True)
        self.setLayout(column(advice, (ranking, 1), buttons, margins=12, spacing=10))
        use.setDefault(True)
        self.list.setFocus()

    @property
    def order(self) -> list[int]:
        return [self.list.item(place).data(_INDEX) for place in range(self.list.count())]

    def _move(self, by: int) -> None:
        place = self.list.currentRow()
        if 0 <= place + by < self.list.count():
            self.list.insertItem(place + by, self.list.takeItem(place))
            self.list.setCurrentRow(place + by)


class OrderQuestion(QObject):
    """Opens the dialog when a fit is first refused for want of the order. It blocks nothing."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._scheduler = workspace.document, workspace.scheduler
        self._parent = parent
        self._dialog: OrderDialog | None = None
        self._asked_about: object = None
        self._scheduler.outcome_changed.connect(self._follow)

    @property
    def is_needed(self) -> bool:
        refusal = self._scheduler.outcome.refusal
        return self._scheduler.is_current and isinstance(refusal, UnknownOrder)

    def _follow(self) -> None:
        classes = self._document.data.classes if self.is_needed else None
        if self._scheduler.is_current and classes != self._asked_about:
            self._asked_about = classes
            self._close()
            if classes is not None:
                self.ask()

    def ask(self) -> None:
        self._close()
        document, classes = self._document, self._document.data.classes
        self._dialog = dialog = OrderDialog(document.data, self._parent.window())

        def answered(result: int) -> None:
            self._dialog = None
            if result and document.data.classes == classes:
                document.edit(reorder_classes(document.data, dialog.order), "Order Classes")

        dialog.finished.connect(answered)
        dialog.show()

    def _close(self) -> None:
        if self._dialog is not None:
            self._dialog.reject()
