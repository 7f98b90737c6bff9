"""The Variance tab in the real window."""

from dataclasses import replace

import numpy as np
import pytest

from engine.charts.chart import Line, Scene
from engine.charts.export import FigureOptions, render_png
from engine.features.plane import Bounds
from engine.insight import panel
from engine.insight.validation import learning_curve


@pytest.fixture
def tab(window, request):
    """The points come last, or the worker could make more refits before it is told how many."""
    tab = window.inspectors.open_tab("variance")
    tab.configure(refits=4)
    request.getfixturevalue("blobs")
    return tab


@pytest.fixture
def fits(monkeypatch):
    made, train = [], learning_curve.train
    monkeypatch.setattr(learning_curve, "train", lambda *given: made.append(1) or train(*given))
    return made


def labels(layers):
    return [layer.label for layer in layers if isinstance(layer, Line) and layer.label]


def test_old_refits_go_at_once_and_new_ones_arrive_one_by_one(window, tab, settle, monkeypatch):
    overlays, seen = window.workspace.overlays, []
    assert labels(overlays.annotation.layers) == ["4 refits", "Bayes boundary"]
    monkeypatch.setattr(panel, "_INSTALMENT_SECONDS", -1)
    window.workspace.document.change_settings({"algorithm": "lda"})
    assert not overlays.annotation.layers
    overlays.annotation_changed.connect(lambda: seen.extend(labels(overlays.annotation.layers)[:1]))
    settle()
    assert list(dict.fromkeys(seen)) == ["1 refit", "2 refits", "3 refits", "4 refits"]


def test_a_new_view_is_traced_without_refitting(window, tab, settle, fits):
    document = window.workspace.document
    document.set_view(replace(document.view, bounds=Bounds(-50, 50, -50, 50)))
    settle()
    assert np.nanmax(np.abs(window.workspace.overlays.annotation.layers[0].y)) > 45
    assert not fits
    tab.views["Refits"].box.setValue(6)
    settle()
    assert (len(fits), tab.readings()["refits"]) == (2, 6)


def test_old_numbers_fade_while_a_drag_goes_on(window, tab, settle, qtbot, monkeypatch, fits):
    monkeypatch.setattr("gui.inspectors.panel_tab._REST_MS", 60_000)
    window.workspace.document.in_gesture = True
    window.workspace.document.change_settings({"degree": 2})
    qtbot.waitUntil(lambda: tab.body.graphicsEffect() is not None)
    assert not fits
    assert not window.workspace.overlays.annotation.layers


def test_the_figure_has_the_points_the_lines_and_the_curve(tab):
    picture, curve = tab.charts()
    assert any(isinstance(layer, Scene) for layer in picture.layers)
    assert labels(picture.layers) == ["4 refits", "Bayes boundary"]
    assert picture.caption.startswith("4 fresh draws of 60 points. Variance: ")
    assert curve.x_label == "training points"
    assert render_png([picture, curve], FigureOptions(dpi=72)).startswith(b"\x89PNG")
