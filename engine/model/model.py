"""A fitted model: feature steps, then a classifier, in the data's own units and classes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.data.encoding import Encoding
from engine.data.styles import ClassStyle
from engine.features.steps import Projector, Scale, Summary, Transform, transform
from engine.model.classifier import Classifier
from engine.model.rules import Cutoff, Decision, Rule, Scores, Unit
from engine.model.standard_errors import StandardErrors
from engine.settings.settings import Settings

REST = ClassStyle("the rest", "#8a8f98", "circle")


class Prediction(NamedTuple):
    """One entry or row per point.

    `per_class` has a column for each class, empty ones included: its probability or, for a model
    without those, its score.
    """

    labels: Ints
    per_class: Floats
    ambiguity: Ints


@dataclass(frozen=True, eq=False)
class Model:
    """The classifier knows only the classes that had points; `present` lists those.

    Any `errors` have an entry for the model, or for each binary one: None if it did not converge.
    `threshold` is the setting of that name while it has an effect. `at_threshold` sets both.
    """

    settings: Settings
    features: tuple[str, ...]
    label_name: str
    classes: tuple[ClassStyle, ...]
    present: Ints
    summary: Summary
    steps: tuple[Transform, ...]
    classifier: Classifier
    variables: Encoding | None = None
    errors: tuple[StandardErrors | None, ...] = ()
    threshold: float | None = None

    @property
    def encoding(self) -> Encoding:
        """How a table's columns become the `features`."""
        return self.variables or Encoding.of_numbers(self.features)

    @property
    def has_probabilities(self) -> bool:
        return self.classifier.unit is not Unit.SCORE

    @property
    def answer_headings(self) -> list[str]:
        """For a table of predictions: the class, then each class's probability or score."""
        what = "P" if self.has_probabilities else "score"
        return [f"predicted {self.label_name}", *(f"{what}({each.name})" for each in self.classes)]

    @property
    def takes_threshold(self) -> bool:
        return len(self.present) == 2 and self.has_probabilities

    def at_threshold(self, threshold: float) -> "Model":
        """Training never sees the threshold, so the classifier stays."""
        has_effect = self.takes_threshold and threshold != Settings.threshold.default
        settings = self.settings.at_threshold(threshold)
        return replace(self, settings=settings, threshold=threshold if has_effect else None)

    @property
    def settings_in_use(self) -> Settings:
        """Without a threshold that is idle."""
        return self.settings.at_threshold(self.threshold)

    @property
    def rule(self) -> Rule:
        """How the classifier's scores become a class."""
        own = self.classifier.rule
        return own if self.threshold is None else Cutoff(own, self.threshold)

    def classify(self, features: Floats) -> tuple[Decision, Floats]:
        """The classes, and each class's probability or, without those, its score."""
        scores, rule = self.classifier.scores(features), self.rule
        decision = rule.decide(scores)
        return decision, rule.per_class(scores, decision)

    def decided(self, labels: Ints, per_class: Floats) -> Ints:
        """The classes at this threshold, given a `Prediction` that was made without one."""
        if not isinstance(rule := self.rule, Cutoff):
            return labels
        return self.present.take(rule.passes(per_class[:, self.present[1]]))

    def shading(self, probabilities: Floats) -> Floats:
        """A row per present class, weighted so that they are level on the boundary."""
        if self.threshold is None:
            return probabilities
        weighted = probabilities * np.array([[self.threshold], [1 - self.threshold]])
        shading: Floats = weighted / weighted.sum(0)
        return shading

    def confidence(self, scores: Scores) -> Floats:
        """The winner's `shading`."""
        highest: Floats = self.shading(self.rule.per_class(scores)).max(0)
        return highest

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
    def projection(self) -> Projector | None:
        return next((step for step in self.steps if isinstance(step, Projector)), None)

    def transform(self, points: Floats) -> Floats:
        return transform(self.steps, points)

    def in_all_classes(self, decision: Decision, per_class: Floats) -> Prediction:
        """Restate the classifier's answer for the whole class list. Empty classes come last."""
        table = np.zeros((len(self.classes), per_class.shape[1]))
        if not self.has_probabilities:
            table += per_class.min(0) - 1
        table[self.present] = per_class
        return Prediction(self.present[decision.labels], table.T, decision.ambiguity)

    def predict(self, points: Floats) -> Prediction:
        count = len(points)
        labels, ambiguity = np.empty((2, count), np.uint8)
        per_class = np.empty((len(self.present), count))
        for rows in blocks(count, max(self.classifier.width, len(self.features))):
            answer = self.classify(self.transform(points[rows]))
            (labels[rows], ambiguity[rows]), per_class[:, rows] = answer
        return self.in_all_classes(Decision(labels, ambiguity), per_class)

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
            errors=self.errors[index : index + 1],
            threshold=None,
        )
