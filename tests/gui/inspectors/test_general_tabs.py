"""The tuning, binary-model, strategy, probe, score and comparison tabs, in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox

from engine.charts.export import FigureOptions, render_png
from engine.data.dataset import make_dataset
from engine.data.edits import Replace
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.model.rules import Ambiguity
from engine.settings.settings import Settings
from gui.inspectors import gallery as gallery_module
from gui.state.work import Provenance

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def open_tab(window, settle):
    def open_tab(key, classes=3, data=None, **settings):
        recipe = Recipe("blobs", max(90, 5 * classes), 0.9, classes)
        data = generate(recipe) if data is None else data
        window.workspace.document.load(
            "Load", data, Settings(**settings), source=Provenance(recipe)
        )
        settle()
        inspector = window.inspectors.open_tab(key)
        settle()
        return inspector

    return open_tab


def test_each_click_on_the_curve_is_one_undo_step(window, open_tab, settle, qtbot):
    tab, document = open_tab("tune", algorithm="knn"), window.workspace.document
    curve = tab.views["Error"].widget
    for k in (17, 30):
        qtbot.mouseClick(curve.viewport(), LEFT, pos=curve.mapping.pixel(k, 5).toPoint())
        settle()
        assert document.settings.value("k") == tab.readings()["value"] == k
    tab.views["Use best"].widget.click()
    settle()
    assert tab.readings()["cv_error"] == tab.readings()["best_error"]
    for k in (30, 17, 5):
        document.history.undo()
        assert document.settings.value("k") == k
    document.change_settings({"k": "cv"})
    settle()
    assert tab.readings()["value"] == tab.readings()["best_value"]
    assert tab.readings()["curve_error"] == tab.readings()["best_error"]


def test_a_fold_shows_on_the_canvas_and_in_its_figure(window, open_tab, settle):
    tab, workspace = open_tab("tune", algorithm="lda"), window.workspace
    tab.views["Playback"].widget.rewind.click()
    settle()
    annotation = workspace.overlays.annotation
    assert workspace.scheduler.frame.scene.model is annotation.model is not None
    assert len(annotation.focus) == 18
    assert window.canvas.figure()()[0].title.startswith("Fold 1 of 5")
    workspace.document.change_settings({"degree": 2})
    settle()
    assert (tab.readings()["fold"], workspace.overlays.annotation.model) == (0, None)


def test_hovering_draws_the_voters_only_while_the_tab_is_open(window, open_tab, settle):
    tab, overlays = open_tab("tune", algorithm="knn"), window.workspace.overlays
    overlays.set_hover((0.0, 0.0))
    settle()
    distances = np.sort(np.hypot(*window.workspace.document.data.points.T))
    assert (tab.readings()["voters"], tab.readings()["radius"]) == pytest.approx((5, distances[4]))
    assert len(overlays.annotation.layers[-1].x) == 5
    (exported,) = window.canvas.figure()()
    assert not set(exported.layers) & set(overlays.annotation.layers)
    overlays.set_hover((1.0, 0.0))
    window.inspectors.open_tab("scores")
    settle()
    assert overlays.annotation.layers == ()


def test_choosing_a_binary_model_lifts_it_out(window, open_tab, settle, qtbot):
    tab, overlays = open_tab("binaries", strategy="ovo"), window.workspace.overlays
    assert len(overlays.annotation.layers) == 3
    card = tab.gallery.visualRect(tab.gallery.model().index(1, 0)).center()
    qtbot.mouseClick(tab.gallery.viewport(), LEFT, pos=card)
    settle()
    assert overlays.annotation.title == "A vs C"
    assert set(window.workspace.document.data.labels[overlays.annotation.focus]) == {0, 2}
    qtbot.keyClick(tab.gallery, Qt.Key.Key_Right)
    window.workspace.document.change_settings({"l2": 1.0})
    settle()
    assert (overlays.annotation.title, tab.readings()["selected"]) == ("B vs C", 2)
    window.workspace.document.change_settings({"strategy": "ovr"})
    settle()
    assert overlays.annotation.focus is None
    window.workspace.document.change_settings({"strategy": "ovo"})
    tab.configure(selected=0)
    settle()
    assert overlays.annotation.title == "A vs B"


def test_six_cards_have_room_for_their_titles(window, open_tab, monkeypatch):
    window.resize(1000, 700)
    data, names = generate(Recipe("blobs", 60, 0.9, 4)), ["blue", "orange", "green", "yellow"]
    data = make_dataset(data.points, data.labels, styled(names))
    tab, drawn = open_tab("binaries", data=data, strategy="ovo"), []
    cut = gallery_module.shortened
    monkeypatch.setattr(gallery_module, "shortened", lambda *a: drawn.append(cut(*a)) or drawn[-1])
    tab.gallery.grab()
    assert {"orange", "green"} <= set(drawn)
    assert not [text for text in drawn if "…" in text]


def test_of_435_models_only_those_in_sight_are_drawn(open_tab, settle):
    tab = open_tab("binaries", 30, algorithm="lda", strategy="ovo")
    gallery = tab.gallery
    assert tab.readings()["models"] == 435
    gallery.horizontalScrollBar().setValue(gallery.horizontalScrollBar().maximum())
    settle()
    assert 434 in gallery.pictures
    assert len(gallery.pictures) < 20
    tab.only.setCurrentIndex(3)
    tab.worst_first.click()
    assert len(gallery.binaries) == 29
    assert gallery.binaries[0].accuracy == min(binary.accuracy for binary in gallery.binaries)


def test_a_strategy_is_used_from_its_row(window, open_tab, settle, qtbot):
    tab = open_tab("strategies")
    foreseen = tab.readings()
    assert (foreseen["models"], foreseen["ambiguous"], foreseen["rows_ovo"]) == (1, 0, 180)
    cell = tab.table.visualRect(tab.table.model().index(1, 0))
    qtbot.mouseClick(tab.table.viewport(), LEFT, pos=cell.center())
    settle()
    assert window.workspace.document.settings.strategy == "ovr"
    drawn = window.workspace.scheduler.frame.regions.ambiguity
    assert tab.readings()["contested"] == (drawn == Ambiguity.CONTESTED).mean() > 0
    assert foreseen["contested_ovr"] == pytest.approx(tab.readings()["contested"], abs=0.001)


def test_the_probe_can_be_typed(window, open_tab, settle, qtbot):
    tab, workspace = open_tab("why", algorithm="lda"), window.workspace
    for field, text in zip(tab.fields, ("2.5", "-1"), strict=True):
        field.selectAll()
        qtbot.keyClicks(field, text + "\r")
    settle()
    assert workspace.overlays.probe == (2.5, -1)
    expected = workspace.scheduler.outcome.model.predict(np.array([[2.5, -1]]))
    assert tab.readings()["probability"] == expected.per_class.max()
    assert tab.table.sheet.strong == (expected.labels[0],)
    qtbot.keyClicks(tab.fields[0], "x\r")
    assert (workspace.overlays.probe, tab.fields[0].text()) == ((2.5, -1), "2.5")


def test_a_cell_highlights_its_points(window, open_tab, settle, qtbot):
    tab, workspace = open_tab("scores", test_share=0.3), window.workspace
    tab.configure(basis="test")
    settle()
    qtbot.mouseClick(tab.confusion, LEFT, pos=QPoint(50, 45))
    outcome = workspace.scheduler.outcome
    expected = outcome.is_test & (outcome.data.labels == 0) & (outcome.predicted == 0)
    assert workspace.overlays.annotation.focus.tolist() == np.flatnonzero(expected).tolist() != []
    tab.clear.click()
    assert workspace.overlays.annotation.focus is None
    workspace.document.change_settings({"test_share": 0.0})
    settle()
    assert "no test points" in tab.summary.text()
    assert tab.readings()["basis"] == 0


def test_pinned_models_stay_live(window, open_tab, settle):
    tab, document = open_tab("compare"), window.workspace.document
    tab.pin.click()
    document.change_settings({"algorithm": "knn", "k": 1})
    settle()
    before = tab.readings()
    assert (before["pinned"], before["models"], before["train_1"], before["bayes"]) == (1, 2, 1, 1)
    assert 0 < before["disagreement"] < 0.5
    tab.panels[0].view.zoom(2)
    assert tab.panels[1].view.chart.bounds == tab.panels[0].view.chart.bounds != tab.result.bounds
    document.edit(Replace(replace(document.data, labels=np.roll(document.data.labels, 15))), "Edit")
    settle()
    assert tab.readings()["cv_0"] < before["cv_0"]
    assert (tab.readings()["bayes"], tab.bayes.isEnabled()) == (0, False)
    tab.panels[0].use.click()
    assert document.settings.algorithm == "logistic"
    tab.configure(pins=[{"degree": degree} for degree in range(2, 7)])
    settle()
    assert (tab.readings()["pinned"], tab.pin.isEnabled()) == (4, False)
    tab.panels[0].pin.click()
    assert [pin.degree for pin in tab.pins] == [3, 4, 5]


def test_the_disagreement_waits_for_a_drag_to_rest(window, open_tab, settle, qtbot):
    tab, document = open_tab("compare"), window.workspace.document
    tab.configure(pins=[{"algorithm": "lda"}])
    settle()
    document.in_gesture = True
    with qtbot.waitSignal(window.workspace.overlays.annotation_changed):
        document.edit(Replace(document.data.subset(np.arange(70))), "Edit")
    assert "disagreement" not in tab.readings()
    settle()
    assert tab.readings()["disagreement"] > 0


@pytest.mark.parametrize(
    ("key", "need"), [("tune", "two points"), ("binaries", "three"), ("strategies", "three")]
)
def test_with_two_points_a_tab_says_what_it_needs(open_tab, key, need):
    data = make_dataset([[0, 0], [1, 1]], [0, 1], styled([None] * 2))
    tab = open_tab(key, data=data, algorithm="knn", strategy="ovr")
    assert tab.need.isVisible()
    assert need in tab.need.text()


def test_every_tab_fits_is_named_and_exports(window, open_tab, settle):
    open_tab("tune", algorithm="knn", strategy="ovr")
    for key in ("tune", "binaries", "strategies", "why", "scores", "compare"):
        tab = window.inspectors.open_tab(key)
        settle()
        assert tab.minimumSizeHint().width() <= 780
        assert tab.minimumSizeHint().height() <= 230
        for kind in (QAbstractButton, QAbstractSpinBox, QComboBox):
            for control in filter(kind.isVisible, tab.findChildren(kind)):
                assert control.accessibleName()
                assert control.toolTip()
        assert render_png(tab.charts()[:1], FigureOptions(3, 2, 30)).startswith(b"\x89PNG")
