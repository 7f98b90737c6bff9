"""An equation for each threshold."""

from collections.abc import Iterator

import numpy as np

from engine.families.linear.classifier import linear_of
from engine.families.ordinal.fit import thresholds_of
from engine.files.models.equation import Writer


def lines(writer: Writer) -> Iterator[str]:
    linear, label = linear_of(writer.model.classifier), writer.name(writer.model.label_name)
    at_most = writer.either("logit P(%s ≤ %s)", r"\operatorname{logit}\, P(%s \le %s)")
    sides = [at_most % (label, name) for name in writer.classes[:-1]]
    weights = np.tile(-linear.weights, (len(sides), 1))
    return writer.sums(sides, weights, thresholds_of(linear) - linear.bias)
