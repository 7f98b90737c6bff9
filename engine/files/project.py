"""The project file: points, settings, view and pins. docs/file-formats.md describes it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from engine.charts.scene import View
from engine.core.limits import MAX_NOTE_LETTERS, MOST_MODELS
from engine.data.columns import whole_table
from engine.data.dataset import Dataset, draw_tickets
from engine.data.generators import checked
from engine.data.recipe import Recipe
from engine.files.stored import (
    Format,
    Head,
    RawBlock,
    Record,
    Rows,
    StoredSettings,
    joined_blocks,
    plain_number,
    require,
    stored_settings,
    upgraded,
)
from engine.files.stored_table import (
    StoredColumn,
    cell_blocks,
    needs_table,
    stored_columns,
    table_data,
)
from engine.settings.settings import Settings

_FORMAT = Format("project", 2)


@dataclass(frozen=True, eq=False)
class Project:
    """`recipe` is what generated the points, if anything did. `pins` are models to compare."""

    data: Dataset
    settings: Settings
    view: View | None = None
    recipe: Recipe | None = None
    pins: tuple[Settings, ...] = ()
    note: str = ""


class _ProjectFile(Head, frozen=True):
    view: View | None
    recipe: Recipe | None
    count: int
    order_known: bool = True
    pins: Annotated[tuple[StoredSettings, ...], Meta(max_length=MOST_MODELS)] = ()
    columns: tuple[StoredColumn, ...] = ()
    fills: bool = False
    note: Annotated[str, Meta(max_length=MAX_NOTE_LETTERS)] | msgspec.UnsetType = msgspec.UNSET


def save_project(project: Project, path: Path) -> None:
    _FORMAT.write(path, *_stored(project))


def project_to_json(project: Project) -> bytes:
    """For a small project that is part of another file."""
    return _as_json(*_stored(project))


def data_to_json(data: Dataset, recipe: Recipe | None = None) -> bytes:
    """As a project that names no settings. Equal data give equal bytes."""
    head, blocks = _stored(Project(data, Settings(), recipe=recipe))
    return _as_json(msgspec.structs.replace(head, settings={}), blocks)


def _as_json(head: _ProjectFile, blocks: Iterable[Record]) -> bytes:
    return msgspec.json.encode((head, list(blocks)), enc_hook=plain_number)


def project_from_json(content: bytes) -> Project:
    return _project(*msgspec.json.decode(content, type=tuple[_ProjectFile, list[msgspec.Raw]]))


def _stored(project: Project) -> tuple[_ProjectFile, Iterable[Record]]:
    data = project.data
    table = whole_table(data) if needs_table(data) else None
    head = _FORMAT.head(data.encoding.names, data.label_name, data.classes, project.settings)
    # A view that could not be read back must not cost the user their points.
    view = project.view if _is_sound(project.view) else None
    fields = _ProjectFile(
        **head,
        view=view,
        recipe=project.recipe,
        count=len(data if table is None else table),
        order_known=data.order_known,
        pins=tuple(map(stored_settings, project.pins)),
        columns=() if table is None else stored_columns(table, data.encoding),
        fills=data.fills,
        note=project.note or msgspec.UNSET,
    )
    if table is None:
        return fields, _FORMAT.point_blocks(Rows(data.points, data.labels, data.tickets))
    return fields, cell_blocks(table, _FORMAT.slices(len(table), len(table.names)))


def load_project(path: Path) -> Project:
    with _FORMAT.reading(path, _ProjectFile) as (file, blocks):
        return _project(file, blocks)


def _project(file: _ProjectFile, blocks: Iterable[RawBlock]) -> Project:
    data = replace(_data(file, blocks), order_known=file.order_known)
    count = len(data if data.table is None else data.table)
    require(count == file.count, f"it has {count:,} of its {file.count:,} points")
    require(_is_sound(file.view), "the view's bounds are not a rectangle")
    if file.recipe is not None:
        checked(file.recipe)
    pins = tuple(Settings().changed(upgraded(pin, file.version)) for pin in file.pins)
    return Project(data, file.chosen_settings(), file.view, file.recipe, pins, file.note or "")


def _data(file: _ProjectFile, blocks: Iterable[RawBlock]) -> Dataset:
    if file.columns:
        return table_data(file, file.columns, blocks, file.fills)
    points, labels, tickets = joined_blocks(blocks, len(file.features), len(file.classes))
    tickets = draw_tickets(points) if tickets is None else tickets
    return Dataset(points, labels, tickets, file.class_styles(), file.features, file.label)


def _is_sound(view: View | None) -> bool:
    if view is None or view.bounds is None:
        return True
    return 0 < view.bounds.width < math.inf and 0 < view.bounds.height < math.inf
