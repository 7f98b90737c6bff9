"""The data and settings of a case, and its name."""

from dataclasses import dataclass, replace

import numpy as np

from engine.data.dataset import make_dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.settings.settings import Settings


def _clouds(size, classes, features, seed):
    """Overlapping classes in correlated features of unlike units, as in a real table."""
    random = np.random.default_rng(seed)
    labels = np.arange(size) % classes
    points = random.normal(size=(size, features))
    points += random.normal(size=(classes, features))[labels] * 2 / features**0.5
    points += points[:, :3] @ random.normal(size=(min(3, features), features)) / 3
    points *= 10 ** random.uniform(-1, 2, features)
    order = random.permutation(size)
    return points[order], labels[order]


def _drawn(shape, size, classes, seed):
    base = "blobs" if shape in ("duplicates", "far outlier") else shape
    data = generate(Recipe(base, min(size, 50_000), 0.5, classes, seed))
    points, labels = data.points.copy(), data.labels
    if size > len(labels):
        random = np.random.default_rng(seed)
        rows = random.integers(len(labels), size=size)
        points, labels = points[rows] + random.normal(0, 0.05, (size, 2)), labels[rows]
    if shape == "duplicates":
        points = points.round()
    if shape == "far outlier":
        points[0] = 1e6
    return points, labels


@dataclass(frozen=True)
class Workload:
    size: int
    classes: int
    features: int
    shape: str
    settings: Settings

    def data(self, seed):
        if self.shape == "clouds":
            points, labels = _clouds(self.size, self.classes, self.features, seed)
        else:
            points, labels = _drawn(self.shape, self.size, self.classes, seed)
        names = [f"x{index + 1}" for index in range(self.features)]
        return make_dataset(points, labels, styled([None] * self.classes), names)

    def times(self, factor):
        return replace(self, size=self.size * factor)

    def __str__(self):
        settings, usual = self.settings, Settings()
        words = [settings.title]
        words += [
            settings.value(name)
            for name in ("solver", "metric")
            if settings.value(name) != usual.value(name)
        ]
        words += ["weighted"] * settings.value("weighted")
        shape = f"{self.features} features" if self.shape == "clouds" else self.shape
        return f"{', '.join(words)}: {self.size:,} points, {self.classes} classes, {shape}"


def drawn(size, classes=4, shape="blobs", **settings):
    return Workload(size, classes, 2, shape, Settings(**settings))


def table(size, classes, features, **settings):
    return Workload(size, classes, features, "clouds", Settings(scale="standard", **settings))
