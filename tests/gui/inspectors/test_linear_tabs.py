"""The tabs of logistic regression and LDA, worked as a user would in the real window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QFileDialog, QSlider

from engine.data.dataset import make_dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.files.samples import load_sample
from engine.settings.settings import Settings
from gui.core import theme
from gui.widgets.formula import Formula, broken, latex_to_svg

LEFT = Qt.MouseButton.LeftButton
TILTED = generate(Recipe("correlated", 60, 0.7))
# Keeps the slow solvers' runs short.
BRIEF = {"iterations": 30}


@pytest.fixture
def open_tab(window, settle):
    def load_and_open(key, data=TILTED, **settings):
        window.workspace.document.load("Load", data, Settings(**settings))
        settle()
        inspector = window.inspectors.open_tab(key)
        settle()
        return inspector

    return load_and_open


def weights_on_canvas(window):
    return window.workspace.scheduler.frame.scene.model.classifier.weights


def test_stepping_and_playing_move_the_regions(window, open_tab, settle, qtbot):
    tab = open_tab("training", solver="batch", step=0.5, iterations=200)
    fitted, transport = weights_on_canvas(window), tab.transport
    assert tab.readings()["step"] == 200
    qtbot.mouseClick(transport.rewind, LEFT)
    settle()
    assert not weights_on_canvas(window).any()
    assert tab.readings()["loss"] == pytest.approx(np.log(2))
    qtbot.mouseClick(transport.forward, LEFT)
    qtbot.keyClick(transport.slider, Qt.Key.Key_Right)
    settle()
    assert weights_on_canvas(window)[1] == pytest.approx(tab.race.own.thetas[2, 1:])
    qtbot.mouseClick(transport.play, LEFT)
    qtbot.waitUntil(lambda: tab.readings()["step"] > 3)
    qtbot.mouseClick(transport.back, LEFT)
    assert not transport.is_playing
    window.inspectors.set_folded(True)
    settle()
    assert np.array_equal(weights_on_canvas(window), fitted)


def test_an_edit_goes_back_to_the_fitted_model(window, open_tab, settle, qtbot):
    tab = open_tab("training")
    tab.configure(step=1)
    settle()
    assert tab.readings()["step"] == 1
    qtbot.mouseClick(window.canvas.viewport(), LEFT, pos=QPoint(200, 100))
    settle()
    assert tab.readings()["at_end"]
    assert window.workspace.overlays.annotation.model is None


def test_a_step_leaves_the_canvas_as_soon_as_the_settings_change(window, open_tab, settle):
    tab, overlays = open_tab("training"), window.workspace.overlays
    tab.configure(step=1)
    settle()
    window.workspace.document.change_settings({"degree": 2})
    assert overlays.annotation.model is None
    settle()
    assert overlays.annotation.model.settings.degree == 2


def test_a_race_shows_all_four_and_divergence_has_a_remedy(window, open_tab, settle, qtbot):
    tab = open_tab("training", solver="batch", step=500.0, **BRIEF)
    qtbot.keyClick(tab.racing, Qt.Key.Key_Space)
    qtbot.keyClick(tab.against, Qt.Key.Key_Down)
    settle()
    assert [row[0].text for row in tab.table.sheet.rows] == [
        "Newton",
        "Batch",
        "Stochastic",
        "Conjugate",
    ]
    assert tab.charts()[0].x_label == "passes over the data"
    assert len(window.workspace.overlays.annotation.layers) == 4
    assert (tab.readings()["batch_diverged"], tab.readings()["newton_diverged"]) == (1, 0)
    assert "step is too long" in tab.verdict.text()
    qtbot.mouseClick(tab.remedy, LEFT)
    settle()
    assert not tab.readings()["diverged"]


def test_the_run_is_exported_as_a_gif(open_tab, qtbot, tmp_path, monkeypatch):
    tab, path = open_tab("training", iterations=1), tmp_path / "run.gif"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))
    qtbot.mouseClick(tab.animation, LEFT)
    qtbot.waitUntil(path.exists)
    with Image.open(path) as animation:
        assert animation.n_frames == 2


def test_a_click_on_the_surface_starts_every_solver_there(window, open_tab, settle, qtbot):
    tab = open_tab("surface", **BRIEF)
    pixel = tab.view.mapping.pixel(-1, 0.5).toPoint()
    spot = tab.view.mapping.position(pixel.toPointF())
    qtbot.mouseClick(tab.view.viewport(), LEFT, pos=pixel)
    settle()
    assert np.array([run.thetas[0, 1:] for run in tab.race.runs.values()]) == pytest.approx(
        np.tile(spot, (4, 1))
    )
    qtbot.keyClick(tab.starts[0], Qt.Key.Key_Up)
    settle()
    assert tab.readings()["start_x"] == pytest.approx(spot[0] + 0.5, abs=0.01)
    first_loss, training = tab.readings()["first_loss"], window.inspectors.open_tab("training")
    settle()
    assert training.readings()["first_loss"] == first_loss
    qtbot.mouseClick(training.usual_start, LEFT)
    settle()
    assert training.readings()["first_loss"] == pytest.approx(np.log(2))


def test_choosing_the_other_axis_swaps_the_two(open_tab, settle, qtbot):
    tab = open_tab("surface", **BRIEF)
    qtbot.keyClick(tab.axes[0], Qt.Key.Key_Down)
    settle()
    assert (tab.view.chart.x_label, tab.view.chart.y_label) == ("scaled θ: y", "scaled θ: x")


def test_the_model_tab_shares_the_step_and_follows_it(window, open_tab, settle, qtbot):
    training = open_tab("training")
    qtbot.mouseClick(training.transport.rewind, LEFT)
    tab = window.inspectors.open_tab("equation")
    settle()
    qtbot.keyClick(tab.page, Qt.Key.Key_Down)
    assert tab.matrix.isVisible()
    # At θ = 0 every h is ½, so the Hessian's corner is ¼.
    assert tab.matrix.values[0, [0, 2]] == pytest.approx([0, 0.25])
    at_start = tab.equation.lines
    qtbot.mouseClick(tab.transport.finish, LEFT)
    qtbot.waitUntil(lambda: tab.equation.lines != at_start)
    assert tab.matrix.values[:, 1] == pytest.approx(np.zeros(3), abs=1e-7)


def test_any_names_are_typeset_or_given_a_stand_in(open_tab, qtbot):
    data = make_dataset(TILTED.points, TILTED.labels, styled(["$a_$", "猫"]), ("x<y & z", "长度"))
    tab = open_tab("equation", data)
    qtbot.waitUntil(lambda: len(tab.equation.images) == len(tab.equation.lines) > 1)
    assert tab.aliases.text() == "x2 is 长度; class 2 is 猫"


def test_projection_follows_the_direction_and_the_binary_model(window, open_tab, settle, qtbot):
    data = generate(Recipe("blobs", 60, 0.5, 3))
    tab, overlays = open_tab("projection", data, algorithm="lda"), window.workspace.overlays
    first, layers = tab.readings(), len(overlays.annotation.layers)
    total = np.cov(data.points.T) * 59
    assert sum(
        tab.views[f"Scatter {kind} classes"].matrix.values for kind in ("within", "between")
    ) == pytest.approx(total)
    qtbot.keyClick(tab.views["Direction"].widget, Qt.Key.Key_Down)
    qtbot.keyClick(tab.views["Ellipses"].widget, Qt.Key.Key_End)
    settle()
    assert tab.readings()["share"] == pytest.approx(1 - first["share"])
    assert len(overlays.annotation.layers) == layers - 3
    window.workspace.document.change_settings({"strategy": "ovo"})
    settle()
    qtbot.keyClick(tab.views["Binary model"].widget, Qt.Key.Key_End)
    settle()
    assert set(data.labels[overlays.annotation.focus]) == {1, 2}


def test_the_scatter_matrices_of_iris_show_every_column(window, open_tab):
    window.resize(1366, 730)
    tab = open_tab("projection", load_sample("iris"), algorithm="lda")
    for kind in ("within", "between"):
        matrix = tab.views[f"Scatter {kind} classes"].matrix
        assert matrix.horizontalHeader().length() <= matrix.viewport().width()
        assert matrix.model().headerData(3, Qt.Orientation.Vertical) == "4. petal width (cm)"


def test_the_axis_turns_by_handle_keyboard_and_snap(window, open_tab, settle, qtbot):
    tab, canvas = open_tab("axis", algorithm="lda"), window.canvas
    level = tab.readings()["error"]
    (grip,) = window.workspace.overlays.annotation.handles
    handle = canvas.mapping.pixel(*grip.position).toPoint()
    above = canvas.mapping.pixel(*TILTED.points.mean(0) + np.array([0, 3])).toPoint()
    qtbot.mousePress(canvas.viewport(), LEFT, pos=handle)
    qtbot.mouseMove(canvas.viewport(), above)
    qtbot.mouseRelease(canvas.viewport(), LEFT, pos=above)
    settle()
    assert tab.readings()["angle"] == pytest.approx(90, abs=1)
    assert window.workspace.document.data is TILTED
    assert tab.readings()["error"] != level
    qtbot.keyClick(tab.views["Angle"].slider, Qt.Key.Key_Home)
    qtbot.keyClick(tab.views["Angle"].slider, Qt.Key.Key_Right)
    settle()
    assert tab.readings()["angle"] == 1
    qtbot.mouseClick(tab.views["PC 1"].widget, LEFT)
    settle()
    assert tab.readings()["J_share"] < 0.5
    qtbot.mouseClick(tab.views["Fisher"].widget, LEFT)
    settle()
    before = tab.readings()["angle"]
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=QPoint(150, 60))
    settle()
    assert tab.readings()["angle"] != before
    assert tab.readings()["J_share"] == pytest.approx(1)


@pytest.mark.parametrize("key", ["training", "surface", "hand", "equation", "projection", "axis"])
def test_twelve_classes_fit_the_window_with_named_controls(window, open_tab, key):
    algorithm = "lda" if key in ("projection", "axis") else "logistic"
    names = styled(f"a very long class name, number {n}" for n in range(12))
    blobs = generate(Recipe("blobs", 96, 0.5, 12))
    data = make_dataset(blobs.points, blobs.labels, names)
    tab = open_tab(key, data, algorithm=algorithm, strategy="ovr", **BRIEF)
    assert tab.charts()
    assert np.isfinite(list(tab.readings().values())).all()
    assert window.size().toTuple() == (1280, 720)
    for kind in (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider):
        for control in tab.findChildren(kind):
            if control.isVisible() and not control.inherits("QTableCornerButton"):
                assert control.accessibleName()
                assert control.toolTip()
                assert tab.rect().contains(control.mapTo(tab, control.rect().bottomRight()))


def test_a_formula_follows_the_text_size(qtbot, worker):
    assert "#123456" in latex_to_svg("x^2", 16, "#123456")
    formula = Formula(worker, "Formula", [r"\frac{a + b}{c}"])
    qtbot.addWidget(formula)
    formula.show()
    qtbot.waitUntil(lambda: bool(formula.images))
    width = formula.sizeHint().width()
    try:
        theme.magnify(2.0)
        qtbot.waitUntil(lambda: formula.sizeHint().width() > 1.7 * width)
    finally:
        theme.magnify(1.0)


def test_a_long_sum_breaks_only_between_terms():
    line = r"z = -1 + 2 {\text{a + (b}} - 3 (x - 1000) + 4"
    assert broken(line, 1) == [
        "z = {-}1",
        r"\quad + 2 {\text{a + (b}}",
        r"\quad - 3 (x - 1000)",
        r"\quad + 4",
    ]
    assert len(broken(line, 60)) == 1
