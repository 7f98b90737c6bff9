"""The vote on many queries at once against the plain one, on a grid where ties abound."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.families.knn.fit import Neighbours
from engine.model.rules import Highest
from engine.model.strategies import OneVsOne, OneVsRest


@pytest.mark.parametrize("rule", [Highest(), OneVsRest(3), OneVsOne(3)], ids=repr)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("k", [1, 4, 30])
def test_the_index_gives_the_plain_vote(k, metric, weighted, rule):
    random = np.random.default_rng(k)
    points, queries = random.integers(4, size=(2, 40)) / 10, random.integers(8, size=(2, 30)) / 20
    knn = Neighbours(points, np.arange(40) % 3, 3, k, metric, weighted, rule)
    scores = knn.scores(queries)
    if knn.strategy is None:
        shares, winners = zip(*map(knn.vote, queries.T), strict=True)
        assert_allclose(scores.values.T, shares)
        assert_array_equal(rule.decide(scores).labels, winners)
        return
    for index, (margins, says_yes) in enumerate(zip(scores.values, scores.says_yes, strict=True)):
        shares, winners = zip(*map(knn.binary(index).vote, queries.T), strict=True)
        assert_allclose(margins, np.diff(shares)[:, 0], atol=1e-12)
        assert_array_equal(says_yes, winners)
