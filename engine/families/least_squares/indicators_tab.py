"""The Indicators tab: the fits along the line in which the class means spread most."""

from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Guide, Layer, Line
from engine.core.arrays import Floats, Ints, is_row, sample_rows
from engine.core.errors import InputError
from engine.core.polygons import box
from engine.core.wording import percent, sample_note
from engine.data.styles import ClassStyle
from engine.features.moments import moments
from engine.features.plane import Bounds, Plane
from engine.features.projection import principal_directions
from engine.insight.panel import Control, Listing, Panel, Plot, Question, Remark, with_class_keys
from engine.insight.sheet import Cell, Sheet, class_cell, unitless
from engine.model.model import Model
from engine.model.strategies import OneVsOne

_MOST_POINTS = 3_000
_MOST_DOTS = 400
_STEPS = 240
_HEADERS = (
    "Class",
    Cell("Own fit", help="The mean of its fitted indicator on its own points. The target is 1."),
    Cell("Wins", help="The share of its own points on which its fit is the highest."),
    "",
)


def panel(question: Question) -> Panel:
    model, data, plane = question.fit.model, question.fit.training, question.outcome.plane
    if plane.has_bands:
        raise InputError("The fits are drawn along a straight line, which needs axes of numbers.")
    labels = model.present.searchsorted(data.labels)
    masked = np.asarray(question.fit.facts["masked"])
    controls: list[Control] = []
    if isinstance(strategy := model.classifier.strategy, OneVsOne):
        # Each pair has indicators of its own.
        controls.append(choice := question.part_choice)
        model, (yes, no) = model.binary(choice.value), strategy.duels[choice.value]
        labels = np.select([labels == no, labels == yes], [0, 1], -1)
    styles = model.trained_classes
    members = [np.flatnonzero(labels == label) for label in range(len(styles))]
    rows = np.concatenate([m[sample_rows(len(m), _MOST_POINTS // len(styles))] for m in members])
    points, labels = data.points[rows], labels[rows]

    along, steps, line, name = _line(plane, plane.positions(points), labels, model)
    curves = _fits(model, plane.points(*line))
    plot = Plot("Fitted indicators", _chart(styles, steps, curves, along, labels, name), 3)

    text = "Each class's points are fitted to 1, and the others to 0. The band shows the highest."
    text = f"{sample_note(len(rows), sum(map(len, members)))} {text}".strip()
    fits = _fits(model, points)
    won = fits.argmax(0) == labels
    table: list[list[str | Cell]] = [
        [
            class_cell(style),
            unitless(fits[label, labels == label].mean(), 2),
            percent(won[labels == label].mean()),
            "  masked" * bool(masked[label]),
        ]
        for label, style in enumerate(styles)
    ]
    sheet = Sheet(_HEADERS, table, (0, 3), tuple(np.flatnonzero(masked).tolist()))
    dashed = Line(line[0, [0, -1]], line[1, [0, -1]], "accent", 2.0, dashed=True)
    return Panel(
        [*controls, Remark(text)],
        [plot, Listing("How each class fares", sheet, 2)],
        () if plane.is_line else (dashed,),
        figure=lambda: with_class_keys([plot], styles),
        readings={"masked": float(masked.sum())},
    )


def _fits(model: Model, points: Floats) -> Floats:
    """A row per class. A strategy keeps only margins, but the fits follow: they add up to 1."""
    scores = model.classifier.score(model.transform(points))
    if model.classifier.strategy is None:
        shift: Floats = (scores.sum(0) - 1) / len(scores)
        return scores - shift
    fits = (scores + 1) / 2
    return np.vstack([fits, 1 - fits.sum(0)])[: len(model.present)]


def _line(
    plane: Plane, positions: Floats, labels: Ints, model: Model
) -> tuple[Floats, Floats, Floats, str]:
    """Where the points fall along it, even steps along it, their positions, and its axis's name."""
    members = is_row(labels, len(model.present))
    means = positions @ members.T / members.sum(1)
    centre, ranges = means.mean(1, keepdims=True), np.ptp(positions, axis=1, keepdims=True)
    if model.settings.keeps_angles or not plane.columns:
        ranges[:] = ranges.max()
    unit = np.where(ranges > 0, ranges, 1.0)
    between = moments((means - centre) / unit).scatter + np.diag([1e-18, 0])
    heading = principal_directions(between)[0]
    along = heading @ ((positions - centre) / unit)
    margin = 0.05 * (np.ptp(along) or 1.0)
    steps = np.linspace(along.min() - margin, along.max() + margin, _STEPS)
    line = centre + unit * heading[:, None] * steps
    # A place on the line is named by the coordinate that changes more along it.
    axis = int(np.abs(heading).argmax())
    name = (plane.x_label, plane.y_label)[axis] + ", along the dashed line" * (not plane.is_line)
    return centre[axis] + unit[axis] * heading[axis] * along, line[axis], line, name


def _chart(
    styles: Sequence[ClassStyle], x: Floats, curves: Floats, along: Floats, labels: Ints, name: str
) -> Chart:
    low, high = max(min(curves.min(), 0), -0.6) - 0.08, min(max(curves.max(), 1), 1.6) + 0.12
    layers: list[Layer] = [Guide("y", 0.0), Guide("y", 1.0)]
    dots = sample_rows(len(labels), _MOST_DOTS)
    for label, style in enumerate(styles):
        own = along[dots][labels[dots] == label]
        layers.append(Dots(own, np.ones(len(own)), style.colour, style.marker, 3.0))
    layers += [Line(x, y, style.colour, 2.0) for style, y in zip(styles, curves, strict=True)]
    winners, bottom = curves.argmax(0), low - 0.08 * (high - low)
    starts = np.flatnonzero(np.diff(winners, prepend=-1))
    for start, end in zip(starts, [*starts[1:], len(x) - 1], strict=True):
        layers.append(Area(*box(x[start], x[end], bottom, low), styles[winners[start]].colour, 0.9))
    bounds = Bounds(float(x[0]), float(x[-1]), float(bottom), float(high))
    return Chart(tuple(layers), x_label=name, y_label="fitted indicator", bounds=bounds)
