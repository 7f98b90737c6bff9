"""The list of seeded data sets for teaching."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.core.limits import MAX_CLASSES, MAX_ROWS
from engine.data import shapes
from engine.data.dataset import Dataset, make_dataset
from engine.data.recipe import Recipe
from engine.data.shapes import Drawn, Mixture, Shape
from engine.data.styles import styled

DECIMALS = 6
Draw = Callable[[Recipe, "np.random.Generator"], Drawn]


@dataclass(frozen=True)
class Generator:
    """`truth` gives the distribution that the points come from, if it is Gaussian.

    If not, `odds` gives a row per class that is proportional to its probability at each position.
    """

    title: str
    help: str
    class_counts: range
    defaults: Recipe
    draw: Draw
    truth: Callable[[Recipe], Mixture] | None = None
    odds: Callable[[Recipe, Floats], Floats] | None = None


def generate(recipe: Recipe, rounded: bool = True) -> Dataset:
    """Sines differ in their last bit between systems. Rounded, the points and folds do not."""
    points, labels = checked(recipe).draw(recipe, np.random.default_rng(recipe.seed))
    checkpoint()
    points = points.round(DECIMALS) if rounded else points
    return make_dataset(points, labels, styled([None] * recipe.classes))


def gaussians(recipe: Recipe) -> Mixture | None:
    """The true distribution of each class, or None if the data are not Gaussian."""
    truth = checked(recipe).truth
    return truth(recipe) if truth else None


def checked(recipe: Recipe) -> Generator:
    """Return the recipe's generator, or refuse a recipe that it cannot follow."""
    if recipe.name not in GENERATORS:
        raise InputError(f"There is no generator named {recipe.name!r}.")
    generator = GENERATORS[recipe.name]
    counts = generator.class_counts
    if recipe.classes not in counts:
        allowed = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        raise InputError(f"“{generator.title}” takes {allowed} classes, not {recipe.classes}.")
    if not recipe.classes <= recipe.size <= MAX_ROWS:
        raise InputError(f"The size must be from {recipe.classes} to {MAX_ROWS:,} points.")
    if not 0 <= recipe.noise <= 1:
        raise InputError("The noise must be from 0 to 1.")
    if recipe.seed < 0:
        raise InputError("The seed must not be negative.")
    return generator


def _gaussian(
    title: str, help: str, counts: range, defaults: Recipe, truth: Callable[[Recipe], Mixture]
) -> Generator:
    return Generator(title, help, counts, defaults, partial(shapes.gaussian_clouds, truth), truth)


def _blurred(title: str, help: str, counts: range, defaults: Recipe, shape: Shape) -> Generator:
    draw, odds = partial(shapes.blurred, shape), partial(shapes.blurred_odds, shape)
    return Generator(title, help, counts, defaults, draw, odds=odds)


_ALL = (
    _gaussian(
        "Blobs",
        "Round Gaussian clouds of one size: straight boundaries are the best there are.",
        range(2, MAX_CLASSES + 1),
        Recipe("blobs", classes=3),
        shapes.blobs,
    ),
    _gaussian(
        "Long correlated Gaussians",
        "Slanted clouds: neither the line of the means nor the widest direction parts them.",
        range(2, 6),
        Recipe("correlated", 200),
        shapes.correlated,
    ),
    _gaussian(
        "Unequal covariances",
        "A tight cloud beside a wide one: the best boundary curves, and LDA's cannot.",
        range(2, 5),
        Recipe("unequal", 200),
        shapes.unequal,
    ),
    _blurred(
        "Moons",
        "Interlocking arcs, which take k-NN or a cubic to separate.",
        range(2, 5),
        Recipe("moons", 200),
        shapes.moons,
    ),
    _blurred(
        "Circles",
        "Rings around one centre: hopeless for a line, easy at degree 2.",
        range(2, 6),
        Recipe("circles", 200),
        shapes.circles,
    ),
    _blurred(
        "Spirals",
        "Arms that wind around each other, which k-NN follows with ease.",
        range(2, 7),
        Recipe("spirals", 300),
        shapes.spirals,
    ),
    _blurred(
        "XOR",
        "Opposite corners share a class. The product x·y separates them; no line does.",
        range(2, 3),
        Recipe("xor", 200),
        shapes.xor,
    ),
    Generator(
        "Ordered bands",
        "Ranked classes in parallel bands, as the ordinal model assumes.",
        range(2, 10),
        Recipe("bands", 200, classes=4),
        shapes.bands,
        odds=shapes.band_odds,
    ),
    _gaussian(
        "Classes in a row",
        "No line cuts a middle class off from the rest, which troubles one-vs-rest.",
        range(3, 8),
        Recipe("row", classes=3),
        shapes.row,
    ),
    _gaussian(
        "Imbalanced classes",
        "The first class has nine times the points of the last, so the priors matter.",
        range(2, 7),
        Recipe("imbalanced", 200),
        shapes.imbalanced,
    ),
    _blurred(
        "An outlier",
        "One point in forty lies far out. It swings LDA's boundary, but not logistic regression's.",
        range(2, 3),
        Recipe("outlier", 50),
        shapes.outlier,
    ),
)
GENERATORS: dict[str, Generator] = {generator.defaults.name: generator for generator in _ALL}
