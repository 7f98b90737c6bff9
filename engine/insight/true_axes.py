"""Coordinates in which angles on the canvas look true, and straight lines in them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Line
from engine.core.arrays import Floats
from engine.insight.subproblem import Subproblem

# Lines on the canvas run this many times the data's width each way, so their ends stay out of view.
_LINE_REACH = 12


@dataclass(frozen=True, eq=False)
class TrueAxes:
    """Coordinates for the canvas in which angles look true: (position − centre) / unit.

    `radius` and `box` (lowest, then highest) hold all the points. `corners` are the model's
    features at the centre, and one unit from it across and up.
    """

    centre: Floats
    unit: Floats
    radius: float
    box: Floats
    corners: Floats

    def offsets(self, positions: Floats) -> Floats:
        return (positions - self.centre[:, None]) / self.unit[:, None]

    def reach_along(self, way: Floats) -> float:
        """How far one can go from the centre and stay well inside the box around the points."""
        room = np.maximum(np.where(way > 0, self.box[1], -self.box[0]), 0.3 * self.radius)
        return 0.9 * float((room / np.maximum(np.abs(way), 1e-9)).min())

    def place(self, offsets: Floats) -> Floats:
        """Canvas positions for these coordinates, each as a row of u above a row of v."""
        return self.centre[:, None] + self.unit[:, None] * offsets

    def line(self, through: Floats, along: Floats, colour: str, width: float) -> Line:
        """A straight line right across the canvas."""
        reach = np.array([-1.0, 1.0]) * _LINE_REACH * self.radius / np.hypot(*along)
        x, y = self.place(through[:, None] + along[:, None] * reach)
        return Line(x, y, colour, width)

    def slope(self, weights: Floats) -> Floats:
        """How fast weights · features rises across and up. The features must be of degree 1."""
        values = weights @ self.corners
        rise: Floats = values[1:] - values[0]
        return rise

    def level_line(self, weights: Floats, bias: float, colour: str, width: float) -> Iterator[Line]:
        """Where weights · features + bias is zero, if that is anywhere near."""
        slope, height = self.slope(weights), float(weights @ self.corners[:, 0] + bias)
        steepness = float(np.hypot(*slope))
        if abs(height) < steepness * _LINE_REACH * self.radius:
            normal = slope / steepness
            yield self.line(-height / steepness * normal, normal[::-1] * (-1, 1), colour, width)


def true_axes(subproblem: Subproblem) -> TrueAxes:
    outcome, positions = subproblem.outcome, subproblem.positions
    centre, spreads = positions.mean(1), positions.std(1)
    unit = np.full(2, np.hypot(*spreads) / np.sqrt(2) or 1.0)
    if outcome.plane.columns and not outcome.settings.keeps_angles:
        unit = np.where(spreads > 0, spreads, 1.0)
    offsets = (positions - centre[:, None]) / unit[:, None]
    radius, box = float(np.hypot(*offsets).max()) or 1.0, np.stack([offsets.min(1), offsets.max(1)])
    u, v = centre[:, None] + unit[:, None] * np.eye(2, 3, 1)
    return TrueAxes(
        centre, unit, radius, box, subproblem.model.transform(outcome.plane.points(u, v))
    )
