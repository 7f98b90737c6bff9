"""Gaussians with a full covariance matrix each."""

import numpy as np

from engine.core.algebra import inverse_root
from engine.core.arrays import Floats
from engine.core.caching import cached_property
from engine.core.jobs import checkpoint
from engine.families.gaussian.classifier import Gaussians


class FullGaussians(Gaussians):
    @property
    def variances(self) -> Floats:
        return self.covariances.diagonal(0, 1, 2)

    def correlations(self, index: int) -> Floats:
        unit = self.inverse_deviations[index]
        correlations: Floats = self.covariances[index] * unit * unit[:, None]
        np.fill_diagonal(correlations, 1)
        return correlations

    @cached_property
    def whitenings(self) -> Floats:
        """By way of the correlations, or features of very different sizes would drown some."""
        whitenings = np.empty_like(self.covariances)
        for index, unit in enumerate(self.inverse_deviations):
            checkpoint()
            whitenings[index] = np.tril(inverse_root(self.correlations(index))) * unit
        return whitenings

    @property
    def whitening_diagonals(self) -> Floats:
        return self.whitenings.diagonal(0, 1, 2)

    def whitening(self, index: int) -> Floats:
        matrix: Floats = self.whitenings[index]
        return matrix

    def covariances_along(self, directions: Floats) -> Floats:
        return directions @ self.covariances @ directions.T
