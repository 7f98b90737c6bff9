"""Tiles that one number decides get the classes of `predict`, and leave it few pixels."""

import numpy as np
import pytest

from engine.families.svm.painter import score_field
from engine.model.rules import Ambiguity
from engine.regions import bounded
from engine.regions.field import feature_field
from engine.regions.painting import Target
from engine.regions.tiles import Tiles
from tests.engine.regions.test_regions import STRATEGIES, around, assert_exact, blobs, fitted, named


@pytest.fixture
def predicted(monkeypatch):
    counts, features = [], Target.features
    monkeypatch.setattr(Target, "features", lambda *of: counts.append(len(of[1])) or features(*of))
    return counts


@pytest.mark.parametrize("strategy", STRATEGIES, ids=named)
@pytest.mark.parametrize("algorithm", ["lda", "qda", "svm"])
def test_signs_spare_predictions(algorithm, strategy, predicted, monkeypatch):
    data = blobs(7, 80)
    model, plane = fitted(data, algorithm=algorithm, **strategy)
    view = around(data, plane, 403, 301)
    assert_exact(model, plane, view)
    with_signs = sum(predicted)
    predicted.clear()
    monkeypatch.setattr(bounded, "_BY_SIGN_SIZES", ())
    assert_exact(model, plane, view)
    assert with_signs < sum(predicted)


@pytest.mark.parametrize("seed", range(3))
def test_a_boundary_within_a_tied_vote_is_exact(seed):
    data = blobs(seed, 40, classes=6)
    model, plane = fitted(data, algorithm="svm", gamma=0.4)
    regions = assert_exact(model, plane, around(data, plane, 330, 250))
    is_tied = regions.ambiguity == Ambiguity.TIED
    assert (is_tied[1:] & is_tied[:-1] & (regions.labels[1:] != regions.labels[:-1])).any()


@pytest.mark.parametrize("size", [8, 32])
@pytest.mark.parametrize("gamma", [0.02, 0.3, 3, 40])
def test_an_rbf_sum_is_within_its_error_at_every_pixel(gamma, size):
    data = blobs(1, 50)
    model, plane = fitted(data, algorithm="svm", gamma=gamma, cost=100)
    target = Target(model, plane, view := around(data, plane, 192, 128))
    scores, tiles = (
        score_field(target, feature_field(model, plane, view))[0],
        Tiles.covering(view, size),
    )
    weights = np.random.default_rng(0).normal(size=(6, len(tiles)))
    values, error = scores.sum_at_pixels(tiles, weights)
    pixels, owners = tiles.split(1)
    exact = (model.classifier.score(target.features(pixels)) * weights[:, owners]).sum(0)
    assert (np.abs(values.ravel() - exact) <= error[owners]).all()
    assert gamma > 1 or error.max() < 0.01 * np.abs(exact).max()
