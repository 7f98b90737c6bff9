"""The axes and the legend of a chart on the screen."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QFont

from engine.charts.chart import Key
from engine.data.dataset import make_dataset
from engine.settings.settings import Settings
from gui.plot.header import Header


@pytest.fixture
def document(blobs):
    return blobs


def test_a_probability_axis_has_no_negative_numbers(window, document, settle):
    line = make_dataset(np.arange(4.0)[:, None], [0, 1, 0, 1], document.data.classes, ("dose",))
    document.load("Open", line, Settings())
    settle()
    assert window.canvas._axes[1].tickStrings([-0.2, 0, 1], 1, 0.2) == ["", "0", "1.0"]


def test_a_legend_shortens_long_names_before_it_leaves_any_out(qapp):
    key = Key("a very long name for a class of flowers", "ink", "circle")
    keys = [replace(key, label=f"{number} {key.label}") for number in range(4)]
    line = Header("", (), QFont(), 100, 1).line
    assert [entry.key for entry in Header("", tuple(keys), QFont(), 30 * line, 1)._entries] == keys
