"""A line that the user places on the canvas, and where its handles go."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Line
from engine.core.arrays import Floats
from engine.features.plane import Bounds, Position

# In pixels: the least gap between the line and a dashed one, and between a handle and the edge.
_NARROWEST, _EDGE = 1.0, 18.0
# How far the outer handles are from the middle one, as a share of the canvas's shorter side.
_ARM = 0.27


@dataclass(frozen=True, eq=False)
class HandLine:
    """The second class's score at a position is slope · (position − through)."""

    through: Floats
    slope: Floats

    @classmethod
    def of(cls, through: Floats, angle: float, steepness: float, unit: Floats) -> "HandLine":
        """`angle` is in degrees: the way in which the score rises, by `steepness` per `unit`."""
        way = np.array([math.cos(math.radians(angle)), math.sin(math.radians(angle))])
        return cls(through, steepness * way.round(15) / unit)

    def angle(self, unit: Floats) -> float:
        across, up = self.slope * unit + 0.0
        return math.degrees(math.atan2(up, across))

    def steepness(self, unit: Floats) -> float:
        return math.hypot(*self.slope * unit)

    def scores(self, positions: Floats) -> Floats:
        return self.slope @ (positions - self.through[:, None])

    def swapped(self) -> "HandLine":
        return replace(self, slope=-self.slope)


@dataclass(frozen=True, eq=False)
class LineInView:
    """The line on a canvas with these `bounds`, on which one `pixel` is so wide and so high.

    The dashed lines are where the score is ±`level`. Handles are spaced in pixels, so that they
    stay apart and within reach whatever the axes' units.
    """

    line: HandLine
    level: float
    bounds: Bounds
    pixel: Floats

    @property
    def _rise(self) -> float:
        """Of the score, per pixel."""
        return math.hypot(*self.line.slope * self.pixel)

    @property
    def _across(self) -> Floats:
        """A step of one pixel, straight away from the line."""
        return self.line.slope * self.pixel**2 / self._rise

    @property
    def _along(self) -> Floats:
        step: Floats = (self.line.slope * self.pixel)[::-1] * (-1, 1) / self._rise * self.pixel
        return step

    @property
    def _size(self) -> Floats:
        size: Floats = np.array([self.bounds.width, self.bounds.height]) / self.pixel
        return size

    def _inside(self, position: Floats) -> Floats:
        edge = _EDGE * self.pixel
        return position.clip(self.bounds[::2] + edge, self.bounds[1::2] - edge)

    def _onto(self, score: float, position: Floats) -> Floats:
        """The nearest position that has this score."""
        gap = score - float(self.line.scores(position[:, None])[0])
        return position + self._across * gap / self._rise

    def spot(self, score: float, arms: float = 0.0) -> Position:
        """A place in view, on the line of this score if that is in view too."""
        spot = self.pivot + arms * _ARM * self._size.min() * self._along
        for _ in range(8):
            spot = self._inside(self._onto(score, spot))
        return float(spot[0]), float(spot[1])

    @property
    def pivot(self) -> Floats:
        return self._onto(0, self._inside(self.line.through))

    @property
    def angle_handle_side(self) -> float:
        """1 or −1: the handle that turns the line is on the side with more room."""
        middle = np.add(self.bounds[::2], self.bounds[1::2]) / 2
        room = (middle - self.pivot) / self.pixel @ (self._along / self.pixel)
        return -1.0 if room < -_ARM * self._size.min() / 2 else 1.0

    def contour(self, score: float, colour: str, width: float, dashed: bool = False) -> Line:
        """Where the score has this value, right across the view and well beyond."""
        middle = self._onto(score, np.add(self.bounds[::2], self.bounds[1::2]) / 2)
        x, y = middle[:, None] + np.outer(self._along, (-2, 2)) * self._size.max()
        return Line(x, y, colour, width, dashed)

    def moved(self, to: Position) -> HandLine:
        return replace(self.line, through=np.array(to))

    def turned(self, to: Position, unit: Floats) -> HandLine:
        """About the pivot, and as steep as before."""
        across, up = self.angle_handle_side * (to - self.pivot) / unit
        angle = math.degrees(math.atan2(up, across)) - 90
        return HandLine.of(self.pivot, angle, self.line.steepness(unit), unit)

    def steepened(self, to: Position, score: float) -> HandLine:
        """So that `to` has this score. Across the line, that swaps the sides."""
        now = float(self.line.scores(np.array(to)[:, None])[0])
        now = math.copysign(max(abs(now), _NARROWEST * self._rise), now)
        return replace(self.line, slope=self.line.slope * score / now)
