"""Precision, recall, F1, log-loss and ROC curves, on training, test or left-out points."""

from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Chart, Layer, Line, Text
from engine.charts.confusion import matrix_chart
from engine.core.arrays import Floats, Ints, gather, sample_rows
from engine.core.errors import InputError
from engine.core.limits import MAX_ROWS
from engine.data.styles import ClassStyle
from engine.features.plane import Bounds
from engine.insight.bars import short
from engine.insight.scores.tradeoff import Curves, SortedScores
from engine.insight.sheet import Cell, Sheet, class_cell, rate
from engine.pipeline.evaluation import (
    NO_FOLDS,
    accuracy,
    baseline,
    confusion,
    cross_validate,
    log_likelihood,
)
from engine.pipeline.training import Fit
from engine.settings.settings import Settings

BASES = {"training": "Training points", "test": "Test points", "cv": "Cross-validation"}


@dataclass(frozen=True, eq=False)
class Scorecard:
    """`rows` of the data set were scored. `true` and `predicted` index into `classes`, which
    are those with points. `impossible` counts points whose own class got probability 0.
    Without probabilities, `log_loss` is NaN.

    A class that is never predicted has a precision of 0. One that is not among the points either
    has no rates, but NaN.

    With two classes and probabilities, `by_score` has those of the second, and `threshold` is set.
    """

    basis: str
    classes: tuple[ClassStyle, ...]
    rows: Ints
    true: Ints
    predicted: Ints
    matrix: Ints
    log_loss: float
    impossible: int
    curves: list[Curves | None]
    commonest: int
    by_score: SortedScores | None = None
    threshold: float | None = None

    @property
    def accuracy(self) -> float:
        return accuracy(self.matrix)

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the `commonest` class of the training points."""
        return baseline(self.matrix, self.commonest)

    def previewed(self, threshold: float) -> "Scorecard":
        """The matrix and rates at another threshold, at once. Each point's class stays behind."""
        if self.by_score is None or threshold == self.threshold:
            return self
        return replace(self, matrix=self.by_score.matrix_at(threshold), threshold=threshold)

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


def scorecard(fit: Fit, basis: str, most: int = MAX_ROWS) -> Scorecard:
    """Training or test points are sampled, if there are more than `most`."""
    model, name = fit.model, f"scores on {basis}, at most {most}"
    card, per_class = fit.remembered(name, lambda plain: _scored(plain, basis, most))
    if model.threshold is None:
        return card
    predicted = model.present.searchsorted(model.decided(card.predicted, per_class))
    return replace(card.previewed(model.threshold), predicted=predicted)


def _scored(fit: Fit, basis: str, most: int) -> tuple[Scorecard, Floats]:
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
        rows = rows[sample_rows(len(rows), most)]
        is_whole = basis == "training" and len(rows) == len(fit.training)
        asked = fit.training.points if is_whole else gather(data.points, rows)
        labels, per_class, _ = model.predict(asked)
    own = data.labels[rows]
    true, predicted = model.present.searchsorted(own), model.present.searchsorted(labels)
    impossible, log_loss = 0, np.nan
    if model.has_probabilities:
        impossible = int(np.count_nonzero(per_class[np.arange(len(own)), own] == 0))
        log_loss = np.inf if impossible else abs(log_likelihood(own, per_class)) / len(own)
    curves, by_score = [], None
    for index in model.present:
        scores = per_class[:, index]
        if len(model.present) == 2 and not model.has_probabilities:
            # It is the lead over the other class that decides.
            scores = scores - per_class[:, model.present.sum() - index]
        by_score = SortedScores.of(own == index, scores)
        curves.append(by_score.curves())
    card = Scorecard(
        basis,
        model.trained_classes,
        rows,
        true,
        predicted,
        confusion(true, predicted, len(model.present)),
        log_loss,
        impossible,
        curves,
        int(fit.training.counts[model.present].argmax()),
    )
    if model.takes_threshold:
        card = replace(card, by_score=by_score, threshold=model.settings.threshold)
    return card, per_class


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
    rows: list[list[str | Cell]] = [[mean, *map(rate, card.means)]]
    for style, rates in zip(card.classes, card.rates, strict=True):
        rows.append([class_cell(style), *map(rate, rates)])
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
    is_plain = card.threshold in (None, Settings.threshold.default)
    at_threshold = "" if is_plain else f", threshold {card.threshold:.12g}"
    title = f"Confusion: {BASES[card.basis].lower()}{at_threshold}"
    return matrix_chart(card.matrix, card.classes, title)
