"""Naive Bayes in a model file."""

from engine.families.gaussian.records import Covariance, GaussianRecord
from engine.families.naive_bayes.classifier import AlignedGaussians
from engine.files.stored import Rows, matrix


class Record(GaussianRecord, frozen=True, tag="naive-bayes"):
    variances: list[list[Covariance]]

    def build(self, width: int, classes: int, training: Rows) -> AlignedGaussians:
        variances = matrix(self.variances, width, "`variances`")
        return self.built(AlignedGaussians, variances, classes, training)
