"""A network as ONNX nodes."""

from engine.families.network.classifier import Network
from engine.files.models.onnx_graph import Value


def score(network: Network, features: Value) -> Value:
    *hidden, last = network.layers
    for weights, bias in hidden:
        features = (features @ weights.T + bias).op(network.activation.capitalize())
    return features @ last.weights.T + last.bias
