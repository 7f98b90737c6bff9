"""QDA as ONNX nodes."""

from engine.families.gaussian.onnx_nodes import gaussian_score
from engine.families.qda.classifier import FullGaussians
from engine.files.models.onnx_graph import Value


def score(gaussians: FullGaussians, features: Value) -> Value:
    return gaussian_score(gaussians, features, lambda i, rows: rows @ gaussians.whitenings[i].T)
