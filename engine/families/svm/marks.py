"""The margins and the support vectors, on the canvas and in figures."""

from collections.abc import Iterator

import numpy as np

from engine.charts.chart import Dots, Key, Layer, Scene
from engine.charts.look import MOST_MARKERS, marker_radius, ring_radius
from engine.core.arrays import Floats
from engine.families.svm.contours import margin_lines
from engine.families.svm.machine import Machine, machine_of
from engine.features.plane import Bounds, Plane
from engine.model.model import Model


def layers(scene: Scene, bounds: Bounds) -> Iterator[Layer]:
    model = scene.model
    assert model is not None
    yield from margin_lines(model, scene.plane, bounds)
    machine = machine_of(model.classifier)
    count = max(len(scene.data), len(machine.labels))
    if len(scene.data) > MOST_MARKERS:
        count = int(bounds.contains(scene.positions).sum())
    # A crowd is drawn as specks, which marks would bury.
    if count > MOST_MARKERS:
        return
    x, y = vector_positions(model, machine, scene.plane)
    shown, radius = bounds.contains(np.stack([x, y])), marker_radius(count)
    shown &= machine.copies > 0
    on, inside = shown & ~machine.is_inside, shown & machine.is_inside
    yield Dots(x[inside], y[inside], "ink", "speck", 0.4 * radius)
    yield Dots(x[on], y[on], "accent", "ring", 0.85 * ring_radius(radius))


def keys(scene: Scene) -> list[Key]:
    margin = [Key("margin", "faint", "dashed")]
    if len(scene.data) > MOST_MARKERS:
        return margin
    return [*margin, Key("on the margin", "accent", "ring"), Key("inside it", "ink", "speck")]


def vector_positions(model: Model, machine: Machine, plane: Plane) -> Floats:
    """Where the vectors are drawn. The plain features come first among any polynomial terms."""
    if model.projection is None:
        scaled = machine.vectors[: len(model.features)]
    else:
        scaled = np.linalg.pinv(model.projection.matrix) @ machine.vectors[:2]
    return plane.positions(scaled.T * model.scale.spread + model.scale.centre)
