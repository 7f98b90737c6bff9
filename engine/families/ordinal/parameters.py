"""What θ stands for, as the tabs that replay a solver show it."""

import numpy as np

from engine.charts.chart import Chart, Guide, Layer, Line, Text
from engine.core.arrays import Floats, Ints
from engine.core.special import logit
from engine.data.styles import ClassStyle
from engine.families.linear.classifier import Linear, linear_of
from engine.families.linear.loss import LinearLoss
from engine.families.linear.score_axis import (
    marked,
    sampled_scores,
    threshold_handle,
    with_sample_size,
)
from engine.families.ordinal.fit import thresholds_of
from engine.features.plane import Bounds
from engine.files.models.equation import equation_outline
from engine.insight.sheet import unitless
from engine.insight.solvers.descent import Descent
from engine.insight.subproblem import Subproblem
from engine.model.coefficients import in_own_units
from engine.model.model import Model
from engine.model.rules import Thresholds

_FARTHEST_ZERO = 1e4
# The share of the axis that a threshold's number takes up.
_NUMBER_WIDTH = 0.12
DERIVATIVES_NOTE = ""


def names(subproblem: Subproblem) -> list[str]:
    thresholds = [f"threshold {number}" for number in range(1, len(subproblem.styles))]
    return thresholds + subproblem.feature_names


def boundary(loss: LinearLoss, theta: Floats) -> tuple[Floats, float]:
    """Of two classes: where weights · features + bias is zero."""
    return theta[1:], -theta[0] - theta[1:] @ loss.centre


def charted_classes(descent: Descent) -> tuple[ClassStyle, ...]:
    """One chart shows them all."""
    return ()


def derivative_formulas(descent: Descent) -> tuple[str, ...]:
    return (
        r"J = \tfrac{1}{m}\left(-\textstyle\sum_i \log p_i + \tfrac{\lambda}{2}\|w\|^2\right)",
        r"p_i = \sigma(t_{y_i} - w^\top x_i) - \sigma(t_{y_i - 1} - w^\top x_i)",
        r"\nabla J = \partial J / \partial \theta, \quad H = \nabla^2 J",
    )


def link_formula(descent: Descent) -> str:
    return r"\operatorname{logit}\, P = \log \frac{P}{1 - P}"


def caption(model: Model, index: int) -> str:
    return "; ".join(equation_outline(model))


def score_chart(descent: Descent, theta: Floats, index: int) -> Chart:
    linear = linear_of(descent.classifier_at(theta))
    scores, labels = sampled_scores(descent, theta)
    chart = _curves(descent, linear, scores[0], labels)
    return with_sample_size(chart, descent)


def _axis(low: float, high: float, turns: Floats) -> Floats:
    """Places to draw curves at, with a margin, and closer together around their turns."""
    margin = 0.04 * (high - low)
    near = np.add.outer(turns, np.linspace(-6, 6, 49)).ravel()
    return np.union1d(
        np.linspace(low - margin, high + margin, 80), near[(near > low) & (near < high)]
    )


def _curves(descent: Descent, classifier: Linear, scores: Floats, labels: Ints) -> Chart:
    """Each class's probability along the score, with each point on its own class's curve."""
    subproblem, cuts = descent.subproblem, thresholds_of(classifier)
    # In the equation the score has no constant. Far from the origin that would lose its digits.
    zero = float(in_own_units(subproblem.model, classifier.weights, classifier.bias).intercepts[0])
    is_near = abs(zero) < _FARTHEST_ZERO
    cuts, scores, styles = cuts - zero * is_near, scores - zero * is_near, subproblem.styles
    rule = Thresholds(cuts)

    def probabilities(values: Floats) -> Floats:
        at = classifier.as_scores(values[None])
        return rule.per_class(at, rule.decide(at))

    x = _axis(min(scores.min(), cuts[0] - 3), max(scores.max(), cuts[-1] + 3), cuts)
    curves, own = probabilities(x), probabilities(scores)[labels, np.arange(len(labels))]
    layers: list[Layer] = [Guide("x", float(cut)) for cut in cuts]
    layers += [Line(x, y, style.colour, 1.4) for y, style in zip(curves, styles, strict=True)]
    layers += marked(styles, labels, scores, own, 3.2)
    layers += threshold_handle(descent, cuts[0] + logit(descent.settings.threshold))
    named_at = -np.inf
    for cut in cuts.tolist():
        if cut - named_at > _NUMBER_WIDTH * (x[-1] - x[0]):
            layers.append(Text(cut, 1.12, unitless(cut)))
            named_at = cut
    name = "score w·x" if is_near else "score from the data's mean"
    bounds = Bounds(x[0], x[-1], -0.07, 1.19)
    return Chart(tuple(layers), "", f"{name}, with the thresholds", "probability", bounds)
