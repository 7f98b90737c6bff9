"""How a logistic model turns scores into probabilities, with the points in their places."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.charts.chart import Chart, Dots, Guide, Layer, Line, Text
from engine.core.arrays import Floats, Ints, sample_rows
from engine.core.special import sigmoid
from engine.data.styles import ClassStyle
from engine.families.linear.classifier import Linear
from engine.features.plane import Bounds
from engine.insight.descent import Descent
from engine.insight.sheet import figure
from engine.insight.subproblem import Subproblem
from engine.model.coefficients import in_own_units
from engine.model.rules import Thresholds

MOST_POINTS = 1_000
LARGEST_SHOWN_HESSIAN = 120
_WIDEST_LOG_ODDS = 10
_FARTHEST_ZERO = 1e4
# The share of the axis that a threshold's number takes up.
_NUMBER_WIDTH = 0.12


class Derivatives(NamedTuple):
    """Of the mean penalised loss, as the solver sees it. A large Hessian is left out."""

    theta: Floats
    loss: float
    gradient: Floats
    hessian: Floats | None


def derivatives(descent: Descent, theta: Floats) -> Derivatives:
    at = descent.loss.evaluate(theta, descent.loss.size <= LARGEST_SHOWN_HESSIAN)
    return Derivatives(theta, at.value, at.gradient, at.hessian)


def derivative_formulas(descent: Descent) -> tuple[str, ...]:
    """In LaTeX. w is θ with zeros for the intercepts, and D the matrix that makes it so."""
    mean = r"\tfrac{1}{m}\left(%s\right)"
    if descent.is_ordinal:
        return (
            "J = " + mean % r"-\textstyle\sum_i \log p_i + \tfrac{\lambda}{2}\|w\|^2",
            r"p_i = \sigma(t_{y_i} - w^\top x_i) - \sigma(t_{y_i - 1} - w^\top x_i)",
            r"g = \nabla J, \quad H = \nabla^2 J",
        )
    if descent.loss.classes == 2:
        return (
            r"h_i = \sigma(\theta^\top x_i)",
            "g = " + mean % r"\textstyle\sum_i (h_i - y_i)\, x_i + \lambda D \theta",
            "H = " + mean % r"\textstyle\sum_i h_i (1 - h_i)\, x_i x_i^\top + \lambda D",
        )
    return (
        r"p_i = \operatorname{softmax}(\theta_1^\top x_i, \ldots, \theta_C^\top x_i)",
        "g_c = " + mean % r"\textstyle\sum_i (p_{ic} - y_{ic})\, x_i + \lambda D \theta_c",
        "H_{cd} = "
        + mean
        % r"\textstyle\sum_i p_{ic} (\delta_{cd} - p_{id})\, x_i x_i^\top + \lambda \delta_{cd} D",
    )


def log_odds(scores: Floats, index: int) -> Floats:
    """Of one class against all the others, so that σ of it is the class's softmax probability."""
    odds: Floats = scores[index] - np.logaddexp.reduce(np.delete(scores, index, 0), 0)
    return odds


def link_formula(descent: Descent) -> str:
    """In LaTeX: the way from the equation's left sides to probabilities."""
    if descent.is_ordinal:
        return r"\operatorname{logit}\, P = \log \frac{P}{1 - P}"
    if descent.loss.classes > 2:
        return (
            r"P(c) = \frac{e^{s_c}}{\sum_k e^{s_k}}, \quad s_c = \log \frac{P(c)}{P(\text{first})}"
        )
    return r"P = \sigma(z) = \frac{1}{1 + e^{-z}}, \quad z = \log \frac{P}{1 - P}"


def score_chart(descent: Descent, theta: Floats, index: int) -> Chart:
    """The sigmoid of class number `index` (of two, always the second), or the ordinal axis."""
    subproblem, classifier = descent.subproblem, descent.classifier_at(theta)
    problem = subproblem.problem
    rows = sample_rows(len(problem.labels), MOST_POINTS)
    scores, labels = classifier.scores(problem.features[:, rows]).log_odds, problem.labels[rows]
    if isinstance(classifier.rule, Thresholds):
        chart = _ordinal(subproblem, classifier, classifier.rule.thresholds, scores[0], labels)
    else:
        index = 1 if problem.classes == 2 else min(index, problem.classes - 1)
        chart = _sigmoid(subproblem.styles, index, log_odds(scores, index), labels)
    if len(rows) < len(problem.labels):
        return replace(chart, x_label=f"{chart.x_label} ({len(rows):,} of the points)")
    return chart


