"""Fixtures for the real window. A test fails if work on the worker crashes."""

import gc
import sys

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont

from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.settings.settings import Settings
from gui.core.storage import locate_storage
from gui.core.worker import Worker
from gui.state.document import Document
from gui.state.work import Provenance
from tests.gui.waiting import PatientBot


@pytest.fixture(scope="session")
def qapp(qapp):
    from gui.shell.application import configure

    if sys.platform == "win32":
        qapp.setFont(QFont("DejaVu Sans", 9))
    configure(qapp)
    return qapp


@pytest.fixture
def qtbot(qapp, request):
    return PatientBot(request)


@pytest.fixture(autouse=True)
def private_settings(qapp, private_home):
    locate_storage()
    yield
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)


@pytest.fixture
def worker(qtbot):
    worker, crashes = Worker(), []
    worker.crashed.connect(crashes.append)
    yield worker
    worker.close()
    if crashes:
        raise crashes[0]


@pytest.fixture
def document(qtbot):
    """Qt deletes it, as in the app. Left to the cycle collector, it would crash PySide6 6.9."""
    document = Document()
    yield document
    document.deleteLater()


@pytest.fixture
def messages(document):
    said = []
    document.message.connect(said.append)
    return said


@pytest.fixture
def window(qtbot):
    """The real window, at 1280 by 720. It closes without asking about unsaved work."""
    from gui.shell.window import MainWindow

    window, crashes = MainWindow(), []
    window.workspace.worker.crashed.connect(crashes.append)
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    qtbot.settle(lambda: not window.property("busy"))
    yield window
    window.files.may_close = lambda: True
    window.close()
    window.deleteLater()
    if crashes:
        raise crashes[0]


@pytest.fixture
def settle(window, qtbot):
    """Call it to wait for the exact regions, and for the open inspector's result.

    Unless `fully`, the first part of a result will do.
    """

    def is_settled(fully):
        inspector = window.inspectors.inspector
        has_begun = not fully and getattr(inspector, "result", None) is not None
        is_busy = window.property("busy") or window.workspace.scheduler.busy
        return not is_busy and (has_begun or getattr(inspector, "is_settled", True))

    return lambda fully=True: qtbot.settle(lambda: is_settled(fully))


@pytest.fixture
def blobs(window, settle):
    """The window's document, holding three generated classes."""
    document, recipe = window.workspace.document, Recipe("blobs", 60, 0.9, 3)
    document.load("Open", generate(recipe), Settings(), source=Provenance(recipe))
    settle()
    return document
