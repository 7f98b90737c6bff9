"""The user's estimator as a classifier. Its `predict` alone picks the class; scores only shade."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.core.arrays import Bools, Floats, is_row
from engine.core.errors import InputError
from engine.data.notices import Notice
from engine.families.estimator import ESTIMATOR
from engine.families.estimator.child import PROBABILITIES, Training
from engine.families.estimator.remote import RemoteEstimator
from engine.features.problem import Problem
from engine.model.classifier import Classifier, Combined, Fitted
from engine.model.rules import Decision, Scores, Unit, unambiguous
from engine.model.strategies import Strategy

_LEAST_YES = 1e-9
# Strategies take the log-odds of a margin in shares, which must stay finite.
_SUREST = 1 - 1e-15


@dataclass(frozen=True, eq=False)
class Own(Classifier):
    """Without scores of its own, the predicted class scores 1 and the others 0."""

    estimator: RemoteEstimator
    unit: Unit = field()

    @property
    def width(self) -> int:
        return self.estimator.classes

    @property
    def stored_numbers(self) -> int:
        return len(self.estimator.trained.pickled or b"") // 8

    def score(self, features: Floats) -> Floats:
        return self.scores(features).values

    def scores(self, features: Floats) -> Scores:
        labels, values = self.estimator.ask(features, self.estimator.trained.scorer)
        chosen = is_row(labels, self.estimator.classes)
        values = chosen * 1.0 if values is None else values
        return Scores(values, chosen * 1.0, chosen, self.tolerance, self.unit)

    def decide(self, features: Floats) -> Decision:
        """The classes alone, which spares the call for scores."""
        return unambiguous(self.estimator.ask(features)[0])

    @classmethod
    def combine(cls, parts: Sequence[Classifier], strategy: Strategy) -> Classifier:
        units = {part.unit for part in parts}
        return OwnCombined(tuple(parts), strategy, units.pop() if len(units) == 1 else Unit.SCORE)


class OwnCombined(Combined):
    """Each binary model's `predict` says yes or no. Its margin only settles what that leaves."""

    def scores(self, features: Floats) -> Scores:
        each = [part.scores(features) for part in self.parts]
        margins = np.array([part.values[1] - part.values[0] for part in each])
        return self._scores(margins, np.array([part.says_yes[1] for part in each]))

    def _scores(self, margins: Floats, says_yes: Bools) -> Scores:
        margins = margins.clip(-_SUREST, _SUREST) if self.unit is Unit.SHARE else margins
        strength = np.where(says_yes, np.maximum(margins, _LEAST_YES), np.minimum(margins, 0))
        return Scores(margins, strength, says_yes, self.tolerance, self.unit)

    def decide(self, features: Floats) -> Decision:
        """Asks for margins only where the yeses and noes are ambiguous."""
        says_yes = np.array([decide(part, features).labels for part in self.parts], bool)
        decision = self.rule.decide(self._scores(says_yes - 0.5, says_yes))
        if len(unsettled := np.flatnonzero(decision.ambiguity)):
            decision.labels[unsettled] = self.rule.decide(
                self.scores(features[:, unsettled])
            ).labels
        return decision


def decide(classifier: Classifier, features: Floats) -> Decision:
    assert isinstance(classifier, Own | OwnCombined)
    return classifier.decide(features)


def fit(problem: Problem) -> Fitted:
    if not (code := problem.settings[ESTIMATOR]):
        raise InputError("No classifier of your own has been chosen (--estimator).")
    training = Training(problem.features.T, problem.labels, problem.classes, problem.settings.seed)
    estimator = RemoteEstimator(code, training)
    unit = Unit.SHARE if estimator.trained.scorer == PROBABILITIES else Unit.SCORE
    notices = (Notice("own-warning", text) for text in estimator.trained.warnings[:3])
    return Fitted(Own(estimator, unit), tuple(notices))
