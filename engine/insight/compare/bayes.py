"""The best possible classifier, known only for points drawn from a known distribution."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.charts.chart import Line
from engine.core.arrays import Floats, Ints, blocks, sample_rows
from engine.data.dataset import Dataset
from engine.data.generators import DECIMALS, checked, gaussians, generate
from engine.data.recipe import Recipe
from engine.data.shapes import Mixture
from engine.features.plane import Bounds
from engine.insight.bars import as_one_line
from engine.regions.outlines import label_borders

# Gives the class at each position, which is a column.
_ClassAt = Callable[[Floats], Ints]
_MOST_SCORED = 50_000


@dataclass(frozen=True, eq=False)
class Bayes:
    """`accuracy` is the rule's own on the drawn points, which a lucky model can beat."""

    rule: _ClassAt
    accuracy: float

    def boundary(self, bounds: Bounds, width: float) -> Line:
        lines = label_borders(lambda u, v: self.rule(np.stack([u, v])), bounds)
        return as_one_line(lines, "ink", width, dashed=True)


def bayes_labels(truth: Mixture, positions: Floats) -> Ints:
    """The class with the highest prior × density, for each column."""
    whiten = np.linalg.inv(np.linalg.cholesky(truth.covariances))
    heights = np.log(truth.priors) + np.linalg.slogdet(whiten)[1]
    labels = np.empty(positions.shape[1], np.intp)
    for part in blocks(len(labels), 2 * len(heights)):
        offsets = whiten @ (positions[:, part] - truth.means[:, :, None])
        labels[part] = (heights[:, None] - (offsets**2).sum(1) / 2).argmax(0)
    return labels


def bayes_rule(recipe: Recipe) -> _ClassAt | None:
    """None without noise, where many boundaries may be as good as each other."""
    if (truth := gaussians(recipe)) is not None:
        return partial(bayes_labels, truth)
    odds = checked(recipe).odds
    if odds is None or recipe.noise < 10**-DECIMALS:
        return None
    return lambda positions: odds(recipe, positions).argmax(0)


def drawn_classes(recipe: Recipe | None, data: Dataset) -> Ints | None:
    """The data's index for each of the recipe's classes. None unless it drew just these points."""
    if recipe is None or data.points.shape != (recipe.size, 2):
        return None
    drawn = generate(recipe)
    renamed = data.labels[drawn.labels.searchsorted(np.arange(recipe.classes))]
    is_unedited = (
        len(set(renamed)) == recipe.classes
        and np.array_equal(renamed[drawn.labels], data.labels)
        and np.array_equal(drawn.points, data.points.round(DECIMALS))
    )
    return renamed if is_unedited else None


def bayes_for(recipe: Recipe | None, data: Dataset) -> Bayes | None:
    """None unless the data is just what the recipe draws, its classes in any order."""
    rule = None if recipe is None else bayes_rule(recipe)
    if rule is None or (renamed := drawn_classes(recipe, data)) is None:
        return None
    rows = sample_rows(len(data), _MOST_SCORED)
    right = renamed[rule(data.points[rows].T)] == data.labels[rows]
    return Bayes(lambda positions: renamed[rule(positions)], float(right.mean()))
