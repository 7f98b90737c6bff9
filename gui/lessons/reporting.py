"""Makes a report on the worker. A hidden window shows each step again, for its figures."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer

from engine.charts.chart import Dots, Key
from engine.core.errors import InputError
from engine.core.jobs import awaited
from engine.insight.tab_choice import all_tabs
from engine.lessons.lesson import Lesson, LessonStep
from engine.lessons.report import Pictures, export_report
from engine.lessons.work import StepResult, StepState
from engine.lessons.work_file import LessonWork
from gui.core.worker import Failed, Worker
from gui.inspectors.chart_menu import finished_charts
from gui.lessons.hidden_window import HiddenWindow
from gui.widgets.formula import latex_to_svg

_LOOK_EVERY_MS = 20


class _StepFigures(HiddenWindow):
    def __init__(self, lesson: Lesson, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._wanted: Future[Callable[[], Pictures]] = Future()
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(partial(self._attempt, self._look))
        self.workspace.worker.crashed.connect(worker.crashed)
        self.arranger.begin(lesson)

    def pictures_of(self, step: LessonStep, result: StepResult, state: StepState) -> Pictures:
        """On the worker. It waits for the GUI thread, and can be cancelled meanwhile."""

        def show() -> None:
            self.arranger.show(state.played_out(), step.scope_for(result))
            self._timer.start()

        self._wanted = Future()
        self._worker.post(partial(self._attempt, show))
        return awaited(self._wanted)()

    def _attempt(self, action: Callable[[], None]) -> None:
        """A fault must end the export, which would otherwise wait for ever."""
        try:
            action()
        except Exception as error:
            self._timer.stop()
            self._wanted.set_exception(error)

    def _look(self) -> None:
        if not self.arranger.is_at_rest:
            return
        self._timer.stop()
        figure, probe, key = self.canvas.figure(), self.workspace.overlays.probe, self.area.open_key
        shown = Pictures((), self.workspace.scheduler.outcome.settings_in_use.title)
        with suppress(InputError):
            charts = finished_charts(self.area.inspector)
            shown = shown._replace(tab=all_tabs()[key].title, charts=charts)

        def pictures() -> Pictures:
            (chart,) = figure()
            if probe is not None:
                pin = Dots(
                    np.array(probe[:1]), np.array(probe[1:]), "accent", radius=7, hollow=True
                )
                keys = (*chart.keys, Key("probe", "accent", "circle", hollow=True))
                chart = replace(chart, layers=(*chart.layers, pin), keys=keys)
            return shown._replace(canvas=[chart])

        self._wanted.set_result(pictures)


def write_report(
    work: LessonWork, path: Path, worker: Worker, done: Callable[[], object], failed: Failed
) -> None:
    figures = _StepFigures(work.lesson, worker)

    def ended(error: Exception | None) -> None:
        figures.dispose()
        done() if error is None else failed(error)

    write = partial(export_report, work, path, figures.pictures_of, latex_to_svg)
    worker.closing.connect(figures.workspace.worker.close)
    worker.export(path.name, write, ended, ended)
