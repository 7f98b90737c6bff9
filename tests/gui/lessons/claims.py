"""Claims that need an independent reference, as quotations from a step with a check of each.

A check gets the window before the step's task and after it. A claim that conditions can state
belongs in the lesson's own `claims`.
"""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import f_oneway
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from engine.features.fisher import analyse
from engine.lessons.measures import measure
from engine.model.rules import Ambiguity
from engine.pipeline.outcome import compute_outcome

approx = pytest.approx
GRID = np.mgrid[-5:5:101j, -5:5:101j].reshape(2, -1).T


class Moment:
    """Index it with the name of a measure."""

    def __init__(self, situation, recipe):
        self.situation, self.recipe = situation, recipe
        self.data, self.model = situation.outcome.data, situation.outcome.model
        self.x, self.y = self.data.points, self.data.labels

    def __getitem__(self, name):
        return measure(name, self.situation)

    def refit(self, data=None, **changes):
        outcome = compute_outcome(
            data or self.data, self.situation.outcome.settings.changed(changes)
        )
        return Moment(replace(self.situation, outcome=outcome, readings={}), self.recipe)

    @property
    def p(self):
        return self.model.predict(self.x).per_class

    @property
    def predicted(self):
        return self.situation.outcome.predicted

    def scores(self, points):
        return self.model.classifier.scores(self.model.transform(points)).log_odds

    @property
    def at_probe(self):
        return self.situation.probe.scores.log_odds[:, 0]

    @property
    def normal(self):
        """Of a two-class model's straight boundary."""
        weights = self.model.classifier.weights[-1]
        return weights / np.linalg.norm(weights)

    def recall(self, label):
        return (self.predicted[self.y == label] == label).mean()

    def shadows(self):
        """The gap between the two means on the axis, and the spread around them."""
        angle = math.radians(self["inspector.angle"])
        z = self.x @ [math.cos(angle), math.sin(angle)]
        first, second = z[self.y == 0], z[self.y == 1]
        return abs(first.mean() - second.mean()), math.hypot(first.std(), second.std())


def rounds_to(value, text):
    """Whether the value, shown to as many digits as the text has, is the text."""
    scale, digits = (100, text[:-1]) if text.endswith("%") else (1, text)
    return f"{value * scale:.{len(digits.partition('.')[2])}f}" == digits


def threshold_offset(now):
    """From the midpoint, in the units of the lesson's formula."""
    reference = LinearDiscriminantAnalysis().fit(now.x, now.y)
    first, second = reference.transform(reference.means_)[:, 0]
    return math.log(reference.priors_[0] / reference.priors_[1]) / abs(second - first)


def f_over_j(now, column):
    values, counts = now.x[:, column], now.data.counts
    f = f_oneway(*(values[now.y == label] for label in range(len(counts)))).statistic
    return f / analyse(values[None], now.y, len(counts)).eigenvalues[0]


def last_class_trade(before, after):
    usual, short = before.model.predict(GRID), after.model.predict(GRID)
    contested = (usual.ambiguity == Ambiguity.CONTESTED) & (usual.labels == 2)
    unclaimed = usual.ambiguity == Ambiguity.UNCLAIMED
    assert contested.any()
    assert (usual.labels[unclaimed] != 2).any()
    return (short.labels[unclaimed] == 2).all() and (short.labels[contested] != 2).all()


def votes(now):
    return sorted(now.model.classifier.strategy.votes(now.situation.probe.scores)[:, 0])


CLAIMS = {
}
