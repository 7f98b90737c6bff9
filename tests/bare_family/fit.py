from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.features.problem import Problem
from engine.model.classifier import Classifier, Fitted


@dataclass(frozen=True, eq=False)
class NearestMean(Classifier):
    means: Floats

    def score(self, features: Floats) -> Floats:
        return -np.linalg.norm(features - self.means[:, :, None], axis=1)


def fit(problem: Problem) -> Fitted:
    means = [problem.features[:, problem.labels == c].mean(1) for c in range(problem.classes)]
    return Fitted(NearestMean(np.array(means)))
