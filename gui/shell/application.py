"""What the process needs before any window opens."""

import gc
import importlib
import sys

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from engine.settings.settings import Settings
from gui.core.storage import locate_storage
from gui.core.style import ClearStyle
from gui.core.theme import apply_theme
from gui.core.worker import Worker
from gui.inspectors.registry import preload
from resources import FOLDER

_LARGE_IMPORT = 200


def configure(app: QApplication) -> None:
    locate_storage()
    app.setStyle(ClearStyle())
    app.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
    apply_theme()
    app.styleHints().colorSchemeChanged.connect(lambda _: apply_theme())
    # The worker makes many small numpy calls, and each may hold the GUI thread up for this long.
    sys.setswitchinterval(0.001)
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise each
    # frame's arrays are fetched from the system afresh, which takes a fifth of the frame's time.
    np.empty(30 << 20, np.uint8)
    # Python's cycle collector could run on the worker, and destroy Qt objects there.
    gc.disable()
    collector = QTimer(app)
    collector.timeout.connect(_GarbageCollector())
    collector.start(500)


def warm_up(worker: Worker) -> None:
    """Once the window is up, load what the first fit and tab need. Families wait to be chosen."""

    def load() -> None:
        for capability in ("fit.fit", "bounds.score_field"):
            Settings().family.find(capability)
        # The first `np.unique` would import this, perhaps on the GUI thread.
        importlib.import_module("numpy.ma")

    def finish(_: None) -> None:
        gc.freeze()
        preload(worker)

    QTimer.singleShot(200, worker, lambda: worker.chore("", load, finish))


class _GarbageCollector:
    """Collects the oldest generation that is due, as Python itself would."""

    def __init__(self) -> None:
        self._modules = len(sys.modules)

    def __call__(self) -> None:
        if len(sys.modules) > self._modules + _LARGE_IMPORT:
            # A library's objects stay for good, and looking through them would stall the window.
            self._modules = len(sys.modules)
            gc.freeze()
        pairs = zip(gc.get_count(), gc.get_threshold(), strict=True)
        due = [count > limit for count, limit in pairs]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)
