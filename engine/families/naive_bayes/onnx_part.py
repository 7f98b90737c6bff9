"""Naive Bayes as ONNX nodes."""

from engine.families.gaussian.onnx_nodes import gaussian_score
from engine.families.naive_bayes.classifier import AlignedGaussians
from engine.files.models.onnx_graph import Value


def score(gaussians: AlignedGaussians, features: Value) -> Value:
    # Negated, since onnxruntime drops a lone "× 1", judged in single precision.
    inverses = gaussians.inverse_deviations
    return gaussian_score(gaussians, features, lambda i, rows: rows * -inverses[i])
