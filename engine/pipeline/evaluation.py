"""Accuracy, the confusion matrix and stratified cross-validation."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.core.jobs import progress
from engine.data.splits import folds
from engine.pipeline.training import Fit, train

NO_FOLDS = "Cross-validation needs a class with at least two points, so that one can be left out."


def confusion(true: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts by true class (rows) and predicted class (columns)."""
    cells = np.bincount(true.astype(np.intp) * classes + predicted, minlength=classes**2)
    return cells.reshape(classes, classes)


def accuracy(matrix: Ints) -> float:
    return float(matrix.trace() / matrix.sum())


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


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`predicted` has an entry per training row: −1 for a point that could not be left out."""

    predicted: Ints
    fold_accuracies: Floats
    accuracy: float


def cross_validate(fit: Fit, per_class: Floats | None = None) -> CrossValidation | None:
    """Train anew, feature steps and choice of k included, without each fold in turn.

    Returns None if no class has a point to spare. Given a table `per_class` with a row
    per training row, it fills in the probabilities or scores of the points left out.
    """
    data, settings = fit.training, fit.model.settings.changed({"test_share": 0.0})
    dealt = folds(data, settings.seed)
    count = int(dealt.max()) + 1
    if count == 0:
        return None
    predicted = np.full(len(data), -1)
    for fold in range(count):
        model = train(data.subset(dealt != fold), settings, fit).model
        progress("Cross-validating", fold / count)
        prediction = model.predict(data.points[dealt == fold])
        predicted[dealt == fold] = prediction.labels
        if per_class is not None:
            per_class[dealt == fold] = prediction.per_class
    right = predicted == data.labels
    by_fold = np.array([right[dealt == fold].mean() for fold in range(count)])
    return CrossValidation(predicted, by_fold, float(right[dealt >= 0].mean()))
