"""Asking how the classes are ranked, for a model that needs to know."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QWidget

from engine.data.dataset import Dataset
from engine.data.edits import reorder_classes
from engine.pipeline.training import UnknownOrder
from gui.core import theme
from gui.state.workspace import Workspace
from gui.widgets.controls import column, icon_button, row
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
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        use = buttons.addButton("Use This Order", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        arrows = column(self.up, self.down, (label(), 1))
        layout = column(label(_ADVICE, wrap=True), (row((self.list, 1), arrows), 1), buttons)
        layout.setContentsMargins(12, 12, 12, 12)
        layout.setSpacing(10)
        self.setLayout(layout)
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
        self._document, self._scheduler, self._parent = (
            workspace.document,
            workspace.scheduler,
            parent,
        )
        self._dialog: OrderDialog | None = None
        self._asked_about: object = None
        self._scheduler.outcome_changed.connect(self._follow)

    @property
    def is_needed(self) -> bool:
        return self._scheduler.is_current and isinstance(
            self._scheduler.outcome.refusal, UnknownOrder
        )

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
