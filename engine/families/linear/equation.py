"""Linear scores as equations."""

from collections.abc import Iterator

from engine.families.linear.classifier import linear_of
from engine.files.models.equation import Writer


def lines(writer: Writer) -> Iterator[str]:
    """The log-odds of each binary model, or of each class against the first."""
    linear = linear_of(writer.model.classifier)
    weights, bias, pairs = linear.weights, linear.bias, writer.duels
    if linear.strategy is None:
        first, *others = writer.classes
        pairs = [(name, first) for name in others]
        weights, bias = linear.against_first
    ratio = writer.either("log(P(%s) / P(%s))", r"\log \frac{P(%s)}{P(%s)}")
    return writer.sums([ratio % pair for pair in pairs], weights, bias)
