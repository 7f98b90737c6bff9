"""Training, cross-validated and test accuracy, and the confusion matrix."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from engine.core.wording import percent
from engine.insight.bars import short
from engine.pipeline.evaluation import (
    NO_FOLDS,
    CrossValidation,
    accuracy,
    baseline,
    confusion,
    cross_validation_or_reason,
)
from gui.core.worker import Channel
from gui.state.workspace import Workspace
from gui.widgets.confusion import ConfusionView
from gui.widgets.pace import Paced, PacedAfterFrame
from gui.widgets.text import ElidedLabel, bold_font, label, tip

_ROWS = {
    "step": ("Training, as drawn", "The training accuracy of the model that the canvas shows."),
    "training": ("Training accuracy", "The share of the training points that get their own class."),
    "cv": ("Cross-validated", "The same for points left out of training, one fold at a time."),
    "test": ("Test accuracy", "The same for the hollow points, which the model never saw."),
    "baseline": ("Commonest class", "The accuracy of always answering the commonest class."),
}
_FINAL = {"training": "Training, final", "cv": "Cross-validated, final", "test": "Test, final"}
_PENDING = "…"


class ScorePanel(QWidget):
    """Clicking a cell of `matrix`, which the window places, selects its points."""

    shown = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document, self._scheduler = workspace.document, workspace.scheduler
        self._channel = Channel(workspace.worker, self)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(1, 1)
        self._names = {name: label(title) for name, (title, _) in _ROWS.items()}
        self.values = {name: ElidedLabel(Qt.AlignmentFlag.AlignRight) for name in _ROWS}
        for row, (name, (title, text)) in enumerate(_ROWS.items()):
            if name != "baseline":
                self.values[name].setFont(bold_font())
            self.values[name].setAccessibleName(title)
            for column, widget in enumerate((self._names[name], self.values[name])):
                widget.setToolTip(tip(text))
                grid.addWidget(widget, row, column)
        self._reason, self.why_not = "", label(wrap=True, faint=True)
        grid.addWidget(self.why_not, len(_ROWS), 0, 1, 2)
        self.matrix = ConfusionView()
        self.matrix.cell_chosen.connect(self._select)
        self._document.selection_changed.connect(partial(self.matrix.set_chosen, None))
        self._showing = PacedAfterFrame(self, self._show)
        self._scheduler.outcome_changed.connect(self._showing.ask)
        self._document.changed.connect(self._showing.ask)
        self._step: float | None = None
        self._scheduler.frame_changed.connect(self._follow_playback)
        # Cross-validation waits for a pause in the clicking, or a longer while in a drag.
        self._validating = Paced(self, self._validate, 120)
        self._scheduler.outcome_changed.connect(self._outcome_changed)
        self._validated: object = None
        self._validated_text, self._is_mirrored = _PENDING, False
        self._show()

    def _outcome_changed(self) -> None:
        if not self._document.in_gesture:
            self._channel.cancel()
            self._validating.stop()
        self._validating.ask()

    def _follow_playback(self) -> None:
        frame = self._scheduler.frame
        if frame.outcome is not None and (step := frame.stand_in_accuracy()) != self._step:
            self._step = step
            self._showing.ask()

    def showEvent(self, event: QShowEvent) -> None:
        self._validating.start()

    def set_mirrored(self, is_mirrored: bool) -> None:
        """While its `accuracies` are shown elsewhere, it works them out even if it is hidden."""
        self._is_mirrored = is_mirrored
        self._showing.ask()
        self._validating.start()

    def accuracies(self) -> list[tuple[str, str]]:
        """The title and the text of each."""
        names = [name for name in _ROWS if name != "baseline" and not self.values[name].isHidden()]
        return [(self._names[name].text(), self.values[name].text()) for name in names]

    def _show(self) -> None:
        self._fill()
        self.shown.emit()

    def _fill(self) -> None:
        outcome, document = self._scheduler.outcome, self._document
        has_test = bool(outcome.is_test.any())
        is_replay = self._step is not None
        for name, is_shown in (
            ("step", is_replay),
            ("test", has_test),
            ("baseline", outcome.predicted is not None),
        ):
            self._names[name].setVisible(is_shown)
            self.values[name].setVisible(is_shown)
        for name, title in _FINAL.items():
            self._names[name].setText(title if is_replay else _ROWS[name][0])
        self.matrix.setVisible(outcome.predicted is not None)
        follows = self._scheduler.is_current or document.in_gesture
        self.matrix.setEnabled(follows)
        self.why_not.setText(self._reason)
        self.why_not.setVisible(bool(self._reason) and follows and self._validated is outcome.fit)
        if outcome.predicted is None or not follows:
            for value in self.values.values():
                value.setText("–" if follows and not outcome.awaits_classes else _PENDING)
            if not follows:
                self.matrix.show_matrix(self.matrix.matrix * 0, self.matrix.classes)
            return
        if self._step is not None:
            self.values["step"].setText(percent(self._step))
        is_validated = self._validated is outcome.fit or document.in_gesture
        self.values["cv"].setText(self._validated_text if is_validated else _PENDING)
        classes = outcome.data.classes
        bases = {"training": ~outcome.is_test} | ({"test": outcome.is_test} if has_test else {})
        for name, rows in bases.items():
            matrix = confusion(outcome.data.labels[rows], outcome.predicted[rows], len(classes))
            self.values[name].setText(percent(accuracy(matrix)))
        commonest = int(outcome.fit.training.counts.argmax()) if outcome.fit else 0
        self._names["baseline"].setText(f"Always “{short(classes[commonest].name)}”")
        self.values["baseline"].setText(percent(baseline(matrix, commonest)))
        heading = "final model" if is_replay else "predicted"
        self.matrix.show_matrix(matrix, classes, "test points, " * has_test + heading)
        self.matrix.setToolTip(f"The {'test' if has_test else 'training'} points")

    def _validate(self) -> None:
        fit = self._scheduler.outcome.fit
        if fit is None or fit is self._validated or not (self.isVisible() or self._is_mirrored):
            return

        def show(result: CrossValidation | Exception | str) -> None:
            text = "too few" if result == NO_FOLDS else "–"
            self._reason = result if isinstance(result, str) and result != NO_FOLDS else ""
            if isinstance(result, CrossValidation):
                text = percent(result.accuracy)
            self._validated, self._validated_text = fit, text
            self._showing.ask()

        self._channel.request(partial(cross_validation_or_reason, fit), show, show, interrupt=False)

    def _select(self, true: int, predicted: int) -> None:
        outcome = self._scheduler.outcome
        if self._scheduler.is_current and outcome.predicted is not None:
            counted = outcome.is_test if outcome.is_test.any() else ~outcome.is_test
            in_cell = counted & (outcome.data.labels == true) & (outcome.predicted == predicted)
            self._document.select(np.flatnonzero(in_cell))
            self.matrix.set_chosen((true, predicted))
