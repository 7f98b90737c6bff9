"""Starts the window."""

import signal
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from engine.core.jobs import on_termination
from engine.files.tables.options import TableOptions
from engine.settings.settings import Settings
from gui.core import log
from gui.shell.system import check_system


def launch(path: Path | None, table_options: TableOptions, overrides: Mapping[str, object]) -> int:
    check_system()
    log.start()
    log.take_output()
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from gui.shell.application import configure, warm_up
    from gui.shell.file_requests import Application
    from gui.shell.window import MainWindow

    app = Application(sys.argv)
    configure(app)
    window = MainWindow(Settings().changed(overrides))
    sys.excepthook = lambda _, error, __: window.crashes.report(error)
    # A handler may run in the middle of an edit, so it leaves the work to the event loop.
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    on_termination(lambda status: QTimer.singleShot(0, partial(app.exit, status)))
    # The session may end without another word, or go on after all.
    app.commitDataRequest.connect(lambda _: window.files.autosave.write_now())
    # Windows ends a session without returning from the event loop.
    app.aboutToQuit.connect(lambda: window.files.close(keep_work=True))
    window.show()
    if path is not None:
        window.files.opener.open(path, table_options, overrides)
    app.open_files_with(window.files.opener.open)
    warm_up(window.workspace.worker)
    try:
        return QApplication.exec()
    finally:
        window.files.close(keep_work=True)
