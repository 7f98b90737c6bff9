"""Generated and sample data, and the controls of the generator in use."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QVBoxLayout, QWidget

from engine.data.dataset import Dataset
from engine.data.generators import GENERATORS, generate
from engine.data.recipe import Recipe
from engine.data.samples import SAMPLES, load_sample
from engine.errors import InputError
from gui.document import Source
from gui.panels.settings_form import connect_sliding, form_layout
from gui.widgets.number import NumberField, round_numbers
from gui.widgets.text import label, tip
from gui.worker import Channel
from gui.workspace import Workspace

_FIELDS = {
    "size": (
        "Points",
        "How many points to draw in all.",
        int,
        sorted({*round_numbers(10, 1e5), 150, 300}),
    ),
    "noise": ("Noise", "From 0, clean, to 1, heavy overlap.", float, [n / 20 for n in range(21)]),
    "classes": ("Classes", "How many classes to draw.", int, range(2, 31)),
    "seed": ("Draw", "Each number gives another random draw.", int, range(10**6)),
}


def _parse(title: str, kind: type, text: str) -> object:
    try:
        return kind(text)
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"{title} must be {wanted}, not “{text}”.") from None


class DataPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = document = workspace.document
        self._channel = Channel(workspace.worker, self)
        self._source: Source | None = None
        self.generators, self.samples = QMenu("&Generate", self), QMenu("&Samples", self)
        for generator in GENERATORS.values():
            action = self.generators.addAction(generator.title)
            action.triggered.connect(partial(self._start, generator.defaults))
            action.setToolTip(tip(generator.help))
        for name, sample in SAMPLES.items():
            action = self.samples.addAction(sample.title)
            action.triggered.connect(partial(self._open_sample, name))
            action.setToolTip(tip(sample.help))
        buttons = QHBoxLayout()
        for menu in (self.generators, self.samples):
            menu.setToolTipsVisible(True)
            button = QPushButton(menu.title().replace("&", ""))
            button.setMenu(menu)
            buttons.addWidget(button)
        self._about, self._recipe = label(wrap=True, faint=True), QWidget()
        self._form = form_layout(self._recipe)
        self.fields: dict[str, NumberField] = {}
        for name, (title, text, kind, stops) in _FIELDS.items():
            field = NumberField(
                title, stops, partial(_parse, title, kind), name in ("size", "noise")
            )
            field.setToolTip(tip(text))
            field.chosen.connect(partial(self._vary, name))
            connect_sliding(field, document)
            self._form.addRow(title, field)
            self.fields[name] = field
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(buttons)
        column.addWidget(self._about)
        column.addWidget(self._recipe)
        document.changed.connect(self._follow)
        self._follow()

    def _start(self, recipe: Recipe, _checked: bool = False) -> None:
        self._channel.request(partial(generate, recipe), partial(self._show, recipe, None))

    def _vary(self, name: str, value: Any) -> None:
        if (recipe := self._document.source.recipe) is not None:
            recipe = replace(recipe, **{name: value})
            show, interrupt = partial(self._show, recipe, name), not self._document.in_gesture
            self._channel.request(partial(generate, recipe), show, self._refuse, interrupt)

    def _show(self, recipe: Recipe, varied: str | None, data: Dataset) -> None:
        """Varying a recipe keeps the view still, unless the classes spread further."""
        document = self._document
        document.load(
            f"Generate {GENERATORS[recipe.name].title}",
            data,
            document.settings if varied else replace(document.settings, scale="common"),
            None if varied in (None, "classes") else document.view,
            Source(recipe),
            varied and ("recipe", varied),
        )

    def _refuse(self, error: Exception) -> None:
        self._document.message.emit(str(error))
        self._source = None
        self._follow()

    def _open_sample(self, name: str, _checked: bool = False) -> None:
        def show(data: Dataset) -> None:
            sample, document = SAMPLES[name], self._document
            source = Source(credit=f"{sample.help} {sample.credit} {sample.licence}.")
            settings = document.settings.for_new_table()
            document.load(f"Open {sample.title}", data, settings, source=source)

        self._channel.request(partial(load_sample, name), show)

    def _follow(self) -> None:
        source = self._document.source
        if source is self._source:
            return
        self._source, recipe = source, source.recipe
        self._about.setText(GENERATORS[recipe.name].help if recipe else source.credit)
        self._about.setVisible(bool(self._about.text()))
        self._recipe.setVisible(recipe is not None)
        if recipe is not None:
            for name, field in self.fields.items():
                field.set_value(getattr(recipe, name))
            counts = GENERATORS[recipe.name].class_counts
            self._form.setRowVisible(self.fields["classes"], len(counts) > 1)
