"""A classifier with a Gaussian for each class.

By Bayes' rule P(c | x) ∝ prior_c · N(x; μ_c, Σ_c). Less a term that all classes share, its log is

    score_c = ln prior_c − ½ ln det Σ_c − ½ ‖W_c (x − μ_c)‖²

where W_c whitens the class: W_cᵀW_c = Σ_c⁻¹.
"""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.caching import cached_property
from engine.core.jobs import checkpoint
from engine.model.classifier import Classifier
from engine.model.rules import Highest, Rule, Unit

# Squared distances are capped here, so that sums of scores stay finite.
LARGEST_SQUARE = 1e280


@dataclass(frozen=True, eq=False)
class Gaussians(Classifier):
    """An entry per class and then, under one-vs-rest, one for the rest that each model faces.

    A class's Gaussian is the same in all its duels, so a strategy needs it only once. A subclass
    says what form the `covariances` take. A feature with a variance of 0 is left out.
    """

    means: Floats
    covariances: Floats
    priors: Floats
    rule: Rule = Highest()
    unit: Unit = Unit.LOG_ODDS

    @property
    @abstractmethod
    def variances(self) -> Floats:
        """The diagonals of the covariances."""

    @property
    @abstractmethod
    def whitening_diagonals(self) -> Floats:
        """The W are triangular, so these multiply to their determinants."""

    @abstractmethod
    def whitening(self, index: int) -> Floats:
        """One Gaussian's W, as a matrix."""

    @abstractmethod
    def covariances_along(self, directions: Floats) -> Floats:
        """The covariance matrix of directions · features, under each Gaussian."""

    @property
    def linear_part(self) -> tuple[Floats, Floats] | None:
        """Weights and a bias for each Gaussian, if its score also has a term that is linear."""
        return None

    @cached_property
    def inverse_deviations(self) -> Floats:
        """One over each standard deviation, or 0 for a feature that is left out."""
        return np.where(self.variances > 0, self.variances, np.inf) ** -0.5

    def whitened(self, index: int, offsets: Floats) -> Floats:
        return self.whitening(index) @ offsets

    def squared_distances(self, features: Floats) -> Floats:
        """From each mean, in its own Gaussian's deviations: Mahalanobis's distance."""
        squares = np.empty((len(self.means), features.shape[1]))
        with np.errstate(over="ignore"):
            for index, mean in enumerate(self.means):
                checkpoint()
                whitened = self.whitened(index, features - mean[:, None])
                np.einsum("fn,fn->n", whitened, whitened, out=squares[index])
        return np.minimum(squares, LARGEST_SQUARE, out=squares)

    @cached_property
    def log_determinants(self) -> Floats:
        diagonals = self.whitening_diagonals
        logs: Floats = -2 * np.log(np.where(diagonals > 0, diagonals, 1.0)).sum(1)
        return logs

    @cached_property
    def peaks(self) -> Floats:
        """Each Gaussian's score at its own mean."""
        return np.log(self.priors) - self.log_determinants / 2

    @cached_property
    def sides(self) -> Ints | None:
        """Under a strategy, each duel's positive Gaussian, in a row above the negative ones."""
        if (strategy := self.strategy) is None:
            return None
        rests = strategy.classes
        return np.array([(yes, rests + yes if no is None else no) for yes, no in strategy.duels]).T

    def score(self, features: Floats) -> Floats:
        scores = self.peaks[:, None] - self.squared_distances(features) / 2
        if self.linear_part is not None:
            weights, bias = self.linear_part
            scores += weights @ features + bias[:, None]
        return scores if self.sides is None else scores[self.sides[0]] - scores[self.sides[1]]

    @cached_property
    def tolerance(self) -> float:
        """Rounding follows the size of the scores where the two nearest Gaussians meet."""
        squares = self.squared_distances(self.means.T)
        np.fill_diagonal(squares, np.inf)
        return 1e-12 * max(100.0, float(squares.min()))

    @property
    def width(self) -> int:
        return sum(self.means.shape) + (0 if self.sides is None else self.sides.shape[1])

    @property
    def stored_numbers(self) -> int:
        return self.means.size + self.covariances.size + self.priors.size

    def binary(self, index: int) -> Self:
        assert self.sides is not None
        return self.only(self.sides[::-1, index])

    def only(self, pair: Ints) -> Self:
        priors = self.priors[pair] / self.priors[pair].sum()
        means, covariances = self.means[pair], self.covariances[pair]
        return replace(self, means=means, covariances=covariances, priors=priors, rule=Highest())


def gaussians_of(classifier: Classifier) -> Gaussians:
    assert isinstance(classifier, Gaussians)
    return classifier
