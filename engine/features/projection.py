"""The two directions of Fisher's plane, of the principal plane, or of two columns."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.core.errors import InputError
from engine.core.wording import counted, listed
from engine.features.fisher import analyse
from engine.settings.settings import Settings


def scatter(features: Floats) -> Floats:
    """Σ (x − μ)(x − μ)ᵀ over all points."""
    mean, total = features.mean(1, keepdims=True), np.zeros((len(features),) * 2)
    for rows in blocks(features.shape[1], len(features)):
        centred = features[:, rows] - mean
        total += centred @ centred.T
    return total


def principal_directions(total_scatter: Floats) -> Floats:
    """Unit rows, the widest first, each with its largest entry positive."""
    rows: Floats = np.linalg.eigh(total_scatter)[1].T[::-1]
    signs: Floats = np.sign(rows[np.arange(len(rows)), np.abs(rows).argmax(1)])
    return rows * signs[:, None]


def plane_columns(settings: Settings, width: int) -> tuple[int, int]:
    """The two chosen columns, made valid and distinct for data with `width` features."""
    across, up = min(settings.x_feature, width) - 1, min(settings.y_feature, width) - 1
    return across, up if up != across else (across + 1) % width


def check_columns(chosen: Mapping[str, object], features: Sequence[str]) -> None:
    """Refuse typed settings that name columns which are not there."""
    named = {name: value for name in ("x_feature", "y_feature") if (value := chosen.get(name))}
    for name, position in named.items():
        if isinstance(position, int) and position > len(features):
            raise InputError(
                f"There is no feature {position} to draw (--{name.replace('_', '-')}): the data "
                f"have {counted(len(features), 'feature')}, {listed(features)}."
            )
    if len(named) == 2 and len(set(named.values())) == 1:
        raise InputError("The features across and up must differ (--x-feature, --y-feature).")


def plane_directions(features: Floats, labels: Ints, settings: Settings) -> tuple[Floats, int]:
    """Two rows that project features onto the chosen plane, and how many of them are Fisher's.

    Two classes have only one Fisher direction. The widest direction that is uncorrelated with it
    makes up the plane.
    """
    if settings.plane == "columns":
        return np.eye(len(features))[list(plane_columns(settings, len(features)))], 0
    present, compact = np.unique(labels, return_inverse=True)
    total = scatter(features)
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
