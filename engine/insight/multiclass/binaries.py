"""The binary models of one-vs-rest and one-vs-one, each on its own."""

from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Chart, Display, Line, Scene
from engine.core.arrays import Floats, Ints, blocks
from engine.core.errors import InputError
from engine.core.wording import percent
from engine.data.styles import ClassStyle
from engine.features.plane import Bounds, Plane
from engine.insight.bars import as_one_line
from engine.model.model import REST
from engine.model.strategies import Duel
from engine.pipeline.training import Fit
from engine.regions.outlines import boundary_lines

NEEDS_THREE = "This needs points in three or more classes. Two classes take just one model."
# Beyond this many points, accuracies are estimated from a sample of each class.
MOST_SCORED = 20_000
_MOST_DRAWN = 300


@dataclass(frozen=True)
class Binary:
    """`classes` and `counts` are the two sides: a class before the rest, or a pair in order."""

    index: int
    duel: Duel
    classes: tuple[ClassStyle, ClassStyle]
    counts: tuple[int, int]
    accuracy: float
    is_estimate: bool

    @property
    def title(self) -> str:
        return f"{self.classes[0].name} vs {self.classes[1].name}"

    @property
    def balance(self) -> str:
        return f"{self.counts[0]:,} : {self.counts[1]:,}"

    @property
    def score(self) -> str:
        return "≈ " * self.is_estimate + percent(self.accuracy)

    @property
    def description(self) -> str:
        return f"{self.title}: {self.balance} points, training accuracy {self.score}"


def _sample(tickets: Ints, most: int) -> Ints:
    """The places of the lowest tickets: a random sample that holds still during a drag."""
    if len(tickets) <= most:
        return np.arange(len(tickets))
    return np.sort(np.argpartition(tickets, most)[:most])


def binaries(fit: Fit) -> list[Binary]:
    model, data, strategy = fit.model, fit.training, fit.model.classifier.strategy
    if strategy is None:
        raise InputError(NEEDS_THREE)
    counts = data.counts[model.present]
    most = len(data) if len(data) <= MOST_SCORED else MOST_SCORED // len(counts)
    yes = _shares_of_yes(fit, most)
    found = []
    for index, duel in enumerate(strategy.duels):
        is_against = np.arange(len(counts)) != duel.positive
        against = REST
        if duel.negative is not None:
            is_against = np.arange(len(counts)) == duel.negative
            against = model.classes[model.present[duel.negative]]
        own, others = int(counts[duel.positive]), int(counts[is_against].sum())
        right = own * yes[index, duel.positive] + counts[is_against] @ (1 - yes[index, is_against])
        classes, sizes = (model.classes[model.present[duel.positive]], against), (own, others)
        if duel.negative is not None:
            classes, sizes = classes[::-1], sizes[::-1]
        is_estimate = max(counts[duel.positive], *counts[is_against]) > most
        accuracy = round(float(right / (own + others)), 12)
        found.append(Binary(index, duel, classes, sizes, accuracy, bool(is_estimate)))
    return found


def _shares_of_yes(fit: Fit, most: int) -> Floats:
    """For each binary model and class, the share of the class's points that it says yes to."""
    model, data = fit.model, fit.training
    assert model.classifier.strategy is not None
    members = [np.flatnonzero(data.labels == label) for label in model.present]
    rows = np.concatenate([own[_sample(data.tickets[own], most)] for own in members])
    is_class = data.labels[rows, None] == model.present
    yes = np.zeros((len(model.classifier.strategy.duels), len(members)))
    for part in blocks(len(rows), len(yes) + len(model.features)):
        says_yes = model.classifier.scores(model.transform(data.points[rows[part]])).says_yes
        yes += says_yes @ is_class[part].astype(float)
    shares: Floats = yes / is_class.sum(0)
    return shares


def rows_of(fit: Fit, binary: Binary) -> Ints:
    """The rows of the whole data set that this model was trained on."""
    labels = fit.model.present.searchsorted(fit.training.labels)
    return np.flatnonzero(~fit.is_test)[binary.duel.rows(labels)]


def binary_scene(fit: Fit, plane: Plane, binary: Binary) -> Scene:
    """The model's regions under its own points, or under a sample of them."""
    model, rows = fit.model.binary(binary.index), rows_of(fit, binary)
    data = fit.data.subset(rows[_sample(fit.data.tickets[rows], _MOST_DRAWN)])
    labels = (data.labels == fit.model.present[binary.duel.positive]).astype(np.int8)
    data = replace(data, labels=labels, classes=model.classes)
    return Scene(plane, data, model, display=Display(legend=False))


def binary_chart(fit: Fit, plane: Plane, binary: Binary, bounds: Bounds, equal: bool) -> Chart:
    return Chart(
        (binary_scene(fit, plane, binary),),
        binary.title,
        bounds=bounds,
        equal_axes=equal,
        show_axes=False,
        caption=f"{binary.balance} points, {binary.score} right",
    )


def boundary(fit: Fit, plane: Plane, binary: Binary, bounds: Bounds, lifted: bool) -> Line:
    """One model's boundary: bold if `lifted`, and otherwise dashed."""
    lines = boundary_lines(fit.model.binary(binary.index), plane, bounds)
    if lifted:
        return as_one_line(lines, "accent", 3.2)
    colour = binary.classes[0].colour if binary.duel.negative is None else "ink"
    return as_one_line(lines, colour, 1.5, dashed=True)
