"""Gaussians whose axes are the features': each covariance is just its diagonal."""

from functools import cached_property

import numpy as np

from engine.core.arrays import Floats
from engine.families.gaussian.classifier import Gaussians


class AlignedGaussians(Gaussians):
    @property
    def variances(self) -> Floats:
        return self.covariances

    @cached_property
    def inverse_deviations(self) -> Floats:
        return np.where(self.variances > 0, self.variances, np.inf) ** -0.5

    def whitening(self, index: int) -> Floats:
        return np.diag(self.inverse_deviations[index])

    def whitened(self, index: int, offsets: Floats) -> Floats:
        return offsets * self.inverse_deviations[index, :, None]

    def covariances_along(self, directions: Floats) -> Floats:
        return (directions * self.variances[:, None]) @ directions.T
