"""What θ stands for, as the tabs that replay a solver show it."""

from dataclasses import replace

import numpy as np

from engine.charts.chart import Chart, Guide, Layer, Line
from engine.core.arrays import Floats, Ints
from engine.core.special import logit, sigmoid
from engine.data.styles import ClassStyle
from engine.families.linear.classifier import linear_of
from engine.families.linear.loss import LinearLoss
from engine.families.linear.score_axis import (
    marked,
    sampled_scores,
    threshold_handle,
    with_sample_size,
)
from engine.features.plane import Bounds
from engine.files.models.equation import equation_outline
from engine.insight.solvers.descent import Descent
from engine.insight.subproblem import Subproblem
from engine.model.model import Model

_WIDEST_LOG_ODDS = 10
_MOST_CAPTIONED = 3
_MEAN = r"\tfrac{1}{m}\left(%s\right)"


def names(subproblem: Subproblem) -> list[str]:
    terms = ["intercept", *subproblem.feature_names]
    if len(subproblem.styles) == 2:
        return terms
    return [f"{term} ({style.name})" for style in subproblem.styles for term in terms]


def boundary(loss: LinearLoss, theta: Floats) -> tuple[Floats, float]:
    """Of two classes: where weights · features + bias is zero."""
    weights, bias = loss.linear_part(theta)
    return weights[0], bias[0]


def charted_classes(descent: Descent) -> tuple[ClassStyle, ...]:
    """Those that each have a chart. Of two classes, only the second's is drawn."""
    return descent.subproblem.styles * (descent.loss.classes > 2)


def derivative_formulas(descent: Descent) -> tuple[str, ...]:
    """In LaTeX. w is θ with zeros for the intercepts, and D the matrix that makes it so."""
    if descent.loss.classes == 2:
        return (
            r"h_i = \sigma(\theta^\top x_i)",
            r"\nabla J = " + _MEAN % r"\textstyle\sum_i (h_i - y_i)\, x_i + \lambda D \theta",
            "H = " + _MEAN % r"\textstyle\sum_i h_i (1 - h_i)\, x_i x_i^\top + \lambda D",
        )
    return (
        r"p_i = \operatorname{softmax}(\theta_1^\top x_i, \ldots, \theta_C^\top x_i)",
        r"\nabla_c J = " + _MEAN % r"\textstyle\sum_i (p_{ic} - y_{ic})\, x_i + \lambda D \theta_c",
        "H_{cd} = "
        + _MEAN
        % r"\textstyle\sum_i p_{ic} (\delta_{cd} - p_{id})\, x_i x_i^\top + \lambda \delta_{cd} D",
    )


DERIVATIVES_NOTE = "D leaves out the intercepts."


def link_formula(descent: Descent) -> str:
    """In LaTeX: the way from the equation's left sides to probabilities."""
    if descent.loss.classes > 2:
        return (
            r"P(c) = \frac{e^{s_c}}{\sum_k e^{s_k}}, \quad s_c = \log \frac{P(c)}{P(\text{first})}"
        )
    return r"P = \sigma(z) = \frac{1}{1 + e^{-z}}, \quad z = \log \frac{P}{1 - P}"


def caption(model: Model, index: int) -> str:
    """The equations behind the curve of class `index`."""
    linear, count = linear_of(model.classifier), len(model.present)
    if count == 2:
        return "; ".join(equation_outline(model))
    own, duels = min(index, count - 1), []
    for pair in [[other, own] for other in range(count) if other != own][:_MOST_CAPTIONED]:
        duel = replace(linear, weights=linear.weights[pair], bias=linear.bias[pair])
        duels.append(equation_outline(replace(model, present=model.present[pair], classifier=duel)))
    more = ["…"] * (len(duels) < count - 1)
    # Any further lines define the plane's u and v, and are the same for each pair.
    return "; ".join([*(lines[0] for lines in duels), *more, *duels[0][1:]])


def score_chart(descent: Descent, theta: Floats, index: int) -> Chart:
    """The sigmoid of class number `index`."""
    styles, (scores, labels) = descent.subproblem.styles, sampled_scores(descent, theta)
    index = 1 if len(styles) == 2 else min(index, len(styles) - 1)
    chart = _sigmoid(styles, index, log_odds(scores, index), labels)
    threshold = descent.settings.threshold
    layers = (Guide("x", logit(threshold)), Guide("y", threshold), *chart.layers)
    chart = replace(chart, layers=(*layers, *threshold_handle(descent, logit(threshold))))
    return with_sample_size(chart, descent)


def log_odds(scores: Floats, index: int) -> Floats:
    """Of one class against all the others, so that σ of it is the class's softmax probability."""
    odds: Floats = scores[index] - np.logaddexp.reduce(np.delete(scores, index, 0), 0)
    return odds


def _sigmoid(styles: tuple[ClassStyle, ...], index: int, z: Floats, labels: Ints) -> Chart:
    """A stem joins each point to its label, 0 or 1: its length is the point's pull on θ."""
    heights, is_beyond = sigmoid(z), np.abs(z).max() > _WIDEST_LOG_ODDS
    # The axis stands still, so that the points are seen to slide along it as the solver steps.
    x = np.linspace(-1.04, 1.04, 141) * _WIDEST_LOG_ODDS
    z = z.clip(-_WIDEST_LOG_ODDS, _WIDEST_LOG_ODDS)
    layers: list[Layer] = []
    for label, style in enumerate(styles):
        own, target = labels == label, float(label == index)
        own &= np.abs(heights - target) > 0.01
        ends = np.column_stack([heights[own], np.tile([target, np.nan], (own.sum(), 1))])
        layers.append(Line(z[own].repeat(3), ends.ravel(), style.colour, 0.7))
    layers += [Line(x, sigmoid(x), "ink", 1.4), *marked(styles, labels, z, heights, 3.4)]
    name = styles[index].name
    return Chart(
        tuple(layers),
        x_label=f"z, the log-odds of {name}"
        + f", cut off at ±{_WIDEST_LOG_ODDS}" * bool(is_beyond),
        y_label=f"P({name}) = σ(z)",
        bounds=Bounds(x[0], x[-1], -0.07, 1.07),
    )
