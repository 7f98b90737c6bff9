"""The two columns of panels beside the canvas."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from engine.data.columns import ColumnRole, column_roles
from engine.data.dataset import empty_dataset
from gui.panels.classes import ROWS_SHOWN, ClassPanel
from gui.panels.code_offers import CodeOffers
from gui.panels.columns import ColumnList, LabelChoice
from gui.panels.data import DataPanel
from gui.panels.held import HeldPanel
from gui.panels.model_form import ModelForm
from gui.panels.notices import NoticePanel
from gui.panels.score import ScorePanel
from gui.panels.settings_form import SettingsForm, names_in
from gui.panels.threshold import ThresholdPanel
from gui.state.workspace import Workspace
from gui.widgets.controls import column, holder
from gui.widgets.text import heading, label

_DRAWN = column_roles(empty_dataset())


class Side(QScrollArea):
    """Its width follows the text size, never its contents, so that the canvas stays still."""

    def __init__(self, name: str, lines_wide: float) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._lines_wide = lines_wide
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.column = column(margins=(8, 4, 6, 6), spacing=6)
        self.setWidget(holder(self.column))

    def sizeHint(self) -> QSize:
        return QSize(round(self._lines_wide * self.fontMetrics().height()), 200)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def add_section(self, title: str, *widgets: QWidget) -> QWidget:
        section = holder(column(heading(title), *widgets, margins=(0, 4, 0, 0), spacing=5))
        self.column.addWidget(section)
        return section


class DataSide(Side):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Classes and data", 15.5)
        self._document = document = workspace.document
        self.classes, self.data = ClassPanel(document), DataPanel(workspace)
        self.plane = SettingsForm(document, [name for name in names_in("plane") if name != "hold"])
        self.held, self.split = HeldPanel(workspace), SettingsForm(document, names_in("data"))
        self.label, self.columns = LabelChoice(workspace), ColumnList(workspace)
        self._roles: list[ColumnRole] = []
        self.add_section("Classes", self.label, self.classes)
        self._features = self.add_section("Features", self.columns)
        self._plane = self.add_section("Plane", self.plane, self.held)
        self.add_section("Data", self.data)
        self.add_section("Hold out", self.split)
        self.column.addStretch()
        document.setup_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        data = self._document.data
        self._plane.setVisible(len(data.encoding.names) > 2)
        # An opened model is not trained again, and one that was reduced has just its own plane.
        opened = self._document.source.model
        self.plane.setEnabled(opened is None or not opened.settings.reduce)
        for training_only in (self.plane.controls["reduce"], self.split, self.label, self.columns):
            training_only.setEnabled(opened is None)
        if (roles := column_roles(data)) != self._roles:
            self._roles = roles
            self.label.show_roles(roles)
            self.columns.show_roles(roles)
            # Points that were drawn or generated have no columns to speak of.
            for part in (self.label, self._features):
                part.setVisible(roles != _DRAWN)
        self.classes.list.show_rows(len(data.classes) if roles != _DRAWN else ROWS_SHOWN)
        # A long class list gets the spare room; a short one leaves the controls where they are.
        self.column.setStretch(0, int(len(data.classes) > ROWS_SHOWN))


class ModelSide(Side):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Model and score", 17)
        self._document = workspace.document
        self.model = ModelForm(workspace.document)
        self.threshold = ThresholdPanel(workspace)
        self.score, self.notices = ScorePanel(workspace), NoticePanel(workspace)
        self.code_offers = CodeOffers(workspace)
        self._opened = label("This model comes from a file. Add points to train anew.", wrap=True)
        self.add_section("Model", self._opened, self.model, self.threshold, self.code_offers)
        self._score = self.add_section("Score", self.score, self.notices, self.score.matrix)
        self.column.addStretch()
        workspace.document.setup_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        is_opened = self._document.source.model is not None
        self._opened.setVisible(is_opened)
        self._score.setHidden("score" in self._document.scope.withheld)
        self.model.setEnabled(not is_opened)
