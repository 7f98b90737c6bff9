"""A categorical feature, which naive Bayes counts where it would fit a bell curve to a number.

P(category | class) = (its count in the class + α) / (the class's size + α · categories)
"""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.families.gaussian.groups import Groups
from engine.features.problem import Indicators
from engine.model.coefficients import feature_names
from engine.model.model import Model

# It stands for a share of 0, whose logarithm would not be finite.
_SMALLEST_SHARE = 1e-300


@dataclass(frozen=True, eq=False)
class Counted:
    """`shares` has a row per Gaussian and a column per category."""

    indicators: Indicators
    shares: Floats

    @classmethod
    def of(cls, indicators: Indicators, groups: Groups, smoothing: float) -> "Counted":
        sizes = np.array([[group.size] for group in groups.each])
        counts = np.rint(sizes * memberships(indicators, groups.means))
        return cls(indicators, (counts + smoothing) / (sizes + smoothing * counts.shape[1]))

    def linear_part(self) -> tuple[Floats, Floats]:
        """ln(share), as weights · indicators + bias: just one indicator is on, or none is."""
        logs, (off, on) = self._logs, (self.indicators.off, self.indicators.on)
        weights = (logs[:, 1:] - logs[:, :1]) / (on - off)
        return weights, logs[:, 0] - weights @ off

    def log_shares(self, features: Floats) -> Floats:
        """Of one point's category, under each Gaussian."""
        logs: Floats = self._logs @ memberships(self.indicators, features[None])[0]
        return logs

    @property
    def _logs(self) -> Floats:
        return np.log(np.maximum(self.shares, _SMALLEST_SHARE))

    def covariances_along(self, directions: Floats) -> Floats:
        each = self.indicators
        steps = np.c_[
            np.zeros(len(directions)), directions[:, each.features] * (each.on - each.off)
        ]
        offsets = steps - (self.shares @ steps.T)[:, :, None]
        covariances: Floats = (offsets * self.shares[:, None]) @ offsets.transpose(0, 2, 1)
        return covariances

    def names(self, model: Model) -> tuple[str, tuple[str, ...]]:
        """The column's name, and its categories'."""
        first, count = self.indicators.features.start, self.shares.shape[1]
        if (found := model.encoding.indicated(first)) and len(found[0].categories) == count:
            return found[0].name, found[0].categories
        return feature_names(model)[first], tuple(map(str, range(count)))


def memberships(indicators: Indicators, points: Floats) -> Floats:
    """For each row, how much it is of each category. That is a share, if the row is a mean."""
    later = (points[:, indicators.features] - indicators.off) / (indicators.on - indicators.off)
    return np.column_stack([1 - later.sum(1), later])
