"""The status bar: what is under the mouse, progress, and the size of the work."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar

from engine.charts.chart import Scene
from engine.charts.digits import number
from engine.core.wording import counted
from engine.features.plane import Position
from engine.insight.sheet import chance, figure
from engine.model.rules import Ambiguity
from gui.core.worker import Channel
from gui.panels.sides import ModelSide
from gui.state.workspace import Workspace
from gui.widgets.controls import holder, row
from gui.widgets.pace import PacedAfterFrame
from gui.widgets.text import ElidedLabel

if TYPE_CHECKING:
    from gui.panels.strips import NoticeStrip, ScoreStrip

_LIKELIEST_SHOWN = 4


def _answer_at(scene: Scene, at: Position, resolution: tuple[float, float]) -> str:
    plane, model = scene.plane, scene.model
    axes = zip((plane.x_label, plane.y_label), plane.bands, at, resolution, strict=True)
    place = [
        f"{name} = {bands.names[bands.at(np.array([value]))[0]] if bands else number(value, step)}"
        for name, bands, value, step in axes
    ]
    text = ", ".join(place[: 1 if plane.is_line else 2])
    if model is None or not scene.display.shows_model:
        return text
    answer = model.predict(plane.point_at(at))
    shares, ambiguity = answer.per_class[0], Ambiguity(int(answer.ambiguity[0]))
    likeliest = model.present[np.argsort(-shares[model.present], kind="stable")][:_LIKELIEST_SHOWN]
    write, what = (chance, "") if model.has_probabilities else (figure, "scores: ")
    odds = what + "  ·  ".join(f"{model.classes[i].name} {write(shares[i])}" for i in likeliest)
    doubt = f", {ambiguity.name.lower()}" if ambiguity else ""
    return f"{text}  →  class {model.classes[answer.labels[0]].name}{doubt}    ({odds})"


class StatusBar(QStatusBar):
    """`advice` is shown while the mouse is not over the canvas."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.advice = workspace, ""
        self._channel = Channel(workspace.worker, self)
        self.reading, self.summary = ElidedLabel(), ElidedLabel(Qt.AlignmentFlag.AlignRight)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumSize(140, 10)
        self.cancel = QPushButton("Cancel", flat=True)
        self.cancel.setFixedHeight(self.reading.sizeHint().height())
        self.cancel.clicked.connect(self._cancel)
        self.reading.setAccessibleName("Under the cursor")
        self.summary.setAccessibleName("Status")
        self.progress.setAccessibleName("Progress")
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 8, 0)
        self._left = row((self.reading, 1))
        self.addWidget(holder(self._left), 1)
        self.addPermanentWidget(self.summary)
        self.addPermanentWidget(self.progress)
        self.addPermanentWidget(self.cancel)
        self._reading = PacedAfterFrame(self, self.read, 40)
        self._summing = PacedAfterFrame(self, self._sum_up, 150)
        workspace.overlays.hover_changed.connect(self._reading.ask)
        workspace.scheduler.frame_changed.connect(self._reading.ask)
        workspace.scheduler.busy_changed.connect(self._summing.ask)
        workspace.worker.chores_changed.connect(self._summing.ask)
        workspace.own_code.long_call_changed.connect(self._summing.ask)
        workspace.worker.job_started.connect(self._summing.ask)
        self._code_to_stop = ""
        self._job_seen: object = None
        self._strips: tuple[NoticeStrip, ScoreStrip] | None = None
        self._stands_in = False
        self._sum_up()

    def read(self) -> None:
        at, frame = self._workspace.overlays.hover, self._workspace.scheduler.frame
        is_withheld = "regions" in self._workspace.document.scope.withheld
        if at is None or frame.picture is None or is_withheld:
            self._channel.cancel()
            self.reading.setText(self.advice)
            return
        viewport = frame.picture.target.viewport
        pixel = viewport.bounds.width / viewport.width, viewport.bounds.height / viewport.height
        work = partial(_answer_at, frame.scene, at, (pixel[0] * 3, pixel[1] * 3))
        self._channel.request(work, self.reading.setText, interrupt=False)

    def stand_in_for(self, side: ModelSide, on: bool) -> None:
        """Show that panel's notices and accuracies, in room that a notice does not change."""
        on = on and "score" not in self._workspace.document.scope.withheld
        if on == self._stands_in:
            return
        self._stands_in = on
        if self._strips is None:
            from gui.panels.strips import NoticeStrip, ScoreStrip

            self._strips = NoticeStrip(side.notices, self.reading), ScoreStrip(side.score)
            self._left.addWidget(self._strips[0], 1)
            # The bar keeps room for its own children even while they are hidden.
            self.addPermanentWidget(holder(row(self._strips[1])))
        self._strips[0].set_wanted(on)
        self._strips[1].setVisible(on)
        self._sum_up()

    def _cancel(self) -> None:
        if self._code_to_stop:
            self._workspace.own_code.stop(self._code_to_stop)
            return
        worker = self._workspace.worker
        for job in worker.chores:
            job.cancel()
        for job in () if worker.chores else worker.repeating:
            job.stop_rounds()

    def _sum_up(self) -> None:
        scheduler, worker = self._workspace.scheduler, self._workspace.worker
        chores, repeating = worker.chores, worker.repeating
        job = next(iter(chores), scheduler.job if scheduler.busy else None)
        job = job or next(iter(repeating), None)
        # Work that is over by the next look needs no progress bar.
        is_slow, self._job_seen = job is not None and job is self._job_seen, job
        is_drawing = is_slow and not chores and job not in repeating
        call, drawn = self._workspace.own_code.long_call, self._workspace.document.settings.code
        self._code_to_stop = call.code if call else drawn if is_drawing else ""
        self.progress.setVisible(is_slow or call is not None)
        self.cancel.setVisible(
            bool(self._code_to_stop or (is_slow and (chores or job in repeating)))
        )
        self.cancel.setText("Stop" if self._code_to_stop else "Cancel")
        if not worker.is_idle:
            self._summing.ask()
        if call is not None:
            self._say(f"Running {call.what}…")
            self.progress.setMaximum(0)
            return
        if job is not None and is_slow:
            self._say(f"{chores.get(job) or job.stage or 'Working'}…")
            self.progress.setMaximum(0 if job.fraction is None else 100)
            self.progress.setValue(round((job.fraction or 0) * 100))
            return
        count, fit = len(self._workspace.document.data), scheduler.outcome.fit
        text = counted(count, "point")
        if self._stands_in:
            text = ""
        elif fit is not None:
            milliseconds = max(1, round(fit.seconds * 1e3))
            took = f"{fit.seconds:.1f} s" if fit.seconds >= 1 else f"{milliseconds} ms"
            text += f"  ·  fitted in {took}"
        self._say(text)

    def _say(self, text: str) -> None:
        self.summary.setText(text)
        # In coarse steps, since each change of width lays the window out again.
        needed = self.fontMetrics().horizontalAdvance(text) // 100 * 100 + 100 * bool(text)
        self.summary.set_width(min(needed, self.width() * 2 // 3))
