"""With two classes: what each threshold gains and costs. The second class is the positive one."""

from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Chart, Dots, Guide, Layer, Line, Text
from engine.core.arrays import Bools, Floats, Ints
from engine.core.caching import cached_property
from engine.core.jobs import checkpoint
from engine.data.styles import ClassStyle
from engine.features.plane import Bounds
from engine.insight.bars import short
from engine.insight.sheet import Cell, Sheet, rate
from engine.model.rules import HAIR_ABOVE

_SQUARE = Bounds(-0.07, 1.07, -0.07, 1.07)
_CURVE_STEPS = 400
_TAILS = [digit / 10**power for power in (4, 5, 6) for digit in range(1, 10)]
# What a drag can choose. Of those that do the same, the first is the roundest and nearest to 0.5.
_STOPS = np.array(
    sorted(
        [*(step / 1000 for step in range(1, 1000)), *_TAILS, *(round(1 - t, 6) for t in _TAILS)],
        key=lambda stop: (len(f"{stop:f}".rstrip("0")), abs(stop - 0.5)),
    )
)


def roc_point(matrix: Ints) -> Floats:
    """The false and the true positive rate, of a 2 × 2 confusion matrix or a stack of them."""
    with np.errstate(invalid="ignore"):
        rates: Floats = matrix[:, 1] / matrix.sum(1)
    return rates


def precision_point(matrix: Ints) -> Floats:
    """Recall and precision. While no point is called positive, the precision is NaN."""
    with np.errstate(invalid="ignore"):
        return np.array([roc_point(matrix)[1], matrix[1, 1] / matrix[:, 1].sum(0)])


@dataclass(frozen=True, eq=False)
class Curves:
    """The two areas are exact. Long curves are thinned for drawing."""

    false_rate: Floats
    true_rate: Floats
    precision: Floats
    area: float
    average_precision: float


@dataclass(frozen=True, eq=False)
class SortedScores:
    """The scores of the negative and of the positive points, each in ascending order."""

    negatives: Floats
    positives: Floats

    @classmethod
    def of(cls, is_positive: Bools, scores: Floats) -> "SortedScores":
        negatives = np.sort(scores[~is_positive])
        checkpoint()
        return cls(negatives, np.sort(scores[is_positive]))

    def matrix(self, levels: Floats | float) -> Ints:
        """The confusion matrix if scores above a level are called positive; levels come last."""
        sides = self.negatives, self.positives
        below = [scores.searchsorted(levels, "right") for scores in sides]
        return np.array([[n, len(scores) - n] for n, scores in zip(below, sides, strict=True)])

    def curves(self) -> Curves | None:
        """None unless there are both positive and negative points. Tied scores move as one."""
        if len(self.positives) == 0 or len(self.negatives) == 0:
            return None
        # Recall only rises at a positive's score: the curves have a corner before and after each.
        levels = np.unique(self.positives)
        checkpoint()
        corners = np.column_stack([np.nextafter(levels, -np.inf), levels]).ravel()
        matrices = self.matrix(np.r_[-np.inf, corners, np.inf])[..., ::-1]
        checkpoint()
        (false_rate, true_rate), precision = roc_point(matrices), precision_point(matrices)[1]
        area = float(np.trapezoid(true_rate, false_rate))
        average = float(np.diff(true_rate)[1::2] @ precision[2::2])
        # With nothing called positive there is no precision, so that curve starts level.
        precision = np.where(np.isnan(precision), precision[2], precision)
        kept = np.ones(len(true_rate), bool)
        if len(kept) > 2 * _CURVE_STEPS:
            moves = np.diff(np.floor((true_rate + false_rate) * _CURVE_STEPS / 2)) > 0
            kept = np.r_[True, moves] | np.r_[moves, True]
        return Curves(false_rate[kept], true_rate[kept], precision[kept], area, average)

    def matrix_at(self, threshold: float) -> Ints:
        """For scores that are probabilities."""
        return self.matrix(threshold * HAIR_ABOVE)

    @cached_property
    def _at_stops(self) -> Ints:
        return self.matrix(_STOPS * HAIR_ABOVE)

    def threshold_on_roc(self, x: float, y: float) -> float:
        return _nearest(roc_point(self._at_stops), x, y)

    def threshold_on_precision(self, x: float, y: float) -> float:
        return _nearest(precision_point(self._at_stops), x, y)


def _nearest(points: Floats, x: float, y: float) -> float:
    distances = np.nan_to_num(np.hypot(points[0] - x, points[1] - y), nan=9.0)
    # Within about a pixel, a rounder threshold is the better one.
    return float(_STOPS[(distances <= distances.min() + 0.002).argmax()])


def rates_sheet(matrix: Ints, classes: tuple[ClassStyle, ...]) -> Sheet:
    first, second = (f"“{style.name}”" for style in classes)
    (false_rate, recall), precision = roc_point(matrix), precision_point(matrix)[1]
    with np.errstate(invalid="ignore"):
        f1 = 2 * matrix[1, 1] / (matrix[1].sum() + matrix[:, 1].sum())
    measures = (
        ("Sensitivity", f"Recall: of the points of {second}, the share given it.", recall),
        ("Specificity", f"Of the points of {first}, the share given it.", 1 - false_rate),
        ("Precision", f"Of the points given {second}, the share right.", precision),
        ("NPV", f"Of the points given {first}, the share right.", _flipped_precision(matrix)),
        ("F1", "The harmonic mean of precision and sensitivity.", f1),
    )
    heading = Cell(short(classes[1].name), classes[1], f"{second} is the positive class.")
    rows = [(Cell(name, help=help), rate(value)) for name, help, value in measures]
    return Sheet((heading, ""), rows)


def _flipped_precision(matrix: Ints) -> float:
    return float(precision_point(matrix[::-1, ::-1])[1])


def _marker(point: Floats, can_move: bool) -> list[Layer]:
    """Where the model is now."""
    if np.isnan(point).any():
        return []
    x, y = point[:, None]
    dot = Dots(x, y, "accent", radius=4.5)
    return [dot, Dots(x, y, "accent", "ring", 9)] if can_move else [dot]


def tradeoff_charts(
    curves: Curves | None, matrix: Ints, positive: ClassStyle, can_move: bool
) -> tuple[Chart, Chart]:
    """The ROC curve, and precision against recall. The dashes are what guessing would score."""
    if curves is None:
        empty = Chart((Text(0, 0, "Needs points of\nboth classes.", "faint"),), show_axes=False)
        return empty, empty
    roc = (
        Line(np.arange(2.0), np.arange(2.0), "faint", 1, dashed=True),
        Line(curves.false_rate, curves.true_rate, positive.colour, 2.0),
        *_marker(roc_point(matrix), can_move),
    )
    precision = (
        Guide("y", float(matrix[1].sum() / matrix.sum())),
        Line(curves.true_rate, curves.precision, positive.colour, 2.0),
        *_marker(precision_point(matrix), can_move),
    )
    return (
        Chart(roc, f"ROC, AUC {curves.area:.3f}", "1 − specificity", "sensitivity", _SQUARE),
        Chart(
            precision,
            f"Avg. precision {curves.average_precision:.3f}",
            "recall",
            "precision",
            _SQUARE,
        ),
    )
