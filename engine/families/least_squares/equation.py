"""The fitted indicators as equations."""

from collections.abc import Iterator

from engine.families.linear.classifier import linear_of
from engine.files.models.equation import Writer


def lines(writer: Writer) -> Iterator[str]:
    linear, fit = linear_of(writer.model.classifier), writer.either("fit(%s)", r"\text{fit}(%s)")
    sides = [f"{fit % yes} - {fit % no}" for yes, no in writer.duels]
    return writer.sums(
        sides or [fit % name for name in writer.classes], linear.weights, linear.bias
    )
