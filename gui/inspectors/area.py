"""The tabs below or beside the canvas. They fold away to their titles."""

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QToolButton, QWidget

from engine.insight.tab_choice import all_tabs, grouped, tabs_for
from engine.insight.tabs import TUNE
from engine.settings.tab import Tab
from gui.core import theme
from gui.inspectors.registry import inspector_for
from gui.inspectors.titles import Titles
from gui.state.workspace import Workspace
from gui.widgets.controls import column, holder, icon_button, row, tab_after
from gui.widgets.switch import PageSwitch
from gui.widgets.text import button_text, tip


class _TabGroup(QWidget):
    """What is under one title: an inspector or, with a switch between them, several."""

    def __init__(self, tabs: list[Tab], parent: QWidget) -> None:
        super().__init__(parent)
        self.switch = PageSwitch({t.key: (t.page_title or t.title, t.help) for t in tabs})
        self.switch.setContentsMargins(6, 3, 6, 0)
        self.column = column(self.switch, spacing=0)
        self.setLayout(self.column)
        self._keys: list[str] = []
        self.chosen = ""
        self.hide()

    @property
    def key(self) -> str:
        return self.chosen if self.chosen in self._keys else self._keys[0]

    def offer(self, keys: list[str]) -> None:
        self._keys = keys
        self.switch.setVisible(len(keys) > 1)
        for key, button in self.switch.buttons.items():
            button.setVisible(key in keys)


class InspectorArea(QTabWidget):
    """Shows the tabs that apply to the model. Clicking the open one folds the area."""

    folded_changed = Signal()
    export_asked = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("inspector")
        self._document, self._titles = workspace.document, Titles()
        self.setTabBar(self._titles)
        self.setDocumentMode(True)
        self.setUsesScrollButtons(False)
        self._titles.setExpanding(False)
        # Each is built when it is first needed.
        self._workspace, self._inspectors = workspace, dict[str, QWidget]()
        self._groups: dict[str, _TabGroup] = {}
        self._shown: dict[str, list[str]] = {}
        self.place_button = icon_button("dock-right", "Where the inspector goes", lambda: None)
        self.place_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._export = icon_button(
            "image-outline", "Export this tab as a figure", self.export_asked.emit
        )
        self._fold = icon_button("chevron-up", "Fold or unfold", self.toggle_folded)
        self._corner = holder(row(self._export, self.place_button, self._fold, spacing=0))
        self.setCornerWidget(self._corner)
        self.tabBarClicked.connect(self._clicked)
        self.currentChanged.connect(lambda _: self.set_folded(False))
        self._document.setup_changed.connect(self._follow)
        self._follow()

    @property
    def is_folded(self) -> bool:
        return self._titles.is_folded

    @property
    def titles_height(self) -> int:
        return self._titles.sizeHint().height()

    @property
    def _group(self) -> _TabGroup:
        return self._groups[list(self._shown)[self.currentIndex()]]

    @property
    def current_key(self) -> str:
        return self._group.key

    @property
    def open_key(self) -> str:
        return "" if self.is_folded else self.current_key

    @property
    def follows_probe(self) -> bool:
        return not self.is_folded and all_tabs()[self.current_key].follows == "probe"

    @property
    def inspector(self) -> QWidget | None:
        """The open inspector."""
        return None if self.is_folded else self._inspectors.get(self.current_key)

    def open_tab(self, key: str) -> QWidget | None:
        """Returns the inspector, or None if that tab does not apply."""
        for index, (leader, keys) in enumerate(self._shown.items()):
            if key in keys:
                self._groups[leader].chosen = key
                self.setCurrentIndex(index)
                self.set_folded(False)
                return self.inspector
        return None

    def exchange(self, inspectors: dict[str, QWidget]) -> dict[str, QWidget]:
        """Fold, and swap the inspectors for another set, so that a lesson disturbs none of them."""
        self.set_folded(True)
        before, self._inspectors = self._inspectors, inspectors
        return before

    def set_folded(self, folded: bool) -> None:
        folded = folded or "inspector" in self._document.scope.withheld
        changed, self._titles.is_folded = folded != self.is_folded, folded
        group, key = self._group, self.current_key
        # What is hidden takes its marks off the canvas, so that comes first.
        for other, inspector in self._inspectors.items():
            if folded or other != key:
                inspector.hide()
        group.switch.mark(key)
        group.switch.setEnabled(not folded)
        if not folded:
            group.chosen = key
            if key not in self._inspectors:
                self._inspectors[key] = inspector_for(all_tabs()[key], self._workspace)
            # A page has a title of its own where the tab that it joins does not apply.
            if self._inspectors[key].parentWidget() is not group:
                group.column.addWidget(self._inspectors[key], 1)
            self._inspectors[key].show()
            tab_after(self._fold, group)
        self._export.setEnabled(hasattr(self.inspector, "charts"))
        self._fold.setIcon(theme.icon("chevron-up" if folded else "chevron-down"))
        self._titles.update()
        if changed:
            self.folded_changed.emit()

    def toggle_folded(self) -> None:
        self.set_folded(not self.is_folded)

    def leave_free(self, width: int) -> None:
        """Keep the pages off this much of the left side. The titles then go to the foot."""
        position = QTabWidget.TabPosition.South if width else QTabWidget.TabPosition.North
        pages = self.findChild(QStackedWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        assert pages is not None
        pages.setContentsMargins(width, 0, 0, 0)
        if position != self.tabPosition():
            self.setTabPosition(position)

    def _clicked(self, index: int) -> None:
        if index == self.currentIndex():
            self.toggle_folded()

    def _follow(self) -> None:
        offered = [
            t for t in tabs_for(self._document.settings) if self._document.scope.has_tab(t.key)
        ]
        if (groups := grouped(offered)) == self._shown:
            return
        tabs, leaders = all_tabs(), list(groups)
        current = list(self._shown)[self.currentIndex()] if self._shown else None
        page = self.current_key if self._shown else ""
        # Titles that overflow even for a moment would stay scrolled.
        self._titles.fit_into(0)
        with QSignalBlocker(self):
            for leader in self._shown.keys() - groups.keys():
                self.removeTab(self.indexOf(self._groups[leader]))
            for index, (leader, keys) in enumerate(groups.items()):
                if leader not in self._groups:
                    members = leader, *tabs[leader].joined_by
                    self._groups[leader] = _TabGroup(
                        [t for t in tabs.values() if t.key in members], self
                    )
                    self._groups[leader].switch.chosen.connect(self.open_tab)
                self._groups[leader].offer(keys)
                if page in keys and not self.is_folded:
                    self._groups[leader].chosen, current = page, leader
                if leader not in self._shown:
                    self.insertTab(index, self._groups[leader], button_text(tabs[leader].title))
                self.setTabToolTip(index, tip("\n".join(tabs[key].help for key in keys)))
            self._shown = groups
            if current not in leaders and not self._document.settings.family.tabs:
                current = TUNE.key
            self.setCurrentIndex(leaders.index(current) if current in leaders else 0)
        self._fit_titles()
        self.set_folded(self.is_folded)

    def _fit_titles(self) -> None:
        self._fitted = self._corner.sizeHint()
        self._titles.fit_into(self.width() - self._fitted.width())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_titles()
        super().resizeEvent(event)

    def event(self, event: QEvent) -> bool:
        """The corner's buttons grow with the text."""
        if event.type() == QEvent.Type.LayoutRequest and self._fitted != self._corner.sizeHint():
            self._fit_titles()
        return super().event(event)
