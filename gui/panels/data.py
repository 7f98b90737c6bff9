"""Generated and sample data, and the controls of the generator in use."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from engine.core.typed_numbers import typed_number
from engine.data.dataset import Dataset
from engine.data.generators import GENERATORS, generate
from engine.data.recipe import Recipe
from engine.features.column_choice import for_table
from engine.files.samples import SAMPLES, load_sample
from engine.settings.setting import round_numbers
from gui.core.worker import Channel
from gui.panels.settings_form import connect_sliding, form_layout
from gui.state.work import Edition, Origin, Provenance
from gui.state.workspace import Workspace
from gui.widgets.controls import column, row
from gui.widgets.number import NumberField
from gui.widgets.text import label, tip

_SIZES = sorted({*round_numbers(10, 1e5), 150, 300})
_FIELDS = {
    "size": ("Points", "How many points to draw in all.", int, _SIZES),
    "noise": ("Noise", "From 0, clean, to 1, heavy overlap.", float, [n / 20 for n in range(21)]),
    "classes": ("Classes", "How many classes to draw.", int, range(2, 31)),
    "seed": ("Draw", "Each number gives another random draw.", int, range(10**6)),
}


class DataPanel(QWidget):
    replacing = Signal(object)  # with the function that does it, once the user has agreed

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = document = workspace.document
        self._channel = Channel(workspace.worker, self)
        self._source: Provenance | None = None
        self.generators, self.samples = QMenu("&Generate", self), QMenu("&Samples", self)
        for generator in GENERATORS.values():
            action = self.generators.addAction(generator.title)
            action.triggered.connect(partial(self._start, generator.defaults))
            action.setToolTip(tip(generator.help))
        for name, sample in SAMPLES.items():
            action = self.samples.addAction(sample.title)
            action.triggered.connect(partial(self._open_sample, name))
            action.setToolTip(tip(sample.help))
        buttons = row(spacing=6)
        for menu in (self.generators, self.samples):
            menu.setToolTipsVisible(True)
            button = QPushButton(menu.title().replace("&", ""))
            button.setMenu(menu)
            buttons.addWidget(button)
        self._about, self._recipe = label(wrap=True, faint=True), QWidget()
        self._form = form_layout(self._recipe)
        self.fields: dict[str, NumberField] = {}
        for name, (title, text, kind, stops) in _FIELDS.items():
            parse = partial(typed_number, whole=kind is int)
            field = self.fields[name] = NumberField(title, stops, parse, name in ("size", "noise"))
            field.setToolTip(tip(text))
            field.chosen.connect(partial(self._vary, name))
            connect_sliding(field, document)
            self._form.addRow(title, field)
        self.setLayout(column(buttons, self._about, self._recipe, spacing=6))
        document.setup_changed.connect(self._follow)
        self._follow()

    def _start(self, recipe: Recipe, _checked: bool = False) -> None:
        self._fetch(partial(generate, recipe), partial(self._show, recipe, None))

    def _vary(self, name: str, value: Any) -> None:
        if (recipe := self._document.source.recipe) is not None:
            recipe = replace(recipe, **{name: value})
            self._fetch(partial(generate, recipe), partial(self._show, recipe, name))

    def _fetch(self, make: Callable[[], Dataset], show: Callable[[Dataset], None]) -> None:
        """The question comes once the data is ready, so that it covers edits made meanwhile."""

        def offer(data: Dataset) -> None:
            if self._document.edition.by_hand:
                self._channel.cancel()
                for field in self.fields.values():
                    field.let_go()
            self.replacing.emit(partial(show, data))
            if self._document.data is not data:
                self._show_source()

        self._channel.request(make, offer, self._refuse, not self._document.in_gesture)

    def _show(self, recipe: Recipe, varied: str | None, data: Dataset) -> None:
        """Varying a recipe keeps the view still, unless the classes spread further."""
        document, edition = self._document, self._document.edition
        document.load(
            f"Generate {GENERATORS[recipe.name].title}",
            data,
            document.settings if varied else document.settings.changed({"scale": "common"}),
            None if varied in (None, "classes") else document.view,
            Provenance(recipe),
            varied and ("recipe", varied),
            Edition(edition.origin if varied and not edition.by_hand else Origin()),
        )

    def _refuse(self, error: Exception) -> None:
        self._document.message.emit(str(error))
        self._show_source()

    def _open_sample(self, name: str, _checked: bool = False) -> None:
        def show(data: Dataset) -> None:
            sample, document = SAMPLES[name], self._document
            source = Provenance(credit=f"{sample.help} {sample.credit} {sample.licence}.")
            settings, edition = for_table(document.settings, data), Edition(Origin())
            document.load(f"Open {sample.title}", data, settings, source=source, edition=edition)

        self._fetch(partial(load_sample, name), show)

    def _follow(self) -> None:
        if self._document.source is not self._source:
            self._show_source()

    def _show_source(self) -> None:
        source = self._document.source
        self._source, recipe = source, source.recipe
        self._about.setText(GENERATORS[recipe.name].help if recipe else source.credit)
        self._about.setVisible(bool(self._about.text()))
        self._recipe.setVisible(recipe is not None)
        if recipe is not None:
            for name, field in self.fields.items():
                field.set_value(getattr(recipe, name))
            counts = GENERATORS[recipe.name].class_counts
            self._form.setRowVisible(self.fields["classes"], len(counts) > 1)
