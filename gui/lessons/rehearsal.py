"""For checking a lesson: the readings of the tabs that only a window can fill."""

from collections.abc import Mapping

from PySide6.QtCore import QEventLoop, QTimer

from engine.lessons.lesson import Lesson, LessonStep
from engine.lessons.work import StepState
from gui.lessons.arranger import Arranger


def window_readings(
    arranger: Arranger, lesson: Lesson, step: LessonStep, state: StepState
) -> Mapping[str, float]:
    """With its first argument given, this is what `lesson_faults` takes. It blocks."""
    arranger.begin(lesson)
    arranger.show(state, step.scope)
    loop, timer = QEventLoop(), QTimer(interval=5)
    timer.timeout.connect(lambda: loop.quit() if arranger.is_at_rest else None)
    timer.start()
    loop.exec()
    timer.stop()
    return arranger.situation(step).readings
