"""The shared parts of one window, which every panel and inspector is given."""

from PySide6.QtCore import QObject

from engine.settings.settings import Settings
from gui.core.worker import Worker
from gui.state.cases import NewCases
from gui.state.document import Document
from gui.state.overlays import Overlays
from gui.state.own_code import OwnCode
from gui.state.scheduler import FrameScheduler
from gui.state.slow_edits import SlowEdits


class Workspace:
    def __init__(self, settings: Settings, parent: QObject) -> None:
        self.document, self.overlays = Document(settings, parent), Overlays(parent)
        self.own_code = OwnCode(self.document)
        if settings.code:
            # A window's first settings are from the command line, and so the user's own choice.
            self.own_code.run(settings.code)
        self.worker = Worker(parent)
        self.slow_edits = SlowEdits(self.document, self.worker)
        self.scheduler = FrameScheduler(self.document, self.overlays, self.worker)
        self.cases = NewCases(self.document, self.scheduler, self.worker)
