"""Precision, recall, F1, log-loss and ROC curves, on training, test or left-out points."""

from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Area, Chart, Layer, Line, Text
from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.core.polygons import box
from engine.data.styles import ClassStyle
from engine.features.plane import Bounds
from engine.insight.bars import short
from engine.insight.sheet import NOTHING, Cell, Sheet, class_cell
from engine.pipeline.evaluation import NO_FOLDS, accuracy, confusion, cross_validate, log_likelihood
from engine.pipeline.training import Fit

BASES = {"training": "Training points", "test": "Test points", "cv": "Cross-validation"}
_CURVE_STEPS = 400


@dataclass(frozen=True, eq=False)
class Roc:
    """One class against the rest. The `area` is exact; a long curve is thinned for drawing."""

    false_rate: Floats
    true_rate: Floats
    area: float


def roc(is_positive: Bools, scores: Floats) -> Roc | None:
    """None unless there are both positive and negative points. Tied scores move as one."""
    positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    checkpoint()
    if len(positives) == 0 or len(negatives) == 0:
        return None
    # The curve only rises at a positive's score: it has a corner before and after each.
    levels = np.unique(positives)
    true_rate, false_rate = (
        np.r_[0, 1 - _ranks(of, levels)[::-1] / len(of), 1] for of in (positives, negatives)
    )
    area = float(np.trapezoid(true_rate, false_rate))
    if len(true_rate) > 2 * _CURVE_STEPS:
        moves = np.diff(np.floor((true_rate + false_rate) * _CURVE_STEPS / 2)) > 0
        kept = np.r_[True, moves] | np.r_[moves, True]
        true_rate, false_rate = true_rate[kept], false_rate[kept]
    return Roc(false_rate, true_rate, area)


def _ranks(ordered: Floats, levels: Floats) -> Ints:
    """For each level in turn: how many values are below it, and how many are not above it."""
    checkpoint()
    sides = ordered.searchsorted(levels, "left"), ordered.searchsorted(levels, "right")
    return np.column_stack(sides).ravel()


@dataclass(frozen=True, eq=False)
class Scorecard:
    """`rows` of the data set were scored. `true` and `predicted` index into `classes`, which
    are those with points. `impossible` counts points whose own class got probability 0.
    Without probabilities, `log_loss` is NaN.

    A class that is never predicted has a precision of 0. One that is not among the points either
    has no rates, but NaN.
    """

    basis: str
    classes: tuple[ClassStyle, ...]
    rows: Ints
    true: Ints
    predicted: Ints
    matrix: Ints
    log_loss: float
    impossible: int
    curves: list[Roc | None]

    @property
    def accuracy(self) -> float:
        return accuracy(self.matrix)

    @property
    def rates(self) -> Floats:
        """A row per class: precision, recall, F1 and the area under the ROC curve."""
        right, said, meant = self.matrix.diagonal(), self.matrix.sum(0), self.matrix.sum(1)
        areas = [np.nan if curve is None else curve.area for curve in self.curves]
        shares = right / np.maximum([said, meant, (said + meant) / 2], 0.5)
        return np.column_stack([*np.where(said + meant > 0, shares, np.nan), areas])

    @property
    def means(self) -> Floats:
        """Each rate's plain mean over the classes that have one."""
        rates = self.rates
        with np.errstate(invalid="ignore"):
            means: Floats = np.nansum(rates, 0) / np.isfinite(rates).sum(0)
        return means

    def rows_in(self, true: int, predicted: int) -> Ints:
        return self.rows.compress((self.true == true) & (self.predicted == predicted))


