"""The axes and the legend of a chart on the screen."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QFont

from engine.charts.chart import Chart, Key
from engine.data.dataset import make_dataset
from engine.settings.settings import Settings
from gui.plot.axis import ticks_across, ticks_up
from gui.plot.header import Header


@pytest.fixture
def document(blobs):
    return blobs


def test_a_probability_axis_has_no_negative_numbers(window, document, settle):
    line = make_dataset(np.arange(4.0)[:, None], [0, 1, 0, 1], document.data.classes, ("dose",))
    document.load("Open", line, Settings())
    settle()
    ticks = ticks_up(window.canvas.chart, -0.3, 1.3, 21)
    assert list(ticks.values()) == ["", "0", "0.2", "0.4", "0.6", "0.8", "1.0", ""]


@pytest.mark.parametrize(
    ("low", "high", "numbers"),
    [
        (-12.5, 0.5, ["1e−10", "0.00001", "1"]),
        (-0.1, 1.2, ["1", "3", "10"]),
        (0.28, 0.62, ["2", "3", "4"]),
    ],
)
def test_a_logarithmic_axis_has_round_numbers_at_their_places(low, high, numbers):
    ticks = ticks_up(Chart((), log_y=True), low, high, 12)
    assert list(ticks.values()) == numbers
    assert list(ticks) == pytest.approx([np.log10(float(n.replace("−", "-"))) for n in numbers])


@pytest.mark.parametrize(("low", "width"), [(1e9, 1e-3), (-3e-80, 5e-80), (-4e90, 9e90)])
def test_numbers_across_can_be_told_apart_at_any_zoom(low, width):
    ticks = ticks_across(Chart(()), low, low + width, 60)
    assert 2 <= len(set(ticks.values())) == len(ticks) <= 12


def test_a_legend_shortens_long_names_before_it_leaves_any_out(qapp):
    key = Key("a very long name for a class of flowers", "ink", "circle")
    keys = [replace(key, label=f"{number} {key.label}") for number in range(4)]
    line = Header("", (), QFont(), 100, 1).line
    assert [entry.key for entry in Header("", tuple(keys), QFont(), 30 * line, 1)._entries] == keys
