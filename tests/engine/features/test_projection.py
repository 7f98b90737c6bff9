"""The plane through three or more features."""

import numpy as np

from engine.features.moments import moments
from engine.features.projection import plane_directions
from engine.settings.settings import Settings


def test_fishers_plane_is_finite_where_a_variance_rounds_below_zero():
    """Points almost on a line leave only rounding, of either sign, along the second direction."""
    for seed in range(200):
        rng = np.random.default_rng(seed)
        features = np.outer(rng.normal(size=3), rng.normal(size=6))
        features += rng.normal(size=features.shape) * 10.0 ** rng.integers(-11, -7)
        features -= features.mean(1, keepdims=True)
        directions, _ = plane_directions(
            features, np.arange(6) % 3, moments(features).scatter, Settings()
        )
        assert np.isfinite(directions).all(), seed
