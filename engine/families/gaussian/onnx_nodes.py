"""Gaussian scores as ONNX nodes."""

from collections.abc import Callable

from engine.families.gaussian.classifier import LARGEST_SQUARE, Gaussians
from engine.files.models.onnx_graph import Value


def gaussian_score(
    gaussians: Gaussians, features: Value, whitened: Callable[[int, Value], Value]
) -> Value:
    """One Gaussian at a time, so that no tensor holds rows × classes × features."""
    each = (whitened(index, mean - features) for index, mean in enumerate(gaussians.means))
    squares = features.graph.op("Concat", *((z * z).sum() for z in each), axis=-1)
    scores = squares.op("Min", LARGEST_SQUARE) * -0.5 + gaussians.peaks
    if gaussians.linear_part is not None:
        weights, bias = gaussians.linear_part
        scores = scores + (features @ weights.T + bias)
    if gaussians.sides is None:
        return scores
    return scores.columns(gaussians.sides[0]) - scores.columns(gaussians.sides[1])
