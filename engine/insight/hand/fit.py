"""Fitting by hand: what the user's line costs, beside the best model."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.charts.chart import Chart, Dots, Layer, Line, Text
from engine.core.arrays import Floats, blocks, sample_rows
from engine.core.errors import InputError
from engine.core.special import logit
from engine.core.wording import sample_note
from engine.features.plane import Bounds
from engine.insight.hand.line import HandLine, LineInView
from engine.insight.hand.objective import Objective, Weights
from engine.insight.sheet import NOTHING, Cell, Sheet, figure
from engine.insight.subproblem import Subproblem

_MOST_SUMMED, _MOST_DRAWN, _MOST_NUMBERED = 100_000, 400, 6
# In pixels: the disc of a point that costs 1, and the least and the most that are drawn.
_UNIT_RADIUS, _RADII = 10.0, (4.0, 30.0)
# In spreads of the points. It keeps their scores far from overflowing.
_FARTHEST = 1e9
# Axes whose spreads differ more than this have no common unit to measure an angle in.
_UNLIKE_SPREADS = 4


class Tally(NamedTuple):
    """How one model does. `margins` are those of the points that are drawn."""

    cost: float
    penalty: float
    errors: int
    width: float
    margins: Floats

    @property
    def total(self) -> float:
        return self.cost + self.penalty


class HandFit:
    """Made on the worker. After that, judging a line is quick enough to follow the mouse."""

    def __init__(self, subproblem: Subproblem) -> None:
        problem, self.plane = subproblem.problem, subproblem.outcome.plane
        if problem.classes > 2:
            way = "Keep only two classes"
            if problem.settings.applies("strategy"):
                way = "Choose the strategy one-vs-rest or one-vs-one, or keep only two classes"
            raise InputError(
                f"One line divides two classes, and there are {problem.classes}. {way}."
            )
        if self.plane.has_bands:
            raise InputError("A line needs numbers on the axes. Choose columns without categories.")
        self.subproblem = subproblem
        objective = problem.settings.family.require("hand.objective", "be fitted by hand")
        self.objective: Objective = objective(subproblem)
        self._rows = sample_rows(len(problem.labels), _MOST_SUMMED)
        self._drawn = sample_rows(len(self._rows), _MOST_DRAWN)
        self._positions = subproblem.positions[:, self._rows]
        self._signs = 2.0 * problem.labels[self._rows] - 1
        self._centre, spreads = np.median(self._positions, axis=1), self._positions.std(1)
        if self.plane.is_line:
            self._centre[1], spreads[1] = 0.5, spreads[0]
        self._spreads = np.where(spreads > 0, spreads, spreads.max() or 1.0)
        self.is_standardised = bool(self._spreads.max() > _UNLIKE_SPREADS * self._spreads.min())
        self.unit = self._spreads if self.is_standardised else np.ones(2)
        self.best = self.tally_of(self.objective.best)
        # The first model may take a pass over the data, which a drag should not wait for.
        self.objective.model(self.objective.best)

    def first_line(self) -> HandLine:
        """Through the middle, and well off the best direction, so that there is work to do."""
        rise = (self._positions - self._positions.mean(1, keepdims=True)) @ self._signs
        across, up = rise / self.unit
        angle = 15 * round(math.degrees(math.atan2(up, across)) / 15) + 60
        if self.plane.is_line:
            angle = 0 if across >= 0 else 180
        spread = float((self._spreads / self.unit).min())
        places = 1 - np.floor(np.log10(self._spreads))
        through = np.array([round(x, int(n)) for x, n in zip(self._centre, places, strict=True)])
        steepness = float(f"{1.5 * self.objective.level / spread:.1g}")
        return HandLine.of(through, angle, steepness, self.unit)

    def keeps_line_of(self, other: "HandFit") -> bool:
        """Whether the axes are the same, and the points in much the same place."""
        axes = {(each.plane.x_label, each.plane.y_label) for each in (self, other)}
        spreads = self._spreads.max(), other._spreads.max()
        shift = np.abs(self._centre - other._centre).max()
        return len(axes) == 1 and max(*spreads, shift) < 10 * min(spreads)

    def changed(
        self,
        line: HandLine,
        through: tuple[float, float] | None = None,
        angle: float | None = None,
        steepness: float | None = None,
    ) -> HandLine:
        """With one feature, the line stays upright."""
        angle = line.angle(self.unit) if angle is None else angle
        if self.plane.is_line:
            angle = 0 if math.cos(math.radians(angle)) >= 0 else 180
        place = line.through if through is None else np.array(through, float)
        steepness = line.steepness(self.unit) if steepness is None else steepness
        if steepness <= 0:
            raise InputError("The steepness must be above 0. Use Swap sides to turn it round.")
        if not 1 / _FARTHEST < steepness * float((self._spreads / self.unit).max()) < _FARTHEST:
            raise InputError("That steepness is too far from what suits these points.")
        if (np.abs(place - self._centre) > _FARTHEST * self._spreads).any():
            raise InputError("That place is too far from the points.")
        return HandLine.of(place, angle, steepness, self.unit)

    def weights(self, line: HandLine) -> Weights:
        """Directions off the plane get no weight, and nor do any polynomial terms."""
        model, plane = self.subproblem.model, self.plane
        own = line.slope @ plane.readout
        plain = own * model.scale.spread
        if model.projection is not None:
            plain = plain @ np.linalg.pinv(model.projection.matrix)
        weights = np.zeros(len(self.subproblem.problem.features))
        weights[: len(plain)] = plain
        centre = plane.readout @ (model.scale.centre - plane.origin)
        return Weights(weights, float(line.slope @ (centre - line.through)))

    def tally(self, line: HandLine) -> Tally:
        return self._tally(line.scores(self._positions), self.weights(line).weights)

    def tally_of(self, found: Weights) -> Tally:
        """For any model, which takes a pass over all the features."""
        features = self.subproblem.problem.features
        cuts = blocks(features.shape[1], len(features))
        scores = np.concatenate([found.weights @ features[:, rows] for rows in cuts])
        return self._tally(scores[self._rows] + found.bias, found.weights)

    def _tally(self, scores: Floats, weights: Floats) -> Tally:
        threshold, margins = self.subproblem.model.threshold, self._signs * scores
        says_second = scores > (0 if threshold is None else logit(threshold)) + 1e-12
        share, length = len(self._rows) / len(self.subproblem.rows), math.hypot(*weights)
        return Tally(
            float(self.objective.costs(margins).sum()) / share,
            self.objective.ridge * length * length / 2,
            round(np.count_nonzero(says_second != (self._signs > 0)) / share),
            2 / length if length else math.inf,
            margins[self._drawn],
        )

    def gap(self, tally: Tally) -> float:
        """How far from the best, in what the fit minimises."""
        gap = tally.total - self.best.total
        return gap if gap > 1e-9 * self.best.total else 0.0

    def readings(self, tally: Tally) -> dict[str, float]:
        found = {"gap": self.gap(tally)}
        for prefix, each in (("", tally), ("best_", self.best)):
            numbers = {"cost": each.cost, "penalty": each.penalty, "errors": each.errors}
            if self.objective.sign < 0:
                numbers["log_likelihood"] = -each.cost
            if self.objective.has_margin:
                numbers["margin_width"] = each.width
            found |= {prefix + name: value for name, value in numbers.items()}
        return found

    def sheet(self, tallies: dict[str, Tally]) -> Sheet:
        """A column for each model, and one for the best. The row that is compared stands out."""
        objective, sign = self.objective, self.objective.sign
        each = [*tallies.values(), self.best]

        def line(name: str, help: str, values: list[float]) -> list[str | Cell]:
            return [Cell(name, help=help), *map(_amount, values)]

        help = f"{'Minus the' if sign < 0 else 'The'} sum of the points' costs."
        rows = [line(objective.name, help, [sign * tally.cost for tally in each])]
        if objective.ridge:
            help = f"{figure(objective.ridge)} × ‖w‖² / 2. A steeper line pays more."
            rows.append(line("Penalty", help, [sign * tally.penalty for tally in each]))
            help = "The sum of the two rows above. The best model is the best in this row."
            rows.append(line("Total", help, [sign * tally.total for tally in each]))
        compared = len(rows) - 1
        help = "Training points on the wrong side. The fit does not count them."
        rows.append([Cell("Errors", help=help), *(f"{tally.errors:,}" for tally in each)])
        if objective.has_margin:
            scaled = self.subproblem.problem.settings.scale != "none"
            help = "2 / ‖w‖, the distance between the dashed lines."
            rows.append(line("Margin" + " (scaled)" * scaled, help, [t.width for t in each]))
        best = "Best" if objective.has_optimum else "Fitted"
        return Sheet(["", *tallies, best], rows, strong=(compared,))

    def verdict(self, tally: Tally) -> str:
        """What is compared, and anything that makes the comparison unequal."""
        objective, gap, name = self.objective, self.gap(tally), self.objective.name.lower()
        better = "Higher" if objective.sign < 0 else "Lower"
        if not objective.has_optimum:
            text = "Without a penalty there is no best line here: a steeper one can do better."
        elif gap == 0:
            text = "This is the best line."
        elif objective.ridge and tally.cost < self.best.cost:
            text = (
                f"Your {name} beats the best line's, but your line is steeper and pays a larger "
                f"penalty. Your total is {_amount(gap)} from the best."
            )
        else:
            compared = "total" if objective.ridge else name
            text = f"{better} is better. Your {compared} is {_amount(gap)} from the best."
        if len(self.subproblem.problem.features) > 2 - self.plane.is_line:
            text += " The best model also uses terms that a line on this canvas cannot."
        return f"{text} {sample_note(len(self._rows), len(self.subproblem.rows))}".strip()

    def cost_layers(self, tally: Tally) -> Iterator[Layer]:
        """A disc on each point, whose area is its cost. The largest costs are also written."""
        costs, (x, y) = self.objective.costs(tally.margins), self._positions[:, self._drawn]
        radii = np.minimum(_UNIT_RADIUS * np.sqrt(costs), _RADII[1]).round()
        for radius in np.unique(radii[radii >= _RADII[0]]).tolist():
            yield Dots(x[radii == radius], y[radii == radius], "accent", "halo", radius)
        name = "cost, as an area"
        if len(self._drawn) < len(self.subproblem.rows):
            name += f" ({len(self._drawn)} points)"
        yield Dots(x[:0], y[:0], "accent", "halo", label=name)
        numbered: list[int] = []
        places = self._positions[:, self._drawn].T / self._spreads
        for row in np.argsort(-costs)[: 2 * _MOST_NUMBERED].tolist():
            is_clear = (np.abs(places[numbered] - places[row]).max(1, initial=0) > 0.45).all()
            if costs[row] >= 0.005 and is_clear and len(numbered) < _MOST_NUMBERED:
                numbered.append(row)
                yield Text(x[row], y[row], figure(costs[row], 2), anchor=(-0.3, 1.1))

    def line_layers(self, view: LineInView, with_levels: bool) -> Iterator[Layer]:
        """The line, and the dashed ones in the colours of their sides."""
        sides = zip((-1, 1), self.subproblem.styles, self.objective.level_names(), strict=True)
        for side, style, name in sides if with_levels else ():
            yield replace(view.contour(side * view.level, style.colour, 1.6, True), label=name)
        yield replace(view.contour(0, "ink", 2.4), label="your line")

    def chart(self, tally: Tally) -> Chart:
        """Each point on the curve of the cost. The axes only ever double or halve."""
        margins = tally.margins
        farthest = np.maximum([-margins.min(), margins.max()], 1.5 * self.objective.level)
        low, high = 2 ** np.ceil(np.log2(farthest)) * (-1, 1)
        x = np.union1d(np.linspace(low, high, 41), np.linspace(-4, 4, 17).clip(low, high))
        curve, costs = self.objective.costs(x), self.objective.costs(margins)
        layers: list[Layer] = [Line(x, curve, "ink", 1.4)]
        for sign, style in zip((-1, 1), self.subproblem.styles, strict=True):
            own = self._signs[self._drawn] == sign
            layers.append(Dots(margins[own], costs[own], style.colour, style.marker, 3.4))
        top = float(curve.max())
        bounds = Bounds(1.05 * low, 1.05 * high, -0.07 * top, 1.05 * top)
        return Chart(tuple(layers), "", "own class's score", self.objective.cost_name, bounds)


def _amount(value: float) -> str:
    """With decimals that stay in place as the number changes."""
    if not math.isfinite(value):
        return NOTHING
    is_plain = 0.01 <= abs(value) < 1e4
    return f"{value:,.2f}".replace("-", "−") if is_plain else figure(value, 2)
