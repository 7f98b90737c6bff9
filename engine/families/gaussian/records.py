"""What the Gaussian classifiers have in common in a model file."""

from typing import Annotated, Any, Self, TypeVar

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.families.gaussian.classifier import Gaussians
from engine.files.models.json_parts import ClassifierRecord, RuleRecord, rule_record, vector
from engine.files.stored import Rows, matrix, require
from engine.model.strategies import OneVsRest, Strategy

G = TypeVar("G", bound=Gaussians)
# Within these limits, whitening any point gives finite numbers.
_Mean = Annotated[float, Meta(ge=-1e150, le=1e150)]
Covariance = Annotated[float, Meta(ge=-1e300, le=1e300)]
_LARGEST_WHITENING = 1e140


class GaussianRecord(ClassifierRecord, frozen=True):
    """A subclass adds one field, for the covariances in its own form."""

    rule: RuleRecord
    priors: list[Annotated[float, Meta(gt=0, le=1)]]
    means: list[list[_Mean]]

    @classmethod
    def of(cls, gaussians: Gaussians) -> Self:
        arrays = gaussians.priors, gaussians.means, gaussians.covariances
        fields: list[Any] = [array.tolist() for array in arrays]
        return cls(rule_record(gaussians), *fields)

    def built(self, kind: type[G], covariances: Floats, classes: int, training: Rows) -> G:
        require(len(training.labels) == 0, "a Gaussian model has no training points")
        rule = self.rule.build(classes)
        require(classes > 2 or not isinstance(rule, Strategy), "two classes need no strategy")
        count = classes + (len(rule.duels) if isinstance(rule, OneVsRest) else 0)
        require(len(self.means) == len(covariances) == count, f"it must have {count} Gaussians")
        means = matrix(self.means, covariances.shape[-1], "`means`")
        gaussians = kind(means, covariances, vector(self.priors, count, "priors"), rule)
        require(gaussians.variances.min() >= 0, "a variance is negative")
        try:
            with np.errstate(all="ignore"):
                sizes = [np.abs(gaussians.whitening(index)).max() for index in range(count)]
        except np.linalg.LinAlgError:
            raise InputError("a covariance is not positive definite.") from None
        require(np.max(sizes) < _LARGEST_WHITENING, "a variance is too small")
        return gaussians
