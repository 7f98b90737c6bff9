"""Wild values: a few that lie so far from the rest of a feature that they would set its scale."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.jobs import checkpoint
from engine.core.wording import counted, joined
from engine.data.blanks import as_blank
from engine.data.dataset import Dataset
from engine.data.notices import Notice, Remedy
from engine.data.table import number_text
from engine.features.steps import Summary, summarise

_FEWEST_POINTS = 10
# From the median, a wild value is this many times as far as any other, and this many deviations.
_GAP, _DEVIATIONS = 5, 15
# Values that do not even double the spread are left in it.
_INFLATION = 2
_GOLDEN = (5**0.5 - 1) / 2
_MOST_NOTICES = _MOST_CODES = 3


@dataclass(frozen=True)
class Wild:
    """The values of one feature that are at least `distance` from its `median`."""

    feature: int
    median: float
    distance: float

    def rows(self, data: Dataset) -> Ints:
        return np.flatnonzero(np.abs(data.points[:, self.feature] - self.median) >= self.distance)


def summarise_tame(points: Floats, one_unit: bool) -> tuple[Summary, list[Wild]]:
    """A summary whose means and deviations leave out the wild values.

    With `one_unit` for all features, a value is wild only beside the spread of them all.
    """
    whole = summarise(points)
    found = {f: each for f in _suspects(points, whole) if (each := _find_wild(points[:, f], f))}
    if not found:
        return whole, []
    tame_deviation = whole.deviation.copy()
    tame_deviation[list(found)] = [rest.deviation[0] for _, rest in found.values()]
    common = replace(whole, deviation=tame_deviation).common_spread
    mean, deviation, wild = whole.mean.copy(), whole.deviation.copy(), []
    for feature, (values, rest) in found.items():
        spread = max(rest.deviation[0], common * one_unit)
        if deviation[feature] > _INFLATION * spread and values.distance > _DEVIATIONS * spread:
            mean[feature], deviation[feature] = rest.mean[0], rest.deviation[0]
            wild.append(values)
    return replace(whole, mean=mean, deviation=deviation), wild


def _suspects(points: Floats, summary: Summary) -> list[int]:
    """The features that reach far beyond a sample's quartiles. Only those are looked into."""
    if len(points) < _FEWEST_POINTS:
        return []
    # A stride could fall into step with classes that take turns, and see only one of them.
    rows = np.arange(256) * _GOLDEN % 1 * len(points) if len(points) > 256 else None
    sample = np.sort(points if rows is None else points[rows.astype(np.intp)], axis=0)
    lower, upper = sample[len(sample) // 4], sample[3 * len(sample) // 4]
    reach = np.maximum(summary.high - upper, lower - summary.low)
    return np.flatnonzero(reach > 4 * (upper - lower)).tolist()


def _find_wild(values: Floats, feature: int) -> tuple[Wild, Summary] | None:
    """Those beyond a wide gap among the outermost tenth, and a summary of the rest."""
    checkpoint()
    median, few = float(np.median(values)), max(2, len(values) // 10)
    distances = np.abs(values - median)
    ordered = np.sort(distances)
    ranks = np.arange(len(values) - few, len(values))
    for first in ranks[ordered[ranks] > _GAP * ordered[ranks - 1]]:
        rest = summarise(values[distances < ordered[first], None])
        # Where nearly all the rest are one value, the others are what the feature is about.
        if np.count_nonzero(ordered[:first]) > few and (
            ordered[first] > _DEVIATIONS * rest.deviation[0]
        ):
            return Wild(feature, median, float(ordered[first])), rest
    return None


def wild_notices(data: Dataset, wild: list[Wild]) -> list[Notice]:
    notices = []
    for each in wild[:_MOST_NOTICES]:
        column, rows = data.points[:, each.feature], each.rows(data)
        values, rest = np.unique(column[rows]), np.delete(column, rows)
        shown = joined([f"{value:.12g}" for value in values[:3]], len(values))
        text = (
            f"“{data.features[each.feature]}” is {shown} in {counted(len(rows), 'row')}, and "
            f"from {np.nanmin(rest):.6g} to {np.nanmax(rest):.6g} in the others. So wild a value "
            "is left out of the feature's scale, but still trained on. If it is a mistake, mend or "
            "delete it. If it is a code for “missing”, treat it as a blank (--blanks)."
        )
        if each is wild[:_MOST_NOTICES][-1] and len(wild) > _MOST_NOTICES:
            text += f" Wild values are in {counted(len(wild) - _MOST_NOTICES, 'more feature')}."
        label = "Select its row" if len(rows) == 1 else "Select these rows"
        codes = [number_text(value) for value in values[: _MOST_CODES + 1].tolist()]
        blank = as_blank(data.features[each.feature], codes) if len(codes) <= _MOST_CODES else None
        notices.append(Notice("wild-values", text, Remedy(label, rows=each.rows), blank))
    return notices
