"""A seeded random user works through every action, tool, setting and inspector.

RANDOM_RUN_STEPS and RANDOM_RUN_SEED in the environment give a longer or another run.
"""

import gc
import os
import random
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QMessageBox,
    QWidget,
)

from engine.charts.chart import Chart
from engine.data.dataset import Dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.pipeline.training import Fit
from engine.regions.compute import Regions
from engine.settings.settings import Settings
from gui.canvas.tools import TOOLS
from gui.core import theme
from gui.plot.chart_view import ChartView
from gui.widgets.confusion import ConfusionView
from gui.widgets.number import NumberField

STEPS = int(os.environ.get("RANDOM_RUN_STEPS", "700"))
SEED = int(os.environ.get("RANDOM_RUN_SEED", "0"))
BUTTONS = [Qt.MouseButton.LeftButton] * 6 + [Qt.MouseButton.RightButton]
KEYS = [Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Escape]
MODIFIERS = [Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.AltModifier]
NAMES = ["x<y & z", "$a_$", "猫", "=1+1", "", "A", "a", "long " * 30]


class RandomUser:
    def __init__(self, window, folder):
        self.window, self.folder, self.dice = window, folder, random.Random()
        self.document = window.workspace.document
        self._untried = []

    def act(self, step):
        # What is on offer depends on timing, which must not change the dice of all later steps.
        self.dice.seed(f"{SEED} {step}")
        deeds = {
            self.use_tool: 6,
            self.run_command: 5,
            self.use_panel: 5,
            self.use_inspector: 5,
            self.open_tab: 2,
            self.press_key: 1,
            self.rename_class: 0.5,
            self.bring_data: 0.7,
            self.undo: 1,
        }
        self.dice.choices(list(deeds), list(deeds.values()))[0]()
        QTest.qWait(self.dice.choice([0, 0, 1, 1, 5, 20, 70]))
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()

    def drag_on(self, widget):
        button, size = self.dice.choice(BUTTONS), widget.size()
        path = [
            QPoint(self.dice.randrange(size.width() + 1), self.dice.randrange(size.height() + 1))
            for _ in range(self.dice.choice([1, 1, 1, 2, 5]))
        ]
        QTest.mouseMove(widget, path[0])
        QTest.mousePress(widget, button, pos=path[0])
        for place in path[1:]:
            QTest.mouseMove(widget, place)
            QTest.qWait(1)
        QTest.mouseRelease(widget, button, pos=path[-1])

    def use_tool(self):
        self.window.commands[f"tool_{self.dice.choice(['point', *TOOLS])}"].trigger()
        self.drag_on(self.window.canvas.viewport())

    def run_command(self):
        """Every command comes up once before any comes up again."""
        if not self._untried:
            commands = [a for name, a in self.window.commands.items() if name != "quit"]
            commands += self.window.data_side.classes.commands.values()
            self._untried = self.dice.sample(commands, len(commands))
        self._untried.pop().trigger()

    def use_panel(self):
        self.use_control(self.dice.choice([self.window.model_side] * 2 + [self.window.data_side]))

    def use_inspector(self):
        if self.window.inspectors.inspector is not None:
            self.use_control(self.window.inspectors.inspector)

    def use_control(self, within):
        uses = {
            NumberField: lambda field: field.box.stepBy(self.dice.randint(-3, 2)),
            QComboBox: lambda box: QTest.keyClick(box, self.dice.choice(KEYS[1:3])),
            QAbstractButton: lambda button: getattr(button, "menu", bool)() or button.click(),
            QAbstractSlider: lambda bar: QTest.keyClick(bar, self.dice.choice(KEYS[:3])),
            ChartView: lambda view: self.drag_on(view.viewport()),
            ConfusionView: self.drag_on,
            QAbstractItemView: lambda view: QTest.keyClick(view, self.dice.choice(KEYS[:3])),
        }
        choices = [
            (use, widget)
            for kind, use in uses.items()
            for widget in within.findChildren(kind)
            if widget.isVisible() and widget.isEnabled()
        ]
        if choices:
            use, widget = self.dice.choice(choices)
            use(widget)

    def open_tab(self):
        area = self.window.inspectors
        area.setCurrentIndex(self.dice.randrange(area.count()))
        area.set_folded(False)

    def press_key(self):
        QTest.keyClick(self.window.canvas, self.dice.choice(KEYS), self.dice.choice(MODIFIERS))

    def rename_class(self):
        if item := self.window.data_side.classes.list.currentItem():
            item.setText(0, self.dice.choice(NAMES))

    def bring_data(self):
        panel = self.window.data_side.data
        self.dice.choice(panel.generators.actions() + panel.samples.actions()).trigger()

    def undo(self):
        for _ in range(self.dice.randint(1, 3)):
            self.window.commands["undo"].trigger()

    def path_to_write(self, *_):
        name = self.dice.choice(["a", "b.json", "c.py", "d.onnx", "e.csv", "no/such/folder"])
        return str(self.folder / name), ""

    def path_to_open(self, *_):
        return str(self.dice.choice([self.folder / "missing", *sorted(self.folder.iterdir())])), ""


def census():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    kinds = (Dataset, Fit, Regions, Chart)
    counts = Counter(type(thing).__name__ for thing in gc.get_objects() if type(thing) in kinds)
    return counts + Counter(dialogs=sum(isinstance(w, QDialog) for w in QApplication.allWidgets()))


@pytest.fixture
def user(window, tmp_path, monkeypatch):
    user = RandomUser(window, tmp_path)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", user.path_to_write)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", user.path_to_open)
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Discard)
    yield user
    theme.choose_theme("system")


def test_a_random_run_raises_nothing_keeps_nothing_and_undoes_to_the_start(user, settle, qtbot):
    window, document, start = user.window, user.document, generate(Recipe("blobs", 60, 0.4, 3))
    document.load("Open", start, Settings())
    document.history.clear()
    settle()
    before = census()
    for step in range(STEPS):
        user.act(step)
    window.inspectors.set_folded(True)
    for job in window.workspace.worker.chores:
        job.cancel()
    qtbot.waitUntil(lambda: window.workspace.worker.is_idle)
    assert document.history.count() > 20
    document.history.setIndex(0)
    settle()
    assert document.settings == Settings()
    assert (document.data.classes, document.data.features) == (start.classes, start.features)
    for name in ("points", "labels", "tickets"):
        assert np.array_equal(getattr(document.data, name), getattr(start, name))
    document.history.clear()
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    # Each view may keep what it last showed, however long the run was.
    kept = census() - before
    views = len(window.findChildren(ChartView)) + len(window.inspectors.findChildren(QWidget)) // 50
    assert kept.pop("dialogs", 0) == 0
    assert max(kept.values(), default=0) <= 2 * views + 20, kept
