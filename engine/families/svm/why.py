"""The score at one position, as a sum over the support vectors."""

from engine.families.svm.shares import Shares
from engine.insight.answers.probe import Probe, Working
from engine.insight.sheet import unitless


def working(probe: Probe) -> Working:
    shares, (first, second) = Shares(probe.fit.model, probe), probe.classes
    place = "inside" if abs(shares.score) < 1 else "outside"
    text = (
        f"The bias and the vectors' shares add up to {unitless(shares.score)}, {place} the margin. "
        f"Above 0 is “{second.name}”, and below it “{first.name}”. It is not a probability."
    )
    return Working(text, shares.sheet, shares.chart, shares.layers)
