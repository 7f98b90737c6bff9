"""A fitted model: feature steps, then a classifier, in the data's own units and classes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.data.styles import ClassStyle
from engine.features.steps import Project, Scale, Summary, Transform, transform
from engine.model.classifier import Classifier, Decision
from engine.settings.settings import Settings

REST = ClassStyle("the rest", "#8a8f98", "circle")


class Prediction(NamedTuple):
    """One entry or row per point. `probabilities` has a column per class, empty ones included."""

    labels: Ints
    probabilities: Floats
    ambiguity: Ints


@dataclass(frozen=True, eq=False)
class Model:
    """The classifier knows only the classes that had points; `present` lists those."""

    settings: Settings
    features: tuple[str, ...]
    label_name: str
    classes: tuple[ClassStyle, ...]
    present: Ints
    summary: Summary
    steps: tuple[Transform, ...]
    classifier: Classifier

    @property
    def trained_classes(self) -> tuple[ClassStyle, ...]:
        return tuple(self.classes[index] for index in self.present)

    @property
    def scale(self) -> Scale:
        """The step that every model begins with."""
        first = self.steps[0]
        assert isinstance(first, Scale)
        return first

    @property
    def projection(self) -> Project | None:
        return next((step for step in self.steps if isinstance(step, Project)), None)

    def transform(self, points: Floats) -> Floats:
        return transform(self.steps, points)

    def in_all_classes(self, decision: Decision, probabilities: Floats) -> Prediction:
        """Restate the classifier's answer in terms of the whole class list."""
        table = np.zeros((len(self.classes), probabilities.shape[1]))
        table[self.present] = probabilities
        return Prediction(self.present[decision.labels], table.T, decision.ambiguity)

    def predict(self, points: Floats) -> Prediction:
        count = len(points)
        labels, ambiguity = np.empty((2, count), np.uint8)
        probabilities = np.empty((len(self.present), count))
        for rows in blocks(count, max(self.classifier.width, len(self.features))):
            answer = self.classifier.classify(self.transform(points[rows]))
            (labels[rows], ambiguity[rows]), probabilities[:, rows] = answer
        return self.in_all_classes(Decision(labels, ambiguity), probabilities)

    def binary(self, index: int) -> "Model":
        """One of the strategy's binary models, with the classes (negative, positive)."""
        assert self.classifier.strategy is not None
        positive, negative = self.classifier.strategy.duels[index]
        against = REST if negative is None else self.classes[self.present[negative]]
        return replace(
            self,
            classes=(against, self.classes[self.present[positive]]),
            present=np.arange(2),
            classifier=self.classifier.binary(index),
        )
