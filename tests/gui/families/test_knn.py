"""k-NN on a crowd, whose points can take a minute to classify."""

import threading

from engine.core.jobs import checkpoint
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.pipeline import outcome
from engine.settings import family
from engine.settings.settings import Settings
from gui.state import frames


def test_the_canvas_and_inspectors_do_not_wait_for_the_classes(window, settle, qtbot, monkeypatch):
    may_classify, classify = threading.Event(), outcome.predict_points

    def held_up(*arguments):
        while not may_classify.wait(0.005):
            checkpoint()
        return classify(*arguments)

    monkeypatch.setattr(outcome, "predict_points", held_up)
    # The family would otherwise keep the function that an earlier test found, or later keep this.
    monkeypatch.setattr(family, "_find", family._find.__wrapped__)
    monkeypatch.setattr(frames, "is_slow", lambda *given: given[-1] is None)
    scheduler, why = window.workspace.scheduler, window.inspectors.open_tab("why")
    data = generate(Recipe("blobs", 3200, 0.9, 3))
    window.workspace.document.load("Open", data, Settings(algorithm="knn"))
    qtbot.waitUntil(lambda: why.result is not None, timeout=30_000)
    assert "of the 5 votes" in why.text.text()
    assert scheduler.outcome.awaits_classes
    qtbot.waitUntil(lambda: not window.property("busy"))
    assert scheduler.busy

    view = scheduler.frame.regions.viewport
    window.canvas.zoom(0.9)
    assert window.property("busy")
    qtbot.waitUntil(lambda: scheduler.frame.regions.viewport != view, timeout=30_000)
    may_classify.set()
    settle()
    assert scheduler.outcome.accuracy() > 0.5


def test_one_vote_is_not_worded_as_several(window, settle):
    data, why = generate(Recipe("blobs", 20)), window.inspectors.open_tab("why")
    window.workspace.document.load("Open", data, Settings(algorithm="knn", k=1))
    window.workspace.overlays.set_probe((0.3, 0.2))
    settle()
    assert "” has the only vote." in why.text.text()
