"""The ellipses that stand for Gaussians on the canvas."""

from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Dots, Key, Layer, Line
from engine.core.arrays import Floats
from engine.data.styles import ClassStyle

DEVIATIONS = 2
_ANGLES = np.linspace(0, 2 * np.pi, 73)
_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])
MEAN_KEY = Key("mean", "ink", "plus")
ELLIPSE_KEY = Key(f"{DEVIATIONS} deviations", "faint", "line")


def ellipse(mean: Floats, covariance: Floats) -> Floats:
    """The ring that is two standard deviations from the mean, as a row of x above a row of y.

    Stacks of means and covariances give a stack of rings.
    """
    variances, axes = np.linalg.eigh(covariance)
    radii = DEVIATIONS * np.sqrt(variances.clip(0))
    ring: Floats = mean[..., None] + (axes * radii[..., None, :]) @ _CIRCLE
    return ring


def ring_lines(styles: Sequence[ClassStyle], rings: Floats, width: float = 1.8) -> list[Layer]:
    return [Line(x, y, style.colour, width) for style, (x, y) in zip(styles, rings, strict=True)]


def mean_dots(means: Floats) -> Dots:
    """`means` has a row for each position."""
    return Dots(means[:, 0], means[:, 1], MEAN_KEY.colour, MEAN_KEY.symbol, 6.2)
