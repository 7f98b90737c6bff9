"""One-vs-one from the classes' sums, against a regression on each pair's own points."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import cloud


@pytest.mark.parametrize(("count", "width", "repeats"), [(120, 4, 0), (120, 4, 1), (9, 12, 0)])
def test_each_pair_is_its_own_regression(count, width, repeats):
    data = cloud(count, features=width)
    data = replace(data, points=data.points[:, [repeats, *range(1, width)]])
    model = train(data, Settings(algorithm="least-squares", strategy="ovo")).model
    margins = model.classifier.score(model.transform(data.points))
    for margin, duel in zip(margins, model.classifier.strategy.duels, strict=True):
        rows = duel.rows(data.labels)
        signs = np.where(data.labels[rows] == duel.positive, 1, -1)
        reference = LinearRegression().fit(data.points[rows], signs)
        assert_allclose(margin, reference.predict(data.points), atol=1e-7)
