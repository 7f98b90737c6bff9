"""The strip above a plot: its title, then its legend."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetrics, QPainter

from engine.charts.chart import Key
from engine.charts.look import KEY_SIZES, REGION_OPACITY, Look
from engine.data.styles import MARKERS
from gui.core.theme import translucent
from gui.plot.layers import pen
from gui.plot.markers import Marker, draw_marker

_HATCHES = {
    "/": Qt.BrushStyle.BDiagPattern,
    "\\": Qt.BrushStyle.FDiagPattern,
    "x": Qt.BrushStyle.DiagCrossPattern,
}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class _Entry:
    text: str
    key: Key | None
    box: QRectF


def shortened(text: str, font: QFont, width: float) -> str:
    line = " ".join(text.split())
    return QFontMetrics(font).elidedText(line, Qt.TextElideMode.ElideRight, int(width))


def _title_lines(title: str, font: QFont, width: float, rows: int) -> list[str]:
    measure, lines = QFontMetrics(font).horizontalAdvance, list[str]()
    for word in title.split():
        if lines and (len(lines) == rows or measure(f"{lines[-1]} {word}") < width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shortened(line, font, width) for line in lines]


def _is_class(key: Key) -> bool:
    return key.symbol in MARKERS and not key.hollow


class Header:
    """Flows over at most `rows` lines. If that is too few, class keys give way to "+N more"."""

    def __init__(
        self, title: str, keys: tuple[Key, ...], font: QFont, width: float, rows: int
    ) -> None:
        self._font, self._bold, self._width = font, QFont(font), width
        self._bold.setBold(True)
        self._metrics = QFontMetrics(font)
        self.line = self._metrics.height() + 3
        self._title = _title_lines(title, self._bold, width, rows)
        kept = list(keys)
        # Long names are cut short before any is left out.
        for lines in (12, 8, 5):
            self._longest = lines * self.line
            self._entries = self._flow(kept, 0)
            if not kept or self._entries[-1].box.top() < rows * self.line:
                break
        while kept and self._entries[-1].box.top() >= rows * self.line:
            kept.remove((list(filter(_is_class, kept)) or kept)[-1])
            self._entries = self._flow(kept, len(keys) - len(kept))
        self._entries = [entry for entry in self._entries if entry.box.top() < rows * self.line]
        self.height = max((e.box.bottom() for e in self._entries), default=0)
        self.height = max(self.height, self.line * len(self._title))

    def _flow(self, keys: list[Key], left_out: int) -> list[_Entry]:
        line, entries = self.line, []
        x = y = 0
        if self._title:
            x = QFontMetrics(self._bold).horizontalAdvance(self._title[-1]) + line
            y = line * (len(self._title) - 1)
        items: list[tuple[str, Key | None]] = []
        for named in keys:
            longest = self._longest if _is_class(named) else 12 * line
            room = min(longest, self._width - 1.2 * line)
            items.append((shortened(named.label, self._font, room), named))
        if left_out:
            after = max((n for n, key in enumerate(keys, 1) if _is_class(key)), default=len(keys))
            items.insert(after, (f"+{left_out} more", None))
        for text, key in items:
            width = self._metrics.horizontalAdvance(text) + 1 + round(1.1 * line) * bool(key)
            if x and x + width > self._width:
                x, y = 0, y + line
            entries.append(_Entry(text, key, QRectF(x, y, width, line)))
            x += width + round(0.6 * line)
        return entries

    def draw(self, painter: QPainter, look: Look) -> None:
        line = self.line
        painter.setPen(QColor(look.ink))
        painter.setFont(self._bold)
        for row, text in enumerate(self._title):
            painter.drawText(QRectF(0, row * line, self._width, line), _LEFT, text)
        painter.setFont(self._font)
        for entry in self._entries:
            indent = round(1.1 * line) * bool(entry.key)
            if entry.key is not None:
                centre = entry.box.topLeft() + QPointF(line / 2, line / 2)
                _draw_symbol(painter, entry.key, centre, line * 0.24, look)
            painter.setPen(QColor(look.ink))
            painter.drawText(entry.box.adjusted(indent, 0, 0, 0), _LEFT, entry.text)


def _draw_symbol(painter: QPainter, key: Key, centre: QPointF, radius: float, look: Look) -> None:
    reach = QPointF(1.5 * radius, 1.5 * radius)
    box, colour = QRectF(centre - reach, centre + reach), QColor(look.colour(key.colour))
    if key.symbol in ("line", "dashed"):
        painter.setPen(pen(key.colour, 1.7, False, look))
        gap = 0.6 * radius * (key.symbol == "dashed")
        for side in (-1, 1):
            painter.drawLine(
                QLineF(QPointF(side * gap, 0), QPointF(side * 1.7 * radius, 0)).translated(centre)
            )
    elif key.symbol == "area":
        painter.fillRect(box, translucent(colour, REGION_OPACITY))
    elif key.symbol in _HATCHES:
        painter.setPen(pen("faint", 1, False, look))
        painter.setBrush(QBrush(colour, _HATCHES[key.symbol]))
        painter.drawRect(box)
    else:
        size = radius * KEY_SIZES.get(key.symbol, 1)
        draw_marker(painter, centre, Marker(key.symbol, key.colour, key.hollow), size, look)
