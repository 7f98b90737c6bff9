"""The panels beside and below the canvas say only what is so."""

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from engine.core.wording import percent
from engine.data.edits import delete_class, reorder_classes
from engine.files.models.json_file import load_model
from engine.files.samples import load_sample
from engine.pipeline.training import train
from engine.settings.settings import Settings
from gui.state.document import NO_ROWS
from gui.state.work import Provenance
from tests.gui.files.test_files import FIXTURES, User


@pytest.fixture
def document(blobs):
    return blobs


def test_the_advice_does_not_invite_a_click_that_cannot_work(window, document):
    assert "Click to add" in window.status.advice
    document.load("Open", load_sample("iris"), Settings())
    assert "Points tab" in window.status.advice


def test_the_wheel_changes_no_setting(window, document):
    controls, before = window.model_side.model.controls, document.settings
    for control in (controls["algorithm"], controls["l2"].slider, controls["l2"].box):
        at = control.mapTo(window, control.rect().center())
        QTest.wheelEvent(window.windowHandle(), QPointF(at), QPoint(0, -120))
    assert document.settings == before


def test_the_matrix_says_when_it_counts_test_points(window, document, qtbot):
    matrix = window.model_side.score.matrix
    assert "test" not in matrix.heading
    document.change_settings({"test_share": 0.5})
    qtbot.waitUntil(lambda: "test" in matrix.heading)
    assert matrix.matrix.sum() == 30


@pytest.mark.parametrize("reduce", [False, True])
def test_an_opened_model_offers_no_control_without_effect(window, document, reduce):
    iris, side = load_sample("iris"), window.data_side
    model = train(iris, Settings(reduce=reduce)).model
    document.load("Open", iris.subset(NO_ROWS), model.settings, source=Provenance(model=model))
    assert side.plane.controls["plane"].isEnabled() != reduce
    assert not side.plane.controls["reduce"].isEnabled()
    assert not side.split.isEnabled()


def test_an_opened_model_follows_its_class_list(window, qtbot, monkeypatch, tmp_path):
    user, panel = User(window, qtbot, monkeypatch), window.data_side.classes
    user.do("open", FIXTURES / "model-1-linear.json")
    document, data = user.document, user.document.data
    qtbot.waitUntil(lambda: not panel.commands["add"].isEnabled())
    assert not panel.commands["delete"].isEnabled()
    assert not panel.commands["down"].isEnabled()
    user.do("class_4")
    for edit in (delete_class(data, 0), reorder_classes(data, [1, 0, 2])):
        assert not document.edit(edit, "Edit")
    assert document.data is data
    panel.list.topLevelItem(0).setText(0, "renamed")
    user.do("export_model", tmp_path / "model.json")
    assert load_model(tmp_path / "model.json").classes[0].name == "renamed"
    assert window.workspace.scheduler.frame.scene.model.classes == document.data.classes
    user.do("undo")
    assert window.workspace.scheduler.frame.scene.model.classes == data.classes


def test_scores_say_whose_they_are_during_playback(window, document, settle, qtbot):
    score, tab = window.model_side.score, window.inspectors.open_tab("training")
    tab.configure(step=0)
    settle()
    qtbot.waitUntil(score.values["step"].isVisible)
    assert score.values["step"].text() == percent(1 / 3) != score.values["training"].text()
    assert "final" in score.matrix.heading
    window.present(True)
    wanted = {score.accuracies()[0][0], percent(1 / 3)}
    qtbot.waitUntil(lambda: wanted <= {each.text() for each in window.status.findChildren(QLabel)})
    window.present(False)
    tab.configure(step="end")
    qtbot.waitUntil(score.values["step"].isHidden)
    assert "final" not in score.matrix.heading
