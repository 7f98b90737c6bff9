"""Copying rows to a spreadsheet and pasting them from one."""

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication

from engine.data.edits import Append, SetClasses
from engine.data.styles import styled
from gui.files.clipboard import copy_points, paste_points


@pytest.fixture
def paste(document, worker):
    def paste(text):
        QGuiApplication.clipboard().setText(text)
        paste_points(document, worker)

    return paste


@pytest.fixture
def drawn(document):
    document.edit(Append([[1, 2], [0.1, 4]], [0, 1]), "Add")
    document.history.clear()


def test_copy_takes_the_selection_or_else_everything(document, worker, drawn):
    document.edit(SetClasses(styled(["A", "=1+1"])), "Rename")
    copy_points(document, worker)
    assert QGuiApplication.clipboard().text() == "x\ty\tclass\n1.0\t2.0\tA\n0.1\t4.0\t'=1+1\n"
    document.select(np.array([1]))
    copy_points(document, worker)
    paste_points(document, worker)
    assert document.data.points[2:].tolist() == [[0.1, 4]]
    assert document.data.labels.tolist() == [0, 1, 1]


def test_paste_makes_classes_selects_and_reports_in_one_step(document, drawn, paste, messages):
    paste("5\t6\tB\n7\t?\tB\n8,5\t9\tnew\n")
    assert document.data.points[2:].tolist() == [[5, 6], [8.5, 9]]
    assert document.data.labels[2:].tolist() == [1, 2]
    assert document.selection.tolist() == [2, 3]
    assert messages[0].startswith("Pasted 2 points. Left out 1 row")
    document.history.undo()
    assert (len(document.data), document.data.class_names) == (2, ("A", "B"))


def test_rows_without_a_class_join_the_active_one(document, drawn, paste):
    document.choose_class(1)
    paste("5\t6")
    assert document.data.labels.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("text", "features", "classes"),
    [
        ("mass\theight\tkind\n1.5\t2\tcat\n3\t4\tdog\n", ("mass", "height"), ("cat", "dog")),
        ("p\tq\tr\tkind\n1.5\t2\t3\tcat\n", ("p", "q", "r"), ("cat",)),
        ("x\ty\tz\tclass\n1.5\t2\t3\tcat\n", ("x", "y", "z"), ("cat",)),
        ("p\tkind\n1.5\tcat\n", ("p",), ("cat",)),
        ("1\t2\n3\t4\n", ("x", "y"), ("A", "B")),
    ],
)
def test_an_empty_canvas_takes_the_pasted_columns(document, paste, text, features, classes):
    paste(text)
    assert (document.data.features, document.data.class_names) == (features, classes)
    assert document.history.count() == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "nothing to paste"),
        ("1,500\t2", "Choose the decimal mark. To choose, save"),
        ("1\t2\t3\t4\t5", "Paste 2 columns"),
        ("".join(f"1\t2\tc{n}\n" for n in [*range(29)] * 2), "at most 30 classes"),
    ],
    ids=["blank", "ambiguous", "too wide", "too many classes"],
)
def test_what_cannot_be_pasted_changes_nothing(document, drawn, paste, messages, text, cause):
    paste(text)
    assert [cause in message for message in messages] == [True]
    assert document.history.count() == 0


def test_long_work_is_left_to_the_worker_and_follows_edits(qtbot, document, worker, drawn, paste):
    paste("1.5\t2.5\tB\n" * 5000)
    assert list(worker.chores.values()) == ["Pasting"]
    document.edit(SetClasses(document.data.classes[::-1], (1, 0)), "Reorder")
    qtbot.waitUntil(lambda: worker.is_idle)
    assert document.data.counts.tolist() == [5001, 1]
    copy_points(document, worker)
    assert list(worker.chores.values()) == ["Copying"]
    qtbot.waitUntil(lambda: worker.is_idle)
    assert QGuiApplication.clipboard().text().count("\tB\n") == 5000


def test_a_new_text_class_makes_the_order_unknown_until_undone(document, drawn, paste, messages):
    paste("5\t6\tB\n")
    assert document.data.order_known
    paste("5\t6\tmedium\n")
    assert not document.data.order_known
    assert 'New classes: "medium"' in messages[-1]
    document.history.undo()
    assert document.data.order_known
