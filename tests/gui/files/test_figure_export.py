"""Exporting and copying figures from the real window."""

import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSettings
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMessageBox

from engine.charts.chart import Chart, Guide
from engine.charts.export import PRESETS, FigureOptions
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.features.plane import Bounds
from engine.settings.settings import Settings
from gui.dialogs.figure import FigureChoices, FigureDialog, remembered_choices

SMALL = FigureOptions(4, 3, 60, shading_key=False)


def guide(x=1):
    return [Chart((Guide("x", x),), bounds=Bounds(0, 4, 0, 1))]


def load(window, names):
    labels = np.arange(30) % len(names)
    points = np.random.default_rng(0).normal(size=(30, 2)) + 3 * labels[:, None]
    window.workspace.document.load("Load", make_dataset(points, labels, styled(names)), Settings())


def shown(window, kind):
    return next((child for child in window.findChildren(kind) if child.isVisible()), None)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The file dialog answers "chosen" in this folder, with no extension."""
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "chosen"), ""))
    return tmp_path


@pytest.fixture
def finish(window, qtbot):
    return lambda: qtbot.waitUntil(lambda: not window.workspace.worker.chores)


@pytest.fixture
def dialog(worker, qtbot):
    dialog = FigureDialog(guide, worker)
    qtbot.addWidget(dialog)
    return dialog


def test_an_export_right_after_a_change_shows_the_new_model(window, settle, finish, folder):
    load(window, ["old", "older"])
    settle()
    load(window, ["x<y & z", "$a_$", "_a"])
    window.workspace.document.change_settings({"strategy": "ovr"})
    assert window.property("busy")
    window.commands["export_figure"].trigger()
    dialog = shown(window, FigureDialog)
    dialog.format.setCurrentText("SVG drawing")
    dialog.export_button.click()
    finish()
    words = set(ElementTree.parse(folder / "chosen.svg").getroot().itertext())
    assert {"x<y & z", "$a_$", "_a", "contested: several say yes"} <= words
    assert "old" not in words
    assert remembered_choices() == FigureChoices(suffix=".svg")


def test_one_keystroke_copies_the_figure(window, settle, finish, qtbot):
    FigureChoices(SMALL).remember()
    load(window, ["a", "b"])
    settle()
    QGuiApplication.clipboard().clear()
    qtbot.keySequence(window.canvas, "Ctrl+Shift+C")
    finish()
    image = QGuiApplication.clipboard().image()
    assert 150 < image.width() <= SMALL.pixels[0]
    row = [image.pixelColor(x, image.height() // 2) for x in range(image.width())]
    assert sum(colour.blue() > colour.red() + 20 for colour in row) > 30
    assert sum(colour.red() > colour.blue() + 20 for colour in row) > 30


def test_data_that_arrives_under_the_dialog_stops_a_stale_export(window, finish, folder):
    window.figures.export(guide)
    load(window, ["a", "b"])
    shown(window, FigureDialog).accept()
    finish()
    assert "The data changed" in shown(window, QMessageBox).text()
    assert list(folder.iterdir()) == []


def test_a_bad_path_is_refused_before_any_work(window, folder):
    (folder / "chosen.gif").mkdir()
    window.figures.export_animation(lambda: [guide()])
    assert "it is a folder" in shown(window, QMessageBox).text()
    assert not window.workspace.worker.chores


def test_a_cancelled_export_writes_nothing(window, finish, folder):
    def endless():
        while True:
            checkpoint()

    window.figures.export(endless)
    shown(window, FigureDialog).accept()
    (job,) = window.workspace.worker.chores
    job.cancel()
    finish()
    assert list(folder.iterdir()) == []
    assert shown(window, QMessageBox) is None


def test_an_animation_is_made_on_the_worker(window, finish, folder):
    threads = set()

    def frames():
        for x in (1, 2, 3):
            threads.add(threading.current_thread())
            yield guide(x)

    FigureChoices(SMALL).remember()
    window.figures.export_animation(frames)
    finish()
    with Image.open(folder / "chosen.gif") as gif:
        assert gif.n_frames == 3
    assert threading.main_thread() not in threads


def test_the_preview_follows_the_choices(dialog, qtbot):
    dialog.show()
    dialog.preset.setCurrentText("Slide, 16:9")
    dialog.transparent.setChecked(True)
    qtbot.waitUntil(lambda: dialog.preview.is_current)
    image = dialog.preview.image
    assert image.width() / image.height() == pytest.approx(16 / 9, rel=0.01)
    assert image.pixelColor(0, 0).alpha() == 0
    assert dialog.note.text() == "1,920 × 1,080 pixels."


def test_units_restate_the_size_and_pixels_are_exact(dialog):
    dialog.preset.setCurrentText("Paper column")
    dialog.unit.setCurrentText("cm")
    assert dialog.sides["width"].value() == 8.89
    assert dialog.choices.options == PRESETS["Paper column"]
    dialog.unit.setCurrentText("px")
    dialog.sides["width"].setValue(1001)
    assert dialog.choices.options.pixels == (1001, 1800)
    assert dialog.preset.currentIndex() == -1


def test_too_many_pixels_block_only_a_png(dialog):
    dialog.dpi.setValue(2400)
    assert "the limit is" in dialog.note.text()
    assert not dialog.export_button.isEnabled()
    dialog.format.setCurrentText("PDF document")
    assert dialog.export_button.isEnabled()


def test_a_refusal_is_shown_in_place_of_the_preview(worker, qtbot):
    def refuse():
        raise InputError("No <b>model</b> yet.")

    dialog = FigureDialog(refuse, worker)
    qtbot.addWidget(dialog)
    qtbot.waitUntil(lambda: dialog.note.text() == "No <b>model</b> yet.")
    assert not dialog.export_button.isEnabled()


def test_only_accepted_choices_are_remembered(dialog):
    dialog.text_size.setValue(20)
    dialog.reject()
    assert remembered_choices() == FigureChoices()
    dialog.accept()
    assert remembered_choices().options.text_size == 20


@pytest.mark.parametrize("stored", ["{", '{"options": {"dpi": -1}}', '{"suffix": ".exe"}', 7])
def test_damaged_settings_give_the_defaults(stored):
    QSettings().setValue("figure/choices", stored)
    assert remembered_choices() == FigureChoices()
