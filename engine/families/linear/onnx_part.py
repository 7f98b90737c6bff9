"""Linear scores as ONNX nodes."""

from engine.families.linear.classifier import Linear
from engine.files.models.onnx_graph import Value


def score(linear: Linear, features: Value) -> Value:
    return features @ linear.weights.T + linear.bias
