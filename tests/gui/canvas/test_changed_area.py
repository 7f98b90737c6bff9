"""After an edit only a part of the canvas is painted, and the screen is as if all had been."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from engine.data.edits import Append, Move, Relabel, Remove
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.settings.settings import Settings
from gui.canvas import display


def on_screen(window):
    view = window.canvas.viewport()
    area = view.rect().translated(view.mapTo(window, view.rect().topLeft()))
    return window.screen().grabWindow(window.winId()).copy(area).toImage()


@pytest.mark.parametrize("test_share", [0, 0.3])
def test_the_screen_is_right_after_each_edit(window, settle, monkeypatch, test_share):
    document, view, areas = window.workspace.document, window.canvas.viewport(), []
    settings = Settings(algorithm="knn", k=3, scale="none", test_share=test_share)
    document.load("Open", generate(Recipe("blobs", 496, 1.0, 3)), settings)
    settle()
    changed_area = display.changed_area
    monkeypatch.setattr(
        display, "changed_area", lambda *of: areas.append(changed_area(*of)) or areas[-1]
    )
    # However slow the worker is, the points are not shown ahead of their frame.
    window.canvas._impatience.setInterval(60_000)
    window.canvas._staleness.setInterval(60_000)
    rng, last = np.random.default_rng(0), np.array([len(document.data) - 1])
    edits = [Move(last, np.array([[1.0, 2.0]])), Relabel(last, 1), Remove(last)]
    for edit in edits + [Append(2 * rng.normal(size=2), step % 3) for step in range(7)]:
        view.repaint()
        document.edit(edit, "Edit")
        settle()
        QApplication.processEvents()
        shown = on_screen(window)
        view.repaint()
        assert shown == on_screen(window)
    assert sum(area is not None for area in areas) >= 5
    assert None in areas
