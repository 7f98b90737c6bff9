"""An SVM's scores as equations."""

from collections.abc import Iterator

import numpy as np

from engine.families.svm.machine import machine_of
from engine.files.models.equation import Writer

_SUM = (
    "%s = %s + Σ αᵢ·yᵢ·K(zᵢ, z), over %d support vectors",
    r"%s = %s + \sum_i \alpha_i y_i K(z_i, z) \quad \text{over %d support vectors}",
)
_RBF = ("K(zᵢ, z) = exp(-%s·‖z - zᵢ‖²)", r"K(z_i, z) = \exp(-%s \, \| z - z_i \|^2)")
_POLYNOMIAL = ("K(zᵢ, z) = (%s·zᵢ·z + %s)^%d", r"K(z_i, z) = (%s \, z_i \cdot z + %s)^{%d}")


def lines(writer: Writer) -> Iterator[str]:
    """Each machine's f, which is positive for the class that is named first."""
    machine = machine_of(writer.model.classifier)
    kernel, pairs = machine.kernel, writer.duels or [(writer.classes[1], writer.classes[0])]
    sides = [f"f({yes}{writer.notation.name(' against ')}{no})" for yes, no in pairs]
    if kernel.kind == "linear":
        yield from writer.sums(sides, machine.normals, machine.bias)
        return
    gamma, offset = writer.number(kernel.gamma), writer.number(kernel.offset)
    if kernel.kind == "rbf":
        writer.definitions.append(writer.either(*_RBF) % gamma)
    else:
        writer.definitions.append(writer.either(*_POLYNOMIAL) % (gamma, offset, kernel.power))
    writer.definitions.append(f"z = {writer.features_in_words}")
    for side, bias, weights in zip(sides, machine.bias, machine.weights, strict=True):
        yield writer.either(*_SUM) % (side, writer.number(bias), np.count_nonzero(weights))
