"""In a pan or a zoom, painting waits a moment for the frame."""

import threading

from gui.state import frames
from tests.gui.waiting import PATIENCE_SECONDS


def test_the_canvas_paints_again_with_the_frame_or_without_it(
    window, blobs, settle, qtbot, monkeypatch
):
    canvas, view = window.canvas, window.canvas.viewport()
    view.repaint()
    before = view.grab().toImage()
    canvas.zoom(1.3)
    assert not view.updatesEnabled()
    settle()
    assert view.updatesEnabled()
    assert view.grab().toImage() != before

    may_paint, compute = threading.Event(), frames.compute_regions
    monkeypatch.setattr(
        frames, "compute_regions", lambda *of: may_paint.wait(PATIENCE_SECONDS) and compute(*of)
    )
    view.repaint()
    canvas.zoom(0.8)
    qtbot.waitUntil(view.updatesEnabled)
    assert window.property("busy")
    may_paint.set()
    settle()
