"""Plays steps out of sight, for what only a window can tell: some tabs' readings and charts."""

import time
from collections.abc import Mapping

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QWidget

from engine.lessons.lesson import Lesson, LessonStep
from engine.lessons.work import StepState
from engine.settings.settings import Settings
from gui.canvas.canvas import Canvas
from gui.inspectors.area import InspectorArea
from gui.lessons.arranger import Arranger
from gui.state.workspace import Workspace

_WIDTH, _HEIGHT = 720, 540


class HiddenWindow(QWidget):
    """A canvas and the inspectors, with a document and a worker of their own. Call `dispose`."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.workspace = Workspace(Settings(), self)
        self.canvas, self.area = Canvas(self.workspace), InspectorArea(self.workspace)
        self.arranger = Arranger(self.workspace, self.canvas, self.area)
        parts: tuple[QWidget, ...] = self.canvas, self.area
        for place, part in enumerate(parts):
            part.setParent(self)
            part.setGeometry(0, place * _HEIGHT, _WIDTH, _HEIGHT)
        self.resize(_WIDTH, 2 * _HEIGHT)
        self.show()

    def dispose(self) -> None:
        self.workspace.worker.close()
        self.hide()
        self.deleteLater()


def window_readings(
    arranger: Arranger, lesson: Lesson, step: LessonStep, state: StepState
) -> Mapping[str, float]:
    """With its first argument given, this is what `lesson_faults` takes. It blocks."""
    arranger.begin(lesson)
    arranger.show(state, step.scope)
    # Not Qt's own loop, in which Python would not stop for Ctrl+C.
    while True:
        time.sleep(0.004)
        QCoreApplication.processEvents()
        if arranger.is_at_rest:
            return arranger.situation(step).readings
