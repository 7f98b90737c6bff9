"""Where the inspector goes, that everything in it can be read, and presentation mode."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QPushButton, QToolButton, QWidget

from engine.data.edits import Append
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.insight import tab_choice
from engine.settings.registry import FAMILIES
from engine.settings.scope import Scope
from engine.settings.settings import Settings
from gui.panels.strips import DataStrip
from gui.plot.view import PlotView
from gui.shell.window import MainWindow
from gui.widgets.table import TextTable
from tests.gui.waiting import lay_out

OWN_FAMILIES = [name for name, family in FAMILIES.items() if not family.code_setting()]
LEFT = Qt.MouseButton.LeftButton


def box(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def is_beside(window):
    page, canvas = box(window.inspectors.currentWidget()), box(window.canvas)
    assert not page.intersects(canvas)
    return page.left() > canvas.right()


def texts(widget):
    return [each.text() for each in widget.findChildren(QLabel) if each.isVisible()]


def test_the_inspector_goes_where_the_data_are_larger(window, blobs):
    window.inspectors.open_tab("points")
    for size, beside in (((1920, 1080), True), ((1100, 1000), False)):
        window.resize(*size)
        lay_out()
        assert is_beside(window) == beside
        scales = {}
        for place in ("beside", "below", "automatic"):
            window.commands[f"inspector_{place}"].trigger()
            scales[place] = window.canvas.mapping.area.width() / window.canvas.mapping.bounds.width
        assert scales["automatic"] == max(scales.values())


def test_an_edit_does_not_move_the_inspector(window, blobs, settle):
    window.resize(1920, 1080)
    window.inspectors.open_tab("points")
    lay_out()
    before = box(window.canvas)
    blobs.edit(Append(np.array([[-90.0, 0], [90, 0]]), np.array([0, 1])), "Add")
    window.canvas.fit_to_data()
    settle()
    assert box(window.canvas) == before
    for _ in range(2):
        window.inspectors.toggle_folded()
    assert not is_beside(window)


def test_points_drawn_at_the_edges_stay_in_view(window, settle):
    window.commands["inspector_below"].trigger()
    canvas, area = window.canvas, window.canvas.mapping.area.toRect().adjusted(9, 9, -9, -9)
    for corner in (area.topLeft(), area.bottomRight()):
        QTest.mouseClick(canvas.viewport(), LEFT, pos=corner)
        settle()
    points = window.workspace.document.data.points
    for command in ("inspector_beside", "inspector", "data_side", "inspector_below"):
        window.commands[command].trigger()
        settle()
        assert len(points) == 2
        assert canvas.mapping.bounds.contains(points.T).all()


def test_the_place_and_the_folded_sides_are_remembered(window):
    for command in ("inspector_beside", "data_side"):
        window.commands[command].trigger()
    window.close()
    again = MainWindow()
    again.show()
    assert again.commands["inspector_beside"].isChecked()
    assert again.data_side.isHidden()
    assert again.model_side.isVisible()
    again.close()
    again.deleteLater()


def test_tabs_that_belong_together_are_pages_under_one_title(window, blobs):
    area = window.inspectors
    surface = area.open_tab("surface")
    assert area.tabText(area.currentIndex()) == "Training"
    assert area.currentWidget().isAncestorOf(surface)
    area.currentWidget().switch.buttons["training"].click()
    assert (area.open_key, surface.isVisible()) == ("training", False)
    assert area.open_tab("binaries") is None
    area.open_tab("strategies")
    blobs.change_settings({"strategy": "ovr"})
    assert area.open_key == "strategies"
    area.open_tab("binaries")
    blobs.change_settings({"strategy": "native"})
    assert area.open_key == "strategies"
    assert area.inspector.isVisible()
    hand = area.open_tab("hand")
    for algorithm, title in (("least-squares", "By hand"), ("logistic", "Training")):
        blobs.change_settings({"algorithm": algorithm})
        assert (area.tabText(area.currentIndex()), hand.isVisible()) == (title, True)


@pytest.mark.parametrize("mode", ["plain", "lesson", "presenting", "presenting a lesson"])
def test_every_title_fits_for_every_family(window, qtbot, mode):
    area, bar, document = window.inspectors, window.inspectors.tabBar(), window.workspace.document
    if "lesson" in mode:
        next(iter(window.lessons_menu.entries.values())).trigger()
        qtbot.waitUntil(lambda: document.is_scratch)
        document.load("Clear", document.data.subset(np.arange(0)), Settings())
        document.set_scope(Scope())
    window.present("presenting" in mode)
    for place in ("below", "beside"):
        window.placement.choose(place)
        area.open_tab("points")
        lay_out()
        for algorithm in OWN_FAMILIES:
            document.change_settings(
                {"algorithm": algorithm, "strategy": "ovo", "kernel": "linear"}
            )
            lay_out()
            assert window.size().toTuple() == (1280, 720)
            assert not any(arrow.isVisible() for arrow in bar.findChildren(QToolButton))
            assert box(bar).right() < box(area.cornerWidget()).left()
            assert bar.lettering.pointSizeF() >= 0.8 * bar.font().pointSizeF()
            for index in range(area.count()):
                needed = QFontMetrics(bar.lettering).horizontalAdvance(area.tabText(index))
                assert bar.rect().contains(bar.tabRect(index))
                assert bar.tabRect(index).width() > needed
                middle = bar.mapTo(window, bar.tabRect(index).center())
                assert window.childAt(middle) is bar


def cut_off(inspector):
    """The texts that are too long for their room."""
    for widget in filter(QWidget.isVisible, inspector.findChildren(QWidget)):
        if isinstance(widget, QLabel) and widget.wordWrap() and widget.text():
            if widget.heightForWidth(widget.width()) > widget.height():
                yield widget.text()
        elif isinstance(widget, QAbstractButton) and widget.text():
            if widget.width() < widget.sizeHint().width():
                yield widget.text()
        elif isinstance(widget, TextTable):
            if widget.horizontalScrollBar().maximum():
                yield widget.accessibleName()
            for row in range(min(widget.model().rowCount(), 10)):
                # Qt's own measure of the row, with its words wrapped.
                if widget.sizeHintForRow(row) > widget.rowHeight(row) + 4:
                    yield f"{widget.accessibleName()}, row {row}"


def test_no_result_is_cut_short(window, blobs, settle, monkeypatch):
    cut, elided, seen = [], QFontMetrics.elidedText, set()

    def note(metrics, text, *rest):
        shown = elided(metrics, text, *rest)
        cut.extend([text] * (shown != text))
        return shown

    for algorithm in OWN_FAMILIES:
        blobs.change_settings({"algorithm": algorithm, "trees": 6})
        for tab in tab_choice.tabs_for(blobs.settings):
            # Only the arithmetic differs much from one family to the next.
            if tab.key in seen - {"why"}:
                continue
            seen.add(tab.key)
            inspector = window.inspectors.open_tab(tab.key)
            settle()
            for place in ("below", "beside"):
                window.placement.choose(place)
                lay_out()
                with monkeypatch.context() as patch:
                    patch.setattr(QFontMetrics, "elidedText", note)
                    for view in inspector.findChildren(PlotView):
                        if view.isVisible():
                            view.show_chart(replace(chart := view.chart, title="."))
                            cut.clear()
                            view.show_chart(chart)
                            view.grab()
                            assert not cut, (algorithm, tab.key, place)
                    inspector.grab()
                assert not [*cut, *cut_off(inspector)], (algorithm, tab.key, place)


def test_a_turned_table_still_chooses_a_strategy(window, blobs, settle, qtbot):
    window.placement.choose("beside")
    table = window.inspectors.open_tab("strategies").table
    settle()
    assert table.model().headerData(4, Qt.Orientation.Horizontal, 0) == "One-vs-one"
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(1, 4)).center()
    )
    assert blobs.settings.strategy == "ovo"


def test_separation_can_be_shown_and_mended_while_presenting(window, settle, qtbot):
    document = window.workspace.document
    document.load("Open", generate(Recipe("blobs", 40, 0.0, 2)), Settings())
    window.present(True)
    qtbot.waitUntil(lambda: texts(window.status).count("100%") == 2)
    before = box(window.canvas)
    window.sides.model_strip.controls["l2"].slider.setValue(0)
    qtbot.waitUntil(lambda: any("separable" in text for text in texts(window.status)))
    lay_out()
    assert box(window.canvas) == before
    (remedy,) = filter(QWidget.isVisible, window.status.findChildren(QPushButton))
    remedy.click()
    assert document.settings.value("l2") > 0
    qtbot.waitUntil(lambda: not any("separable" in text for text in texts(window.status)))


def test_presenting_gives_away_no_score_that_a_lesson_withholds(window, blobs, qtbot):
    window.present(True)
    qtbot.waitUntil(lambda: any("%" in text for text in texts(window.status)))
    blobs.set_scope(replace(blobs.scope, withheld=frozenset({"score"})))
    assert not any("%" in text for text in texts(window.status))


def test_the_strip_has_the_main_settings_the_class_and_the_tool(window, blobs):
    window.present(True)
    controls = window.sides.model_strip.controls
    for algorithm, wanted in (
        ("svm", {"kernel", "cost", "gamma"}),
        ("knn", {"k"}),
        ("logistic", {"l2", "degree"}),
    ):
        controls["algorithm"].setCurrentIndex(controls["algorithm"].findData(algorithm))
        lay_out()
        shown = {name for name, control in controls.items() if control.isVisible()}
        assert shown == {"algorithm", *wanted}
        assert window.sides.model_strip.height() < 2 * controls["algorithm"].height()
    classes = window.findChild(DataStrip).classes
    classes.activated.emit(3)
    assert (blobs.active_class, classes.currentText()) == (3, "D")
    window.commands["tool_spray"].trigger()
    lay_out()
    for name in ("tool_spray", "model_side"):
        assert window.toolbar.widgetForAction(window.commands[name]).isVisible()
    window.present(False)
    assert window.sides.model_strip.isHidden()
