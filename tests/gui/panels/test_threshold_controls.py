"""The threshold in the real window: typed, and dragged on each curve."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.charts.chart import Display
from engine.charts.scene import legend_keys
from engine.files.models import export_model
from engine.insight.scores.tradeoff import precision_point, roc_point
from engine.pipeline.evaluation import confusion
from engine.pipeline.outcome import compute_outcome
from engine.pipeline.training import train
from engine.settings.settings import Settings
from gui.panels.score import ScorePanel
from gui.panels.threshold import ThresholdPanel
from tests.engine.clouds import cloud

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def document(window, settle):
    document = window.workspace.document
    document.load("Open", cloud(200, 2, 1, apart=4), Settings())
    settle()
    return document


def drag(view, *path):
    first, *rest = (view.mapping.pixel(*place).toPoint() for place in path)
    QTest.mousePress(view.viewport(), LEFT, pos=first)
    for pixel in rest:
        QTest.mouseMove(view.viewport(), pixel)
    QTest.mouseRelease(view.viewport(), LEFT, pos=rest[-1])


def type_in(panel, text):
    panel.field.box.selectAll()
    QTest.keyClicks(panel.field.box, text)
    QTest.keyClick(panel.field.box, Qt.Key.Key_Return)


def test_typing_it_moves_the_matrix_without_training(window, document, settle, qtbot):
    panel, score = window.findChild(ThresholdPanel), window.findChild(ScorePanel)
    before, data = window.workspace.scheduler.outcome.model, document.data
    for text in ("0.2", "1.5"):
        type_in(panel, text)
    settle()
    assert document.settings.threshold == 0.2
    assert window.workspace.scheduler.outcome.model.classifier is before.classifier
    want = confusion(data.labels, before.predict(data.points).per_class[:, 1] > 0.2, 2)
    qtbot.waitUntil(lambda: np.array_equal(score.matrix.matrix, want))
    assert score.values["baseline"].text() == "66.5%"
    assert "threshold 0.2" in [key.label for key in window.canvas.chart.legend]
    QTest.mouseClick(panel.reset, LEFT)
    assert document.settings.threshold == 0.5
    document.history.undo()
    assert panel.field.box.text() == "0.2"


def test_each_drag_on_a_curve_is_one_step(window, document, settle):
    scores = window.inspectors.open_tab("scores")
    settle()
    by_score, seen = scores.result.card.by_score, [0.5]
    for view, point, wanted in (
        (scores.roc, roc_point, 0.1),
        (scores.precision, precision_point, 0.7),
    ):
        drag(view, (0.5, 0.5), point(by_score.matrix_at(wanted)))
        settle()
        seen.append(document.settings.threshold)
        assert seen[-1] == pytest.approx(wanted, abs=0.05)
        predicted = window.workspace.scheduler.outcome.predicted
        assert (scores.confusion.matrix == confusion(document.data.labels, predicted, 2)).all()
    assert not document.in_gesture
    for threshold in seen[-2::-1]:
        document.history.undo()
        assert document.settings.threshold == threshold


@pytest.mark.parametrize("algorithm", ["logistic", "ordinal"])
def test_dragging_on_the_sigmoids(window, document, settle, algorithm):
    document.change_settings({"algorithm": algorithm})
    tab = window.inspectors.open_tab("equation")
    settle()
    drag(tab.view, (0, 0.5), (0, 0.8))
    settle()
    height, data = document.settings.threshold, document.data
    assert height == pytest.approx(0.8, abs=0.015)
    assert tab.view.chart.legend[-1].label == f"threshold {height}"
    x = data.points.mean()
    drag(window.canvas, (x, height), (x, 0.6), (x, 0.3))
    settle()
    assert (document.settings.threshold, document.data) == (0.3, data)
    QTest.mouseClick(window.canvas.viewport(), LEFT, pos=window.canvas.threshold_handle.toPoint())
    assert len(document.data) == len(data) + 1


def test_it_hides_or_says_that_it_is_idle(window, document, settle):
    panel = window.findChild(ThresholdPanel)
    document.change_settings({"algorithm": "least-squares", "threshold": 0.2})
    settle()
    assert panel.isVisible()
    assert panel.meaning.text() == "Idle: this model has only scores."
    document.load("Open", cloud(), Settings())
    settle()
    assert not panel.isVisible()


def test_an_opened_model_takes_one(window, settle, qtbot, tmp_path):
    model = train(cloud(60, 2), Settings(threshold=0.3)).model
    export_model(model, tmp_path / "model.json")
    window.files.opener.open(tmp_path / "model.json")
    qtbot.waitUntil(lambda: window.workspace.document.source.model is not None)
    settle()
    panel, scheduler = window.findChild(ThresholdPanel), window.workspace.scheduler
    assert panel.field.box.text() == "0.3"
    before = scheduler.frame.regions.labels.sum()
    type_in(panel, "0.9")
    settle()
    assert scheduler.current_outcome()().model.threshold == 0.9
    assert scheduler.frame.regions.labels.sum() < before


def test_its_line_and_key_are_hidden_with_the_model():
    outcome = compute_outcome(cloud(40, 2, 1), Settings(threshold=0.3))
    layers = ("regions", "boundaries", "shading", "hatching", "rings", "marks")
    for is_shown in (True, False):
        scene = outcome.scene(Display(**dict.fromkeys(layers, is_shown)))
        assert (scene.threshold_height == 0.3) == is_shown
        assert ("threshold 0.3" in [key.label for key in legend_keys(scene)]) == is_shown
