"""The working of the native linear models: logistic, ordinal and LDA."""

from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Chart, Dots, Guide, Layer, Line
from engine.core.arrays import Floats, blocks
from engine.core.errors import InputError
from engine.core.special import sigmoid
from engine.families.linear.classifier import Linear
from engine.features.plane import Bounds
from engine.insight.probe import Probe, Working
from engine.insight.sheet import Cell, figure
from engine.model.coefficients import in_own_units
from engine.model.rules import Thresholds, is_row

_MOST_TERMS = 5
SCORE = Cell("Score", help="The intercept, plus each weight times its feature's value here.")


def linear_of(probe: Probe) -> Linear:
    classifier = probe.fit.model.classifier
    assert isinstance(classifier, Linear)
    return classifier


def _factor(value: float) -> str:
    return f"({figure(value)})" if value < 0 else figure(value)


def sums(probe: Probe, weights: Floats, bias: Floats, with_intercept: bool = True) -> list[str]:
    """Each row's score, written out in the data's own units if that makes a short sum."""
    totals = [figure(total) for total in weights @ probe.features[:, 0] + bias]
    if weights.shape[1] > _MOST_TERMS:
        return totals
    try:
        own = in_own_units(probe.fit.model, weights, bias)
    except InputError:
        return totals
    if own.plane is not None or len(own.terms) > _MOST_TERMS:
        return totals
    with np.errstate(over="ignore"):
        values = [_factor(float(probe.point[0, list(term)].prod())) for term in own.terms]
    written = []
    for row, intercept, total in zip(own.weights, own.intercepts, totals, strict=True):
        terms = (
            f" {'−' if weight < 0 else '+'} {figure(abs(weight))}×{value}"
            for weight, value in zip(row, values, strict=True)
        )
        text = (figure(intercept) * with_intercept + "".join(terms)).removeprefix(" + ").strip()
        written.append(f"{text} = {total}" if row.any() else total)
    return written


def _along(probe: Probe, x: Floats, curves: Floats, at: float, heights: Floats) -> list[Layer]:
    """A curve per class along an axis, with a marker on each where the probe is."""
    layers: list[Layer] = [Guide("x", at, "accent", "here")]
    for style, curve, height in zip(probe.classes, curves, heights, strict=True):
        layers.append(Line(x, curve, style.colour, 1.8))
        layers.append(Dots(np.array([at]), np.array([height]), style.colour, style.marker))
    return layers


def _axis(landmarks: Sequence[float] | Floats, at: float, margin: float) -> Floats:
    """Samples that are dense around the landmarks, and reach out to the probe."""
    low, high = min(landmarks) - margin, max(landmarks) + margin
    reach = 0.08 * (max(high, at) - min(low, at))
    return np.unique(np.r_[np.linspace(low, high, 140), at - reach, at, at + reach])


def _score_chart(
    probe: Probe, score: float, landmarks: Floats, rows: Floats, shift: float = 0.0
) -> Chart:
    """The probabilities against a score. The model's rule takes `rows` × (score + `shift`)."""
    linear, x = linear_of(probe), _axis(landmarks, score, 6)
    scores = linear.as_scores(rows[:, None] * (x + shift))
    curves = linear.rule.probabilities(scores, linear.rule.decide(scores))
    layers = _along(probe, x, curves, score, probe.probabilities)
    bounds = Bounds(float(x[0]), float(x[-1]), -0.06, 1.06)
    return Chart(tuple(layers), x_label="score", y_label="probability", bounds=bounds)


def logistic(probe: Probe) -> Working:
    linear = linear_of(probe)
    weights, bias = linear.weights - linear.weights[0], linear.bias - linear.bias[0]
    scores = weights @ probe.features[:, 0] + bias
    powers = [figure(np.exp(s)) if abs(s) < 700 else f"e^{figure(s)}" for s in scores]
    columns: dict[Cell, Sequence[str]] = {
        SCORE: sums(probe, weights, bias),
        Cell("exp(score)", help="The odds of this class against the first."): powers,
    }
    text = (
        f"A score is the log-odds against “{probe.classes[0].name}”. "
        "Each probability is exp(score), divided by the sum of that column."
    )
    chart = probe.chart
    if len(scores) == 2:
        chart = _score_chart(probe, scores[1], np.zeros(1), np.arange(2.0))
    return Working(text, probe.sheet(columns, (1,)), chart)


