"""The Bell curves tab: each feature's fitted curves, over the histograms that they stand for."""

from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Guide, Layer, Line, Text
from engine.core.arrays import Floats, Ints, sample_rows
from engine.core.wording import rounded_percent, sample_in_words
from engine.data.styles import ClassStyle
from engine.families.gaussian.units import has_own_units, means_and_deviations, units
from engine.families.naive_bayes.bell import curves, log_density, tallest
from engine.families.naive_bayes.classifier import counted_in
from engine.features.plane import Bounds
from engine.insight.bars import short
from engine.insight.panel import Choice, Panel, Plot, Question, Remark, with_class_keys
from engine.model.coefficients import feature_names
from engine.model.model import Model

_PER_PAGE = 4
_MOST_POINTS = 5_000
# More histograms than this would hide one another.
_MOST_HISTOGRAMS = 6
_MOST_NAMED = 8


def panel(question: Question) -> Panel:
    model, data = question.fit.model, question.fit.training
    names, styles = feature_names(model), model.trained_classes
    counted = {each.indicators.features.start: each for each in counted_in(model)}
    columns = [span.start for span in model.encoding.spans] if counted else range(len(names))
    names = [counted[j].names(model)[0] if j in counted else name for j, name in enumerate(names)]
    pages = {
        page: f"From {start + 1}: {short(names[columns[start]], 14)}"
        for page, start in enumerate(range(0, len(columns), _PER_PAGE))
    }
    page = min(question.options.page, len(pages) - 1)

    rows = sample_rows(len(data), _MOST_POINTS)
    values = question.remembered("values", lambda: _as_shown(model, data.points[rows]))
    labels, here = model.present.searchsorted(data.labels[rows]), None
    if question.position is not None:
        here = _as_shown(model, question.outcome.plane.point_at(question.position))[:, 0]
    means, deviations = (each[: len(styles)].T for each in means_and_deviations(model))
    plots, scaled = [], "" if has_own_units(model) else " (scaled)"
    for j in columns[page * _PER_PAGE :][:_PER_PAGE]:
        name, at = short(names[j], 28) + scaled, None if here is None else float(here[j])
        chart = Chart((), f"{name} is constant, and left out", show_axes=False)
        if j in counted:
            chart = _bars(name, counted[j].names(model)[1], styles, counted[j].shares)
        elif deviations[j].all():
            chart = _chart(name, styles, means[j], deviations[j], values[j], labels, at)
        plots.append(Plot(f"Curves of {name}", chart))

    text = "A class's score multiplies its prior by one height from each feature."
    text += " Bars are the categories' shares of each class." * bool(counted)
    if len(rows) < len(data) and len(styles) <= _MOST_HISTOGRAMS:
        text += f" The histograms are of {sample_in_words(len(rows), len(data))}."
    choice = Choice("page", "Features", "Which features' curves to show.", pages, page)
    return Panel([choice, Remark(text)], plots, figure=lambda: with_class_keys(plots, styles))


def _as_shown(model: Model, points: Floats) -> Floats:
    unit = units(model)
    return unit.centre[:, None] + unit.spread[:, None] * model.transform(points)


def _bars(
    name: str, categories: Sequence[str], styles: Sequence[ClassStyle], shares: Floats
) -> Chart:
    """A group of bars for each category, from the top down, with its name above."""
    tops, thickness = -np.arange(len(categories)) - 0.45, 0.5 / len(styles)
    gap, none = np.full(len(tops), np.nan), np.zeros(len(tops))
    layers: list[Layer] = []
    for place, (style, own) in enumerate(zip(styles, shares, strict=False)):
        top, bottom = tops - place * thickness, tops - (place + 1) * thickness
        x, y = np.c_[none, own, own, none, gap], np.c_[top, top, bottom, bottom, gap]
        layers.append(Area(x.ravel(), y.ravel(), style.colour, 0.85))
        if len(categories) * len(styles) <= _MOST_NAMED:
            ends = zip(own.tolist(), ((top + bottom) / 2).tolist(), strict=True)
            layers += [
                Text(share, y, f" {rounded_percent(share, 0)}", anchor=(0, 0.5))
                for share, y in ends
            ]
    step = -(-len(categories) // _MOST_NAMED)
    for top, category in zip(tops[::step].tolist(), categories[::step], strict=True):
        layers.append(Text(0, top, short(category, 22), anchor=(0, 1)))
    bounds = Bounds(0, 1.35 * float(shares[: len(styles)].max()), -len(categories), 0)
    return Chart(tuple(layers), title=name, bounds=bounds, show_axes=False)


def _chart(
    name: str,
    styles: Sequence[ClassStyle],
    means: Floats,
    deviations: Floats,
    values: Floats,
    labels: Ints,
    at: float | None,
) -> Chart:
    along, densities = curves(means, deviations)
    margin = 0.02 * np.ptp(along)
    left, right = float(along.min() - margin), float(along.max() + margin)
    peak = tallest(densities, deviations)
    top = 1.1 * peak
    layers: list[Layer] = []
    if len(styles) <= _MOST_HISTOGRAMS:
        edges = np.linspace(left, right, 1 + int(np.clip(2 * np.sqrt(len(values)), 16, 48)))
        for label, style in enumerate(styles):
            own = values[labels == label]
            share = np.histogram(own, edges)[0] / max(len(own), 1)
            heights = np.minimum(share * (len(edges) - 1) / (right - left), 3 * peak)
            top = max(top, float(heights.max()))
            layers.append(Area(edges.repeat(2), np.r_[0, heights.repeat(2), 0], style.colour, 0.2))
    for style, x, y in zip(styles, along, densities, strict=True):
        layers.append(Line(x, np.minimum(y, top), style.colour, 1.8))
    if at is not None and left <= at <= right:
        layers.append(Guide("x", at, "accent"))
        heights = np.minimum(np.exp(log_density(np.array(at), means, deviations)), top)
        for style, height in zip(styles, heights, strict=True):
            layers.append(Dots(np.array([at]), np.array([height]), style.colour, style.marker))
    bounds = Bounds(left, right, -0.04 * top, top)
    return Chart(tuple(layers), x_label=name, y_label="density", bounds=bounds)
