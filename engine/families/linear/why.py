"""Linear scores written out as sums, and charts along one score."""

from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Chart, Dots, Guide, Layer, Line
from engine.core.arrays import Floats, without_residue
from engine.core.errors import InputError
from engine.families.linear.classifier import linear_of
from engine.features.plane import Bounds
from engine.insight.answers.probe import Probe
from engine.insight.sheet import Cell, figure, unitless
from engine.model.coefficients import shown_in_own_units

_MOST_TERMS = 5
SCORE = Cell("Score", help="The intercept, plus each weight times its feature's value here.")


def _factor(value: float) -> str:
    return f"({figure(value)})" if value < 0 else figure(value)


def sums(probe: Probe, weights: Floats, bias: Floats, with_intercept: bool = True) -> list[str]:
    """Each row's score, written out in the data's own units if that makes a short sum."""
    totals = [unitless(total) for total in weights @ probe.features[:, 0] + bias]
    if weights.shape[1] > _MOST_TERMS:
        return totals
    try:
        own = shown_in_own_units(probe.fit.model, weights, bias)
    except InputError:
        return totals
    if own.plane is not None or len(own.terms) > _MOST_TERMS:
        return totals
    point = without_residue(probe.point[0], probe.fit.model.summary.deviation)
    with np.errstate(over="ignore"):
        values = [_factor(float(point[list(term)].prod())) for term in own.terms]
    written = []
    for row, intercept, total in zip(own.weights, own.intercepts, totals, strict=True):
        terms = (
            f" {'−' if weight < 0 else '+'} {figure(abs(weight))}×{value}"
            for weight, value in zip(row, values, strict=True)
        )
        text = (figure(intercept) * with_intercept + "".join(terms)).removeprefix(" + ").strip()
        written.append(f"{text} = {total}" if row.any() else total)
    return written


def duel_sums(probe: Probe) -> list[str]:
    linear = linear_of(probe.fit.model.classifier)
    return sums(probe, linear.weights, linear.bias)


def along(probe: Probe, x: Floats, curves: Floats, at: float, heights: Floats) -> list[Layer]:
    """A curve per class along an axis, with a marker on each where the probe is."""
    layers: list[Layer] = [Guide("x", at, "accent", "here")]
    for style, curve, height in zip(probe.classes, curves, heights, strict=True):
        layers.append(Line(x, curve, style.colour, 1.8))
        layers.append(Dots(np.array([at]), np.array([height]), style.colour, style.marker))
    return layers


def axis_around(landmarks: Sequence[float] | Floats, at: float, margin: float) -> Floats:
    """Samples that are dense around the landmarks, and reach out to the probe."""
    low, high = min(landmarks) - margin, max(landmarks) + margin
    reach = 0.08 * (max(high, at) - min(low, at))
    return np.unique(np.r_[np.linspace(low, high, 140), at - reach, at, at + reach])


def score_chart(
    probe: Probe, score: float, landmarks: Floats, rows: Floats, shift: float = 0.0
) -> Chart:
    """The probabilities against a score. The model's rule takes `rows` × (score + `shift`)."""
    linear, x = linear_of(probe.fit.model.classifier), axis_around(landmarks, score, 6)
    scores = linear.as_scores(rows[:, None] * (x + shift))
    curves = linear.rule.per_class(scores, linear.rule.decide(scores))
    layers = along(probe, x, curves, score, probe.per_class)
    if (threshold := probe.fit.model.threshold) is not None:
        layers.append(Guide("y", threshold, "ink", "threshold"))
    bounds = Bounds(float(x[0]), float(x[-1]), -0.06, 1.06)
    return Chart(tuple(layers), x_label="score", y_label="probability", bounds=bounds)
