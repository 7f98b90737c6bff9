"""Layouts that suit any shape of room: `flow` for controls, and `tiles` for charts and tables.

Both take what `row` takes.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QApplication, QBoxLayout, QLabel, QLayoutItem

from gui.widgets.controls import line_up

_UNLIMITED = 524_287
# Lengths are in lines of text.
_TEXT_WIDTHS = 6, 9, 12, 16, 20, 25, 30, 36, 44, 54
_CONTROL_HEIGHT, _SLIDER_WIDTH, _LEAST_TILE = 2.3, 12, 7
# What a tile with a title and a caption of its own loses to them.
_TILE_TEXT = 5.5
_BEST_ASPECT = 1.35
_MOST_TRIED_EVERY_WAY = 4
# The tiles stay as they are until another arrangement is this much better.
_WORTH_A_CHANGE = 1.12


def _divided(room: int, shares: Sequence[float], least: Sequence[float]) -> list[int]:
    """By the shares, but with at least `least` each. If that is too much, all give way alike."""
    sizes, free = list(least), {index for index, share in enumerate(shares) if share}
    while free:
        left = room - sum(size for index, size in enumerate(least) if index not in free)
        unit = left / sum(shares[index] for index in free)
        if not (held := {index for index in free if unit * shares[index] < least[index]}):
            sizes = [unit * shares[i] if i in free else size for i, size in enumerate(least)]
            break
        free -= held
    squeeze = min(1.0, room / max(sum(sizes), 1))
    return [int(size * squeeze + 1e-6) for size in sizes]


class _Slot(NamedTuple):
    item: QLayoutItem
    share: int
    width: int


def _is_text(entry: _Slot) -> bool:
    return bool(entry.share) and isinstance(entry.item.widget(), QLabel)


class _RowLayout(QBoxLayout):
    """Qt keeps the items and their shares, and a subclass places them."""

    def __init__(self) -> None:
        super().__init__(QBoxLayout.Direction.LeftToRight)

    @property
    def _line(self) -> int:
        return (self.parentWidget() or QApplication).fontMetrics().height()

    def _shown(self) -> Iterator[tuple[QLayoutItem, int]]:
        for index in range(self.count()):
            if (item := self.itemAt(index)) and (item.spacerItem() or not item.isEmpty()):
                yield item, 1 if item.spacerItem() else self.stretch(index)

    def _widths(self, entries: Sequence[_Slot], width: int) -> list[int]:
        room = width - self.spacing() * (len(entries) - 1)
        return _divided(room, [e.share for e in entries], [e.width for e in entries])

    def _place_row(self, entries: Sequence[_Slot], box: QRect) -> None:
        left = box.left()
        for entry, width in zip(entries, self._widths(entries, box.width()), strict=True):
            entry.item.setGeometry(QRect(left, box.top(), width, box.height()))
            left += width + self.spacing()

    def maximumSize(self) -> QSize:
        return QSize(_UNLIMITED, _UNLIMITED)


class FlowLayout(_RowLayout):
    """A row that wraps. A text that would take more than two lines in it goes underneath."""

    def __init__(self) -> None:
        super().__init__()
        # By width. Qt asks again and again, and more so of a flow within a flow.
        self._heights: dict[int, int] = {}

    def invalidate(self) -> None:
        self._heights = {}
        super().invalidate()

    def _wanted(self, item: QLayoutItem, share: int, width: int) -> int:
        line = self._line
        if item.spacerItem():
            return 0
        if not item.hasHeightForWidth():
            return max(item.sizeHint().width(), _SLIDER_WIDTH * line * bool(share))
        widths = (lines * line for lines in _TEXT_WIDTHS)
        return next((w for w in widths if item.heightForWidth(w) <= _CONTROL_HEIGHT * line), width)

    def _rows(self, width: int) -> Iterator[tuple[list[_Slot], int]]:
        """Each row with its height."""
        gap = self.spacing()
        entries = [_Slot(i, s, min(self._wanted(i, s, width), width)) for i, s in self._shown()]
        if sum(entry.width + gap for entry in entries) - gap > width:
            entries[1:] = sorted(entries[1:], key=_is_text)
        rows: list[list[_Slot]] = []
        for entry in entries:
            if not rows or sum(e.width + gap for e in rows[-1]) + entry.width > width:
                rows.append([])
            rows[-1].append(entry)
        for row in rows:
            heights = (
                item.heightForWidth(room) if item.hasHeightForWidth() else item.sizeHint().height()
                for (item, _, _), room in zip(row, self._widths(row, width), strict=True)
            )
            yield row, max(heights)

    def setGeometry(self, box: QRect) -> None:
        box = box.marginsRemoved(self.contentsMargins())
        for row, height in self._rows(box.width()):
            box.setHeight(height)
            self._place_row(row, box)
            box.translate(0, height + self.spacing())

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            edge, gap = self.contentsMargins(), self.spacing()
            rows = self._rows(width - edge.left() - edge.right())
            inner = max(0, sum(height + gap for _, height in rows) - gap)
            self._heights[width] = inner + edge.top() + edge.bottom()
        return self._heights[width]

    def minimumHeightForWidth(self, width: int) -> int:
        return self.heightForWidth(width)

    def minimumSize(self) -> QSize:
        return QSize(0, self.heightForWidth(_UNLIMITED))

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.minimumSize().height())

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal


class TileLayout(_RowLayout):
    """Side by side in a flat room, stacked in a tall one, and in a grid if that shows them larger.

    A widget such as a table may have a `content_width`, which it gets if there is room, and a
    `content_height` for a width, beyond which its row leaves the room to the others.
    """

    _breaks: tuple[int, ...] = ()

    def _entries(self) -> list[_Slot]:
        entries, step = [], self._line
        for item, share in self._shown():
            width = getattr(item.widget(), "content_width", item.minimumSize().width)()
            # In steps, so that changing numbers seldom move anything.
            entries.append(_Slot(item, share or 1, -(-width // step) * step))
        return entries

    def _merit(
        self, entries: Sequence[_Slot], useful: Sequence[int], box: QRect, breaks: tuple[int, ...]
    ) -> float:
        """About the height of the smallest picture, less for a row that is too narrow."""
        rows = [entries[start:stop] for start, stop in pairwise(breaks)]
        tallest = [max(useful[start:stop]) for start, stop in pairwise(breaks)]
        even = box.height() / len(rows)
        roomy = [row for row, most in zip(rows, tallest, strict=True) if most > even] or rows
        height = even + sum(max(0, even - most) for most in tallest) / len(roomy)
        if all(entry.item.hasHeightForWidth() for entry in entries):
            height = max(1, height - _TILE_TEXT * self._line)
        sizes = [min(height, box.width() / len(row) / _BEST_ASPECT) for row in roomy]
        widest = max(sum(entry.width for entry in row) for row in rows)
        fit = min(1.0, box.width() / max(widest, 1))
        return min(sizes) * fit**2 * (_WORTH_A_CHANGE if breaks == self._breaks else 1)

    def _height_range(self, row: Sequence[_Slot], width: int) -> tuple[int, int]:
        least, most = _LEAST_TILE * self._line, 0
        for (item, _, _), room in zip(row, self._widths(row, width), strict=True):
            most = max(most, _useful_height(item, room))
            least = max(least, item.minimumHeightForWidth(room), item.minimumSize().height())
        return least, max(least, most)

    def setGeometry(self, box: QRect) -> None:
        box, gap = box.marginsRemoved(self.contentsMargins()), self.spacing()
        if not (entries := self._entries()):
            return
        useful = [_useful_height(entry.item, box.width()) for entry in entries]
        merit = partial(self._merit, entries, useful, box)
        self._breaks = max(_ways_to_break(len(entries)), key=merit)
        rows = [entries[start:stop] for start, stop in pairwise(self._breaks)]
        least, most = zip(*(self._height_range(row, box.width()) for row in rows), strict=True)
        # Shares are of the width. As heights they would leave the lesser parts too flat.
        shares = [max(entry.share for entry in row) ** 0.5 for row in rows]
        room = box.height() - gap * (len(rows) - 1)
        heights = _divided(room, shares, least)
        if _UNLIMITED in most:
            tables = [
                min(m, 3 * h // 2) * (m < _UNLIMITED) for m, h in zip(most, heights, strict=True)
            ]
            shares = [share * (not table) for share, table in zip(shares, tables, strict=True)]
            heights = _divided(room, shares, [t or h for t, h in zip(tables, least, strict=True)])
        for row, height in zip(rows, heights, strict=True):
            box.setHeight(height)
            self._place_row(row, box)
            box.translate(0, height + gap)

    def hasHeightForWidth(self) -> bool:
        return False

    def minimumHeightForWidth(self, width: int) -> int:
        return -1

    def minimumSize(self) -> QSize:
        return QSize(max((entry.width for entry in self._entries()), default=0), 40)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal | Qt.Orientation.Vertical


def _useful_height(item: QLayoutItem, width: int) -> int:
    if content := getattr(item.widget(), "content_height", None):
        return int(content(width))
    if not (isinstance(item, QBoxLayout) and item.hasHeightForWidth()):
        return _UNLIMITED
    # A column of just controls and text has no use for more.
    parts = filter(None, map(item.itemAt, range(item.count())))
    grows = any(p.widget() and p.expandingDirections() & Qt.Orientation.Vertical for p in parts)
    return _UNLIMITED if grows else item.heightForWidth(width)


def _ways_to_break(count: int) -> list[tuple[int, ...]]:
    """Where each row starts, and then `count`."""
    if count > _MOST_TRIED_EVERY_WAY:
        return [(*range(0, count, across), count) for across in range(1, count + 1)]
    return [(0, *at, count) for n in range(count) for at in combinations(range(1, count), n)]


flow = partial(line_up, FlowLayout)
tiles = partial(line_up, TileLayout)