def ordinal(probe: Probe) -> Working:
    linear, score = linear_of(probe), float(probe.scores.log_odds[0, 0])
    assert isinstance(linear.rule, Thresholds)
    thresholds = linear.rule.thresholds
    # Shown as everywhere else: the score has no intercept, which moves into the thresholds.
    shift = float(in_own_units(probe.fit.model, linear.weights, linear.bias).intercepts[0])
    edges = np.r_[thresholds, np.inf]
    below = sigmoid(edges - score)
    columns: dict[Cell, Sequence[str]] = {
        Cell("Threshold", help="The upper end of this class, on the score's axis."): [
            figure(edge - shift) for edge in edges
        ],
        Cell("Threshold − score"): [figure(edge - score) for edge in edges],
        Cell("σ of that", help="The probability of this class or an earlier one."): [
            f"{share:.3f}" for share in below
        ],
    }
    written = sums(probe, linear.weights, linear.bias - shift, with_intercept=False)[0]
    text = f"Score: {written}. Each probability is its row's σ less that of the row above."
    chart = _score_chart(probe, score - shift, thresholds - shift, np.ones(1), shift)
    return Working(text, probe.sheet(columns), chart)


def _projected_means(probe: Probe, directions: Floats) -> Floats:
    model, data = probe.fit.model, probe.fit.training
    totals = np.zeros((len(data.classes), len(directions)))
    for rows in blocks(len(data), directions.shape[1] + len(totals)):
        projected = directions @ model.transform(data.points[rows])
        totals += is_row(data.labels[rows], len(totals)) @ projected.T
    means: Floats = totals[model.present] / data.counts[model.present, None]
    return means


def _coordinates(values: Floats) -> str:
    listed = ", ".join([*map(figure, values[:3]), *["…"] * (len(values) > 3)])
    return listed if len(values) == 1 else f"({listed})"


def discriminant(probe: Probe) -> Working:
    fit, directions = probe.fit, np.asarray(probe.fit.facts["directions"])
    means, here = _projected_means(probe, directions), directions @ probe.features[:, 0]
    counts = fit.training.counts[fit.model.present]
    priors = np.ones(len(counts)) if fit.model.settings.priors == "equal" else counts * 1.0
    priors /= priors.sum()
    squares = ((here - means) ** 2).sum(1)
    columns: dict[Cell, Sequence[str]] = {
        Cell("Mean", help="The class's mean, projected."): [_coordinates(mean) for mean in means],
        Cell("Distance²", help="From z to that mean."): [figure(square) for square in squares],
        Cell("Prior"): [figure(prior) for prior in priors],
        Cell("Score", help="ln(prior) − distance² / 2. The softmax gives the probabilities."): [
            figure(score) for score in np.log(priors) - squares / 2
        ],
    }
    text = f"This point projects to z = {_coordinates(here)}"
    rule = ". The highest score, ln(prior) − distance² / 2, wins."
    if len(here) > 1:
        return Working(text + rule, probe.sheet(columns), probe.chart)
    z, centres = float(here[0]), means[:, 0]
    x = _axis(centres, z, 3.5)

    def densities(at: Floats) -> Floats:
        heights: Floats = priors[:, None] * np.exp(-((at - means) ** 2) / 2) / np.sqrt(2 * np.pi)
        return heights

    layers = _along(probe, x, densities(x), z, densities(here)[:, 0])
    if len(centres) == 2 and (gap := centres[1] - centres[0]) > 1e-9:
        threshold = round(float(centres.mean() + np.log(priors[0] / priors[1]) / gap), 12)
        text += f", {'above' if probe.winner else 'not above'} the threshold {figure(threshold)}"
        layers.append(Guide("x", threshold, "ink", "threshold"))
    top = 0.44 * float(priors.max())
    bounds = Bounds(float(x[0]), float(x[-1]), -0.05 * top, top)
    chart = Chart(tuple(layers), x_label="projection z", y_label="prior × density", bounds=bounds)
    return Working(text + rule, probe.sheet(columns), chart)
