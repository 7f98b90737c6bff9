"""The means and ellipses and, along the canvas's edges, the curves of the two features on show."""

import numpy as np

from engine.charts.chart import Layer, Line, Scene
from engine.families.gaussian.marks import class_layers, on_plane
from engine.families.naive_bayes.bell import curves, tallest
from engine.features.plane import LINE_HEIGHT, Bounds

# The tallest curve's share of the height of the view, which is about half its width.
_HEIGHT = 0.13


def layers(scene: Scene, bounds: Bounds) -> list[Layer]:
    shown = on_plane(scene.model, scene.plane)
    if shown is None:
        return []
    marks = class_layers(shown)
    # Along any other direction, a curve would not be one of the model's factors.
    for axis in range(len(scene.plane.columns)):
        deviations = shown.deviations[:, axis]
        if not deviations.all():
            continue
        values, densities = curves(shown.means[:, axis], deviations)
        heights = _HEIGHT * np.minimum(densities / tallest(densities, deviations), 1)
        for style, along, height in zip(shown.styles, values, heights, strict=True):
            if scene.plane.is_line:
                # Below 0, where the axis of probabilities ends.
                x, y = along, LINE_HEIGHT * (1 - height / _HEIGHT)
            elif axis == 0:
                x, y = along, bounds.bottom + bounds.height * height
            else:
                x, y = bounds.left + bounds.width * height / 2, along
            marks.append(Line(x, y, style.colour, 1.5))
    return marks
