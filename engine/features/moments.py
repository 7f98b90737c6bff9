"""The count, mean and scatter of a group of points."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, blocks, gather
from engine.core.jobs import checkpoint

# Sums the squares of some residuals, a column each: as a matrix, or as just its diagonal.
Squares = Callable[[Floats], Floats]


class Moments(NamedTuple):
    """`scatter` is the sum of the points' squares about the mean."""

    size: int
    mean: Floats
    scatter: Floats

    @property
    def covariance(self) -> Floats:
        return self.scatter / max(self.size - 1, 1)


def outer_products(residuals: Floats) -> Floats:
    return residuals @ residuals.T


def moments(features: Floats, squares: Squares = outer_products) -> Moments:
    width, size = features.shape
    mean = features.sum(1) / size
    scatter = sum(squares(features[:, rows] - mean[:, None]) for rows in blocks(size, width))
    return Moments(size, mean, np.asarray(scatter))


def class_moments(
    features: Floats, labels: Ints, classes: int, squares: Squares = outer_products
) -> list[Moments]:
    found = []
    for label in range(classes):
        own = gather(features.T, np.flatnonzero(labels == label)).T
        # Measured from one of the points, duplicates have a scatter of exactly zero.
        first = own[:, 0].copy()
        own -= first[:, None]
        size, mean, scatter = moments(own, squares)
        found.append(Moments(size, first + mean, scatter))
    return found


def union(groups: Sequence[Moments], squares: Squares = outer_products) -> Moments:
    """Its scatter is that within the groups plus that between their means."""
    checkpoint()
    sizes = np.array([group.size for group in groups])
    offsets = np.array([group.mean for group in groups]) - groups[0].mean
    mean = sizes @ offsets / sizes.sum()
    between = squares((offsets - mean).T * np.sqrt(sizes))
    scatter = sum((group.scatter for group in groups), between)
    return Moments(int(sizes.sum()), groups[0].mean + mean, scatter)
