"""The geometry of the generated data sets, each sized for the blank canvas."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.core.jobs import checkpoint
from engine.data.recipe import Recipe


class Mixture(NamedTuple):
    """One prior, one mean and one 2 × 2 covariance per class."""

    priors: Floats
    means: Floats
    covariances: Floats


Drawn = tuple[Floats, Ints]
# Gives each point's centre and the deviation of the round noise around it. It gets the labels,
# and a function that gives each point a place from 0 to 1 along its class's curve.
Shape = Callable[[Recipe, Ints, Callable[[], Floats]], tuple[Floats, float]]
# A class's density is summed over this many centres. Two classes' are a multiple of forty.
CENTRES = 120
_BAND_REACH, _BAND_DIRECTION = 4.5, np.array([0.8, 0.6])


def _labels(recipe: Recipe, priors: Floats | None = None) -> Ints:
    """Sorted labels in the given proportions, with no class empty."""
    shares = _even(recipe) if priors is None else priors
    edges = np.round(np.cumsum(shares) * (recipe.size - recipe.classes)).astype(int)
    return np.repeat(np.arange(recipe.classes), np.diff(edges, prepend=0) + 1)


def _even(recipe: Recipe) -> Floats:
    return np.full(recipe.classes, 1 / recipe.classes)


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)


def _ellipse(along: float, across: float, degrees: float = 0.0) -> Floats:
    """The covariance with these standard deviations, its first axis turned by `degrees`."""
    axes = _polar(1.0, np.radians([degrees, degrees + 90]))
    return axes.T @ np.diag([along**2, across**2]) @ axes


def _centres(count: int) -> tuple[Floats, float]:
    """Evenly spaced centres, and the distance between neighbours."""
    if count <= 6:
        radius = 1.6 + 0.25 * count
        angles = np.radians(200 - 360 * np.arange(count) / count)
        return _polar(radius, angles), 2 * radius * np.sin(np.pi / count)
    # A sunflower's seeds fill a disc evenly, however many there are.
    seeds = np.arange(count)
    radii = 4.1 * np.sqrt((seeds + 0.5) / count)
    return _polar(radii, seeds * np.pi * (3 - np.sqrt(5))), 6.8 / np.sqrt(count)


def _shared(priors: Floats, means: Floats, covariance: Floats) -> Mixture:
    return Mixture(priors, means, np.tile(covariance, (len(means), 1, 1)))


def blobs(recipe: Recipe) -> Mixture:
    means, gap = _centres(recipe.classes)
    deviation = gap * (0.1 + 0.32 * recipe.noise)
    return _shared(_even(recipe), means, _ellipse(deviation, deviation))


def correlated(recipe: Recipe) -> Mixture:
    # The means lie side by side and the clouds slant, so the line of means is a poor projection.
    gap = min(2.4, 4.5 / (recipe.classes - 1))
    across = gap * (np.arange(recipe.classes) - (recipe.classes - 1) / 2)
    means = np.stack([across, np.zeros_like(across)], axis=1)
    return _shared(_even(recipe), means, _ellipse(1.8, gap * (0.06 + 0.35 * recipe.noise), 50))


def unequal(recipe: Recipe) -> Mixture:
    means = np.array([[-1.5, 0.0], [1.0, 0.0], [-2.0, 2.8], [-2.0, -2.8]])
    shapes = [(0.5, 0.45, 0), (1.7, 1.4, 80), (1.1, 0.3, 15), (0.9, 0.2, -20)]
    size = 0.7 + 0.7 * recipe.noise
    covariances = np.array([_ellipse(a * size, b * size, turn) for a, b, turn in shapes])
    return Mixture(_even(recipe), means[: recipe.classes], covariances[: recipe.classes])


def row(recipe: Recipe) -> Mixture:
    means = np.linspace([-3.0, -1.8], [3.0, 1.8], recipe.classes)
    deviation = (0.9 + 1.6 * recipe.noise) / (recipe.classes - 1)
    return _shared(_even(recipe), means, _ellipse(deviation, deviation))


def imbalanced(recipe: Recipe) -> Mixture:
    weights = np.geomspace(9, 1, recipe.classes)
    deviation = 0.7 + recipe.noise
    means = 0.7 * _centres(recipe.classes)[0]
    return _shared(weights / weights.sum(), means, _ellipse(deviation, deviation))


def gaussian_clouds(
    truth: Callable[[Recipe], Mixture], recipe: Recipe, rng: "np.random.Generator"
) -> Drawn:
    priors, means, covariances = truth(recipe)
    labels = _labels(recipe, priors)
    clouds = []
    for mean, covariance, count in zip(means, covariances, np.bincount(labels), strict=True):
        checkpoint()
        clouds.append(rng.multivariate_normal(mean, covariance, count, method="cholesky"))
    return np.vstack(clouds), labels


def _along(labels: Ints, rng: "np.random.Generator") -> Floats:
    """A place from 0 to 1 for each point, spread through its class so that curves have no gaps."""
    counts = np.bincount(labels)
    rank = np.arange(len(labels)) - (np.cumsum(counts) - counts)[labels]
    places: Floats = (rank + rng.random(len(labels))) / counts[labels]
    return places


def blurred(shape: Shape, recipe: Recipe, rng: "np.random.Generator") -> Drawn:
    labels = _labels(recipe)
    return rng.normal(*shape(recipe, labels, lambda: _along(labels, rng))), labels


def blurred_odds(shape: Shape, recipe: Recipe, positions: Floats) -> Floats:
    """Each class's density at each column, up to a factor, by the midpoint rule along its curve."""
    even = replace(recipe, size=CENTRES * recipe.classes)
    places = (np.arange(even.size) % CENTRES + 0.5) / CENTRES
    centres, deviation = shape(even, _labels(even), lambda: places)
    odds = np.empty((recipe.classes, positions.shape[1]))
    for part in blocks(odds.shape[1], even.size):
        # −|x − centre|² / 2, less the term in x alone.
        nearness = centres @ positions[:, part] - (centres**2).sum(1, keepdims=True) / 2
        heights = np.exp(np.maximum((nearness - nearness.max(0)) / deviation**2, -50))
        odds[:, part] = heights.reshape(recipe.classes, CENTRES, -1).sum(1)
    return odds


