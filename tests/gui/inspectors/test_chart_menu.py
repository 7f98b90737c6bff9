"""One chart of a tab, exported alone."""

from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from engine.charts.export import FigureOptions
from gui.dialogs.figure import FigureChoices, FigureDialog, remembered_choices
from gui.plot.chart_view import ChartView

COPY, EXPORT = 0, 1


def right_click(widget, choice, at=QPoint(40, 40)):
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
    QApplication.sendEvent(widget, event)
    menu = widget.findChildren(QMenu)[-1]
    menu.actions()[choice].trigger()
    menu.close()


def chosen_by_a_click(window, widget, **where):
    right_click(widget, EXPORT, **where)
    dialog = window.findChildren(FigureDialog)[-1]
    (chart,) = dialog.chosen_charts()
    dialog.reject()
    return chart


@pytest.fixture
def open_tab(window, blobs, settle):
    FigureChoices(FigureOptions(4, 3, 60), ".svg").remember()

    def opened(key):
        tab = window.inspectors.open_tab(key)
        settle()
        return tab

    return opened


def test_a_right_click_finds_the_figures_own_version_of_that_chart(window, open_tab):
    tab = open_tab("scores")
    for widget, own in zip((tab.confusion, tab.roc.viewport()), tab.charts(), strict=True):
        chart = chosen_by_a_click(window, widget)
        assert (chart.title, chart.legend) == (own.title, own.legend)
    tab = open_tab("training")
    views = [view for view in tab.findChildren(ChartView) if view.isVisible()]
    titles = [chosen_by_a_click(window, view.viewport()).title for view in views]
    assert titles == [chart.title for chart in tab.charts()]


def test_each_compared_model_is_its_own_chart(window, open_tab, settle):
    tab = open_tab("compare")
    tab.configure(pins=[{"algorithm": "lda"}, {"algorithm": "knn"}])
    settle()
    views = [view for view in tab.findChildren(ChartView) if view.isVisible()]
    titles = [chosen_by_a_click(window, view.viewport()).title for view in views]
    assert sorted(titles) == sorted(chart.title for chart in tab.charts())


def test_a_binary_models_card_is_a_chart(window, blobs, open_tab):
    blobs.change_settings({"strategy": "ovo"})
    gallery = open_tab("binaries").gallery
    second = gallery.visualRect(gallery.model().index(1, 0)).center()
    assert chosen_by_a_click(window, gallery.viewport(), at=second).title == "A vs C"


def test_one_chart_goes_to_a_file_or_the_clipboard(window, open_tab, qtbot, tmp_path, monkeypatch):
    def finish():
        qtbot.waitUntil(lambda: not window.workspace.worker.chores)

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "one"), ""))
    tab, clipboard = open_tab("scores"), QGuiApplication.clipboard()
    window.inspectors.export_asked.emit()
    dialog = window.findChild(FigureDialog)
    assert len(dialog.chosen_charts()) == 2
    dialog.chart.setCurrentIndex(1)
    dialog.title.setText("<b>$x_$")
    dialog.preset.setCurrentText("Paper column")
    qtbot.keyClicks(dialog.title, "\r")
    finish()
    words = set(ElementTree.parse(tmp_path / "one.svg").getroot().itertext())
    assert {"<b>$x_$", "true class"} <= words
    assert "false positive rate" not in words
    assert remembered_choices().options.title == ""

    FigureChoices(FigureOptions(6, 3, 60)).remember()
    for button in (False, True):
        clipboard.clear()
        right_click(tab.roc.viewport(), EXPORT if button else COPY)
        if button:
            window.findChildren(FigureDialog)[-1].copy_button.click()
        finish()
        # One square chart, trimmed.
        assert 100 < clipboard.image().width() < 300
