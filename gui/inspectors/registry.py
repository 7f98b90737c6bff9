"""The widget of each inspector tab. Its module is imported only after the window is up."""

import pkgutil

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from engine.settings.tab import Tab
from gui.core.worker import Worker
from gui.state.workspace import Workspace

_PRELOAD_MS = 100
_WIDGETS = {
    "training": "gui.inspectors.training:TrainingInspector",
    "surface": "gui.inspectors.surface:SurfaceInspector",
    "hand": "gui.inspectors.hand:HandInspector",
    "equation": "gui.inspectors.equation:EquationInspector",
    "binaries": "gui.inspectors.binaries:BinariesInspector",
    "strategies": "gui.inspectors.strategies:StrategiesInspector",
    "why": "gui.inspectors.why:WhyInspector",
    "scores": "gui.inspectors.scores:ScoresInspector",
    "compare": "gui.inspectors.compare:CompareInspector",
    "ranking": "gui.inspectors.ranking:RankingInspector",
    "points": "gui.inspectors.points:PointsTab",
}


def preload(worker: Worker) -> None:
    """Import the widgets one by one, in pauses: to import and build one at once would stall."""
    waiting, timer = [*_WIDGETS.values(), "gui.inspectors.panel_tab"], QTimer(worker)

    def load_next() -> None:
        if not waiting:
            timer.deleteLater()
        elif worker.is_idle:
            pkgutil.resolve_name(waiting.pop())

    timer.timeout.connect(load_next)
    worker.job_started.connect(timer.start)
    timer.start(_PRELOAD_MS)


def inspector_for(tab: Tab, workspace: Workspace) -> QWidget:
    if tab.show:
        from gui.inspectors.panel_tab import PanelTab

        return PanelTab(workspace, tab)
    widget: QWidget = pkgutil.resolve_name(_WIDGETS[tab.key])(workspace)
    return widget
