"""Each class's mean and ellipse, projected onto the plane on show just as the points are."""

from typing import NamedTuple

import numpy as np

from engine.charts.chart import Key, Layer, Scene
from engine.core.arrays import Floats
from engine.data.styles import ClassStyle
from engine.families.gaussian.classifier import Gaussians
from engine.families.gaussian.ellipses import ELLIPSE_KEY, MEAN_KEY, ellipse, mean_dots, ring_lines
from engine.features.plane import LINE_HEIGHT, Bounds, Plane
from engine.model.model import Model
from engine.model.strategies import OneVsRest


class OnPlane(NamedTuple):
    """An entry per class. `covariances` count in a `unit` per axis, so that they stay finite."""

    styles: tuple[ClassStyle, ...]
    means: Floats
    covariances: Floats
    priors: Floats
    unit: Floats

    @property
    def deviations(self) -> Floats:
        deviations: Floats = self.unit * np.sqrt(self.covariances.diagonal(0, 1, 2).clip(0))
        return deviations


def on_plane(model: Model | None, plane: Plane) -> OnPlane | None:
    """None unless the model's Gaussians say where on this plane the points fall."""
    if model is None or not isinstance(gaussians := model.classifier, Gaussians):
        return None
    reading = plane.readout * model.scale.spread
    unit = np.abs(reading).max(1)
    unit[unit == 0] = 1
    reading = reading / unit[:, None]
    if project := model.projection:
        seen = reading @ np.linalg.pinv(project.matrix)
        if not np.allclose(seen @ project.matrix, reading, atol=1e-6):
            return None
        reading = seen
    # A polynomial's first terms are its inputs.
    directions = np.zeros((2, gaussians.means.shape[1]))
    directions[:, : reading.shape[1]] = reading
    rule, styles = gaussians.rule, model.trained_classes
    count = len(rule.duels if isinstance(rule, OneVsRest) else styles)
    centre = plane.readout @ (model.scale.centre - plane.origin)
    means = centre + unit * (gaussians.means[:count] @ directions.T)
    if plane.is_line:
        means[:, 1] = LINE_HEIGHT
    covariances = gaussians.covariances_along(directions)[:count]
    return OnPlane(styles[:count], means, covariances, gaussians.priors[:count], unit)


def class_layers(shown: OnPlane) -> list[Layer]:
    """With one feature, an ellipse is flat: a bar of two deviations to each side."""
    rings = shown.means[:, :, None] + shown.unit[:, None] * ellipse(np.zeros(2), shown.covariances)
    return [*ring_lines(shown.styles, rings), mean_dots(shown.means)]


def layers(scene: Scene, bounds: Bounds) -> list[Layer]:
    shown = on_plane(scene.model, scene.plane)
    return class_layers(shown) if shown else []


def keys(scene: Scene) -> list[Key]:
    """The window asks for these on its own thread, so only a projection is looked into."""
    model = scene.model
    is_drawn = model and (not model.projection or on_plane(model, scene.plane))
    return [MEAN_KEY, ELLIPSE_KEY] if is_drawn else []