def _marked(
    styles: tuple[ClassStyle, ...], labels: Ints, x: Floats, y: Floats, radius: float
) -> Iterator[Dots]:
    for label, style in enumerate(styles):
        yield Dots(x[labels == label], y[labels == label], style.colour, style.marker, radius)


def _axis(low: float, high: float, turns: Floats) -> Floats:
    """Places to draw curves at, with a margin, and closer together around their turns."""
    margin = 0.04 * (high - low)
    near = np.add.outer(turns, np.linspace(-6, 6, 49)).ravel()
    return np.union1d(
        np.linspace(low - margin, high + margin, 80), near[(near > low) & (near < high)]
    )


def _sigmoid(styles: tuple[ClassStyle, ...], index: int, z: Floats, labels: Ints) -> Chart:
    """A stem joins each point to its label, 0 or 1: its length is the point's pull on θ."""
    heights, is_beyond = sigmoid(z), np.abs(z).max() > _WIDEST_LOG_ODDS
    # The axis stands still, so that the points are seen to slide along it as the solver steps.
    x, z = (
        np.linspace(-1.04, 1.04, 141) * _WIDEST_LOG_ODDS,
        z.clip(-_WIDEST_LOG_ODDS, _WIDEST_LOG_ODDS),
    )
    layers: list[Layer] = [Guide("x", 0.0), Guide("y", 0.5)]
    for label, style in enumerate(styles):
        own, target = labels == label, float(label == index)
        own &= np.abs(heights - target) > 0.01
        ends = np.column_stack([heights[own], np.tile([target, np.nan], (own.sum(), 1))])
        layers.append(Line(z[own].repeat(3), ends.ravel(), style.colour, 0.7))
    layers += [Line(x, sigmoid(x), "ink", 1.4), *_marked(styles, labels, z, heights, 3.4)]
    name = styles[index].name
    return Chart(
        tuple(layers),
        x_label=f"z, the log-odds of {name}"
        + f", cut off at ±{_WIDEST_LOG_ODDS}" * bool(is_beyond),
        y_label=f"P({name}) = σ(z)",
        bounds=Bounds(x[0], x[-1], -0.07, 1.07),
    )


def _ordinal(
    subproblem: Subproblem, classifier: Linear, cuts: Floats, scores: Floats, labels: Ints
) -> Chart:
    """Each class's probability along the score, with each point on its own class's curve."""
    # In the equation the score has no constant. Far from the origin that would lose its digits.
    zero = float(in_own_units(subproblem.model, classifier.weights, classifier.bias).intercepts[0])
    is_near = abs(zero) < _FARTHEST_ZERO
    cuts, scores, styles = cuts - zero * is_near, scores - zero * is_near, subproblem.styles
    rule = Thresholds(cuts)

    def probabilities(values: Floats) -> Floats:
        at = classifier.as_scores(values[None])
        return rule.probabilities(at, rule.decide(at))

    x = _axis(min(scores.min(), cuts[0] - 3), max(scores.max(), cuts[-1] + 3), cuts)
    curves, own = probabilities(x), probabilities(scores)[labels, np.arange(len(labels))]
    layers: list[Layer] = [Guide("x", float(cut)) for cut in cuts]
    layers += [Line(x, y, style.colour, 1.4) for y, style in zip(curves, styles, strict=True)]
    layers += _marked(styles, labels, scores, own, 3.2)
    named_at = -np.inf
    for cut in cuts.tolist():
        if cut - named_at > _NUMBER_WIDTH * (x[-1] - x[0]):
            layers.append(Text(cut, 1.12, figure(cut)))
            named_at = cut
    name = "score w·x" if is_near else "score from the data's mean"
    bounds = Bounds(x[0], x[-1], -0.07, 1.19)
    return Chart(tuple(layers), "", f"{name}, with the thresholds", "probability", bounds)
