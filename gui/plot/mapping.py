"""Between a chart's coordinates and the screen.

The sums are done here in float64, origin first, because Qt's own transforms fail on views that
are tiny or far from zero.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from engine.charts.chart import Chart
from engine.core.arrays import Floats
from engine.core.limits import MAX_MAGNITUDE
from engine.features.plane import Bounds

# Further out than this, Qt's painting overflows.
_FAR = 1e7
_NARROWEST_SHARE = 1e-12


@dataclass(frozen=True)
class Mapping:
    """`bounds` fill `area`. With `log_y`, their bottom and top are powers of ten.

    `ratio` is the screen's pixels per logical pixel.
    """

    bounds: Bounds
    area: QRectF
    log_y: bool = False
    ratio: float = 1.0

    def x(self, x: ArrayLike) -> Floats:
        share = (np.asarray(x, float) - self.bounds.left) / self.bounds.width
        return _near(self.area.left() + share * self.area.width())

    def y(self, y: ArrayLike) -> Floats:
        share = (self.bounds.top - _heights(y, self.log_y)) / self.bounds.height
        return _near(self.area.top() + share * self.area.height())

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(float(self.x(x)), float(self.y(y)))

    def rect(self, bounds: Bounds) -> QRectF:
        if bounds == self.bounds and not self.log_y:
            return self.area
        return QRectF(self.pixel(bounds.left, bounds.top), self.pixel(bounds.right, bounds.bottom))

    def position(self, pixel: QPointF) -> tuple[float, float]:
        bounds, area = self.bounds, self.area
        x = bounds.left + (pixel.x() - area.left()) / area.width() * bounds.width
        y = bounds.top - (pixel.y() - area.top()) / area.height() * bounds.height
        return x, 10 ** min(y, 300) if self.log_y else y

    def kept_inside(self, pixel: QPointF) -> QPointF:
        x = min(max(pixel.x(), self.area.left()), self.area.right())
        return QPointF(x, min(max(pixel.y(), self.area.top()), self.area.bottom()))

    def moved(self, source: QPointF, target: QPointF, zoom: float = 1.0) -> Bounds:
        """The bounds that put what is at `source` at `target`, magnified. They stop at the limits
        of floating point. A pan goes by whole pixels of the screen, so that they can be kept."""
        if zoom == 1:
            source, target = (
                QPointF((at * self.ratio).toPoint()) / self.ratio for at in (source, target)
            )
        (x, y), area = self.position(source), self.area
        width, height = self.bounds.width / zoom, self.bounds.height / zoom
        left = x - (target.x() - area.left()) / area.width() * width
        top = y + (target.y() - area.top()) / area.height() * height
        moved = Bounds(left, left + width, top - height, top)
        too_narrow = zoom > 1 and (
            width < max(abs(x) * _NARROWEST_SHARE, 1 / MAX_MAGNITUDE)
            or height < max(abs(y) * _NARROWEST_SHARE, 1 / MAX_MAGNITUDE)
        )
        farthest = max(MAX_MAGNITUDE, *map(abs, self.bounds))
        return self.bounds if too_narrow or max(map(abs, moved)) > farthest else moved


def _near(pixels: Floats) -> Floats:
    return np.asarray(np.minimum(np.maximum(pixels, -_FAR), _FAR))


def _heights(y: ArrayLike, log_y: bool) -> Floats:
    values = np.asarray(y, float)
    return np.log10(np.maximum(values, 1e-300)) if log_y else values


def bounds_of(chart: Chart) -> Bounds:
    """The chart's own bounds, or else those around its layers, as a `Mapping` takes them."""
    if chart.bounds is not None:
        bottom, top = _heights(chart.bounds[2:], chart.log_y).tolist()
        return chart.bounds._replace(bottom=bottom, top=top)
    x, y = chart.coordinates()
    return Bounds(*_padded(x), *_padded(np.log10(y[y > 0]) if chart.log_y else y))


def _padded(values: Floats) -> tuple[float, float]:
    finite = values[np.isfinite(values)].clip(-1e300, 1e300)
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    margin = max((high - low) * 0.05, abs(high) * 1e-11) if high > low else abs(high) * 0.1 or 0.5
    return low - margin, high + margin
