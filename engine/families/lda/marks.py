"""The class means, each within the one ellipse that all classes share."""

import numpy as np

from engine.charts.chart import Key, Layer, Scene
from engine.families.gaussian.ellipses import ELLIPSE_KEY, MEAN_KEY, ellipse, mean_dots, ring_lines
from engine.features.plane import Bounds

# The model keeps only weights, so the marks come from the points, for every frame.
_MOST_POINTS = 5_000


def _is_drawn(scene: Scene) -> bool:
    """Only for a model of these very points. A strategy's models each pool other classes."""
    model, is_fitted = scene.model, scene.wrong is not None and len(scene.data) <= _MOST_POINTS
    if model is None or not is_fitted:
        return False
    return model.classes == scene.data.classes and model.classifier.strategy is None


def layers(scene: Scene, bounds: Bounds) -> list[Layer]:
    if scene.model is None or not _is_drawn(scene):
        return []
    positions, labels = scene.positions, scene.model.present.searchsorted(scene.data.labels)
    if scene.is_test is not None and scene.is_test.any():
        positions, labels = positions[:, ~scene.is_test], labels[~scene.is_test]
    means = np.array([np.bincount(labels, row) for row in positions]) / np.bincount(labels)
    unit = np.array([[bounds.width], [bounds.height]])
    residuals = (positions - means.take(labels, 1)) / unit
    pooled = residuals @ residuals.T / max(len(labels) - means.shape[1], 1)
    rings = means.T[:, :, None] + unit * ellipse(np.zeros(2), pooled)
    # A line of one pixel is painted several times as quickly as a wider one.
    return [*ring_lines(scene.model.trained_classes, rings, 1.0), mean_dots(means.T)]


def keys(scene: Scene) -> list[Key]:
    return [MEAN_KEY, ELLIPSE_KEY] if _is_drawn(scene) else []
