"""QDA in a model file."""

import numpy as np

from engine.families.gaussian.records import Covariance, GaussianRecord
from engine.families.qda.classifier import FullGaussians
from engine.files.stored import Rows, matrix, require


class QdaRecord(GaussianRecord, frozen=True, tag="gaussians"):
    covariances: list[list[list[Covariance]]]

    def build(self, width: int, classes: int, training: Rows) -> FullGaussians:
        heights = set(map(len, self.covariances))
        require(heights == {width}, f"each of `covariances` must have {width} rows")
        covariances = np.array([matrix(rows, width, "a covariance") for rows in self.covariances])
        is_symmetric = np.allclose(covariances, covariances.swapaxes(1, 2), atol=0)
        require(is_symmetric, "a covariance is not symmetric")
        return self.built(FullGaussians, covariances, classes, training)


RECORD = QdaRecord
