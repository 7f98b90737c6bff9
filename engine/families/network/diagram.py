"""The network from top to bottom: weights as lines, and each unit's response over the canvas."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Layer, Line, Text
from engine.core.arrays import Floats, Ints, sample_rows
from engine.core.special import softmax
from engine.families.network.classifier import Network, network_of
from engine.features.plane import Bounds
from engine.insight.bars import short
from engine.insight.panel import Panel, Plot, Question, Remark, Reply
from engine.insight.sheet import unitless

POSITIVE, NEGATIVE = "#12a5b0", "#e0357b"
_MOST_INPUTS, _MOST_DOTS, _MOST_LINES = 8, 300, 300
# The diagram's size, and the pixels along a side of the enlarged picture.
_WIDTH, _HEIGHT, _PIXELS = 37.0, 10.0, 72
# A picture gets one more coat of colour at each of these shares of the strongest response.
_COATS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])


@dataclass(frozen=True, eq=False)
class _Unit:
    """`picture` runs from the bottom of the canvas up, and `full` is its deepest colour."""

    name: str
    caption: str
    picture: Floats
    full: float
    colour: str
    box: Bounds

    @property
    def x(self) -> float:
        return (self.box.left + self.box.right) / 2


def panel(question: Question) -> Panel:
    network = network_of(question.subproblem.classifier)
    # Of many inputs, those with the largest weights.
    inputs = np.sort(np.argsort(-np.abs(network.layers[0].weights).sum(0))[:_MOST_INPUTS])
    rows = list(_rows(question, network, inputs))
    units = [unit for row in rows for unit in row]
    index = question.options.unit
    chosen = units[len(inputs) if index is None else min(index, len(units) - 1)]

    def picked(x: float, y: float) -> Reply:
        gaps = [np.hypot(unit.x - x, unit.box.top - unit.box.height / 2 - y) for unit in units]
        return Reply({"unit": int(np.argmin(gaps))})

    remark = "Teal is positive and pink negative. Thicker lines are larger weights."
    if len(inputs) < network.sizes[0]:
        remark += f" {len(inputs)} of the {network.sizes[0]:,} inputs are shown."
    if max(len(upper) * len(lower) for upper, lower in pairwise(rows)) > _MOST_LINES:
        remark += f" A layer shows its {_MOST_LINES} largest."
    diagram = _diagram(network, inputs, rows, chosen)
    return Panel(
        [question.part_choice, Remark(remark)],
        [
            Plot("Network", diagram, 3, picked, "Click a unit to enlarge its response."),
            Plot("Response", _enlarged(question, chosen)),
        ],
    )


def _rows(question: Question, network: Network, inputs: Ints) -> Iterator[list[_Unit]]:
    subproblem, view = question.subproblem, question.bounds
    shares = (np.arange(_PIXELS) + 0.5) / _PIXELS
    u, v = np.meshgrid(view.left + shares * view.width, view.bottom + shares * view.height)
    features = subproblem.model.transform(question.outcome.plane.points(u.ravel(), v.ravel()))
    _, *hidden, scores = network.forward(features)
    layers, names = [features[inputs], *hidden, softmax(scores)], subproblem.feature_names
    tallest = 0.62 * _HEIGHT / len(layers)
    for depth, values in enumerate(layers):
        pitch = min(_WIDTH / len(values), 4.0)
        side, row = min(tallest, 0.88 * pitch), []
        y = _HEIGHT - tallest / 2 - depth * (_HEIGHT - tallest) / (len(layers) - 1)
        for place, picture in enumerate(values.reshape(-1, _PIXELS, _PIXELS)):
            x = _WIDTH / 2 + (place - (len(values) - 1) / 2) * pitch
            name, caption = f"Layer {depth}, unit {place + 1}", ""
            colour, full = POSITIVE, float(np.abs(picture).max()) or 1.0
            if depth == 0:
                name = caption = names[inputs[place]]
            elif depth == len(layers) - 1:
                style = subproblem.styles[place]
                name, caption, colour, full = f"P({short(style.name)})", style.name, style.colour, 1
            box = Bounds(x - side / 2, x + side / 2, y - side / 2, y + side / 2)
            row.append(_Unit(name, caption, picture, full, colour, box))
        yield row


def _diagram(network: Network, inputs: Ints, rows: list[list[_Unit]], chosen: _Unit) -> Chart:
    tables = [network.layers[0].weights[:, inputs], *(each.weights for each in network.layers[1:])]
    layers: list[Layer] = []
    for weights, (upper, lower) in zip(tables, pairwise(rows), strict=True):
        layers += _lines(weights, upper, lower)
    units = [unit for row in rows for unit in row]
    layers += _pictures([(unit, unit.box) for unit in units], 3 if len(units) < 48 else 6)
    layers.append(Line(*_outlines(np.array([unit.box for unit in units])), "faint", 0.8))
    layers.append(Line(*_outlines(np.array([chosen.box])), "ink", 2))
    for row, y, anchor in ((rows[0], rows[0][0].box.top, 1), (rows[-1], rows[-1][0].box.bottom, 0)):
        if letters := (min(76 // len(row), 8) if len(row) <= 16 else 0):
            layers += [Text(u.x, y, short(u.caption, letters), anchor=(0.5, anchor)) for u in row]
    bounds = Bounds(0, _WIDTH, -1.3, _HEIGHT + 1.3)
    return Chart(tuple(layers), bounds=bounds, equal_axes=True, show_axes=False)


def _lines(weights: Floats, upper: list[_Unit], lower: list[_Unit]) -> Iterator[Line]:
    """In four widths, by the share of the layer's largest weight."""
    largest = np.argsort(-np.abs(weights), axis=None)[:_MOST_LINES]
    targets, sources = np.divmod(largest, len(upper))
    shown = weights[targets, sources]
    grades = np.ceil(4 * shown / (abs(shown[0]) or 1.0) * np.sign(shown))
    starts, ends = (np.array([unit.x for unit in row]) for row in (upper, lower))
    x = np.column_stack([starts[sources], ends[targets], np.full(len(shown), np.nan)])
    y = [upper[0].box.bottom, lower[0].box.top, np.nan]
    for grade, width in enumerate((0.25, 0.7, 1.4, 2.3), 1):
        for colour, is_signed in ((POSITIVE, shown > 0), (NEGATIVE, shown < 0)):
            if len(alike := x[is_signed & (grades == grade)]):
                yield Line(alike.ravel(), np.tile(y, len(alike)), colour, width)


