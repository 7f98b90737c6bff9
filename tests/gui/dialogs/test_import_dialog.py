"""The import dialog shows the guesses, and what the user chooses there is what gets read."""

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QListWidget, QTableView

from engine.files.tables.options import TableOptions
from engine.files.tables.reading import read_table
from gui.dialogs.import_table import ImportDialog
from gui.widgets.grid import LEFT, RIGHT

TABLE = "id,mass,legs,note,class\n1,1.5,2,p,a\n2,2.5,4,q,b\n3,3.5,2,r,a\n"


class User:
    def __init__(self, qtbot, worker, path):
        self.qtbot, self.worker, self.path = qtbot, worker, path

    def open(self, content=None, problem="", **options):
        if content is not None:
            self.path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.dialog = ImportDialog(self.path, TableOptions(**options), self.worker, None, problem)
        self.choices = self.dialog.choices
        self.qtbot.addWidget(self.dialog)
        self.dialog.open()
        return self.wait()

    def wait(self):
        self.qtbot.waitUntil(lambda: self.worker.is_idle)
        return self.dialog.status.text()

    def pick(self, box, value):
        box.setCurrentIndex(box.findData(value))
        box.activated.emit(box.currentIndex())
        return self.wait()

    def tick(self, row, state=Qt.CheckState.Checked):
        self.choices.features.item(row).setCheckState(state)
        return self.wait()

    def finish(self):
        self.qtbot.keyClick(self.dialog, Qt.Key.Key_Return)
        assert self.dialog.result() == QDialog.DialogCode.Accepted
        table = read_table(self.path, self.dialog.options())
        assert not table.needs_review
        return table.data


@pytest.fixture
def user(qtbot, worker, tmp_path):
    return User(qtbot, worker, tmp_path / "table.csv")


def test_the_guesses_are_shown_and_enter_takes_them(user):
    assert user.open(TABLE) == '2 features. Classes: "a", "b".'
    model = user.dialog.grid.model()
    roles = [model.headerData(n, Qt.Orientation.Horizontal).split("\n")[1] for n in range(5)]
    assert roles == ["(not used)", "(feature)", "(feature)", "(not used)", "(label)"]
    assert model.index(1, 1).data() == "2.5"
    sides = [model.index(0, n).data(Qt.ItemDataRole.TextAlignmentRole) for n in (1, 4)]
    assert sides == [RIGHT, LEFT]
    for kind in (QComboBox, QListWidget, QTableView):
        assert all(control.accessibleName() for control in user.dialog.findChildren(kind))
    assert user.finish().features == ("mass", "legs")


def test_label_and_features_can_be_changed(user):
    user.open(TABLE)
    user.tick(0)
    assert user.pick(user.choices.label, "legs") == '2 features. Classes: "2", "4".'
    data = user.finish()
    assert (data.features, data.label_name) == (("id", "mass"), "legs")


def test_nothing_can_be_imported_without_a_feature(user):
    user.open(TABLE)
    user.choices.none.click()
    assert user.wait() == "Choose at least one feature."
    user.qtbot.keyClick(user.dialog, Qt.Key.Key_Return)
    assert user.dialog.isVisible()
    user.tick(2)
    assert user.finish().features == ("legs",)


def test_the_encoding_and_then_the_decimal_mark_are_asked_for(user):
    said = user.open("x;class\n1,500;Adélie\n2,250;b\n".encode("cp1252"))
    assert "not UTF-8" in said
    assert "--" not in said
    assert "ambiguous" in user.pick(user.choices.encoding, "cp1252")
    assert not user.dialog.import_button.isEnabled()
    user.pick(user.choices.decimal, ",")
    data = user.finish()
    assert (data.points[0, 0], data.class_names[0]) == (1.5, "Adélie")


def test_a_row_of_numbers_can_be_the_header(user):
    user.open("400,500,9\n1.5,2.5,1\n2.5,3.5,2\n")
    assert not user.choices.header.isChecked()
    user.choices.header.click()
    user.wait()
    assert user.finish().features == ("400", "500")


def test_another_sheet_can_be_chosen(user):
    book = openpyxl.Workbook()
    data = book.create_sheet("Data")
    book.active.append(["Read me"])
    for row in (["x", "class"], [1.5, "a"]):
        data.append(row)
    book.save(user.path)
    user.open()
    assert not user.dialog.import_button.isEnabled()
    assert not user.choices.encoding.isVisible()
    user.pick(user.choices.sheet, "Data")
    assert user.finish().points.tolist() == [[1.5]]


@pytest.mark.parametrize("option", ["features", "categorical"])
def test_a_name_that_is_not_in_the_file_gives_way_to_a_guess(user, option):
    assert 'no column "weight"' in user.open(TABLE, **{option: ("weight",)})
    assert user.finish().features == ("mass", "legs")


def test_features_given_by_position_stay_ticked(user):
    user.open(TABLE, features=("3",))
    user.pick(user.choices.decimal, ".")
    assert user.choices.features.item(2).checkState() == Qt.CheckState.Checked


def test_a_problem_beyond_the_preview_is_shown_until_something_is_changed(user):
    assert user.open(TABLE, problem="Line 90,000 is wrong.") == "Line 90,000 is wrong."
    assert user.pick(user.choices.decimal, ".").startswith("2 features")


def test_rows_labelled_na_can_be_kept(user):
    assert user.open("x,region\n1.5,EU\n2.5,NA\n3.5,EU\n").endswith('Classes: "EU".')
    user.choices.keep_markers.click()
    assert user.wait().endswith('Classes: "EU", "NA".')
    assert user.finish().counts.tolist() == [2, 1]
