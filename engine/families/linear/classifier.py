"""Classifiers whose scores are linear in the features: logistic regression and LDA."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.core.arrays import Floats, gather
from engine.core.jobs import progress
from engine.data.notices import Notice
from engine.model.classifier import Decision, Fitted, Problem
from engine.model.rules import Rule, Scores, Softmax
from engine.model.strategies import Duel, Strategy, strategy_for


@dataclass(frozen=True, eq=False)
class Linear:
    """scores = weights · features + bias, turned into a class by `rule`.

    `sizes` say how large the features get, if they are not scaled to about 1.
    """

    weights: Floats
    bias: Floats
    rule: Rule
    sizes: Floats | None = None

    @property
    def strategy(self) -> Strategy | None:
        return self.rule if isinstance(self.rule, Strategy) else None

    @property
    def stored_numbers(self) -> int:
        return self.weights.size + self.bias.size

    @property
    def width(self) -> int:
        return sum(self.weights.shape)

    @cached_property
    def tolerance(self) -> float:
        """Scores closer than this differ only by rounding."""
        terms = np.abs(self.weights) * (1.0 if self.sizes is None else np.minimum(self.sizes, 1))
        return 1e-12 * max(1.0, float((terms.sum(1) + np.abs(self.bias)).max()))

    def as_scores(self, values: Floats) -> Scores:
        return Scores(values, values, values > self.tolerance, self.tolerance)

    def scores(self, features: Floats) -> Scores:
        return self.as_scores(self.weights @ features + self.bias[:, None])

    def classify(self, features: Floats) -> tuple[Decision, Floats]:
        scores = self.scores(features)
        decision = self.rule.decide(scores)
        return decision, self.rule.probabilities(scores, decision)

    def binary(self, index: int) -> "Linear":
        return two_class(self.weights[index], self.bias[index], self.sizes)


def two_class(weights: Floats, bias: float, sizes: Floats | None) -> Linear:
    """The classifier with these log-odds of class 1 against class 0."""
    both = np.array([np.zeros(len(weights)), weights])
    return Linear(both, np.array([0.0, bias]), Softmax(), sizes)


def duel_problem(problem: Problem, duel: Duel) -> Problem:
    """What one binary model learns from. Its class 1 is the positive one."""
    rows = duel.rows(problem.labels)
    features = problem.features if duel.negative is None else gather(problem.features.T, rows).T
    labels = (problem.labels[rows] == duel.positive).astype(np.int8)
    return replace(problem, features=features, labels=labels, classes=2, warm_start=())


def fit_with_strategy(fit_native: Callable[[Problem], Fitted], problem: Problem) -> Fitted:
    """Fit one native model, or one per duel of the chosen strategy."""
    strategy = strategy_for(problem.settings, problem.classes)
    if strategy is None:
        return fit_native(problem)
    duels, fits, weights, bias = strategy.duels, [], [], []
    for index, duel in enumerate(duels):
        progress(f"Training model {index + 1} of {len(duels)}", index / len(duels))
        warm_start = problem.warm_start[index : index + 1]
        fitted = fit_native(replace(duel_problem(problem, duel), warm_start=warm_start))
        assert isinstance(fitted.classifier, Linear)
        fits.append(fitted)
        weights.append(fitted.classifier.weights[1] - fitted.classifier.weights[0])
        bias.append(fitted.classifier.bias[1] - fitted.classifier.bias[0])
        sizes = fitted.classifier.sizes
    return Fitted(
        Linear(np.array(weights), np.array(bias), strategy, sizes),
        _one_of_each_kind([notice for fit in fits for notice in fit.notices], len(duels)),
        warm_start=tuple(start for fit in fits for start in fit.warm_start),
    )


def _one_of_each_kind(notices: list[Notice], models: int) -> tuple[Notice, ...]:
    by_kind: dict[str, list[Notice]] = {}
    for notice in notices:
        by_kind.setdefault(notice.kind, []).append(notice)
    return tuple(
        replace(same[0], text=f"In {len(same)} of the {models} binary models: {same[0].text}")
        for same in by_kind.values()
    )
