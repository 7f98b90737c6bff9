"""Keyboard use, long names, and other things that a user would notice."""

import io
import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QFont, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from engine.charts.chart import Key
from engine.charts.export import FigureOptions, render_png, with_palette
from engine.data.dataset import make_dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.files.samples import load_sample
from engine.insight.bars import short
from engine.pipeline.training import train
from engine.settings.settings import Settings
from gui.plot.header import Header
from gui.state.document import NO_ROWS
from gui.state.overlays import Annotation
from gui.state.work import Provenance
from gui.widgets import formula


@pytest.fixture
def document(window, settle):
    document = window.workspace.document
    document.load("Open", generate(Recipe("blobs", 60, 0.9, 3)), Settings())
    settle()
    return document


def press(key):
    QTest.keyClick(QApplication.focusWidget(), key)


def picture(window):
    png = render_png(window.canvas.figure()(), FigureOptions(dpi=80))
    return Image.open(io.BytesIO(png)).convert("RGB")


def test_opening_a_tab_flashes_no_window_of_its_own(window, document, qapp):
    shown = []

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget):
                shown.extend([watched] * watched.isWindow())
            return False

    qapp.installEventFilter(watch := Watch())
    for algorithm in ("logistic", "lda", "knn"):
        document.change_settings({"algorithm": algorithm, "strategy": "ovo"})
        for index in reversed(range(window.inspectors.count())):
            window.inspectors.setCurrentIndex(index)
    qapp.removeEventFilter(watch)
    assert shown == []


def test_tab_leads_from_the_canvas_through_the_inspector_to_the_model(window, document, settle):
    window.inspectors.open_tab("points")
    inspector = window.inspectors.open_tab("scores")
    settle()
    window.canvas.setFocus()
    passed = []
    while not window.model_side.isAncestorOf(QApplication.focusWidget()):
        press(Qt.Key.Key_Tab)
        passed.append(QApplication.focusWidget())
    assert sum(map(inspector.isAncestorOf, passed)) >= 3


def test_tabbing_to_the_canvas_shows_its_cursor(window):
    press(Qt.Key.Key_Tab)
    assert window.workspace.overlays.hover is None
    press(Qt.Key.Key_Backtab)
    assert window.workspace.overlays.hover == pytest.approx((0, 0), abs=0.1)
    press(Qt.Key.Key_Tab)
    assert window.workspace.overlays.hover is None


def test_undo_and_escape_work_from_a_number_field(window, document):
    box = window.model_side.model.controls["degree"].box
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "3")
    press(Qt.Key.Key_Return)
    assert document.settings.degree == 3
    QTest.keySequence(box, QKeySequence.StandardKey.Undo)
    assert (document.settings.degree, box.text()) == (1, "1")
    QTest.keyClicks(box, "2")
    QTest.keySequence(box, QKeySequence.StandardKey.Undo)
    assert (len(document.data), box.text()) == (60, "1")
    press(Qt.Key.Key_Escape)
    assert window.canvas.hasFocus()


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


def test_a_probability_axis_has_no_negative_numbers(window, document, settle):
    line = make_dataset(np.arange(4.0)[:, None], [0, 1, 0, 1], document.data.classes, ("dose",))
    document.load("Open", line, Settings())
    settle()
    assert window.canvas._axes[1].tickStrings([-0.2, 0, 1], 1, 0.2) == ["", "0", "1.0"]


@pytest.mark.parametrize("reduce", [False, True])
def test_an_opened_model_offers_no_control_without_effect(window, document, reduce):
    iris, side = load_sample("iris"), window.data_side
    model = train(iris, Settings(reduce=reduce)).model
    document.load("Open", iris.subset(NO_ROWS), model.settings, source=Provenance(model=model))
    assert side.plane.controls["plane"].isEnabled() != reduce
    assert not side.plane.controls["reduce"].isEnabled()
    assert not side.split.isEnabled()


@pytest.mark.parametrize(("algorithm", "panels"), [("logistic", 1), ("knn", 2)])
def test_wide_arithmetic_gets_the_whole_figure(window, document, settle, algorithm, panels):
    document.change_settings({"algorithm": algorithm})
    why = window.inspectors.open_tab("why")
    settle()
    assert len(why.charts()) == panels


def test_the_canvas_gets_its_room_back_after_presenting(window, document, qtbot):
    window.inspectors.open_tab("points")
    qtbot.wait(20)
    height = window.canvas.height()
    window.data_side.classes.list.setFocus()
    for on in (True, False):
        window.present(on)
        qtbot.wait(50)
    qtbot.waitUntil(lambda: abs(window.canvas.height() - height) <= 2, timeout=1000)
    assert window.workspace.overlays.hover is None


def test_a_figure_fades_all_but_the_points_in_focus(window, document):
    data, plain = document.data, np.asarray(picture(window))
    window.workspace.overlays.annotate(
        Annotation(data=data, focus=np.flatnonzero(data.labels == 1))
    )
    focused = np.asarray(picture(window))

    def in_full_colour(pixels, label):
        return (pixels == list(bytes.fromhex(data.classes[label].colour[1:]))).all(2).sum()

    assert in_full_colour(focused, 1) >= 0.9 * in_full_colour(plain, 1)
    # The legend keeps its key.
    assert in_full_colour(focused, 0) < 0.2 * in_full_colour(plain, 0)


def test_an_animations_palette_keeps_the_shading_and_the_small_marks(window, document):
    full = picture(window)
    error = np.abs(np.asarray(with_palette(full).convert("RGB"), int) - np.asarray(full)).max(2)
    assert (error == 0).mean() > 0.9
    assert error.max() < 20


def test_an_old_formula_fades_while_the_new_one_is_slow(qtbot, worker, monkeypatch):
    widget = formula.Formula(worker, "Formula", ["a"])
    qtbot.addWidget(widget)
    widget.show()
    qtbot.waitUntil(lambda: bool(widget.images), timeout=20_000)
    released = threading.Event()
    monkeypatch.setattr(formula, "_typeset", lambda *_: released.wait(5) and [])
    widget.set_lines(["b"])
    qtbot.waitUntil(lambda: widget.is_stale)
    released.set()
    qtbot.waitUntil(lambda: not widget.is_stale)


def test_chinese_characters_count_double_in_a_short_name():
    assert short("东北地区的样本", 8) == "东北地…"
    assert short("东北地区", 8) == "东北地区"
    assert short("versicolor", 8) == "versico…"


def test_a_legend_shortens_long_names_before_it_leaves_any_out(qapp):
    key = Key("a very long name for a class of flowers", "ink", "circle")
    keys = [replace(key, label=f"{number} {key.label}") for number in range(4)]
    line = Header("", (), QFont(), 100, 1).line
    assert [entry.key for entry in Header("", tuple(keys), QFont(), 30 * line, 1)._entries] == keys
