"""A curve's dashes, which are cut here and not by Qt."""

import numpy as np

from gui.plot.layers import _dashes


def test_dashes_lie_on_the_curve_and_stop_at_its_breaks():
    angles = np.linspace(0, 3, 400)
    x, y = 100 * np.cos(angles), 100 * np.sin(angles)
    x, y = np.r_[x, np.nan, x + 500], np.r_[y, np.nan, y]
    ends = _dashes(x, y, 2.0)
    ends = ends[np.isfinite(ends).all(1)]
    lengths = np.hypot(*(ends[:, 2:] - ends[:, :2]).T)
    assert lengths.max() <= 8
    assert abs(lengths.sum() - 600 * 4 / 7) < 16
    corners = ends.reshape(-1, 2)
    assert np.allclose(
        np.hypot(corners[:, 0] - 500 * (corners[:, 0] > 250), corners[:, 1]), 100, atol=0.01
    )


def test_a_curve_far_longer_than_the_screen_is_left_to_qt():
    assert _dashes(np.linspace(-1e7, 1e7, 100), np.zeros(100), 1.5) is None
