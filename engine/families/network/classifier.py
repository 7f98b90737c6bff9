"""Dense layers: each unit takes a weighted sum of the layer before, and bends it.

    a₀ = x,    aₗ = f(Wₗ aₗ₋₁ + bₗ),    scores = W a + b for the last layer

The softmax of the scores gives the probabilities.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.model.classifier import Classifier
from engine.model.rules import Unit


class Dense(NamedTuple):
    """A layer. `weights` has a row per unit."""

    weights: Floats
    bias: Floats


@dataclass(frozen=True, eq=False)
class Network(Classifier):
    layers: tuple[Dense, ...]
    activation: str
    unit = Unit.LOG_ODDS

    def forward(self, features: Floats) -> list[Floats]:
        """The features, each hidden layer's responses, and the scores."""
        values = [features]
        for depth, (weights, bias) in enumerate(self.layers, 1):
            sums = weights @ values[-1] + bias[:, None]
            values.append(sums if depth == len(self.layers) else self.activate(sums))
        return values

    def activate(self, sums: Floats) -> Floats:
        responses: Floats = np.tanh(sums) if self.activation == "tanh" else np.maximum(sums, 0)
        return responses

    def slope(self, responses: Floats) -> Floats:
        """f′, from the value of f."""
        return 1 - responses**2 if self.activation == "tanh" else np.sign(responses)

    def score(self, features: Floats) -> Floats:
        return self.forward(features)[-1]

    @property
    def sizes(self) -> list[int]:
        """Of the features, each hidden layer, and the scores."""
        return [self.layers[0].weights.shape[1], *(len(layer.bias) for layer in self.layers)]

    @property
    def width(self) -> int:
        return sum(self.sizes)

    @property
    def stored_numbers(self) -> int:
        return sum(weights.size + bias.size for weights, bias in self.layers)


def network_of(classifier: Classifier) -> Network:
    assert isinstance(classifier, Network)
    return classifier
