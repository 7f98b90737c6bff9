"""The Points tab: the points that the model learns from, and the new cases that it classifies."""

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from gui.inspectors.cases import CasesPage
from gui.panels.points_table import PointsTable
from gui.state.workspace import Workspace
from gui.widgets.controls import column, row, text_button
from gui.widgets.text import bold_font


class PointsTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.points, self.cases = PointsTable(workspace), CasesPage(workspace)
        self.points_button = text_button(
            "Your points", "Your points", lambda: self.show_cases(False), "Read and type values."
        )
        self.cases_button = text_button(
            "New cases", "New cases", self.show_cases, "Classify the rows of another table."
        )
        buttons, self._pages = QButtonGroup(self), QStackedWidget()
        for button, page in ((self.points_button, self.points), (self.cases_button, self.cases)):
            button.setCheckable(True)
            buttons.addButton(button)
            self._pages.addWidget(page)
        switch = row(self.points_button, self.cases_button, spacing=0)
        top = row(switch, (self.points.bar, 1), (self.cases.bar, 1), spacing=10)
        self.setLayout(column(top, (self._pages, 1), margins=(6, 4, 6, 6)))
        self.show_cases(False)

    @property
    def shows_cases(self) -> bool:
        return self._pages.currentWidget() is self.cases

    def show_cases(self, shown: bool = True) -> None:
        (self.cases_button if shown else self.points_button).setChecked(True)
        for button in (self.points_button, self.cases_button):
            button.setFont(bold_font() if button.isChecked() else QFont())
        self._pages.setCurrentWidget(self.cases if shown else self.points)
        self.points.bar.setVisible(not shown)
        self.cases.bar.setVisible(shown)
