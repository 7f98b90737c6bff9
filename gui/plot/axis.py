"""An axis whose numbers can be told apart at any zoom."""

import math
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QGraphicsItem

from engine.charts.digits import number
from engine.charts.look import Look


def widest_number(low: float, high: float) -> int:
    """About how many characters the longest number on this axis has."""
    return max(len(number(end, (high - low) / 10)) for end in (low, high, low + (high - low) / 3))


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self.setStyle(maxTickLevel=0, maxTextLevel=0, tickTextOffset=3, hideOverlappingLabels=False)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._shown: tuple[object, ...] | None = None
        self.only_shares = False

    def place(
        self, box: QRectF, low: float, high: float, log: bool, font: QFont, look: Look
    ) -> None:
        wanted = (low, high, box, log, font, look, self.only_shares)
        if wanted == self._shown:
            return
        is_moved = self._shown is not None and wanted[2:] == self._shown[2:]
        self._shown = wanted
        if is_moved:
            self.setRange(low, high)
            return
        self.setPen(look.faint)
        self.setTextPen(look.faint)
        self.setTickFont(font)
        self.setLogMode(log)
        if self.orientation == "left":
            self.setWidth(box.width())
        else:
            self.setHeight(box.height())
        self.setGeometry(box)
        self.setRange(low, high)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        """The finest of 1, 2 or 5 times a power of ten that leaves room for the numbers."""
        em = self.style["tickFont"].pointSizeF() * 4 / 3 if self.style["tickFont"] else 12
        room = 2.6 * em if self.orientation == "left" else (widest_number(low, high) + 4) * 0.7 * em
        least = abs(high - low) / min(12, max(2, size / room))
        unit = 10.0 ** math.floor(math.log10(least))
        spacing = next(unit * step for step in (1, 2, 5, 10) if unit * step >= least)
        return [(spacing, 0)]

    def logTickValues(
        self, low: float, high: float, size: float, ticks: list[tuple[float, list[float]]]
    ) -> list[tuple[float, list[float]]]:
        """Whole powers of ten if there are several in view, and otherwise round numbers."""
        if high - low >= 2:
            spacing = max(1, int(ticks[0][0]))
            first = math.ceil(low / spacing) * spacing
            return [
                (spacing, [float(power) for power in range(first, int(high // 1) + 1, spacing)])
            ]
        if high - low >= 0.8:
            powers = range(math.floor(low), math.ceil(high))
            rounds = (power + math.log10(digit) for power in powers for digit in (1, 3))
            return [(1, [value for value in rounds if low <= value <= high])]
        ((step, _),) = self.tickSpacing(10**low, 10**high, size * 0.7)
        multiples = range(math.ceil(10**low / step), math.floor(10**high / step) + 1)
        return [(-step, [math.log10(multiple * step) for multiple in multiples])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if not self.logMode:
            return [
                "" if self.only_shares and abs(value - 0.5) > 0.501 else number(value, spacing)
                for value in values
            ]
        return [number(10**value, -spacing if spacing < 0 else 10**value) for value in values]
