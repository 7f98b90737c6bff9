"""The Points tab: the points that the model learns from, and the new cases that it classifies."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from gui.inspectors.cases import CasesPage
from gui.panels.points_table import PointsTable
from gui.state.workspace import Workspace
from gui.widgets.controls import column
from gui.widgets.layouts import flow
from gui.widgets.switch import PageSwitch

_PAGES = {
    "points": ("Your points", "Read and type values."),
    "cases": ("New cases", "Classify the rows of another table."),
}


class PointsTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.points, self.cases = PointsTable(workspace), CasesPage(workspace)
        self.switch, self._pages = PageSwitch(_PAGES), QStackedWidget()
        self.switch.chosen.connect(lambda key: self.show_cases(key == "cases"))
        for page in (self.points, self.cases):
            self._pages.addWidget(page)
        top = flow(self.switch, (self.points.bar, 1), (self.cases.bar, 1), spacing=6)
        self.setLayout(column(top, (self._pages, 1), margins=(6, 4, 6, 6)))
        self.show_cases(False)

    @property
    def shows_cases(self) -> bool:
        return self._pages.currentWidget() is self.cases

    def show_cases(self, shown: bool = True) -> None:
        self.switch.mark("cases" if shown else "points")
        self._pages.setCurrentWidget(self.cases if shown else self.points)
        self.points.bar.setVisible(not shown)
        self.cases.bar.setVisible(shown)
