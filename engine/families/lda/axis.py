"""An axis turned by hand in the canvas's plane, and Fisher's criterion J at each angle.

Angles are in degrees, anticlockwise from the right. An axis has no front, so 180° is 0° again.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.charts.chart import Chart, Dots, Guide, Layer, Line
from engine.core.arrays import Floats, sample_rows
from engine.core.errors import InputError
from engine.core.wording import percent
from engine.data.styles import ClassStyle
from engine.families.lda.projected_histograms import (
    ProjectedHistograms,
    histogram_chart,
    projected_histograms,
)
from engine.families.lda.projection import Spread, class_layers, spread_of
from engine.features.fisher import Fisher, analyse
from engine.features.plane import Bounds
from engine.features.projection import principal_directions
from engine.insight.panel import Button, Control, Number, Panel, Plot, Question, Reply
from engine.insight.sheet import unitless
from engine.insight.subproblem import Subproblem
from engine.insight.true_axes import true_axes

# The angles that the axis can snap to.
SNAPS = {
    "fisher": ClassStyle("Fisher", "#12a5b0", "star"),
    "principal": ClassStyle("PC 1", "#8a63e8", "square"),
    "means": ClassStyle("Means", "#a5743f", "triangle"),
}
_SNAP_HELP = {
    "fisher": "Snap to Fisher's direction, where J is highest.",
    "principal": "Snap to the first principal component: the widest way, whatever the classes.",
    "means": "Snap to the line of the two means or, with more, the way that the means spread most.",
}
_MOST_FEET, _MOST_PLUMB_LINES = 400, 250
# Along an axis with no spread inside classes J is infinite. It stops here instead.
_LARGEST_J = 1e8


def heading(angle: ArrayLike) -> Floats:
    radians = np.radians(angle)
    return np.array([np.cos(radians), np.sin(radians)])


def angle_of(vector: Floats) -> float:
    return float(np.degrees(np.arctan2(vector[1], vector[0])))


@dataclass(frozen=True, eq=False)
class TurnedAxis:
    """The points in true axes, with Fisher's analysis of just those two."""

    subproblem: Subproblem
    spread: Spread
    offsets: Floats
    fisher: Fisher

    @property
    def snaps(self) -> dict[str, float]:
        """The angle of each of `SNAPS`. Among many means, it is the way that they spread most."""
        fisher = self.fisher
        vectors = (
            fisher.directions[0],
            principal_directions(fisher.within + fisher.between)[0],
            principal_directions(fisher.between)[0],
        )
        return {name: angle_of(vector) % 180 for name, vector in zip(SNAPS, vectors, strict=True)}

    def criterion(self, angles: ArrayLike) -> Floats:
        """J(w) = wᵀS_B w / wᵀS_W w, and 0 along an axis on which all points coincide."""
        w, scatters = heading(angles), (self.fisher.between, self.fisher.within)
        between, within = (np.maximum((w * (scatter @ w)).sum(0), 0) for scatter in scatters)
        rounding = 1e-13 * len(self.offsets[0])
        ratio: Floats = between / np.maximum(within, between / _LARGEST_J + rounding)
        return ratio

    def projected(self, angle: float) -> ProjectedHistograms:
        return projected_histograms(
            heading(angle) @ self.offsets, self.subproblem.problem, self.spread.axes.radius
        )

    def angle_towards(self, u: float, v: float) -> float:
        """From the centre to this position on the canvas."""
        return angle_of(self.spread.axes.offsets(np.array([[u], [v]]))[:, 0])

    def handle(self, angle: float) -> tuple[float, float]:
        axes, way = self.spread.axes, heading(angle)
        u, v = axes.place(way[:, None] * axes.reach_along(way))[:, 0]
        return float(u), float(v)

    def layers(self, angle: float) -> tuple[Layer, ...]:
        """The axis on the canvas, with each point's foot on it."""
        axes, way, subproblem = self.spread.axes, heading(angle), self.subproblem
        rows = sample_rows(self.offsets.shape[1], _MOST_FEET)
        points, labels = self.offsets[:, rows], subproblem.problem.labels[rows]
        feet = axes.place(np.outer(way, way @ points))
        layers: list[Layer] = []
        if len(rows) <= _MOST_PLUMB_LINES:
            gaps = np.full_like(feet, np.nan)
            x, y = np.stack([axes.place(points), feet, gaps], 2).reshape(2, -1)
            layers.append(Line(x, y, "faint", 0.4))
        layers.append(axes.line(np.zeros(2), way, "accent", 2.0))
        for label, style in enumerate(subproblem.styles):
            x, y = feet[:, labels == label]
            layers.append(Dots(x, y, style.colour, "circle", 2.6))
        return *layers, *class_layers(subproblem, self.spread, "none")

    def histograms(self, projected: ProjectedHistograms, legend: bool = False) -> Chart:
        title, name = f"{percent(projected.error)} wrong", "along the axis, standardised"
        return histogram_chart(projected, self.subproblem.styles, title, name, legend)

    def curve(self, angle: float, legend: bool = False) -> Chart:
        """J against the angle, which is from 0 to 180."""
        snaps = self.snaps
        # A thin cloud makes a narrow peak.
        peak = snaps["fisher"] + np.linspace(-2, 2, 41) ** 3
        angles = np.union1d(np.linspace(0, 180, 181), peak % 180)
        values = self.criterion(angles)
        layers: list[Layer] = [Line(angles, values, "ink", 1.5), Guide("x", angle, "accent")]
        for name, at in snaps.items():
            style, x = SNAPS[name], np.array([at])
            label = style.name * legend
            layers.append(Dots(x, self.criterion(x), style.colour, style.marker, 5, label=label))
        now, top = self.criterion([angle]), float(values.max()) or 1.0
        layers.append(Dots(np.array([angle]), now, "accent", "ring", 8.5))
        bounds = Bounds(-5, 185, -0.08 * top, 1.12 * top)
        return Chart(tuple(layers), f"J = {unitless(now[0])}", "angle in degrees", "J(w)", bounds)


