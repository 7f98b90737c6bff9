"""Each generated data set shows what its name promises, and the samples match their sources."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine

from engine.core.errors import InputError
from engine.data.generators import GENERATORS, gaussians, generate
from engine.data.recipe import Recipe
from engine.files.samples import load_sample
from engine.pipeline.training import train
from engine.settings.settings import Settings


def accuracy(name, **settings):
    recipe = GENERATORS[name].defaults
    model = train(generate(recipe), Settings(**settings)).model
    fresh = generate(replace(recipe, size=1000, seed=1))
    return np.mean(model.predict(fresh.points).labels == fresh.labels)


@pytest.mark.parametrize("name", GENERATORS)
def test_size_classes_seed_and_extent(name):
    generator = GENERATORS[name]
    for classes in generator.class_counts:
        for size, noise in ((classes, 0), (101, 1)):
            data = generate(Recipe(name, size, noise, classes))
            assert (len(data), np.count_nonzero(data.counts)) == (size, classes)
    points = generate(generator.defaults).points
    assert np.array_equal(points, generate(generator.defaults).points)
    assert not np.array_equal(points, generate(replace(generator.defaults, seed=1)).points)
    assert np.mean(np.abs(points) < 5) > 0.98


@pytest.mark.parametrize("name", ["blobs", "correlated", "unequal", "row", "imbalanced"])
def test_the_stated_gaussians_are_the_ones_drawn_from(name):
    recipe = replace(GENERATORS[name].defaults, size=60_000, classes=3)
    data, truth = generate(recipe), gaussians(recipe)
    np.testing.assert_allclose(data.counts / len(data), truth.priors, atol=1e-3)
    for label in range(3):
        points = data.points[data.labels == label]
        np.testing.assert_allclose(points.mean(0), truth.means[label], atol=0.06)
        np.testing.assert_allclose(np.cov(points.T), truth.covariances[label], atol=0.08)


@pytest.mark.parametrize(
    ("name", "poor", "good", "gain"),
    [
        ("moons", {}, {"degree": 3}, 0.08),
        ("circles", {}, {"degree": 2}, 0.3),
        ("xor", {}, {"degree": 2}, 0.3),
        ("spirals", {"degree": 2}, {"algorithm": "knn"}, 0.25),
        ("unequal", {"algorithm": "lda"}, {"degree": 2}, 0.04),
        ("outlier", {"algorithm": "lda"}, {}, 0.02),
    ],
)
def test_the_model_that_should_win_does(name, poor, good, gain):
    assert accuracy(name, **good) > max(0.9, accuracy(name, **poor) + gain)
    assert (gaussians(GENERATORS[name].defaults) is None) == (name != "unequal")


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe("comets"),
        Recipe("xor", classes=3),
        Recipe("blobs", 1),
        Recipe("blobs", 10**9),
        Recipe("blobs", noise=np.nan),
        Recipe("blobs", seed=-1),
    ],
)
def test_an_impossible_recipe_is_refused(recipe):
    with pytest.raises(InputError):
        generate(recipe)


def test_the_samples_are_whole():
    for name, source in (("iris", load_iris()), ("wine", load_wine())):
        assert np.array_equal(load_sample(name).points, source.data)
        assert np.array_equal(load_sample(name).labels, source.target)
    penguins = load_sample("penguins")
    assert (penguins.counts.tolist(), len(penguins.features)) == ([151, 68, 123], 4)
