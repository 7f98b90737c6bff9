"""Seeded data for the engine's tests."""

from pathlib import Path

import numpy as np

from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.settings.code import allow
from engine.settings.registry import FAMILIES
from engine.settings.settings import SETTINGS, Settings

SCALES = list(SETTINGS["scale"].choices)
OWN_CODE = f"{Path(__file__).with_name('own_classifier.py')}:NearestMean"
allow(OWN_CODE)


def own_code(family):
    return {setting.name: OWN_CODE} if (setting := family.code_setting()) else {}


EVERY_MODEL = [
    Settings(algorithm=name, strategy=strategy, **own_code(family))
    for name, family in FAMILIES.items()
    for strategy in (["native"] if family.ranks_classes else Settings.strategy.choices)
]


def dataset(points, labels, classes=None):
    points = np.array(points, float).reshape(len(labels), -1)
    names = [f"x{index + 1}" for index in range(points.shape[1])]
    return make_dataset(points, labels, styled([None] * (classes or max(labels) + 1)), names)


def cloud(count=120, classes=3, features=2, seed=0, apart=1.2):
    """Overlapping Gaussian classes of unequal sizes."""
    random = np.random.default_rng(seed)
    labels = np.arange(count) % (classes + 1) % classes
    centres = apart * random.normal(size=(classes, features))
    return dataset(centres[labels] + random.normal(size=(count, features)), labels)


def probes(data, count=200):
    low, high = data.points.min(0), data.points.max(0)
    return np.random.default_rng(99).uniform(low, high, (count, len(low)))


def kinds(fit):
    return [notice.kind for notice in fit.notices]
