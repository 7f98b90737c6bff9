"""The main window: the workbench with its commands."""

from PySide6.QtWidgets import QMenu

from engine.settings.settings import Settings
from gui.panels.toolbar import ToolBar
from gui.shell.actions import Actions
from gui.shell.menus import menus_of
from gui.shell.placement import PLACES
from gui.shell.workbench import Workbench


class MainWindow(Workbench):
    def __init__(self, settings: Settings = Settings()) -> None:
        super().__init__(settings)
        document = self.workspace.document
        self.commands = Actions(self, menus_of(self), document.histories)
        self.lay_out(ToolBar(self.canvas, self.commands), self.commands.menus)
        places = QMenu(self)
        places.addActions([self.commands[f"inspector_{place}"] for place in PLACES])
        self.inspectors.place_button.setMenu(places)
        for signal in (document.changed, document.view_changed):
            signal.connect(self.commands.refresh_soon)
        modes = self.canvas.tool_changed, self.inspectors.folded_changed, self.sides.changed
        for signal in (document.selection_changed, *modes):
            signal.connect(self.commands.refresh)
