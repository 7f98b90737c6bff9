"""The list of algorithms: in groups, each with a line on what it does."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from engine.settings.registry import FAMILIES
from gui.widgets.controls import enable_item
from gui.widgets.grid import Index

_Role = Qt.ItemDataRole
_MARGIN = 8


class _FamilyDelegate(QStyledItemDelegate):
    """A heading, or a title with its summary beside it."""

    def _title_width(self, option: QStyleOptionViewItem) -> int:
        widths = (option.fontMetrics.horizontalAdvance(each.title) for each in FAMILIES.values())
        return max(widths) + 4 * _MARGIN

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        summary = option.fontMetrics.horizontalAdvance(index.data(_Role.StatusTipRole) or "")
        return QSize(self._title_width(option) + summary + _MARGIN, option.fontMetrics.height() + 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette, middle = option.palette, Qt.AlignmentFlag.AlignVCenter
        ink, faint = (
            palette.color(QPalette.ColorGroup.Active, role)
            for role in (QPalette.ColorRole.Text, QPalette.ColorRole.PlaceholderText)
        )
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, palette.highlight())
            ink = faint = palette.highlightedText().color()
        summary, font = index.data(_Role.StatusTipRole), option.font
        font.setBold(summary is None)
        painter.setFont(font)
        painter.setPen(ink if summary else faint)
        indent = _MARGIN * (2 if summary else 1)
        painter.drawText(option.rect.adjusted(indent, 0, 0, 0), middle, index.data())
        painter.setPen(faint)
        painter.drawText(option.rect.adjusted(self._title_width(option), 0, 0, 0), middle, summary)
        painter.restore()


class FamilyList(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setView(QListView())
        self.setItemDelegate(_FamilyDelegate(self))
        group = None
        for name, family in FAMILIES.items():
            if family.group != group:
                self.addItem(group := family.group)
                enable_item(self, self.count() - 1, False)
            self.addItem(family.title, name)
            self.setItemData(self.count() - 1, family.summary, _Role.StatusTipRole)
        self.setMaxVisibleItems(self.count())

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0))
        super().showPopup()
