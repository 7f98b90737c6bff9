"""What is typed is what is meant, and what is shown is so."""

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QMessageBox

from engine.data.edits import delete_class, reorder_classes
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.files.models.json_file import load_model
from engine.insight.tab_choice import all_tabs
from engine.settings.settings import Settings
from gui.dialogs.figure import FigureDialog
from gui.state.work import Provenance
from gui.widgets.number import NumberBox, NumberField
from gui.widgets.text import percent
from tests.gui.test_files import FIXTURES, User


@pytest.fixture(params=["en_US", "de_DE"])
def locale(request):
    before = QLocale()
    QLocale.setDefault(QLocale(request.param))
    yield
    QLocale.setDefault(before)


@pytest.fixture
def document(window, settle):
    document, recipe = window.workspace.document, Recipe("blobs", 60, 0.9, 3)
    document.load("Open", generate(recipe), Settings(), source=Provenance(recipe))
    settle()
    return document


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
    k, tab = document.settings.value("k"), window.inspectors.open_tab("k")
    settle()
    enter(tab.k, "3,5")
    assert document.settings.value("k") == k
    assert "whole number" in said[0]


@pytest.mark.parametrize("index", range(3))
def test_an_exported_curve_has_its_own_classs_equations(window, document, settle, index):
    tab = window.inspectors.open_tab("equation")
    tab.configure(of_class=index)
    settle()
    (chart,), names = tab.charts(), list(document.data.class_names)
    own = names.pop(index)
    assert chart.y_label.startswith(f"P({own})")
    sides = [line.partition(" = ")[0] for line in chart.caption.split("; ")]
    assert [side.replace(" ", "") for side in sides] == [f"log(P({own})/P({n}))" for n in names]
    tab.configure(step=1)
    settle()
    assert (chart.title, "step 1 of" in tab.charts()[0].title) == ("", True)


def test_scores_say_whose_they_are_during_playback(window, document, settle, qtbot):
    score, tab = window.model_side.score, window.inspectors.open_tab("training")
    tab.configure(step=0)
    settle()
    qtbot.waitUntil(score.values["step"].isVisible)
    assert score.values["step"].text() == percent(1 / 3) != score.values["training"].text()
    assert "final" in score.matrix.heading
    window.present(True)
    assert f"{percent(1 / 3)} right in training at this step" in window.status.summary.text()
    window.present(False)
    tab.configure(step="end")
    qtbot.waitUntil(score.values["step"].isHidden)
    assert "final" not in score.matrix.heading


def test_the_keyboard_cursor_comes_only_when_asked_for(window, document, settle, qtbot):
    overlays, canvas = window.workspace.overlays, window.canvas
    window.lessons_menu.actions()[0].trigger()
    settle()
    window.lessons_menu.player.leave()
    assert overlays.hover is None
    window.inspectors.setFocus()
    window.present(True)
    window.present(False)
    assert overlays.hover is None
    window.inspectors.tabBar().setFocus()
    while not canvas.hasFocus():
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Backtab)
    assert overlays.hover is not None
    pixel = canvas.mapping.pixel(*overlays.hover)
    qtbot.keyClick(canvas, Qt.Key.Key_Left, Qt.KeyboardModifier.ControlModifier)
    assert overlays.hover == pytest.approx(canvas.mapping.position(pixel))
    window.model_side.model.controls["l2"].setFocus()
    assert overlays.hover is None


def test_an_opened_model_follows_its_class_list(window, qtbot, monkeypatch, tmp_path):
    user, panel = User(window, qtbot, monkeypatch), window.data_side.classes
    user.do("open", FIXTURES / "model-1-linear.json")
    document, data = user.document, user.document.data
    qtbot.waitUntil(lambda: not panel.commands["Add Class"].isEnabled())
    assert not panel.commands["Delete Class"].isEnabled()
    assert not panel.commands["Move Class Down"].isEnabled()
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
