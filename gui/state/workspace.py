"""The shared parts of one window, which every panel and inspector is given."""

from dataclasses import dataclass

from PySide6.QtCore import QObject

from engine.settings.settings import Settings
from gui.core.worker import Worker
from gui.state.document import Document
from gui.state.overlays import Overlays
from gui.state.scheduler import FrameScheduler


@dataclass(frozen=True)
class Workspace:
    document: Document
    overlays: Overlays
    worker: Worker
    scheduler: FrameScheduler


def new_workspace(settings: Settings, parent: QObject) -> Workspace:
    document, overlays, worker = Document(settings, parent), Overlays(parent), Worker(parent)
    return Workspace(document, overlays, worker, FrameScheduler(document, overlays, worker))
