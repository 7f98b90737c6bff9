"""Claims that need an independent reference, as quotations from a step with a check of each.

A check gets the window before the step's task and after it. A claim that conditions can state
belongs in the lesson's own `claims`.
"""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import f_oneway
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from engine.data.generators import generate
from engine.features.fisher import analyse
from engine.insight.descent import Descent
from engine.insight.subproblem import subproblem_of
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

    @property
    def hessian(self):
        """At the step of the solver that is on show."""
        descent = Descent(subproblem_of(self.situation.outcome, 0))
        (run,) = descent.runs(None, race=False).values()
        theta = run.thetas[int(self["inspector.step"])]
        x = np.column_stack([np.ones(len(self.x)), self.x])
        p = expit(x @ theta)
        return x.T * (p * (1 - p)) @ x / len(x)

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


def best_log_likelihood(now):
    reference = LogisticRegression(C=1e12, tol=1e-10).fit(now.x, now.y)
    return -log_loss(now.y, reference.predict_proba(now.x), normalize=False)


def curvature(now):
    return (now.p[:, 0] * now.p[:, 1]).mean()


def ordinal_lead(now):
    draws = (generate(replace(now.recipe, seed=seed)) for seed in range(2, 14))
    return np.mean(
        [
            now.refit(data)["test_accuracy"]
            - now.refit(data, algorithm="logistic")["test_accuracy"]
            for data in draws
        ]
    )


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
    (1, 2): {"nearly cancel": lambda a, b: abs(np.diff(b.at_probe)[0]) < 0.2},
    (1, 3): {
        "0 gives 50%, and a score of 2.2 gives 90%": lambda a, b: rounds_to(expit(2.2), "90%"),
        "about a 90% chance": lambda a, b: rounds_to(b["probe.probability"], "90%"),
    },
    (1, 4): {
        "every h is ½": lambda a, b: a["inspector.loss"] == approx(math.log(2)),
        "rose from −27.7": lambda a, b: rounds_to(a["inspector.loss"] * a["points"], "27.7"),
        "No other θ does better": lambda a, b: (
            b["log_likelihood"] == approx(best_log_likelihood(b))
        ),
    },
    (1, 5): {
        "0.693 nats, which is one bit": lambda a, b: rounds_to(
            log_loss([0, 1], [0.5] * 2), "0.693"
        ),
        "began at 0.22": lambda a, b: rounds_to(log_loss(a.y, a.p), "0.22"),
        "grows less sure": lambda a, b: b.p.max(1).mean() < a.p.max(1).mean() - 0.05,
    },
    (2, 1): {
        "falls from 0.693": lambda a, b: rounds_to(a["inspector.loss"], "0.693"),
        r"\theta_j + \frac{\alpha}{m} \sum": lambda a, b: (
            a.refit(iterations=1).model.classifier.weights[1]
            == approx(a["settings.step"] * (a.y - 0.5) @ a.x / len(a.y))
        ),
    },
    (2, 2): {
        "With α = 0.02 it runs out of its 100 steps far from the goal": lambda a, b: (
            (a["settings.step"], a["inspector.steps"]) == (0.02, 100)
            and a["inspector.loss"] > 1.5 * a["inspector.lowest_loss"]
        ),
    },
    (2, 3): {"jumps about": lambda a, b: b["inspector.loss"] > b["inspector.first_loss"]},
    (2, 4): {
        "10 passes over the 40 points": lambda a, b: (
            (a["inspector.batch_passes"], a["points"]) == (10, 40)
        ),
        "the same work": lambda a, b: b["inspector.sgd_passes"] == 10,
        "only reached 0.302": lambda a, b: rounds_to(a["cross_entropy"], "0.302"),
    },
    (2, 5): {
        "these 40 points α = 0.1 works well, and reaches a loss of 0.232": lambda a, b: (
            (a["points"], a["settings.step"], a["inspector.converged"]) == (40, 0.1, 1)
            and rounds_to(a["cross_entropy"], "0.232")
        ),
        "25 copies": lambda a, b: set(np.unique(b.x, axis=0, return_counts=True)[1]) == {25},
        "25 times as long": lambda a, b: b["points"] == 25 * a["points"],
    },
    (2, 6): {
        "40 points and 1,000 points give the very same curve": lambda a, b: all(
            b.refit(iterations=n)["cross_entropy"]
            == approx(b.refit(b.data.subset(np.arange(40)), iterations=n)["cross_entropy"])
            for n in (1, 3, 20)
        ),
    },
    (3, 1): {"dives at the end": lambda a, b: b["inspector.gradient_norm"] < 1e-9},
    (3, 2): {
        "entry of H is 0.25": lambda a, b: a.hessian[0, 0] == approx(0.25),
        "three rows and columns": lambda a, b: a.hessian.shape == (3, 3),
        "fell to 0.05": lambda a, b: (
            rounds_to(b.hessian[0, 0], "0.05") and b.hessian[0, 0] == approx(curvature(b))
        ),
        "g to zero": lambda a, b: b["inspector.gradient_norm"] < 1e-9,
    },
    (3, 3): {"over 40 steps": lambda a, b: a["inspector.steps"] > 40 > 2 * b["inspector.steps"]},
    (3, 4): {
        "the same optimum": lambda a, b: all(
            b.refit(solver=solver)["log_likelihood"] == approx(best_log_likelihood(b), rel=1e-3)
            for solver in ("newton", "batch", "sgd", "cg")
        ),
        "slow to finish": lambda a, b: b["inspector.sgd_passes"] > b["inspector.batch_passes"],
    },
    (3, 5): {
        "flies off the map": lambda a, b: a["inspector.diverged"] and a["inspector.loss"] > 99
    },
    (4, 1): {
        "grow at every step": lambda a, b: (
            b["errors"] == 0
            and (np.diff([b.refit(iterations=n)["weight_size"] for n in range(1, 25)]) > 0).all()
            and b["inspector.weight_size"] == approx(b["weight_size"])
            and b["weight_size"] > b.refit(l2=1e-6)["weight_size"] > b.refit(l2=0.01)["weight_size"]
        ),
        "too small to compute": lambda a, b: b["inspector.loss"] < 1e-12,
    },
    (4, 2): {
        "λ = 0.01 unless": lambda a, b: (
            type(a.model.settings)().value("l2") == a["settings.l2"] == 0.01
        ),
        "shrank": lambda a, b: b["weight_size"] < a["weight_size"] / 2,
        r"\frac{\lambda}{2} \|w\|^2": lambda a, b: (
            b["weight_size"]
            == approx(np.linalg.norm(LogisticRegression(C=1 / 2, tol=1e-10).fit(b.x, b.y).coef_))
        ),
        "hardly moved": lambda a, b: a.normal @ b.normal > math.cos(math.radians(10)),
    },
    (4, 3): {"From 51%": lambda a, b: rounds_to(a["accuracy"], "51%")},
    (4, 4): {
        "28 weights": lambda a, b: b.model.classifier.weights.shape[1] + 1 == 28,
        "half of them": lambda a, b: a.situation.outcome.is_test.mean() == 0.5,
        "scored 84.3%": lambda a, b: rounds_to(a["test_accuracy"], "84.3%"),
    },
    (4, 5): {
        "training accuracy fell": lambda a, b: b["accuracy"] < a["accuracy"],
        "test accuracy rose": lambda a, b: b["test_accuracy"] > a["test_accuracy"],
        "underfits": lambda a, b: b.refit(l2=1000)["test_accuracy"] < 0.8,
    },
    (5, 1): {"gets a third": lambda a, b: b.situation.probe.per_class == approx(1 / 3, abs=0.03)},
    (5, 2): {
        "make 6 numbers": lambda a, b: (
            (b.model.classifier.weights.size, b.model.classifier.rule.thresholds.size) == (2, 4)
        ),
        "12 free ones": lambda a, b: (a["classes"] - 1) * (a.x.shape[1] + 1) == 12,
    },
    (5, 3): {
        "to 0.9, which leaves only 20 points": lambda a, b: (
            b["settings.test_share"] == 0.9 and len(b.situation.outcome.fit.training) == 20
        ),
        "both models find the bands": lambda a, b: (
            min(a["inspector.test_0"], a["inspector.test_1"]) > 0.85
        ),
        "on average the simpler model wins": lambda a, b: ordinal_lead(b) > 0.02,
    },
    (5, 4): {
        "small, large, medium": lambda a, b: a["class_order"] == "small, large, medium",
        "reverse order would do just as well": lambda a, b: (
            b.refit(replace(b.data, labels=2 - b.y))["accuracy"] == b["accuracy"]
        ),
    },
    (5, 5): {"From 50%": lambda a, b: rounds_to(a["accuracy"], "50%") and b["accuracy"] > 0.95},
}
