"""The states of the window that a lesson describes: a setup, and what an action makes of one."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

import msgspec

from engine.charts.chart import Display
from engine.charts.scene import View, view_around
from engine.data.dataset import Dataset
from engine.data.edits import Batch
from engine.features.plane import Bounds
from engine.files.stored import require
from engine.insight.tab_choice import all_tabs, tabs_for
from engine.lessons.material import Material, action_edits, class_index
from engine.lessons.measures import known
from engine.lessons.schema import ActionFields, SetupFields
from engine.lessons.work import StepState
from engine.pipeline.outcome import untrained
from engine.settings.settings import SETTINGS, Settings
from engine.settings.tab import Options

LAYERS = tuple(asdict(Display()))
SCORE = "score"


def merged(shared: SetupFields, own: SetupFields) -> SetupFields:
    given = {k: value for k, value in msgspec.structs.asdict(own).items() if value is not None}
    given["settings"] = shared.settings | own.settings
    if own.inspector not in (None, shared.inspector):
        given["options"] = own.options
    return msgspec.structs.replace(shared, **given)


def without_layers(view: View, layers: Iterable[str]) -> View:
    hidden = {known(name, LAYERS, "layer"): False for name in layers}
    return replace(view, display=replace(view.display, **hidden))


def view_of(fields: SetupFields, data: Dataset, settings: Settings) -> View:
    view = view_around(untrained(data, settings).scene(), settings)
    bounds = Bounds(*fields.view) if isinstance(fields.view, tuple) else view.bounds
    is_sound = bounds and bounds.width > 0 and bounds.height > 0
    require(is_sound, "`view` must be [left, right, bottom, top]")
    equal_axes = view.equal_axes if fields.equal_axes is None else fields.equal_axes
    layers = (name for name in fields.hide or () if name != SCORE)
    return without_layers(View(bounds, equal_axes), layers)


def setup_state(fields: SetupFields, material: Material, tools: Collection[str]) -> StepState:
    """As yet without the inspector's options."""
    settings = material.settings.changed(fields.settings)
    if inspector := fields.inspector or "":
        tab = all_tabs()[known(inspector, all_tabs(), "inspector")]
        require(
            tab in tabs_for(settings), f"The inspector “{inspector}” is not for {settings.title}"
        )
    return StepState(
        material.name,
        material.data,
        settings,
        view_of(fields, material.data, settings),
        known(fields.tool or "point", tools, "tool"),
        class_index(material.data, fields.active_class) if fields.active_class else 0,
        fields.probe if isinstance(fields.probe, tuple) else None,
        inspector,
        {},
    )


def with_options(state: StepState, given: Mapping[str, Any]) -> StepState:
    key = state.inspector
    kind = all_tabs()[key].options if key else Options
    checked = msgspec.convert(given, kind)
    changes = {name: getattr(checked, name) for name in given}
    if "pins" in changes:
        # A pinned model stays as it is when the settings change later.
        changes["pins"] = tuple(state.settings.changed(pin).as_dict() for pin in changes["pins"])
    for name in changes.get("algorithms", ()):
        Settings(algorithm=name)
    options = kind(**state.options[key]).changed(changes) if state.options else kind(**changes)
    return replace(state, options={key: msgspec.structs.asdict(options)} if key else {})


def after_action(
    state: StepState, action: ActionFields, setup: SetupFields, materials: Mapping[str, Material]
) -> StepState:
    before, settings = state.settings, state.settings.changed(action.settings)
    if action.data not in (None, state.data_name):
        material = materials[known(action.data or "", materials, "data set")]
        view = view_of(setup, material.data, before)
        state = replace(state, data_name=material.name, data=material.data, view=view)
    data = state.data
    if edits := tuple(action_edits(data, action)):
        data = Batch(edits).apply(data)[0]
    moved = (name for name in action.settings if settings.value(name) != before.value(name))
    if len(data.features) > 2 and any(n == "scale" or SETTINGS[n].group == "plane" for n in moved):
        fitted = msgspec.structs.replace(setup, view="fit")
        state = replace(state, view=view_of(fitted, data, settings))
    state = replace(state, data=data, settings=settings, probe=action.probe or state.probe)
    # As in the window, a tab that no longer applies closes.
    if state.inspector and all_tabs()[state.inspector] not in tabs_for(settings):
        state = replace(state, inspector="", options={})
    return with_options(state, action.options)
