"""Quadratic discriminant analysis: each class is a Gaussian with a covariance of its own.

    μ_c = Σ_{x in c} x / N_c        Σ_c = Σ_{x in c} (x − μ_c)(x − μ_c)ᵀ / (N_c − 1)

A singular Σ_c has no density. It is shrunk to 0.9 Σ_c + 0.1 T, where the diagonal matrix T has the
features' variances over all points.
"""

import numpy as np

from engine.core.algebra import eigen
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.core.wording import listed
from engine.data.notices import Notice, Remedy
from engine.families.gaussian.groups import exceeds_rounding, groups_of
from engine.families.qda.classifier import FullGaussians
from engine.features.moments import outer_products
from engine.features.problem import Problem
from engine.model.classifier import Fitted
from engine.model.rules import Highest
from engine.model.strategies import strategy_for

SHRINKAGE = 0.1
_FEW_POINTS = 10
_MOST_NUMBERS = 12_000_000


def fit(problem: Problem) -> Fitted:
    groups = groups_of(problem, outer_products)
    # A constant feature says nothing about the class, and is left out.
    varies = groups.variances > 0
    covariances = np.array([group.covariance for group in groups.each])
    covariances *= np.outer(varies, varies)

    target = groups.variances
    if len(problem.labels) < _FEW_POINTS and varies.any():
        # A few clicks in a row are thin by chance, so their target is round.
        target = varies * target[varies].mean()
    singular = [
        index
        for index, group in enumerate(groups.each)
        if _is_singular(covariances[index], group.mean, groups.variances)
    ]
    for index in singular:
        covariances[index] = (1 - SHRINKAGE) * covariances[index] + SHRINKAGE * np.diag(target)

    rule = strategy_for(problem.settings, problem.classes) or Highest()
    gaussians = FullGaussians(groups.means, covariances, groups.priors, rule)
    shrunk = [problem.class_names[index] for index in singular if index < problem.classes]
    return Fitted(gaussians, (_shrunk_notice(shrunk, problem),) if shrunk else ())


def _is_singular(covariance: Floats, mean: Floats, overall: Floats) -> bool:
    """Judged by the correlations, which are the same in any units."""
    checkpoint()
    used = np.flatnonzero(overall)
    variances = covariance.diagonal()[used]
    if not exceeds_rounding(variances, (mean**2 + overall)[used]).all():
        return True
    deviations = np.sqrt(variances)
    correlations = covariance[used[:, None], used] / deviations / deviations[:, None]
    return bool(len(used) and eigen(correlations)[0][0] < 1e-10)


def _shrunk_notice(names: list[str], problem: Problem) -> Notice:
    text = (
        f"The covariance of {listed(names)} is singular: there are too few points, or they have "
        f"no spread in some direction. It was shrunk {SHRINKAGE:.0%} of the way towards the "
        "features' overall variances."
    )
    if (degree := problem.settings.degree) > 1:
        return Notice("singular", text, Remedy("Lower the degree", {"degree": degree - 1}))
    return Notice("singular", text, Remedy("Share one covariance", {"algorithm": "lda"}))


def check_size(problem: Problem) -> None:
    terms = len(problem.features)
    if (numbers := problem.classes * terms**2) > _MOST_NUMBERS:
        raise InputError(
            f"The covariances of {problem.classes} classes in {terms:,} terms have {numbers:,} "
            f"numbers, and the limit is {_MOST_NUMBERS:,}. Lower the degree, or use fewer features."
        )
