"""The small commands of the Edit, View and Data menus."""

from dataclasses import replace

import numpy as np

from engine.data.edits import Relabel, Remove
from engine.settings.settings import SETTINGS
from gui.canvas.canvas import Canvas
from gui.state.document import Document


class Editing:
    def __init__(self, document: Document, canvas: Canvas) -> None:
        self._document, self._canvas = document, canvas

    def select_all(self) -> None:
        self._document.select(np.arange(len(self._document.data)))

    def relabel(self) -> None:
        document, rows = self._document, self._document.selection
        if (document.data.labels[rows] != document.active_class).any():
            document.edit(Relabel(rows, document.active_class), "Relabel")

    def choose_class(self, index: int) -> None:
        """A selection tool adds no points, so there the choice is meant for the selection."""
        self._document.choose_class(index)
        if self._canvas.tool.selects and self._document.active_class == index:
            self.relabel()

    def clear(self) -> None:
        if count := len(self._document.data):
            self._document.edit(Remove(np.arange(count)), "Clear")

    def can_change(self, name: str, to: object = None) -> bool:
        document, scope = self._document, self._document.scope
        is_offered = scope.has_control(name) and (to is None or scope.has_value(name, to))
        return is_offered and document.source.model is None and document.settings.applies(name)

    def has_chosen(self, name: str, value: str) -> bool:
        return bool(self._document.settings.value(name) == value)

    def choose(self, name: str, value: str) -> None:
        if name == "algorithm":
            self._document.choose_algorithm(value)
        else:
            self._document.change_settings({name: value})

    def step(self, name: str, by: int) -> None:
        """A number that is left to cross-validation steps from the default."""
        value, (low, high) = self._document.settings.value(name), SETTINGS[name].bounds
        value = by + (value if isinstance(value, int) else SETTINGS[name].default)
        if low <= value <= high:
            self._document.change_settings({name: value}, ("setting", name))

    def shows_layer(self, name: str) -> bool:
        return bool(getattr(self._document.view.display, name))

    def toggle_layer(self, name: str) -> None:
        view = self._document.view
        display = replace(view.display, **{name: not self.shows_layer(name)})
        self._document.set_view(replace(view, display=display))
