"""The search among points with many features against measuring every distance."""

import os
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from engine.core.jobs import Cancelled, Job
from engine.families.knn.fit import Neighbours
from engine.families.knn.shortlist import Shortlister

SHAPES = {
    "plain": lambda points: points,
    "near 1e9": lambda points: points + 1e9,
    "ties": lambda points: np.sign(points),
    "ties in single precision": lambda points: np.sign(points) + 1e-8 * points,
    "two far clouds": lambda points: points + 1e5 * (points[0] > 0),
    "two near clouds": lambda points: points + 20 * (points[0] > 0),
    "an outlier": lambda points: points * np.where(np.arange(points.shape[1]) == 3, 1e12, 1),
    "huge": lambda points: points * 1e30,
    "tiny": lambda points: points * 1e-22,
}


@pytest.mark.parametrize("width", [11, 60])
@pytest.mark.parametrize("shape", SHAPES)
def test_wide_points_get_their_true_neighbours(shape, width):
    both = SHAPES[shape](np.random.default_rng(width).normal(size=(width, 740)))
    points, queries = both[:, :700], both[:, 700:]
    knn = Neighbours(points, np.arange(700) % 3, 3, 6, "euclidean", False)
    nearest = np.sort(cdist(points.T, queries.T), 0)[:6]
    for batch, found in knn.index.search(queries):
        assert_allclose(found.distances[0, :6], nearest[:, batch], rtol=1e-13)
    shares, winners = zip(*map(knn.vote, queries.T), strict=True)
    assert_allclose(knn.score(queries).T, shares)
    assert_array_equal(knn.rule.decide(knn.scores(queries)).labels, winners)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_the_first_few_queries_are_answered_without_a_copy_of_the_points(metric):
    both = np.random.default_rng(0).normal(size=(30, 706))
    points, queries = both[:, :700], both[:, 700:]
    index = Neighbours(points, np.arange(700) % 3, 3, 6, metric, False).index
    distances = cdist(points.T, queries.T, metric.replace("manhattan", "cityblock"))
    for pair, is_copied in (([0, 1], False), ([2, 3], False), ([4, 5], True)):
        ((_, found),) = index.search(queries[:, pair])
        assert_array_equal(found.rows[0], distances[:, pair].argsort(0)[:7])
        assert ("_points" in vars(index._groups[0])) == is_copied


def test_jobs_that_ask_together_share_one_table(monkeypatch):
    points = np.random.default_rng(0).normal(size=(30, 700))
    made, second_waits = [], threading.Event()
    index = Neighbours(points, np.arange(700) % 3, 3, 6, "euclidean", False).index

    def make_table(rows):
        made.append(rows)
        if len(made) == 1:
            second.start()
            second_waits.wait()
        return Shortlister(rows)

    def ask_as_well():
        list(index.search(points[:, :9]))
        second_waits.set()

    second = threading.Thread(target=ask_as_well)
    monkeypatch.setattr("engine.families.knn.search.Shortlister", make_table)
    monkeypatch.setattr("engine.families.knn.search.checkpoint", second_waits.set)
    list(index.search(points[:, :9]))
    second.join()
    assert len(made) == 1


def test_shortlists_stay_short_far_from_zero():
    both = np.random.default_rng(0).normal(size=(200, 1020)) + 1e9
    _, lengths = Shortlister(both[:, :1000].T).shortlists(both[:, 1000:], 6)
    assert lengths.min() >= 6
    assert lengths.max() < 12


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("k", [1, 40])
def test_many_points_in_order_of_class_are_searched_in_parts_on_several_cores(
    metric, k, monkeypatch
):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    random, labels = np.random.default_rng(k), np.arange(9001) // 3001
    points = random.normal(size=(30, 9001)) + 3 * labels
    queries = random.normal(size=(30, 401)) + random.uniform(0, 6, 401)
    distances = cdist(points.T, queries.T, metric.replace("manhattan", "cityblock"))
    ((_, found),) = Neighbours(points, labels, 3, k, metric, False).index.search(queries)
    assert_array_equal(found.rows[0], distances.argsort(0)[: k + 1])
    assert_allclose(found.distances[0], np.sort(distances, 0)[: k + 1])


def test_a_cancel_reaches_the_other_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    points = np.random.default_rng(0).normal(size=(30, 5000))
    knn = Neighbours(points, np.arange(5000) % 2, 2, 3, "euclidean", False)
    caller = threading.current_thread()
    job = Job(lambda: threading.current_thread() is caller or job.cancel())
    with job.running(), pytest.raises(Cancelled):
        knn.scores(points)
