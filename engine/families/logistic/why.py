"""Each class's score at a point, and the odds that it gives."""

from collections.abc import Sequence

import numpy as np

from engine.families.linear.classifier import linear_of
from engine.families.linear.why import SCORE, score_chart, sums
from engine.insight.answers.probe import Probe, Working
from engine.insight.sheet import Cell, figure


def working(probe: Probe) -> Working:
    linear = linear_of(probe.fit.model.classifier)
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
        chart = score_chart(probe, scores[1], np.zeros(1), np.arange(2.0))
    return Working(text, probe.sheet(columns, (1,)), chart)
