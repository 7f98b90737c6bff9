"""Naive Bayes in a model file."""

from dataclasses import replace
from typing import Annotated, Self

import numpy as np
from msgspec import Meta, structs

from engine.families.gaussian.classifier import Gaussians
from engine.families.gaussian.records import Covariance, GaussianRecord
from engine.families.naive_bayes.classifier import AlignedGaussians
from engine.families.naive_bayes.counts import Counted
from engine.features.problem import Indicators
from engine.files.models.json_parts import vector
from engine.files.stored import Record, Rows, matrix, require

_Level = Annotated[float, Meta(ge=-1e150, le=1e150)]


class _CountedRecord(Record, frozen=True):
    """Its indicators are the features from `first` on, and each is either `off` or `on`."""

    first: Annotated[int, Meta(ge=0)]
    off: list[_Level]
    on: list[_Level]
    shares: list[list[Annotated[float, Meta(ge=0, le=1)]]]

    @classmethod
    def of(cls, counted: Counted) -> Self:
        each = counted.indicators
        return cls(
            each.features.start, each.off.tolist(), each.on.tolist(), counted.shares.tolist()
        )

    def build(self, gaussians: int, width: int) -> Counted:
        count = len(self.off)
        off, on = np.array(self.off), vector(self.on, count, "on")
        require(0 < count <= width - self.first, "indicators must be among the features")
        require((on - off).min() > 1e-140, "`on` must exceed `off`")
        require(len(self.shares) == gaussians, "`shares` must have a row per Gaussian")
        indicators = Indicators(slice(self.first, self.first + count), off, on)
        return Counted(indicators, matrix(self.shares, count + 1, "`shares`"))


class NaiveBayesRecord(GaussianRecord, frozen=True, omit_defaults=True, tag="naive-bayes"):
    variances: list[list[Covariance]]
    counted: tuple[_CountedRecord, ...] = ()

    @classmethod
    def of(cls, gaussians: Gaussians) -> Self:
        assert isinstance(gaussians, AlignedGaussians)
        counted = tuple(map(_CountedRecord.of, gaussians.counted))
        return structs.replace(super().of(gaussians), counted=counted)

    def build(self, width: int, classes: int, training: Rows) -> AlignedGaussians:
        variances = matrix(self.variances, width, "`variances`")
        counted = tuple(each.build(len(variances), width) for each in self.counted)
        return replace(self.built(AlignedGaussians, variances, classes, training), counted=counted)


RECORD = NaiveBayesRecord
