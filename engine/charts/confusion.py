"""The confusion matrix as a chart, and the one colour scale that it has everywhere."""

from collections.abc import Sequence
from typing import SupportsFloat

import numpy as np

from engine.charts.chart import Area, Chart, ColourScale, Layer, Line, Shade, Text
from engine.core.arrays import Floats, Ints
from engine.core.polygons import box
from engine.data.styles import ClassStyle
from engine.features.bands import Bands
from engine.features.plane import Bounds

COLOUR = "#3d6fd1"
# Even one point in a million leaves a tint, and the deepest still lets a count be read.
_OPACITIES = (0.1, 0.65)


def row_shares(matrix: Ints) -> Floats:
    """Each cell's share of its true class."""
    shares: Floats = matrix / matrix.sum(1, keepdims=True).clip(1)
    return shares


def opacity(share: SupportsFloat) -> float:
    return float(np.interp(float(share), (0, 1), _OPACITIES)) if share else 0.0


def matrix_chart(matrix: Ints, classes: Sequence[ClassStyle], title: str = "") -> Chart:
    last, names = len(classes) - 1, tuple(style.name for style in classes)
    across, up = Bands(names, 0), Bands(names[::-1], 0)
    layers: list[Layer] = []
    for (row, column), share in np.ndenumerate(row_shares(matrix)):
        x, y = column, last - row
        if share:
            layers.append(Area(*box(x - 0.5, x + 0.5, y - 0.5, y + 0.5), COLOUR, opacity(share)))
        # In a large matrix, the zeros would drown the counts.
        if share or len(classes) <= 6:
            layers.append(Text(x, y, f"{matrix[row, column]:,}", room=0.85))
    edges, ends = across.edges.repeat(3), np.tile([*across.span, np.nan], last)
    layers += [Line(edges, ends, "#d3d7dd", 0.7), Line(ends, edges, "#d3d7dd", 0.7)]
    shades = tuple(Shade(n / 20, (n + 1) / 20, COLOUR, opacity((n + 0.5) / 20)) for n in range(20))
    return Chart(
        tuple(layers),
        title,
        "predicted class",
        "true class",
        Bounds(*across.span, *up.span),
        equal_axes=True,
        bands=(across, up),
        colour_scale=ColourScale("share of the true class", (shades,), ((0, "0"), (1, "100%"))),
    )