def turned_axis(subproblem: Subproblem) -> TurnedAxis:
    if subproblem.outcome.plane.is_line:
        raise InputError("Turning an axis needs at least two features. With one, it is the axis.")
    if subproblem.outcome.plane.has_bands:
        raise InputError("Turning an axis needs a plane of numbers, and this one has a category.")
    axes, problem = true_axes(subproblem), subproblem.problem
    offsets = axes.offsets(subproblem.positions)
    fisher = analyse(offsets, problem.labels, problem.classes)
    return TurnedAxis(subproblem, spread_of(subproblem, axes), offsets, fisher)


def _turn(angle: float) -> Reply:
    return Reply({"angle": angle})


def show(question: Question) -> Panel:
    """While `snap` names one of the angles, the axis follows it as the points change."""
    subproblem, snap = question.subproblem, question.options.snap
    axis = question.remembered("axis", lambda: turned_axis(subproblem))
    angle = question.options.angle if snap is None else axis.snaps[snap]
    shown, projected = angle if 0 <= angle <= 180 else angle % 180, axis.projected(angle)
    help = "The axis's angle. You can also drag the round handle on the canvas."
    controls: tuple[Control, ...] = (
        question.part_choice,
        Number("Angle", help, shown, (0, 180), _turn, decimals=1, suffix="°", slides=True),
        *(
            Button(style.name, _SNAP_HELP[name], Reply({"snap": name}), True, name == snap, style)
            for name, style in SNAPS.items()
        ),
    )
    parts = (
        Plot("Each class's histogram along the axis", axis.histograms(projected)),
        Plot(
            "Fisher's criterion against the angle",
            axis.curve(shown),
            picked=lambda x, _: _turn(min(max(x, 0), 180)),
            help="J(w) is the scatter between classes over that within. Click to turn.",
        ),
    )
    now, best = axis.criterion([angle, axis.snaps["fisher"]])
    readings = {"angle": angle % 180, "J": now, "best_J": best, "error": projected.error}
    readings |= {"J_share": now / best if best else 1, "part": subproblem.part or 0}
    for name, at in axis.snaps.items():
        readings |= {f"{name}_angle": at, f"{name}_gap": abs((angle - at + 90) % 180 - 90)}
    return Panel(
        controls,
        parts,
        axis.layers(angle),
        subproblem.focus,
        hides_marks=True,
        handle=axis.handle(angle),
        dragged=lambda u, v: _turn(axis.angle_towards(u, v)),
        figure=lambda: (axis.histograms(projected, legend=True), axis.curve(angle % 180, True)),
        readings=readings,
    )
