"""scikit-learn's SVC, less its checks of the labels: they take longer than a small fit does."""

import numpy as np
from sklearn.svm import SVC

from engine.core.arrays import Floats, Ints


class NumberedSVC(SVC):  # type: ignore[misc]
    """For labels from 0 up, with no class empty. Should the hook be renamed, the checks return."""

    def _validate_targets(self, y: Ints) -> Floats:
        self.classes_ = np.arange(int(y.max()) + 1)
        self.class_weight_ = np.ones(len(self.classes_))
        return y.astype(float)
