"""Accuracy, the confusion matrix and stratified cross-validation."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.core.errors import InputError
from engine.core.jobs import one_round
from engine.core.wording import without_flags
from engine.data.splits import check_refits, fold_sizes, folds
from engine.pipeline.training import Fit, train

# Up to this many, the folds' own scores are worth showing.
FEW_FOLDS = 10
NO_FOLDS = "Cross-validation needs a class with at least two points, so that one can be left out."


def confusion(true: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts by true class (rows) and predicted class (columns)."""
    cells = np.bincount(true.astype(np.intp) * classes + predicted, minlength=classes**2)
    return cells.reshape(classes, classes)


def accuracy(matrix: Ints) -> float:
    return float(matrix.trace() / matrix.sum())


def baseline(matrix: Ints, commonest: int) -> float:
    """The accuracy on the same points of always answering this class."""
    return float(matrix[commonest].sum() / matrix.sum())


def log_likelihood(true: Ints, probabilities: Floats) -> float:
    """Σ log P(true class) in nats. A probability of zero counts as 1e-300, to stay finite."""
    own = probabilities[np.arange(len(true)), true]
    return float(np.log(np.maximum(own, 1e-300)).sum())


def training_log_likelihood(fit: Fit) -> float | None:
    """None for a model without probabilities."""
    if not fit.model.has_probabilities:
        return None
    points, labels = fit.training.points, fit.training.labels
    parts = blocks(len(labels))
    return sum(log_likelihood(labels[p], fit.model.predict(points[p]).per_class) for p in parts)


def are_small(count: int, tested: int) -> bool:
    """Whether so many folds differ mostly by their smallness: one point's error is 0% or 100%."""
    return count > FEW_FOLDS or count == tested


def fold_spread(by_fold: Floats, share: float, tested: int) -> float:
    """The folds' standard deviation or, if they `are_small`, the standard error of `share`."""
    if are_small(len(by_fold), tested):
        return float(np.sqrt(share * (1 - share) / tested))
    return float(by_fold.std(ddof=1))


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`predicted` has an entry per training row: −1 for a point that could not be left out."""

    predicted: Ints
    fold_accuracies: Floats
    accuracy: float

    @property
    def leaves_one_out(self) -> bool:
        return len(self.fold_accuracies) == np.count_nonzero(self.predicted >= 0)


def cross_validate(fit: Fit, per_class: Floats | None = None) -> CrossValidation | None:
    """Train anew, feature steps and chosen settings included, without each fold in turn.

    Returns None if no class has a point to spare. Given a table `per_class` with a row
    per training row, it fills in the probabilities or scores of the points left out.
    """
    data, model, settings = fit.training, fit.model, fit.model.settings
    check_refits(data, settings.folds, nested=fit.has_choice)
    dealt = folds(data, settings.seed, settings.folds)
    if dealt.max() < 0:
        return None
    wants_table = per_class is not None or model.takes_threshold
    labels, table = fit.remembered("folds", lambda plain: _left_out(plain, dealt, wants_table))
    predicted = np.where(dealt < 0, -1, model.decided(labels, table))
    if per_class is not None:
        per_class[:] = table
    right, tested = (predicted == data.labels)[dealt >= 0], dealt[dealt >= 0]
    by_fold = np.bincount(tested, right) / fold_sizes(dealt)
    return CrossValidation(predicted, by_fold, float(right.mean()))


def _left_out(fit: Fit, dealt: Ints, wants_table: bool) -> tuple[Ints, Floats]:
    """Each point's class and, if wanted, its `per_class`, from the model that never saw it."""
    data, settings = fit.training, fit.model.settings.without_test_share()
    labels, count = np.full(len(data), -1), int(dealt.max()) + 1
    table = np.zeros((len(data), len(data.classes) * wants_table))
    for fold in range(count):
        left_out = dealt == fold
        with one_round("Cross-validation", fold, count):
            model = train(data.subset(~left_out), settings, fit).model
            prediction = model.predict(data.points[left_out])
        labels[left_out] = prediction.labels
        if wants_table:
            table[left_out] = prediction.per_class
    return labels, table


def cross_validation_or_reason(fit: Fit) -> CrossValidation | str:
    """For a view that has more to show, and must go on without it."""
    try:
        return cross_validate(fit) or NO_FOLDS
    except InputError as error:
        return without_flags(str(error))
