"""Gaussians whose axes are the features': each covariance is just its diagonal."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.caching import cached_property
from engine.families.gaussian.classifier import Gaussians
from engine.families.naive_bayes.counts import Counted
from engine.model.model import Model


@dataclass(frozen=True, eq=False)
class AlignedGaussians(Gaussians):
    """The indicators of the `counted` features have no variance, and so no curve."""

    counted: tuple[Counted, ...] = ()

    @cached_property
    def linear_part(self) -> tuple[Floats, Floats] | None:
        weights, bias = np.zeros(self.means.shape), np.zeros(len(self.means))
        for each in self.counted:
            weights[:, each.indicators.features], constant = each.linear_part()
            bias += constant
        return (weights, bias) if self.counted else None

    def only(self, pair: Ints) -> Self:
        counted = tuple(replace(each, shares=each.shares[pair]) for each in self.counted)
        return replace(super().only(pair), counted=counted)

    @property
    def variances(self) -> Floats:
        return self.covariances

    @property
    def whitening_diagonals(self) -> Floats:
        return self.inverse_deviations

    def whitening(self, index: int) -> Floats:
        return np.diag(self.inverse_deviations[index])

    def whitened(self, index: int, offsets: Floats) -> Floats:
        return offsets * self.inverse_deviations[index, :, None]

    def covariances_along(self, directions: Floats) -> Floats:
        of_curves = (directions * self.variances[:, None]) @ directions.T
        return sum((each.covariances_along(directions) for each in self.counted), of_curves)


def counted_in(model: Model) -> tuple[Counted, ...]:
    assert isinstance(model.classifier, AlignedGaussians)
    return model.classifier.counted
