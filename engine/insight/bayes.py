"""The best possible classifier, known only for points drawn from known Gaussians."""

from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Line
from engine.core.arrays import Floats, Ints, blocks
from engine.data.dataset import Dataset
from engine.data.generators import DECIMALS, gaussians, generate
from engine.data.recipe import Recipe
from engine.data.shapes import Gaussians
from engine.features.plane import Bounds
from engine.insight.bars import joined
from engine.regions.outlines import label_borders


@dataclass(frozen=True, eq=False)
class Bayes:
    """`accuracy` is the rule's own on the drawn points, which a lucky model can beat."""

    truth: Gaussians
    accuracy: float

    def boundary(self, bounds: Bounds, width: float) -> Line:
        lines = label_borders(lambda u, v: bayes_labels(self.truth, np.stack([u, v])), bounds)
        return joined(lines, "ink", width, dashed=True)


def bayes_labels(truth: Gaussians, positions: Floats) -> Ints:
    """The class with the highest prior × density, for each column."""
    whiten = np.linalg.inv(np.linalg.cholesky(truth.covariances))
    heights = np.log(truth.priors) + np.linalg.slogdet(whiten)[1]
    labels = np.empty(positions.shape[1], np.intp)
    for part in blocks(len(labels), 2 * len(heights)):
        offsets = whiten @ (positions[:, part] - truth.means[:, :, None])
        labels[part] = (heights[:, None] - (offsets**2).sum(1) / 2).argmax(0)
    return labels


def bayes_for(recipe: Recipe | None, data: Dataset) -> Bayes | None:
    """None unless the data is just what a Gaussian recipe draws, its classes in any order."""
    truth = None if recipe is None else gaussians(recipe)
    if recipe is None or truth is None or data.points.shape != (recipe.size, 2):
        return None
    drawn = generate(recipe)
    renamed = data.labels[drawn.labels.searchsorted(np.arange(recipe.classes))]
    if (
        len(set(renamed)) < recipe.classes
        or not np.array_equal(renamed[drawn.labels], data.labels)
        or not np.array_equal(drawn.points, data.points.round(DECIMALS))
    ):
        return None
    return Bayes(truth, float((bayes_labels(truth, data.points.T) == drawn.labels).mean()))
