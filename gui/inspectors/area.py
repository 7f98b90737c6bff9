"""The tabs under the canvas. They fold away to their titles."""

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Signal
from PySide6.QtWidgets import QStyle, QStyleOptionTab, QTabBar, QTabWidget, QWidget

from engine.insight.tab_choice import all_tabs, tabs_for
from gui.core import theme
from gui.inspectors.registry import inspector_for
from gui.state.workspace import Workspace
from gui.widgets.controls import column, holder, icon_button, row, tab_after
from gui.widgets.text import button_text, tip

_UNLIMITED = 16_777_215
_NARROWEST = 510


class _Titles(QTabBar):
    is_folded = True

    def initStyleOption(self, option: QStyleOptionTab, index: int) -> None:
        super().initStyleOption(option, index)
        if self.is_folded:
            option.state &= ~QStyle.StateFlag.State_Selected


class InspectorArea(QTabWidget):
    """Shows the tabs that apply to the model. Clicking the open one folds the area."""

    folded_changed = Signal()
    export_asked = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("inspector")
        self._document, self._titles = workspace.document, _Titles()
        self.setTabBar(self._titles)
        self.setDocumentMode(True)
        self._titles.setExpanding(False)
        self._titles.setAccessibleName("Inspectors")
        self._columns = {key: column() for key in all_tabs()}
        self._pages = {key: holder(layout) for key, layout in self._columns.items()}
        for page in self._pages.values():
            page.setParent(self)
            page.hide()
        # Each is built when it is first needed.
        self._workspace, self._inspectors = workspace, dict[str, QWidget]()
        self._shown: list[str] = []
        self._export = icon_button(
            "image-outline", "Export this tab as a figure", self.export_asked.emit
        )
        self._fold = icon_button("chevron-up", "Fold or unfold", self.toggle_folded)
        self.setCornerWidget(holder(row(self._export, self._fold, spacing=0)))
        self.tabBarClicked.connect(self._clicked)
        self.currentChanged.connect(lambda _: self.set_folded(False))
        self._document.setup_changed.connect(self._follow)
        self._follow()

    @property
    def is_folded(self) -> bool:
        return self._titles.is_folded

    @property
    def current_key(self) -> str:
        return self._shown[self.currentIndex()]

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
        if key not in self._shown:
            return None
        self.setCurrentIndex(self._shown.index(key))
        self.set_folded(False)
        return self.inspector

    def exchange(self, inspectors: dict[str, QWidget]) -> dict[str, QWidget]:
        """Fold, and swap the inspectors for another set, so that a lesson disturbs none of them."""
        self.set_folded(True)
        for key, inspector in self._inspectors.items():
            inspector.hide()
            self._columns[key].removeWidget(inspector)
        before, self._inspectors = self._inspectors, inspectors
        return before

    def set_folded(self, folded: bool) -> None:
        folded = folded or "inspector" in self._document.scope.withheld
        changed, self._titles.is_folded = folded != self.is_folded, folded
        key = self.current_key
        if not folded:
            if key not in self._inspectors:
                self._inspectors[key] = inspector_for(all_tabs()[key], self._workspace)
            if self._columns[key].isEmpty():
                self._columns[key].addWidget(self._inspectors[key])
            tab_after(self._fold, self._inspectors[key])
        if key in self._inspectors:
            self._inspectors[key].setVisible(not folded)
        self._export.setEnabled(hasattr(self.inspector, "charts"))
        self._fold.setIcon(theme.icon("chevron-up" if folded else "chevron-down"))
        self.setMaximumHeight(self.minimumSizeHint().height() if folded else _UNLIMITED)
        self._titles.update()
        self.updateGeometry()
        if changed:
            self.folded_changed.emit()

    def toggle_folded(self) -> None:
        self.set_folded(not self.is_folded)

    def minimumSizeHint(self) -> QSize:
        titles = self._titles.sizeHint().height()
        return QSize(_NARROWEST, titles if self.is_folded else 8 * titles)

    def hasHeightForWidth(self) -> bool:
        return False

    def _clicked(self, index: int) -> None:
        if index == self.currentIndex():
            self.toggle_folded()

    def _follow(self) -> None:
        tabs = {tab.key: tab for tab in tabs_for(self._document.settings)}
        if (keys := list(filter(self._document.scope.has_tab, tabs))) == self._shown:
            return
        current = self.current_key if self._shown else None
        with QSignalBlocker(self):
            for key in set(self._shown) - set(keys):
                self.removeTab(self.indexOf(self._pages[key]))
            for index, key in enumerate(keys):
                if key not in self._shown:
                    self.insertTab(index, self._pages[key], button_text(tabs[key].title))
                    self.setTabToolTip(index, tip(tabs[key].help))
            self._shown = keys
            self.setCurrentIndex(keys.index(current) if current in keys else 0)
        self.set_folded(self.is_folded)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.count():
            self.set_folded(self.is_folded)
