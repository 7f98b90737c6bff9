"""A point's projection, and its distance to each class's mean there."""

from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Chart, Guide
from engine.core.arrays import Floats, blocks, is_row
from engine.core.special import logit
from engine.families.lda.fit import priors_for
from engine.families.linear.why import along, axis_around
from engine.features.plane import Bounds
from engine.insight.answers.probe import Probe, Working
from engine.insight.sheet import Cell, unitless


def _projected_means(probe: Probe, directions: Floats) -> Floats:
    model, data = probe.fit.model, probe.fit.training
    totals = np.zeros((len(data.classes), len(directions)))
    for rows in blocks(len(data), directions.shape[1] + len(totals)):
        projected = directions @ model.transform(data.points[rows])
        totals += is_row(data.labels[rows], len(totals)) @ projected.T
    means: Floats = totals[model.present] / data.counts[model.present, None]
    return means


def _coordinates(values: Floats) -> str:
    listed = ", ".join([*map(unitless, values[:3]), *["…"] * (len(values) > 3)])
    return listed if len(values) == 1 else f"({listed})"


def working(probe: Probe) -> Working:
    fit, directions = probe.fit, np.asarray(probe.fit.facts["directions"])
    means, here = _projected_means(probe, directions), directions @ probe.features[:, 0]
    priors = priors_for(fit.model.settings, fit.training.counts[fit.model.present])
    squares = ((here - means) ** 2).sum(1)
    columns: dict[Cell, Sequence[str]] = {
        Cell("Mean", help="The class's mean, projected."): [_coordinates(mean) for mean in means],
        Cell("Distance²", help="From z to that mean."): [unitless(square) for square in squares],
        Cell("Prior"): [unitless(prior) for prior in priors],
        Cell("Score", help="ln(prior) − distance² / 2. The softmax gives the probabilities."): [
            unitless(score) for score in np.log(priors) - squares / 2
        ],
    }
    text = f"This point projects to z = {_coordinates(here)}"
    rule = "." + probe.unless_threshold(" The highest score, ln(prior) − distance² / 2, wins.")
    if len(here) > 1:
        return Working(text + rule, probe.sheet(columns), probe.chart)
    z, centres = float(here[0]), means[:, 0]
    x = axis_around(centres, z, 3.5)

    def densities(at: Floats) -> Floats:
        heights: Floats = priors[:, None] * np.exp(-((at - means) ** 2) / 2) / np.sqrt(2 * np.pi)
        return heights

    layers = along(probe, x, densities(x), z, densities(here)[:, 0])
    if len(centres) == 2 and (gap := centres[1] - centres[0]) > 1e-9:
        lead = np.log(priors[0] / priors[1]) + logit(fit.model.settings.threshold)
        cut = round(float(centres.mean() + lead / gap), 12)
        name = "threshold" if fit.model.threshold is None else "boundary"
        text += f", {'above' if probe.winner else 'not above'} the {name} {unitless(cut)}"
        layers.append(Guide("x", cut, "ink", name))
    top = 0.44 * float(priors.max())
    bounds = Bounds(float(x[0]), float(x[-1]), -0.05 * top, top)
    chart = Chart(tuple(layers), x_label="projection z", y_label="prior × density", bounds=bounds)
    return Working(text + rule, probe.sheet(columns), chart)
