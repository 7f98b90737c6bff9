"""Inside LDA: the scatter matrices, Fisher's directions, and how they lie on the canvas."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Chart, Layer, Text
from engine.core.arrays import Floats, without_residue
from engine.core.wording import percent, subscripted
from engine.families.gaussian.ellipses import ellipse, mean_dots, ring_lines
from engine.families.lda.projected_histograms import (
    ProjectedHistograms,
    histogram_chart,
    projected_histograms,
)
from engine.features.fisher import Fisher, analyse
from engine.features.moments import class_moments
from engine.insight.bars import MOST_BARS, Bar, bar_chart
from engine.insight.panel import Choice, Numbers, Panel, Plot, Question, Remark, Stack
from engine.insight.sheet import unitless
from engine.insight.subproblem import Subproblem
from engine.insight.true_axes import TrueAxes, true_axes

ELLIPSES = {"own": "Own ellipses", "pooled": "Pooled ellipse", "none": "No ellipses"}
_ELLIPSES_HELP = (
    "Two standard deviations around each mean: the class's own, or the pooled ones, "
    "which LDA takes all classes to share."
)


@dataclass(frozen=True, eq=False)
class Spread:
    """The classes as the canvas shows them, in true axes. One entry per class."""

    axes: TrueAxes
    means: Floats
    covariances: Floats
    pooled: Floats


def spread_of(subproblem: Subproblem, axes: TrueAxes) -> Spread:
    problem = subproblem.problem
    each = class_moments(axes.offsets(subproblem.positions), problem.labels, problem.classes)
    means, covariances = np.array([c.mean for c in each]), np.array([c.covariance for c in each])
    pooled = np.sum([c.scatter for c in each], 0) / max(len(problem.labels) - len(each), 1)
    return Spread(axes, means, covariances, pooled)


def class_layers(subproblem: Subproblem, spread: Spread, ellipses: str) -> Iterator[Layer]:
    """The means, and one of `ELLIPSES` around them."""
    place = spread.axes.place
    if ellipses != "none" and not subproblem.outcome.plane.is_line:
        rings = ellipse(spread.means, spread.covariances if ellipses == "own" else spread.pooled)
        yield from ring_lines(subproblem.styles, np.array([place(ring) for ring in rings]))
    yield mean_dots(place(spread.means.T).T)


@dataclass(frozen=True, eq=False)
class Projection:
    """`projected` has the points on direction number `index`, measured from their mean."""

    subproblem: Subproblem
    fisher: Fisher
    spread: Spread
    index: int
    projected: ProjectedHistograms

    @property
    def scatters(self) -> tuple[Floats, Floats]:
        """S_W and S_B, in the data's own units if the model works on its columns."""
        units = self.subproblem.units
        scale = 1.0 if units is None else np.outer(units, units)
        within, between = self.fisher.within, self.fisher.between
        sizes = np.sqrt(np.abs(within.diagonal() + between.diagonal()))
        usual = np.outer(sizes, sizes)
        return without_residue(within, usual) * scale, without_residue(between, usual) * scale

    @property
    def heading(self) -> Floats | None:
        """The way on the canvas that the projection rises fastest, if that is one straight way."""
        subproblem, direction = self.subproblem, self.fisher.directions[self.index]
        if subproblem.problem.settings.degree > 1 or subproblem.outcome.plane.is_line:
            return None
        slope = self.spread.axes.slope(direction)
        steepness = np.hypot(*slope)
        return slope / steepness if steepness > 1e-6 * np.abs(direction).max() else None

    def layers(self, ellipses: str) -> tuple[Layer, ...]:
        """What the canvas shows."""
        marks = tuple(class_layers(self.subproblem, self.spread, ellipses))
        if (heading := self.heading) is None:
            return marks
        axes = self.spread.axes
        x, y = axes.place(heading[:, None] * axes.reach_along(heading))[:, 0]
        name = "Fisher's axis" + f" {self.index + 1}" * (len(self.fisher.directions) > 1)
        return axes.line(np.zeros(2), heading, "accent", 2.0), *marks, Text(x, y, name)

    @property
    def note(self) -> str:
        """What the picture leaves out or cannot show, if anything."""
        if self.fisher.singular:
            return "No spread within classes: J rests on a tiny ridge."
        if self.subproblem.problem.settings.degree > 1:
            return "Polynomial terms have no straight axis."
        if len(self.fisher.directions) > 1:
            return "Thresholds use this direction alone."
        return ""

    def histograms(self, legend: bool = False) -> Chart:
        title = f"J = {unitless(self.fisher.eigenvalues[self.index])}"
        name = f"direction {self.index + 1}, in class deviations"
        return histogram_chart(self.projected, self.subproblem.styles, title, name, legend)

    def shares(self) -> Chart:
        """A bar per direction: its eigenvalue's share of their sum."""
        fisher, count = self.fisher, len(self.fisher.directions)
        first = int(np.clip(self.index - MOST_BARS + 2, 0, max(0, count - MOST_BARS)))
        bars = [
            Bar(
                subscripted("λ", index + 1),
                fisher.shares[index],
                percent(fisher.shares[index]),
                "accent" if index == self.index else "faint",
            )
            for index in range(first, min(first + MOST_BARS, count))
        ]
        return bar_chart("Eigenvalue shares", bars, 1.0)


