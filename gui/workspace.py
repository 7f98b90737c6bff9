"""The shared parts of one window, which every panel and inspector is given."""

from dataclasses import dataclass

from PySide6.QtCore import QObject

from engine.settings.settings import Settings
from gui.document import Document
from gui.live import Live
from gui.stage import Stage
from gui.worker import Worker


@dataclass(frozen=True)
class Workspace:
    document: Document
    stage: Stage
    worker: Worker
    live: Live


def new_workspace(settings: Settings, parent: QObject) -> Workspace:
    document, stage, worker = Document(settings, parent), Stage(parent), Worker(parent)
    return Workspace(document, stage, worker, Live(document, stage, worker))
