"""Points projected onto one axis: each class's histogram, and LDA's thresholds there."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Guide, Key, Layer, Line
from engine.core.arrays import Floats, Ints, blocks
from engine.core.polygons import box
from engine.data.styles import ClassStyle
from engine.families.lda.fit import priors_for
from engine.features.plane import Bounds
from engine.features.problem import Problem


@dataclass(frozen=True, eq=False)
class ProjectedHistograms:
    """`counts` has a row per class. `winners` are the classes before, between and after the
    `thresholds` of an LDA that sees only this axis, and `error` is its share of mistakes."""

    edges: Floats
    counts: Ints
    thresholds: Floats
    winners: Ints
    error: float


def _upper_envelope(slopes: Floats, heights: Floats) -> tuple[Floats, Ints]:
    """Where the highest of some straight lines changes, and which is highest, left to right."""
    winners, cuts = [int(np.lexsort((-heights, slopes))[0])], []
    while len(steeper := np.flatnonzero(slopes > slopes[now := winners[-1]] + 1e-9)):
        crossings = (heights[now] - heights[steeper]) / (slopes[steeper] - slopes[now])
        first = np.lexsort((-slopes[steeper], crossings))[0]
        winners.append(int(steeper[first]))
        cuts.append(crossings[first])
    return np.array(cuts), np.array(winners)


def projected_histograms(
    values: Floats, problem: Problem, reach: float | None = None
) -> ProjectedHistograms:
    """`values` has one entry per point. The bins span ±`reach`, or else the values."""
    labels, classes = problem.labels, problem.classes
    sizes = np.bincount(labels, minlength=classes)
    means = np.bincount(labels, values, classes) / sizes
    variance = float(((values - means[labels]) ** 2).sum()) / max(len(values) - classes, 1)
    priors = priors_for(problem.settings, sizes)
    if classes == 2:
        priors = priors * [problem.settings.threshold, 1 - problem.settings.threshold]
    # The log-posteriors, times the variance, are straight lines. That holds without spread too.
    thresholds, winners = _upper_envelope(means, variance * np.log(priors) - means**2 / 2)
    low, high = (-reach, reach) if reach else (float(values.min()), float(values.max()))
    low, high = (low, high) if high - low > 1e-9 else (low - 1, high + 1)
    bins = int(np.clip(3 * np.sqrt(len(values)), 20, 70))
    counts, wrong = np.zeros(classes * bins, np.intp), 0
    for rows in blocks(len(values)):
        cells = ((values[rows] - low) * (bins / (high - low))).astype(np.intp).clip(0, bins - 1)
        counts += np.bincount(labels[rows].astype(np.intp) * bins + cells, minlength=len(counts))
        wrong += int((winners[np.searchsorted(thresholds, values[rows])] != labels[rows]).sum())
    edges = np.linspace(low, high, bins + 1)
    return ProjectedHistograms(
        edges, counts.reshape(classes, bins), thresholds, winners, wrong / len(values)
    )


def _steps(edges: Floats, counts: Ints, colour: str) -> Iterator[Layer]:
    filled = np.flatnonzero(counts)
    first, last = filled[0], filled[-1] + 1
    x, y = edges[first : last + 1].repeat(2), np.pad(counts[first:last].repeat(2), 1) * 1.0
    yield Area(x, y, colour, 0.38)
    yield Line(x, y, colour, 1.1)


def histogram_chart(
    projected: ProjectedHistograms,
    styles: tuple[ClassStyle, ...],
    title: str,
    name: str,
    legend: bool,
) -> Chart:
    """A strip under the histograms has the colour of the class that wins there."""
    edges, top = projected.edges, float(projected.counts.max())
    margin = 0.03 * (edges[-1] - edges[0])
    left, right = edges[0] - margin, edges[-1] + margin
    layers: list[Layer] = []
    for counts, style in zip(projected.counts, styles, strict=True):
        layers += _steps(edges, counts, style.colour)
    # A marker over each peak tells the classes apart without colour.
    for counts, style in zip(projected.counts, styles, strict=True):
        peak = counts.argmax(keepdims=True)
        x, y = (edges[peak] + edges[peak + 1]) / 2, counts[peak] + 0.07 * top
        layers.append(Dots(x, y, style.colour, style.marker))
    ends = np.array([left, *projected.thresholds.clip(left, right), right])
    for index, winner in enumerate(projected.winners):
        strip = box(ends[index], ends[index + 1], -0.08 * top, -0.02 * top)
        layers.append(Area(*strip, styles[winner].colour, 0.9))
    # Many strong lines would hide the histograms.
    colour = "ink" if len(projected.thresholds) < 4 else "faint"
    layers += [Guide("x", float(cut), colour) for cut in projected.thresholds]
    keys = [Key(style.name, style.colour, style.marker) for style in styles if legend]
    keys += [Key("threshold", colour, "dashed")] * bool(len(projected.thresholds))
    return Chart(
        tuple(layers),
        title,
        name,
        "points",
        Bounds(left, right, -0.09 * top, 1.16 * top),
        keys=tuple(keys),
    )
