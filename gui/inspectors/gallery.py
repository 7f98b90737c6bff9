"""A strip of cards, one per binary model. Only the cards in sight get a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRect, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.features.bands import AxisBands
from engine.insight.multiclass.binaries import Binary
from gui.core import theme
from gui.core.theme import scaled_font
from gui.plot.band_names import draw_band_names
from gui.plot.header import shortened
from gui.plot.mapping import Mapping
from gui.plot.picture import Picture
from gui.widgets.grid import CellModel, Index
from gui.widgets.text import bold_font, tip

_Align = Qt.AlignmentFlag
_MARGIN, _BAR = 6, 4
# In lines of text: a card grows this wide before its title is cut short.
_WIDEST_FOR_TITLE = 13


class _Cards(CellModel):
    binaries: Sequence[Binary] = ()

    def shape(self) -> tuple[int, int]:
        return len(self.binaries), 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            text = self.binaries[index.row()].description
            return text if role == Qt.ItemDataRole.DisplayRole else tip(text)
        return None


@dataclass(frozen=True)
class _CardParts:
    title: QRect
    picture: QRect
    bar: QRect
    numbers: QRect


def _title_width(binary: Binary, metrics: QFontMetrics) -> int:
    """With both names whole, and without markers."""
    first, second = (style.name for style in binary.classes)
    return sum(map(metrics.horizontalAdvance, (first, " vs ", second))) + 4


def _draw_title(painter: QPainter, binary: Binary, box: QRect, widest: int) -> None:
    """Both names share the room. Their markers tell apart names that are cut short alike."""
    font, metrics, (first, second) = painter.font(), painter.fontMetrics(), binary.classes
    measure, side, left = metrics.horizontalAdvance, box.height(), box.left()
    if 0 <= box.width() - widest < 2 * side:
        # Whole names matter more than their markers. All the cards go without them alike.
        side = 0
    room = box.width() - measure(" vs ") - 2 * side - 2
    start = shortened(first.name, font, max(room / 2, room - measure(second.name)))
    end = shortened(second.name, font, room - measure(start) + 1)
    for style, text in ((first, f"{start} vs "), (second, end)):
        if side:
            theme.class_icon(style).paint(painter, left - 2, box.top(), side, side)
        painter.drawText(left + side, box.top() + metrics.ascent(), text)
        left += side + measure(text)


class _CardDelegate(QStyledItemDelegate):
    def __init__(self, gallery: "Gallery") -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._gallery.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        gallery, look = self._gallery, theme.look()
        binary, parts = gallery.binaries[index.row()], gallery.parts(option.rect)
        painter.save()
        if picture := gallery.pictures.get(binary.index):
            area = QRectF(parts.picture)
            painter.save()
            painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
            mapping = Mapping(picture.target.viewport.bounds, area)
            picture.draw_with_marks(painter, mapping)
            painter.setFont(scaled_font(gallery.font(), 0.9))
            draw_band_names(painter, mapping, gallery.bands, look)
            painter.restore()
        painter.setPen(gallery.palette().mid().color())
        painter.drawRect(parts.picture.adjusted(0, 0, -1, -1))
        font, is_chosen = gallery.font(), bool(option.state & QStyle.StateFlag.State_Selected)
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(look.accent if is_chosen else look.ink))
        _draw_title(painter, binary, parts.title, gallery.widest_title)
        font = scaled_font(gallery.font(), 0.9)
        painter.setFont(font)
        painter.setPen(QColor(look.ink))
        measure, score = painter.fontMetrics().horizontalAdvance, binary.score
        if measure(f"{binary.balance}   100.0% right") < parts.numbers.width():
            score += " right"
        room = parts.numbers.width() - measure(score) - _MARGIN
        painter.drawText(parts.numbers, _Align.AlignRight, score)
        painter.drawText(parts.numbers, shortened(binary.balance, font, room))
        first = QRect(parts.bar)
        first.setWidth(max(1, round(first.width() * binary.counts[0] / sum(binary.counts))))
        painter.fillRect(parts.bar, QColor(look.colour(binary.classes[1].colour)))
        painter.fillRect(first, QColor(look.colour(binary.classes[0].colour)))
        if is_chosen or option.state & QStyle.StateFlag.State_HasFocus:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(look.accent), 2) if is_chosen else QPen(QColor(look.focus)))
            painter.drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5), 4, 4)
        painter.restore()


class Gallery(QListView):
    """`sight_changed` asks the owner for `pictures`, by model number, of the cards `in_sight`."""

    sight_changed = Signal()
    chosen_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.pictures: dict[int, Picture] = {}
        self.bands: AxisBands = (None, None)
        self.widest_title = 0
        self._cards = _Cards(self)
        self.setModel(self._cards)
        self.setItemDelegate(_CardDelegate(self))
        self.setAccessibleName("Binary models")
        self.setFlow(QListView.Flow.TopToBottom)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalScrollBar().valueChanged.connect(self.sight_changed)
        self.selectionModel().selectionChanged.connect(self.chosen_changed)

    @property
    def binaries(self) -> Sequence[Binary]:
        return self._cards.binaries

    @property
    def chosen(self) -> Binary | None:
        rows = self.selectionModel().selectedIndexes()
        return self.binaries[rows[0].row()] if rows else None

    def show_binaries(self, binaries: Sequence[Binary]) -> None:
        reordered = [each.index for each in binaries] != [each.index for each in self.binaries]
        with self._cards.changing(reset=reordered):
            self._cards.binaries = binaries
        self.viewport().update()
        self._size_cards()

    def choose(self, number: int | None) -> None:
        """Select the card of this model, without `chosen_changed`."""
        rows = [row for row, binary in enumerate(self.binaries) if binary.index == number]
        with QSignalBlocker(self):
            if not rows:
                self.clearSelection()
            elif self.chosen is None or self.chosen.index != number:
                self.setCurrentIndex(self._cards.index(rows[0], 0))

    def in_sight(self) -> list[Binary]:
        card, first = self.gridSize(), self.horizontalOffset()
        rows = max(1, self._room().height() // card.height())
        start, stop = first // card.width(), (first + self.viewport().width()) // card.width() + 1
        return list(self.binaries[start * rows : stop * rows])

    def parts(self, card: QRect) -> _CardParts:
        inner, line = card.adjusted(_MARGIN, 4, -_MARGIN, -3), self.fontMetrics().height()
        left, width, numbers = inner.left(), inner.width(), inner.bottom() - line + 2
        top, bar = inner.top() + line + 1, numbers - _BAR - 1
        return _CardParts(
            QRect(left, inner.top(), width, line),
            QRect(left, top, width, max(8, bar - 2 - top)),
            QRect(left, bar, width, _BAR),
            QRect(left, numbers, width, line),
        )

    @property
    def picture_size(self) -> QSize:
        return self.parts(QRect(self.rect().topLeft(), self.gridSize())).picture.size()

    def _room(self) -> QSize:
        """Qt wraps the cards as if the scroll bar were there."""
        bar = self.horizontalScrollBar().sizeHint().height()
        return self.maximumViewportSize() - QSize(0, bar + 2)

    def _size_cards(self) -> None:
        room, line, count = self._room(), self.fontMetrics().height(), max(1, len(self.binaries))
        bold = QFontMetrics(bold_font().resolve(self.font()))
        self.widest_title = max((_title_width(each, bold) for each in self.binaries), default=0)
        least = min(self.widest_title + 2 * _MARGIN, _WIDEST_FOR_TITLE * line)
        most = max(1, room.height() // (9 * line))
        # As many rows as make the cards largest.
        rows = max(
            range(1, most + 1), key=lambda n: min(room.height() / n, room.width() / -(-count // n))
        )
        height = max(4 * line, room.height() // rows)
        share = (room.width() - 2) // -(-count // rows)
        width = max(least, min(share, 2 * height) if share >= 7.5 * line else 9 * line)
        if QSize(width, height) != self.gridSize():
            self.setGridSize(QSize(width, height))
            self.horizontalScrollBar().setSingleStep(width // 3)
        self.sight_changed.emit()

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 60)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_cards()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange):
            self._size_cards()

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - (turn.x() or turn.y()) * self.gridSize().width() // 120)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the chosen card lets go of it."""
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self.selectionModel().isSelected(self.indexAt(event.position().toPoint())):
            self.clearSelection()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging would choose the card again that the press let go of."""