def _pictures(
    placed: list[tuple[_Unit, Bounds]], stride: int, opacity: float = 0.2
) -> Iterator[Area]:
    """Each coat of a colour is one area, made of the runs of pixels that it covers."""
    for colour in dict.fromkeys([NEGATIVE, *(unit.colour for unit, _ in placed)]):
        own = [(unit, box) for unit, box in placed if colour in (NEGATIVE, unit.colour)]
        middle = slice(stride // 2, None, stride)
        values = np.array([unit.picture[middle, middle] / unit.full for unit, _ in own])
        values *= -1 if colour == NEGATIVE else 1
        left, right, bottom, top = np.array([box for _, box in own]).T
        across, up = (right - left) / values.shape[2], (top - bottom) / values.shape[1]
        for level in _COATS:
            edges = np.diff(values > level, prepend=False, append=False)
            which, row, column = (part.reshape(-1, 2) for part in np.nonzero(edges))
            if len(which):
                x = left[which] + column * across[which]
                y = bottom[which] + (row + np.arange(2)) * up[which]
                yield Area(*_outlines(np.hstack([x, y])), colour, opacity)


def _outlines(boxes: Floats) -> tuple[Floats, Floats]:
    """Of rectangles that have a row each, in the order of `Bounds`."""
    padded = np.column_stack([boxes, np.full(len(boxes), np.nan)])
    return padded[:, [0, 1, 1, 0, 0, 4]].ravel(), padded[:, [2, 2, 3, 3, 2, 4]].ravel()


def _enlarged(question: Question, unit: _Unit) -> Chart:
    subproblem, view = question.subproblem, question.bounds
    layers: list[Layer] = [*_pictures([(unit, view)], 1, 0.09)]
    rows = sample_rows(len(subproblem.rows), _MOST_DOTS)
    positions = question.outcome.positions[:, subproblem.rows[rows]]
    for label, style in enumerate(subproblem.styles):
        x, y = positions[:, subproblem.problem.labels[rows] == label]
        layers.append(Dots(x, y, style.colour, style.marker, 2.2))
    low, high = (unitless(value, 2) for value in (unit.picture.min(), unit.picture.max()))
    title = f"{short(unit.name, 18)}: {low} to {high}"
    return Chart(tuple(layers), title, bounds=view, show_axes=False)