def scorecard(fit: Fit, basis: str) -> Scorecard:
    model, data = fit.model, fit.data
    rows = np.flatnonzero(fit.is_test == (basis == "test"))
    if len(rows) == 0:
        raise InputError("There are no test points. Set a test share to keep some out of training.")
    if basis == "cv":
        per_class: Floats = np.empty((len(rows), len(data.classes)))
        if (crossed := cross_validate(fit, per_class)) is None:
            raise InputError(NO_FOLDS)
        tested = crossed.predicted >= 0
        rows, labels, per_class = rows[tested], crossed.predicted[tested], per_class[tested]
    else:
        asked = data.subset(rows) if basis == "test" else fit.training
        labels, per_class, _ = model.predict(asked.points)
    own = data.labels[rows]
    true, predicted = model.present.searchsorted(own), model.present.searchsorted(labels)
    impossible, log_loss = 0, np.nan
    if model.has_probabilities:
        impossible = int(np.count_nonzero(per_class[np.arange(len(own)), own] == 0))
        log_loss = np.inf if impossible else abs(log_likelihood(own, per_class)) / len(own)
    return Scorecard(
        basis,
        model.trained_classes,
        rows,
        true,
        predicted,
        confusion(true, predicted, len(model.present)),
        log_loss,
        impossible,
        [roc(own == index, per_class[:, index]) for index in model.present],
    )


def _rates(values: Floats) -> list[str]:
    return [NOTHING if np.isnan(value) else f"{value:.3f}" for value in values]


def score_sheet(card: Scorecard) -> Sheet:
    """The means come first, where many classes cannot push them out of sight."""
    headers = (
        "Class",
        Cell("Precision", help="Of the points given this class, the share right; 0 if none."),
        Cell("Recall", help="Of the points of this class, the share that were given it."),
        Cell("F1", help="The harmonic mean of precision and recall."),
        Cell("AUC", help="The area under the ROC curve of this class against the rest."),
    )
    mean = Cell("Mean", help="Each class counts the same. A class with a dash is left out.")
    rows: list[list[str | Cell]] = [[mean, *_rates(card.means)]]
    for style, rates in zip(card.classes, card.rates, strict=True):
        rows.append([class_cell(style), *_rates(rates)])
    return Sheet(headers, rows, strong=(0,))


def roc_chart(card: Scorecard, chosen: int | None = None, legend: bool = False) -> Chart:
    """Every class's curve, or that of the `chosen` one before the faded others."""
    layers: list[Layer] = [Line(np.arange(2.0), np.arange(2.0), "faint", 1, dashed=True)]
    for index in sorted(range(len(card.classes)), key=lambda index: index == chosen):
        style, curve = card.classes[index], card.curves[index]
        if curve is not None:
            colour, width = (style.colour, 2.0) if chosen in (None, index) else ("faint", 0.6)
            name = f"{style.name} ({curve.area:.3f})" if legend else ""
            layers.append(Line(curve.false_rate, curve.true_rate, colour, width, label=name))
    area = card.means[-1] if chosen is None else card.rates[chosen, -1]
    whose = "mean" if chosen is None else short(card.classes[chosen].name)
    text = "needs two classes" if np.isnan(area) else f"{whose} AUC {area:.3f}"
    layers.append(Text(1, 0, text, anchor=(1, 1)))
    return Chart(
        tuple(layers),
        "ROC, each class against the rest" if legend else "",
        "false positive rate",
        "true positive rate" if legend else "recall",
        Bounds(-0.03, 1.03, -0.03, 1.03),
    )


def confusion_chart(card: Scorecard) -> Chart:
    count = len(card.classes)
    layers: list[Layer] = []
    for (row, column), cell in np.ndenumerate(card.matrix):
        share = cell / max(1, card.matrix[row].sum())
        colour = card.classes[row].colour if row == column else "accent"
        corners = box(column - 0.47, column + 0.47, -row - 0.47, -row + 0.47)
        layers.append(Area(*corners, colour if cell else "faint", 0.08 + 0.7 * share))
        if cell:
            layers.append(Text(column, -row, f"{cell:,}"))
    for index, style in enumerate(card.classes):
        layers.append(Text(-0.55, -index, short(style.name), anchor=(1, 0.5)))
        layers.append(Text(index, 0.55, short(style.name), anchor=(0.5, 1)))
    bounds = Bounds(-0.5 - 0.3 * count, count - 0.5, 0.5 - count, 0.5 + 0.12 * count)
    return Chart(
        tuple(layers),
        f"Confusion: {BASES[card.basis].lower()}",
        bounds=bounds,
        equal_axes=True,
        show_axes=False,
        caption="Rows are true classes, and columns predicted ones.",
    )
