"""Every field reads a typed number in the same way."""

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QMessageBox

from engine.insight.tab_choice import all_tabs
from gui.dialogs.figure import FigureDialog
from gui.widgets.number import NumberBox, NumberField


@pytest.fixture
def document(blobs):
    return blobs


@pytest.fixture(params=["en_US", "de_DE"])
def locale(request):
    before = QLocale()
    QLocale.setDefault(QLocale(request.param))
    yield
    QLocale.setDefault(before)


@pytest.fixture
def enter(qtbot):
    def type_in(box, text, key=Qt.Key.Key_Return):
        box.activateWindow()
        box.setFocus()
        qtbot.waitUntil(box.hasFocus)
        box.selectAll()
        qtbot.keyClicks(box, text)
        if key:
            qtbot.keyClick(box, key)

    return type_in


@pytest.mark.parametrize("mark", ".,")
def test_every_field_takes_either_mark(
    locale, window, document, settle, enter, qtbot, monkeypatch, mark
):
    enter(window.model_side.model.controls["l2"].box, f"3{mark}5")
    assert document.settings.value("l2") == 3.5
    start = window.inspectors.open_tab("surface").starts[0]
    settle()
    enter(start, f"3{mark}5")
    assert start.value() == 3.5
    why = window.inspectors.open_tab("why")
    settle()
    enter(why.fields[0], f"3{mark}5")
    assert window.workspace.overlays.probe[0] == 3.5
    window.export_figure()
    dialog = window.findChild(FigureDialog)
    enter(dialog.sides["width"], f"3{mark}5", Qt.Key.Key_Tab)
    enter(dialog.text_size, f"7{mark}5", Qt.Key.Key_Tab)
    assert (dialog.choices.options.width, dialog.choices.options.text_size) == (3.5, 7.5)
    dialog.reject()
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Discard)
    enter(window.data_side.data.fields["noise"].box, f"0{mark}35")
    qtbot.waitUntil(lambda: document.source.recipe.noise == 0.35)


@pytest.mark.parametrize("text", ["1,200", "1.200", "3,5", "99999"])
def test_a_refused_number_exports_nothing(locale, window, document, enter, text):
    window.export_figure()
    dialog = window.findChild(FigureDialog)
    before = dialog.choices
    enter(dialog.dpi, text, None)
    assert not dialog.export_button.isEnabled()
    assert dialog.note.text() == dialog.dpi.fault_in(text) != ""
    enter(dialog.dpi, text)
    assert dialog.isVisible()
    assert dialog.choices == before
    assert dialog.export_button.isEnabled()
    dialog.reject()


def test_no_spin_box_reads_numbers_in_its_own_way(window, document, settle, enter):
    for algorithm in ("logistic", "lda", "knn"):
        document.change_settings({"algorithm": algorithm})
        for key in all_tabs():
            window.inspectors.open_tab(key)
    for box in window.findChildren(QAbstractSpinBox):
        assert isinstance(box, NumberBox) or isinstance(box.parent(), NumberField)
    said = []
    document.message.connect(said.append)
    tab = window.inspectors.open_tab("tune")
    settle()
    enter(tab.views["Largest"].box, "3,5")
    assert tab.options.largest is None
    assert "whole number" in said[0]
