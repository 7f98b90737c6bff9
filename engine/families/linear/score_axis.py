"""What the Model tab's charts share: the points, in their places along a score."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.charts.chart import Chart, Dots, Guide, Layer
from engine.core.arrays import Floats, Ints, sample_rows
from engine.data.styles import ClassStyle
from engine.insight.solvers.descent import Descent

MOST_POINTS = 1_000


def sampled_scores(descent: Descent, theta: Floats) -> tuple[Floats, Ints]:
    """The scores and the labels of the points that are drawn."""
    problem = descent.subproblem.problem
    rows = sample_rows(len(problem.labels), MOST_POINTS)
    return descent.classifier_at(theta).score(problem.features[:, rows]), problem.labels[rows]


def with_sample_size(chart: Chart, descent: Descent) -> Chart:
    if descent.loss.count <= MOST_POINTS:
        return chart
    return replace(chart, x_label=f"{chart.x_label} ({MOST_POINTS:,} of the points)")


def threshold_handle(descent: Descent, score: float) -> Iterator[Layer]:
    """Where the second of two classes starts to win, which a drag can move."""
    if descent.subproblem.model.takes_threshold:
        threshold = descent.settings.threshold
        yield Guide("y", threshold, "accent", f"threshold {threshold:.12g}")
        yield Dots(np.array([score]), np.array([threshold]), "accent", "ring", 9)


def marked(
    styles: tuple[ClassStyle, ...], labels: Ints, x: Floats, y: Floats, radius: float
) -> Iterator[Dots]:
    for label, style in enumerate(styles):
        yield Dots(x[labels == label], y[labels == label], style.colour, style.marker, radius)
