"""Each class's fitted indicator at a point, as a sum."""

from engine.families.linear.classifier import linear_of
from engine.families.linear.why import SCORE, sums
from engine.insight.answers.probe import Probe, Working
from engine.insight.sheet import Cell


def working(probe: Probe) -> Working:
    linear = linear_of(probe.fit.model.classifier)
    column = Cell("Fitted indicator", help=SCORE.help)
    text = "The highest fit wins. The fits add up to 1, but they are not probabilities"
    text += ": here one is below 0." if probe.per_class.min() < -1e-9 else "."
    sheet = probe.sheet({column: sums(probe, linear.weights, linear.bias)}, (1,))
    return Working(text, sheet, probe.chart)
