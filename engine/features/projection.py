"""The two directions of Fisher's plane, of the principal plane, or of two columns."""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.errors import InputError
from engine.core.wording import quoted
from engine.data.encoding import Encoding
from engine.features.column_choice import plane_columns
from engine.features.fisher import analyse
from engine.settings.settings import Settings


def principal_directions(total_scatter: Floats) -> Floats:
    """Unit rows, the widest first, each with its largest entry positive."""
    rows: Floats = np.linalg.eigh(total_scatter)[1].T[::-1]
    signs: Floats = np.sign(rows[np.arange(len(rows)), np.abs(rows).argmax(1)])
    return rows * signs[:, None]


def column_directions(encoding: Encoding, settings: Settings) -> Floats:
    """Two rows that pick the chosen columns' terms out."""
    columns = plane_columns(settings, encoding)
    for variable in (encoding.variables[column] for column in columns):
        if len(variable.terms) > 1:
            raise InputError(
                f"{quoted(variable.name)} has {len(variable.categories)} categories, which take "
                "more than one direction, so the model cannot be reduced to this plane. Leave "
                "the other features out instead (--features)."
            )
    return np.eye(len(encoding.terms))[[encoding.spans[column].start for column in columns]]


def plane_directions(
    features: Floats, labels: Ints, total: Floats, settings: Settings
) -> tuple[Floats, int]:
    """Two rows that project onto Fisher's or the principal plane, and how many are Fisher's.

    `total` is the features' scatter. Two classes have only one Fisher direction, and the widest
    direction that is uncorrelated with it makes up the plane.
    """
    present, compact = np.unique(labels, return_inverse=True)
    found: Floats = np.empty((0, len(features)))
    if settings.plane == "fisher" and len(present) > 1:
        fisher = analyse(features, compact, len(present))
        found = fisher.directions[:2][fisher.eigenvalues[:2] > 1e-12 * max(*fisher.eigenvalues, 1)]
    if len(found) == 0:
        return principal_directions(total)[:2], 0
    # Without spread inside classes, unit variance there would put the means 10,000 apart.
    deviations = np.sqrt(np.maximum(np.diag(found @ total @ found.T), 0) / len(labels))
    found = found / np.maximum(deviations / 30, 1)[:, None]
    if len(found) == 2:
        return found, 2
    pull = total @ found[0]
    remainder = total - np.outer(pull, pull) / (pull @ found[0])
    widest = principal_directions(remainder)[0]
    deviation = np.sqrt(max(widest @ remainder @ widest, 0) / len(labels))
    if deviation**2 > 1e-12 * total.trace() / len(labels):
        widest = (widest - found[0] * (widest @ pull) / (pull @ found[0])) / deviation
    return np.stack([found[0], widest]), 1
