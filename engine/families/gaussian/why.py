"""A point's distance from each class's mean, in that class's own deviations."""

from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Layer, Line
from engine.core.arrays import Floats
from engine.families.gaussian.classifier import gaussians_of
from engine.families.gaussian.marks import on_plane
from engine.families.gaussian.units import has_own_units, log_determinants
from engine.features.plane import LINE_HEIGHT
from engine.insight.answers.probe import Probe, Working
from engine.insight.sheet import Cell, unitless


def figures(values: Floats) -> list[str]:
    return [unitless(value) for value in values]


def scaled_remark(probe: Probe) -> str:
    return "" if has_own_units(probe.fit.model) else " The numbers are for the scaled terms."


def duel_layers(probe: Probe) -> tuple[Layer, ...]:
    """A line from the probe to the winner's mean."""
    shown = on_plane(probe.fit.model, probe.plane)
    if shown is None or probe.winner >= len(shown.means):
        return ()
    u, v = probe.position
    x, y = np.array([(u, LINE_HEIGHT if probe.plane.is_line else v), shown.means[probe.winner]]).T
    return (Line(x, y, "accent", 1.5, dashed=True),)


def working(probe: Probe) -> Working:
    gaussians = gaussians_of(probe.fit.model.classifier)
    squares = gaussians.squared_distances(probe.features)[:, 0]
    logs = log_determinants(probe.fit.model)
    distance = "From the class's mean, in its own deviations: (x − μ)ᵀ Σ⁻¹ (x − μ)."
    volume = "The size of the class's ellipse. A wide class has a low density everywhere."
    columns: dict[Cell, Sequence[str]] = {
        Cell("Distance²", help=distance): figures(squares),
        Cell("ln det Σ", help=volume): figures(logs),
        Cell("Prior"): figures(gaussians.priors),
        Cell("Score", help="The softmax of the scores gives the probabilities."): figures(
            np.log(gaussians.priors) - (logs + squares) / 2
        ),
    }
    text = "A score is ln(prior) − (distance² + ln det Σ) / 2."
    text += probe.unless_threshold(" The highest wins.")
    if squares[nearest := squares.argmin()] < squares[probe.winner] * (1 - 1e-9):
        text += probe.unless_threshold(
            f" “{probe.classes[nearest].name}” is nearer, but wider or rarer."
        )
    text += scaled_remark(probe)
    return Working(text, probe.sheet(columns), probe.chart, duel_layers(probe))