def project(subproblem: Subproblem, index: int = 0) -> Projection:
    """An `index` beyond the last direction means the last."""
    problem = subproblem.problem
    fisher = analyse(problem.features, problem.labels, problem.classes)
    index = min(index, len(fisher.directions) - 1)
    values = fisher.directions[index] @ problem.features
    spread = spread_of(subproblem, true_axes(subproblem))
    return Projection(
        subproblem, fisher, spread, index, projected_histograms(values - values.mean(), problem)
    )


def show(question: Question) -> Panel:
    options, subproblem = question.options, question.subproblem
    key = subproblem, options.direction
    found = question.remembered("projection", lambda: project(*key), key)
    fisher, projected, names = found.fisher, found.projected, subproblem.feature_names
    count, full = len(fisher.directions), max(np.abs(each).max() for each in found.scatters)
    directions = {index: f"Direction {index + 1}" for index in range(count)}
    controls = (
        question.part_choice,
        Choice("direction", "Direction", "The one to project on.", directions, found.index),
        Choice("ellipses", "Ellipses", _ELLIPSES_HELP, ELLIPSES, options.ellipses),
        Remark(found.note),
    )
    rows = columns = names
    if len(names) > 2:
        # Names are much wider than the numbers under them.
        columns = [str(number) for number in range(1, len(names) + 1)]
        rows = [f"{number}. {name}" for number, name in zip(columns, names, strict=True)]
    matrices = [
        Numbers(
            f"Scatter {kind} classes",
            rf"S_{letter} \text{{, {kind} classes}}",
            each,
            rows,
            columns,
            full,
        )
        for letter, kind, each in zip("WB", ("within", "between"), found.scatters, strict=True)
    ]
    parts = (
        Plot("Each class's histogram along Fisher's direction", found.histograms(), 9),
        Plot("Each eigenvalue's share", found.shares(), 5),
        Stack(matrices, 5 if len(names) <= 2 else 10),
    )
    readings = {
        "direction": found.index,
        "directions": count,
        "J": fisher.eigenvalues[found.index],
        "share": fisher.shares[found.index],
        "error": projected.error,
        "ellipses": list(ELLIPSES).index(options.ellipses),
        "singular": fisher.singular,
        "part": subproblem.part or 0,
    }
    if len(projected.thresholds):
        readings["threshold"] = projected.thresholds[0]
    return Panel(
        controls,
        parts,
        found.layers(options.ellipses),
        subproblem.focus,
        hides_marks=True,
        figure=lambda: (found.histograms(legend=True), found.shares()),
        readings=readings,
    )
