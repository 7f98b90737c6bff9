"""Play, pause, step and scrub through the moments of a run."""

import math

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from gui.core import theme
from gui.widgets.controls import described, icon_button, row

# A short run is played slowly enough to follow, and a long one skips moments to end in good time.
_WHOLE_RUN_MS, _SLOWEST_MS, _FASTEST_MS = 9_000, 600, 50


class Transport(QWidget):
    """`moved` is sent when the user or the playback changes the moment."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(0)
        described(self.slider, "Iteration", "Scrub through the run. The arrow keys take one step.")
        self.rewind = icon_button("skip-backward", "Go to the start", lambda: self.go_to(0))
        self.back = icon_button("step-backward", "Step back", lambda: self.go_to(self.moment - 1))
        self.play = icon_button("play", "Play", lambda: self.set_playing(not self.is_playing))
        self.forward = icon_button(
            "step-forward", "Step forward", lambda: self.go_to(self.moment + 1)
        )
        self.finish = icon_button(
            "skip-forward", "Go to the end", lambda: self.go_to(self.slider.maximum())
        )
        buttons = self.rewind, self.back, self.play, self.forward, self.finish
        self.setLayout(row(*buttons, (self.slider, 1), spacing=0))
        self.back.setAutoRepeat(True)
        self.forward.setAutoRepeat(True)
        self._stride = 1
        self._timer = QTimer(self, interval=_SLOWEST_MS)
        self._timer.timeout.connect(self._advance)
        self.slider.actionTriggered.connect(lambda _: self.set_playing(False))
        self.slider.valueChanged.connect(lambda _: self.moved.emit())

    @property
    def moment(self) -> int:
        return self.slider.value()

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def set_run(self, last: int, moment: int) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(last)
            self.slider.setPageStep(max(1, last // 10))
            self.slider.setValue(moment)
        each = _WHOLE_RUN_MS / max(last, 1)
        self._stride = math.ceil(_FASTEST_MS / each)
        self._timer.setInterval(min(round(each * self._stride), _SLOWEST_MS))

    def set_playing(self, playing: bool) -> None:
        """At the end, playing starts again from the beginning."""
        if playing and self.moment == self.slider.maximum():
            self.slider.setValue(0)
        if playing == self.is_playing:
            return
        (self._timer.start if playing else self._timer.stop)()
        described(self.play, "Pause" if playing else "Play")
        self.play.setIcon(theme.icon("pause" if playing else "play"))

    def go_to(self, moment: int) -> None:
        self.set_playing(False)
        self.slider.setValue(moment)

    def _advance(self) -> None:
        self.slider.setValue(self.moment + self._stride)
        if self.moment == self.slider.maximum():
            self.set_playing(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.set_playing(False)
