"""The strip above the canvas: the tools, and the options of the one in use."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QToolBar, QToolButton, QWidget, QWidgetAction

from gui.canvas.canvas import Canvas
from gui.canvas.tools import TOOLS
from gui.core import theme
from gui.widgets.controls import holder, row
from gui.widgets.text import label

_ICON = 18
_BRUSH = {
    "radius": ("Size", "The brush's radius, in pixels", 6, 160),
    "density": ("Density", "Points sprayed per second", 5, 300),
}


class ToolBar(QToolBar):
    def __init__(self, canvas: Canvas, actions: Mapping[str, QAction]) -> None:
        super().__init__("Tools")
        self._canvas = canvas
        self._size_icons()
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._add(actions["data_side"])
        self._first = self.addSeparator()
        self._tools = {name: self._add(actions[f"tool_{name}"]) for name in TOOLS}
        self.addSeparator()
        self._options = {name: self._add_widget(self._slider(name)) for name in _BRUSH}
        self._for_selection = [self._add_button(actions[name]) for name in ("relabel", "delete")]
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        for name in ("undo", "redo", "fit_view", "model_side"):
            self._add(actions[name])
        canvas.tool_changed.connect(self._follow)
        self._follow()

    def _add(self, action: QAction) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return button

    def add_first(self, widget: QWidget) -> QAction:
        """Returns the action that shows and hides it."""
        return self.insertWidget(self._first, widget)

    def _add_button(self, action: QAction) -> QAction:
        """A button that can be hidden while its action stays in the menus."""
        button = QToolButton(autoRaise=True)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setDefaultAction(action)
        return self._add_widget(button)

    def _add_widget(self, widget: QWidget) -> QAction:
        """Before PySide6 6.12, the action that `addWidget` returns may be deleted under us."""
        action = QWidgetAction(self)
        action.setDefaultWidget(widget)
        self.addAction(action)
        return action

    def _slider(self, name: str) -> QWidget:
        title, text, low, high = _BRUSH[name]
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(low, high)
        slider.setSingleStep(4)
        slider.setValue(getattr(self._canvas.brush, name))
        slider.valueChanged.connect(partial(setattr, self._canvas.brush, name))
        slider.setFixedWidth(64)
        slider.setAccessibleName(f"Brush {title.lower()}")
        option = holder(row(label(title, faint=True), slider, margins=(4, 0, 0, 0)))
        option.setToolTip(text)
        option.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        return option

    def _follow(self) -> None:
        tool = self._canvas.tool
        for name, option in self._options.items():
            option.setVisible(name in tool.options)
        for button in self._for_selection:
            button.setVisible(tool.selects)
        self.name_tools()

    def name_tools(self) -> None:
        """All the tools are named if there is room, or else the one in use, or else none."""
        style, layout = Qt.ToolButtonStyle, self.layout()
        assert layout is not None
        for named in (TOOLS.values(), [self._canvas.tool], []):
            for name, button in self._tools.items():
                is_named = TOOLS[name] in named
                button.setToolButtonStyle(
                    style.ToolButtonTextBesideIcon if is_named else style.ToolButtonIconOnly
                )
            layout.invalidate()
            if layout.sizeHint().width() <= self.width():
                return

    def _size_icons(self) -> None:
        side = round(_ICON * theme.magnification())
        self.setIconSize(QSize(side, side))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.name_tools()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_icons()
