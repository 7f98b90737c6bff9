"""Waiting that ends on a state, however fast or slow the machine is."""

import time
from functools import partialmethod

from PySide6.QtWidgets import QApplication
from pytestqt.qtbot import QtBot

# Only a guard against a hang: a busy machine is many times slower.
PATIENCE_SECONDS = 180
# A change of size climbs one level of widgets in each turn of the event loop.
_TURNS = 20


def lay_out():
    """Let every change of size take effect. How many turns fit in `qtbot.wait` is chance."""
    for _ in range(_TURNS):
        QApplication.processEvents()


class PatientBot(QtBot):
    waitUntil = partialmethod(QtBot.waitUntil, timeout=1000 * PATIENCE_SECONDS)
    waitSignal = partialmethod(QtBot.waitSignal, timeout=1000 * PATIENCE_SECONDS)
    waitActive = partialmethod(QtBot.waitActive, timeout=1000 * PATIENCE_SECONDS)

    def settle(self, is_settled):
        """Wait for a state that lasts, and that still holds once the window is laid out."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            if is_settled():
                lay_out()
                if is_settled():
                    return
            assert time.monotonic() < deadline, "the window never settled"
            self.wait(1)