def moons(recipe: Recipe, labels: Ints, along: Callable[[], Floats]) -> tuple[Floats, float]:
    radius = 8.4 / (recipe.classes + 1)
    points = _polar(radius, np.pi * along())
    points[:, 0] += radius * (labels - (recipe.classes - 1) / 2)
    points[:, 1] = (points[:, 1] - radius / 4) * (1 - 2 * (labels % 2))
    return points, 0.4 * radius * recipe.noise


def circles(recipe: Recipe, labels: Ints, along: Callable[[], Floats]) -> tuple[Floats, float]:
    gap = 3.9 / (recipe.classes - 0.3)
    points = _polar(gap * (labels + 0.7), 2 * np.pi * along())
    return points, 0.45 * gap * recipe.noise


def spirals(recipe: Recipe, labels: Ints, along: Callable[[], Floats]) -> tuple[Floats, float]:
    out = 0.12 + 0.88 * along() ** 0.7
    points = _polar(4.4 * out, 2 * np.pi * (3 * out + labels) / recipe.classes)
    return points, 0.5 * recipe.noise


def xor(recipe: Recipe, labels: Ints, along: Callable[[], Floats]) -> tuple[Floats, float]:
    side = 1 - 2 * (np.arange(recipe.size) % 2)
    corners = 2.2 * np.stack([side, side * (1 - 2 * labels)], axis=1)
    return corners, 0.45 + 1.2 * recipe.noise


def bands(recipe: Recipe, rng: "np.random.Generator") -> Drawn:
    # A linear score with logistic noise, cut at thresholds, is just what the ordinal model assumes.
    points = rng.uniform(-_BAND_REACH, _BAND_REACH, (recipe.size, 2))
    blur = rng.logistic(0, _band_blur(recipe), recipe.size)
    return points[np.argsort(points @ _BAND_DIRECTION + blur)], _labels(recipe)


def _band_blur(recipe: Recipe) -> float:
    return 2.5 * recipe.noise / recipe.classes


def band_odds(recipe: Recipe, positions: Floats) -> Floats:
    """Each class's probability, with the thresholds that a large sample would be cut at."""

    def below(cuts: Floats, scores: Floats) -> Floats:
        rising: Floats = np.tanh((cuts[:, None] - scores) / (2 * _band_blur(recipe)))
        return (1 + rising) / 2

    side = _BAND_REACH * (np.arange(1, 82, 2) / 41 - 1)
    square = np.add.outer(*np.outer(_BAND_DIRECTION, side)).ravel()
    tried = np.linspace(-2 * _BAND_REACH, 2 * _BAND_REACH, 181)
    cuts = np.interp(_even(recipe).cumsum()[:-1], below(tried, square).mean(1), tried)
    return np.diff(below(cuts, _BAND_DIRECTION @ positions), axis=0, prepend=0, append=1)


def outlier(recipe: Recipe, labels: Ints, along: Callable[[], Floats]) -> tuple[Floats, float]:
    centres = np.array([[-3.6, -2.4], [-1.9, -2.4]])[labels]
    # Far out on their own class's side: harmless to logistic regression, but not to a mean.
    centres[-max(1, recipe.size // 40) :] = [4.2, 2.6]
    return centres, 0.25 + 0.5 * recipe.noise
