"""Whether what an estimator gave back can be used, and if not, why."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Ints
from engine.core.errors import InputError

# Infinite scores are honest, as log 0 is, but sums of them must stay numbers.
_LARGEST_SCORE = 1e150
_SUM_TOLERANCE = 1e-3


def checked_labels(what: str, given: NDArray[Any], count: int, classes: int) -> Ints:
    if given.shape not in ((count,), (count, 1)):
        raise _wrong_shape(what, given, count, f"one label for each, in the shape ({count},)")
    labels = given.reshape(count)
    if labels.dtype.kind == "f" and np.isnan(labels).any():
        raise InputError(f"{what} returned NaN in place of a label.")
    known = np.zeros(count, bool)
    if labels.dtype.kind in "biuf":
        known = (labels >= 0) & (labels < classes)
        known &= labels.dtype.kind != "f" or labels == np.floor(labels)
    elif labels.dtype.kind == "O":
        known = np.array([np.isscalar(label) and label in range(classes) for label in labels])
    if not known.all():
        raise InputError(
            f"{what} returned the label {repr(labels[~known].tolist()[0])[:60]}, which fit was "
            f"never given. The labels are the whole numbers from 0 to {classes - 1}."
        )
    return labels.astype(np.uint8)


def checked_scores(
    what: str, given: NDArray[Any], count: int, classes: int, are_probabilities: bool
) -> Floats:
    """A row per class. With two classes, one number per point speaks for the second."""
    is_single = classes == 2 and given.shape in ((count,), (count, 1))
    if not is_single and given.shape != (count, classes):
        wanted = f"a column for each class, in the shape ({count}, {classes})"
        raise _wrong_shape(what, given, count, wanted)
    if given.dtype.kind not in "biuf":
        raise InputError(f"{what} must return real numbers, not {given.dtype.name}.")
    scores = np.array(given.reshape(count, -1).T, float, order="C")
    if np.isnan(scores).any():
        raise InputError(f"{what} returned NaN. An overflow in exp, or 0 / 0, is the usual cause.")
    scores = scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE)
    if not are_probabilities:
        return np.vstack([-scores, scores]) / 2 if is_single else scores
    scores = np.vstack([1 - scores, scores]) if is_single else scores
    if scores.min() < -_SUM_TOLERANCE or np.abs(scores.sum(0) - 1).max() > _SUM_TOLERANCE:
        raise InputError(
            f"{what} must return probabilities: from 0 to 1, and adding up to 1 in each row."
        )
    return scores.clip(0, 1)


def _wrong_shape(what: str, given: NDArray[Any], count: int, wanted: str) -> InputError:
    is_none = given.ndim == 0 and given.item() is None
    got = "None" if is_none else f"the shape {given.shape}"
    return InputError(f"{what} returned {got} for {count} points. It must return {wanted}.")
