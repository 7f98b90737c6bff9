"""Panels let the canvas's frame go first, and are never left behind."""

import pytest
from PySide6.QtWidgets import QWidget

from gui.widgets.pace import PacedAfterFrame


@pytest.mark.parametrize(("busy", "timeouts"), [(False, 1), (True, 2)])
def test_a_busy_window_holds_the_action_back_once_each_time(qtbot, busy, timeouts):
    window, seen = QWidget(), []
    qtbot.addWidget(window)
    window.setProperty("busy", busy)
    paced = PacedAfterFrame(QWidget(window), lambda: seen.append("action"), 3)
    paced.timeout.connect(lambda: seen.append("timeout"))
    for _ in range(2):
        seen.clear()
        paced.ask()
        assert paced.interval() == 3
        qtbot.waitUntil(lambda: "action" in seen)
        assert (seen.count("timeout"), seen.count("action")) == (timeouts, 1)
