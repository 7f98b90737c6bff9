"""A class's score as a sum: its prior's logarithm, and that of one density per feature."""

from collections.abc import Sequence

import numpy as np

from engine.families.gaussian.classifier import gaussians_of
from engine.families.gaussian.units import units
from engine.families.gaussian.why import duel_layers, figures, scaled_remark
from engine.families.naive_bayes.bell import log_density
from engine.families.naive_bayes.classifier import counted_in
from engine.insight.answers.probe import Probe, Working
from engine.insight.bars import short
from engine.insight.sheet import Cell
from engine.model.coefficients import feature_names

_MOST_COLUMNS = 4


def working(probe: Probe) -> Working:
    model = probe.fit.model
    gaussians, names = gaussians_of(model.classifier), feature_names(model)
    used = np.flatnonzero(gaussians.variances.all(0))
    means, deviations = gaussians.means[:, used], np.sqrt(gaussians.variances[:, used])
    logs = log_density(probe.features[used, 0], means, deviations)
    logs -= np.log(units(model).spread[used])
    counted = counted_in(model)
    logs = np.column_stack([logs, *(each.log_shares(probe.features[:, 0]) for each in counted)])
    names = [*(names[j] for j in used), *(each.names(model)[0] for each in counted)]
    scores = np.log(gaussians.priors) + logs.sum(1)

    text = "Each feature adds ln(density) of its value to ln(prior)"
    text += probe.unless_threshold(", and the highest sum wins") + "."
    text += " A category adds ln(its share of the class)." * bool(counted)
    shown = np.arange(len(names))
    if len(names) > _MOST_COLUMNS:
        rival = next(c for c in np.argsort(-scores) if c != probe.winner)
        with np.errstate(invalid="ignore"):
            shown = np.argsort(logs[rival] - logs[probe.winner])[: _MOST_COLUMNS - 1]
        text += f" The features shown count most against “{probe.classes[rival].name}”."
    columns: dict[Cell, Sequence[str]] = {Cell("ln(prior)"): figures(np.log(gaussians.priors))}
    for j in shown:
        help = f"ln({'density' if j < len(used) else 'share'}) of this {names[j]} in the class."
        columns[Cell(short(names[j]), help=help)] = figures(logs[:, j])
    if others := len(names) - len(shown):
        columns[Cell(f"{others} others")] = figures(np.delete(logs, shown, 1).sum(1))
    columns[Cell("Score", help="The sum. The softmax gives the probabilities.")] = figures(scores)
    text += scaled_remark(probe)
    return Working(text, probe.sheet(columns), probe.chart, duel_layers(probe))
