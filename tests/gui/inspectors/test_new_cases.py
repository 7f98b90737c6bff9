"""New cases, the points' columns and predictions, and the typed probe, in the real window."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from engine.charts.export import export_figure
from engine.cli.arguments import parse
from engine.cli.predict import run_predict
from engine.data.blanks import FILL
from engine.data.columns import ChangeColumns
from engine.data.dataset import make_dataset
from engine.data.edits import RenameColumns, SetClasses
from engine.data.styles import styled
from engine.files.models import export_model
from engine.settings.settings import Settings
from tests.gui.files.test_files import User, drop

NEW = """id,port,size,age,fate,remark
007,east,1.50,20,lost,=1+1
008,west,9,60,lost,"a, b"
009,west,8,,saved,
010,moon,2,30,saved,
011,north,9,55,Saved,-4
"""


@pytest.fixture
def user(window, qtbot, monkeypatch, tmp_path):
    """Has opened a table in which the large are saved."""
    user, random = User(window, qtbot, monkeypatch), np.random.default_rng(0)
    lines = [
        f"{size:.2f},{random.choice(['east', 'north', 'west'])},{random.integers(15, 70)},"
        + ("saved" if size + random.normal() > 5 else "lost")
        for size in random.uniform(0, 10, 80)
    ]
    (tmp_path / "old.csv").write_text("\n".join(["size,port,age,fate", *lines]))
    (tmp_path / "new.csv").write_text(NEW)
    user.do("open", tmp_path / "old.csv")
    return user


@pytest.fixture
def answered(window, qtbot, settle):
    def wait():
        settle()
        qtbot.waitUntil(lambda: window.workspace.cases.is_settled)
        return window.workspace.cases.answers

    return wait


@pytest.fixture
def page(user, window, answered, tmp_path):
    user.do("open_cases", tmp_path / "new.csv")
    answered()
    return window.inspectors.inspector.cases


def shown(model, column):
    return [model.index(row, column).data() for row in range(model.rowCount())]


def test_cases_are_listed_scored_and_drawn_and_never_join_the_points(user, window, page, tmp_path):
    assert page.isVisible()
    assert (len(user.document.data), user.document.history.count()) == (80, 1)
    assert page.model.headings[:6] == [
        "predicted fate",
        "note",
        "P(lost)",
        "P(saved)",
        "fate",
        "id",
    ]
    assert shown(page.model, 0) == ["lost", "saved", "no answer", "no answer", "saved"]
    assert 'no number for "age"' in page.model.text(2, 1)
    assert '"moon" for "port"' in page.model.text(3, 1)
    assert "2 cannot be classified: line 4" in page.summary.text()
    assert "Accuracy 66.7%: 2 of 3" in page.summary.text()
    frames = {
        layer.label: layer for layer in window.canvas.chart.layers if getattr(layer, "label", "")
    }
    place = window.workspace.scheduler.outcome.plane.positions(np.array([[9.0, 0, 1, 60]]))
    assert np.allclose([frames["new case, wrong"].x, frames["new case, wrong"].y], place)
    assert len(frames["new case"].x) == 2
    page.next_button.click()
    assert window.workspace.cases.chosen.tolist() == [1]
    user.do("copy")
    header, line = QGuiApplication.clipboard().text().splitlines()
    assert header.startswith("id\tport")
    assert line.startswith("008\twest\t9\t60\tlost\ta, b\tsaved\t0.0")
    page.view.setFocus()
    user.qtbot.keyClick(page.view, "a", Qt.KeyboardModifier.ControlModifier)
    assert (len(window.workspace.cases.chosen), len(user.document.selection)) == (5, 0)
    export_figure(window.canvas.figure()(), tmp_path / "figure.png")
    assert "new case" in [key.label for key in window.canvas.figure()()[0].legend]
    page.clear_button.click()
    assert page.model.rowCount() == 0
    assert "new case" not in [key.label for key in window.canvas.chart.legend]


def test_the_window_and_the_command_line_save_the_same(user, window, page, answered, tmp_path):
    page.fill_button.click()
    model = answered().model
    assert not page.fill_button.isVisible()
    assert page.model.text(3, 1) == 'Filled in: port for "moon"'
    user.do("save_cases", tmp_path / "window.csv")
    with (tmp_path / "window.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[5:] == ["remark", "predicted fate", "P(lost)", "P(saved)"]
    assert rows[0][:7] == ["007", "east", "1.50", "20", "lost", "'=1+1", "lost"]
    assert [row[5] for row in rows[1:]] == ["a, b", "", "", "-4"]
    age = np.median(user.document.data.points[:, 3])
    assert float(rows[2][-1]) == pytest.approx(model.predict(np.array([[8, 0, 1, age]]))[1][0, 1])
    export_model(model, tmp_path / "model.json")
    files = [str(tmp_path / name) for name in ("model.json", "new.csv", "line.csv")]
    run_predict(parse(["predict", *files[:2], "--keep-columns", "--output", files[2]]), None)
    assert (tmp_path / "line.csv").read_bytes() == (tmp_path / "window.csv").read_bytes()
    user.do("save_cases", tmp_path / "new.csv")
    assert "file being read" in user.warning()
    assert (tmp_path / "new.csv").read_text() == NEW


def test_cases_follow_refits_columns_and_new_names(user, page, answered):
    document = user.document
    document.change_settings({"algorithm": "lda"})
    assert set(shown(page.model, 0)) == {""}
    assert answered().model.settings.algorithm == "lda"
    document.edit(ChangeColumns(used={"age": False, "port": False}), "Untick")
    assert answered().rows.usable.all()
    document.edit(RenameColumns(("mass",), "end"), "Rename")
    first, second = document.data.classes
    document.edit(SetClasses((replace(first, name="gone"), second)), "Rename")
    assert answered().wrong.tolist() == [False, True, False, True, False]
    assert page.model.text(0, 0) == "gone"
    document.load("Open", make_dataset([0, 1], [0, 1], styled("ab"), ["other"]), Settings())
    assert answered() is None
    assert 'no column "other"' in page.summary.text()
    document.history.undo()
    assert answered().rows.usable.all()


def test_an_opened_model_takes_pasted_cases_and_a_typed_probe(
    user, window, page, answered, qtbot, settle, tmp_path
):
    export_model(answered().model, tmp_path / "model.json")
    user.do("open", tmp_path / "model.json")
    QGuiApplication.clipboard().setText("9\twest\t40\n1\teast\t\n")
    user.do("paste")
    assert answered().predicted.tolist() == [1, -1]
    assert (len(user.document.data), page.fill_button.isVisible()) == (0, False)
    why = window.inspectors.open_tab("why")
    settle()
    why.form.fields[0].selectAll()
    qtbot.keyClicks(why.form.fields[0], "0.5\r")
    settle()
    assert why.verdict.text().startswith("lost")


def test_a_table_dropped_on_the_list_is_new_cases(user, window, page, qtbot, tmp_path):
    drop(tmp_path / "old.csv", page, QPointF(9, 9))
    qtbot.waitUntil(lambda: "Accuracy" in page.summary.text() and page.model.rowCount() == 80)
    assert f"{window.workspace.scheduler.outcome.accuracy():.1%}" in page.summary.text()
    assert user.document.history.count() == 1


def test_a_lesson_neither_shows_nor_loses_the_cases(user, window, page, answered):
    user.document.set_aside()
    user.document.load("Lesson", make_dataset([0, 1], [0, 1], styled("ab"), ["size"]), Settings())
    assert answered() is None
    user.document.resume()
    assert len(answered().predicted) == 5


@pytest.mark.parametrize("algorithm", ["logistic", "knn"])
def test_the_probe_takes_every_value_on_any_plane(user, window, settle, qtbot, algorithm):
    user.document.change_settings({"algorithm": algorithm})
    why = window.inspectors.open_tab("why")
    settle()
    size, port, age = why.form.fields
    assert port.placeholderText().startswith("≈")
    for field, text in ((size, "4.9\r"), (port, "w"), (age, "33\r"), (age, "old\r")):
        getattr(field, "selectAll", str)()
        qtbot.keyClicks(field, text)
    for plane in ("fisher", "pca", "columns"):
        user.document.change_settings({"plane": plane})
        settle()
        outcome, point = window.workspace.scheduler.outcome, np.array([[4.9, 0, 1, 33]])
        assert why.readings()["probability"] == outcome.model.predict(point).per_class.max()
        assert window.workspace.overlays.probe == tuple(outcome.plane.positions(point)[:, 0])
        assert (size.text(), port.currentText(), age.text()) == ("4.9", "west", "33")
    overlays = window.workspace.overlays
    overlays.annotation.handles[0].moved((7.0, overlays.probe[1]))
    assert overlays.typed.tolist() == [7, 0, 1, 33]


def test_points_are_shown_and_typed_as_columns(user, window, settle, qtbot):
    def keys(text):
        for key in text:
            qtbot.keyClick(QApplication.focusWidget(), {"\n": Qt.Key.Key_Return}.get(key, key))
            QApplication.processEvents()

    table, document = window.inspectors.open_tab("points").points, user.document
    model, said = table.model, []
    document.message.connect(said.append)
    assert model.names == ("fate", "size", "port", "age")
    assert not model.setData(model.index(0, 3), "")
    assert "needs a value" in said[0]
    document.apply_remedy(FILL)
    table.add_button.click()
    keys("2.5\nnorth\n\n")
    np.testing.assert_array_equal(document.data.points[80:], [[2.5, 1, 0, np.nan]])
    assert [model.index(80, column).data() for column in (1, 2, 3)] == ["2.5", "north", ""]
    table.view.setCurrentIndex(model.index(80, 2))
    table.view.edit(model.index(80, 2))
    keys("west\n")
    assert document.data.points[80, 1:3].tolist() == [0, 1]
    model.rename(2, "harbour")
    assert document.data.features == ("size", "harbour=north", "harbour=west", "age")
    document.select(np.array([80]))
    user.do("copy")
    user.do("paste")
    np.testing.assert_array_equal(document.data.points[81], document.data.points[80])


def test_predictions_are_beside_the_class_and_never_stale(user, window, settle):
    table, document = window.inspectors.open_tab("points").points, user.document
    for change in ({"age": False}, {"age": True}):
        document.edit(ChangeColumns(used=change), "Columns")
        column, header = table.model.prediction_column, table.view.horizontalHeader()
        assert set(shown(table.model, column)) == {None}
        assert [*map(header.logicalIndex, range(column + 1))] == [0, column, *range(1, column)]
        settle()
    labels = window.workspace.scheduler.outcome.model.predict(document.data.points).labels
    assert shown(table.model, column)[:-1] == [document.data.class_names[i] for i in labels]
    wrong, role = np.flatnonzero(labels != document.data.labels), Qt.ItemDataRole.BackgroundRole
    assert [r for r in range(80) if table.model.index(r, column).data(role)] == wrong.tolist()
    table.mistake_button.click()
    assert document.selection.tolist() == [wrong[0]]
