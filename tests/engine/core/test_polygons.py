import numpy as np
import pytest
from matplotlib.path import Path

from engine.core.polygons import inside_polygon


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_matplotlib_on_tangled_loops(seed):
    random = np.random.default_rng(seed)
    corners, points = random.normal(size=(12, 2)), random.normal(size=(2000, 2))
    expected = Path(corners).contains_points(points)
    assert expected.any()
    assert np.array_equal(inside_polygon(*points.T, corners), expected)
