"""A network in a model file."""

from typing import Annotated, Literal, Self

from msgspec import Meta

from engine.families.network import MOST_LAYERS, MOST_UNITS
from engine.families.network.classifier import Dense, Network
from engine.files.models.json_parts import ClassifierRecord, vector
from engine.files.stored import Record, Rows, matrix, require


class _Layer(Record, frozen=True):
    """The limits keep every score finite."""

    weights: list[list[Annotated[float, Meta(ge=-1e30, le=1e30)]]]
    bias: list[Annotated[float, Meta(ge=-1e180, le=1e180)]]


class NetworkRecord(ClassifierRecord, frozen=True, tag="network"):
    activation: Literal["tanh", "relu"]
    layers: Annotated[list[_Layer], Meta(min_length=2, max_length=MOST_LAYERS + 1)]

    @classmethod
    def of(cls, network: Network) -> Self:
        layers = [_Layer(weights.tolist(), bias.tolist()) for weights, bias in network.layers]
        return cls("tanh" if network.activation == "tanh" else "relu", layers)

    def build(self, width: int, classes: int, training: Rows) -> Network:
        require(len(training.labels) == 0, "a network has no training points")
        *hidden, scores = sizes = [len(layer.weights) for layer in self.layers]
        require(
            all(0 < units <= MOST_UNITS for units in hidden),
            f"a hidden layer must have 1 to {MOST_UNITS} units",
        )
        require(scores == classes, f"the last layer's `weights` must have {classes} rows")
        layers = (
            Dense(matrix(layer.weights, inputs, "`weights`"), vector(layer.bias, units, "bias"))
            for layer, inputs, units in zip(self.layers, [width, *hidden], sizes, strict=True)
        )
        return Network(tuple(layers), self.activation)


RECORD = NetworkRecord
