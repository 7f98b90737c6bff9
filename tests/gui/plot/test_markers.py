"""Stamping markers in bulk."""

from unittest.mock import Mock

import numpy as np

from engine.charts.look import LIGHT
from gui.plot.markers import Marker, stamp


def test_a_position_that_is_not_a_number_never_reaches_qt(qapp):
    painter = Mock(**{"device.return_value.devicePixelRatio.return_value": 1.0})
    x, y = np.array([[1, np.nan, 3], [1, 2, np.nan]])
    stamp(painter, x, y, Marker("circle", "ink"), 4, LIGHT)
    _, count, _ = painter.drawPixmapFragments.call_args.args
    assert count == 1
