"""k-NN's short cuts in the window."""

import threading

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from engine.core.jobs import checkpoint
from engine.data.edits import Append
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.pipeline import outcome
from engine.settings import family
from engine.settings.settings import Settings
from gui.plot.picture import paint_picture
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
    qtbot.waitUntil(lambda: why.result is not None)
    assert "of the 5 votes" in why.text.text()
    assert scheduler.outcome.awaits_classes
    qtbot.waitUntil(lambda: not window.property("busy"))
    assert scheduler.busy

    view = scheduler.frame.regions.viewport
    window.canvas.zoom(0.9)
    assert window.property("busy")
    qtbot.waitUntil(lambda: scheduler.frame.regions.viewport != view)
    may_classify.set()
    settle()
    assert scheduler.outcome.accuracy() > 0.5


def test_one_vote_is_not_worded_as_several(window, settle):
    data, why = generate(Recipe("blobs", 20)), window.inspectors.open_tab("why")
    window.workspace.document.load("Open", data, Settings(algorithm="knn", k=1))
    window.workspace.overlays.set_probe((0.3, 0.2))
    settle()
    assert "” has the only vote." in why.text.text()


def test_an_edit_patches_the_picture_to_look_as_a_whole_new_one(window, settle):
    document, scheduler = window.workspace.document, window.workspace.scheduler
    document.load("Open", generate(Recipe("blobs", 400, 0.9, 3)), Settings(algorithm="knn"))
    settle()
    mapping, rng, most_patches = window.canvas.mapping, np.random.default_rng(0), 0
    for step in range(8):
        if step == 4:
            window.canvas.navigated.emit(mapping.moved(QPointF(), QPointF(-37, 21)))
            settle()
        document.edit(Append(1.5 * rng.normal(size=2), step % 3), "Add")
        settle()
        frame, mapping = scheduler.frame, window.canvas.mapping
        whole = paint_picture(frame.scene, frame.regions, frame.picture.target)
        differences = np.abs(drawn(frame.picture, mapping) - drawn(whole, mapping))
        # A line may be placed a little differently within its pixels.
        assert differences.max() < 64
        assert (differences > 2).mean() < 2e-4
        most_patches = max(most_patches, len(frame.picture.patches))
    assert most_patches > 1


def drawn(picture, mapping):
    image = QImage(1280, 720, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        picture.draw(painter, mapping)
    return np.frombuffer(image.constBits(), np.uint8).astype(int)
