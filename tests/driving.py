"""Runs the real window from a script, off screen and with settings of its own."""

import os
import tempfile
import time
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.shell.application import configure
from gui.shell.window import MainWindow
from tests.isolation import private_environment


class Driver:
    """`stall` is the longest that the GUI thread went without running a timer, while waiting."""

    def __init__(self, window):
        self.window, self.canvas, self.stall = window, window.canvas, 0.0
        self.document, self.scheduler = window.workspace.document, window.workspace.scheduler

    def wait(self, done):
        loop, timer, last = (
            QEventLoop(),
            QTimer(timerType=Qt.TimerType.PreciseTimer),
            time.perf_counter(),
        )

        def tick():
            nonlocal last
            now = time.perf_counter()
            self.stall, last = max(self.stall, now - last), now
            if done():
                loop.quit()

        timer.timeout.connect(tick)
        timer.start(1)
        loop.exec()
        timer.stop()

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        self.wait(lambda: time.perf_counter() > end)

    def settle(self):
        """Until the exact regions are painted."""
        self.wait(lambda: not self.window.property("busy"))
        QApplication.processEvents()

    def rest(self):
        """Until the panels and the inspector have caught up too."""
        for _ in range(2):
            self.pause(0.2)
            self.wait(lambda: self.window.workspace.worker.is_idle)

    def load(self, data, settings, **more):
        self.document.load("Open", data, settings, **more)
        self.settle()

    def size_canvas(self, width, height):
        for _ in range(4):
            short = width - self.canvas.width(), height - self.canvas.height()
            if short == (0, 0):
                break
            self.window.resize(self.window.width() + short[0], self.window.height() + short[1])
            self.pause(0.02)
        self.settle()


@contextmanager
def driven_window():
    with tempfile.TemporaryDirectory() as home:
        platform = os.environ.get("QT_QPA_PLATFORM", "offscreen")
        os.environ.update(private_environment(home), QT_QPA_PLATFORM=platform)
        configure(QApplication.instance() or QApplication([]))
        window, crashes = MainWindow(), []
        window.workspace.worker.crashed.connect(crashes.append)
        window.resize(1280, 720)
        window.show()
        QTest.qWaitForWindowActive(window)
        try:
            yield Driver(window)
        finally:
            window.files.may_close = lambda: True
            window.close()
        if crashes:
            raise crashes[0]
