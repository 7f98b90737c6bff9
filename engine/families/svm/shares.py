"""One binary machine's score at a point, support vector by support vector."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Chart, Layer, Line
from engine.core.arrays import Floats, Ints
from engine.core.caching import cached_property
from engine.families.svm.machine import Machine, machine_of
from engine.families.svm.marks import vector_positions
from engine.families.svm.solver import SCORE_NOISE
from engine.insight.answers.probe import Probe
from engine.insight.bars import Bar, bar_chart
from engine.insight.sheet import Cell, Sheet, class_cell, figure, unitless
from engine.model.model import Model

_MOST_LISTED = 100
_MOST_LINKED = 12
_HEADERS = (
    "Vector",
    Cell("α·y", help="The vector's weight. Its sign is that of its class."),
    Cell("K", help="The kernel: how alike the vector and the probe are."),
    Cell("Share", help="α·y times K. These and the bias add up to the score."),
)


@dataclass(frozen=True, eq=False)
class Shares:
    """`model` has two classes: the probe's own model, or one of its binary ones."""

    model: Model
    probe: Probe

    @property
    def machine(self) -> Machine:
        return machine_of(self.model.classifier)

    @cached_property
    def kernels(self) -> Floats:
        return self.machine.similarities(self.probe.features)[:, 0]

    @cached_property
    def shares(self) -> Floats:
        shares: Floats = self.machine.weights[0] * self.kernels
        return shares

    @property
    def score(self) -> float:
        """It is 0 if the shares cancel as exactly as the solver can tell."""
        score = float(self.machine.values(self.probe.features)[0, 0])
        return score if abs(score) > SCORE_NOISE * min(1, np.abs(self.shares).max()) else 0.0

    @cached_property
    def largest(self) -> Ints:
        return np.argsort(-np.abs(self.shares), kind="stable")[:_MOST_LISTED]

    @property
    def sheet(self) -> Sheet:
        """The score and the bias, the largest shares, and the sum of any others."""
        machine, styles = self.machine, self.model.trained_classes
        rows: list[Sequence[str | Cell]] = [
            ["Score", "", "", unitless(self.score)],
            ["Bias", "", "", unitless(machine.bias[0])],
        ]
        columns = machine.weights[0], self.kernels, self.shares
        sizes = [np.abs(each).max() for each in columns]
        for index in self.largest:
            numbers = (
                _number(each[index], size) for each, size in zip(columns, sizes, strict=True)
            )
            rows.append([class_cell(styles[machine.labels[index]]), *numbers])
        if len(others := np.delete(self.shares, self.largest)):
            rows.append([f"{len(others):,} more", "", "", _number(others.sum(), sizes[2])])
        return Sheet(_HEADERS, rows, strong=(0,))

    @property
    def chart(self) -> Chart:
        totals = np.bincount(self.machine.labels, self.shares, 2)
        bars = [
            Bar(style.name, abs(total), _number(total, np.abs(self.shares).max()), style.colour)
            for style, total in zip(self.model.trained_classes, totals, strict=True)
        ]
        bias = float(self.machine.bias[0])
        return bar_chart("Shares by class", [*bars, Bar("Bias", abs(bias), unitless(bias))])

    @property
    def layers(self) -> tuple[Layer, ...]:
        """A line from the probe to each vector that counts most, as wide as its share."""
        top, (u, v) = self.largest[:_MOST_LINKED], self.probe.position
        x, y = vector_positions(self.model, self.machine, self.probe.plane)[:, top]
        sizes = np.abs(self.shares[top])
        styles = [self.model.trained_classes[label] for label in self.machine.labels[top]]
        return tuple(
            Line(np.array([u, end[0]]), np.array([v, end[1]]), style.colour, 3 * size / sizes[0])
            for size, style, *end in zip(sizes, styles, x, y, strict=True)
            if size > max(0.05 * sizes[0], self.machine.tolerance)
        )


def _number(value: float, beside: float) -> str:
    """A kernel too small to compute is held at a floor, which is no number to show."""
    return figure(value if abs(value) > 1e-99 else 0.0, beside=beside)
