"""The project file: points, settings, view and pins. docs/file-formats.md describes it."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from engine.charts.scene import View
from engine.core.limits import MOST_MODELS
from engine.data.dataset import Dataset, draw_tickets
from engine.data.generators import checked
from engine.data.recipe import Recipe
from engine.files.kinds import PROJECT_SUFFIX
from engine.files.stored import Format, Head, Rows, StoredSettings, joined, require, upgraded
from engine.settings.settings import Settings

__all__ = ["PROJECT_SUFFIX", "Project", "load_project", "save_project"]

_FORMAT = Format("project", 2)


@dataclass(frozen=True, eq=False)
class Project:
    """`recipe` is what generated the points, if anything did. `pins` are models to compare."""

    data: Dataset
    settings: Settings
    view: View | None = None
    recipe: Recipe | None = None
    pins: tuple[Settings, ...] = ()


class _ProjectFile(Head, frozen=True):
    view: View | None
    recipe: Recipe | None
    count: int
    order_known: bool = True
    pins: Annotated[tuple[StoredSettings, ...], Meta(max_length=MOST_MODELS)] = ()


def save_project(project: Project, path: Path) -> None:
    data = project.data
    head = _FORMAT.head(data.features, data.label_name, data.classes, project.settings)
    # A view that could not be read back must not cost the user their points.
    view = project.view if _is_sound(project.view) else None
    fields = _ProjectFile(
        **head,
        view=view,
        recipe=project.recipe,
        count=len(data),
        order_known=data.order_known,
        pins=tuple(pin.as_dict() for pin in project.pins),
    )
    _FORMAT.write(path, fields, Rows(data.points, data.labels, data.tickets))


def load_project(path: Path) -> Project:
    with _FORMAT.reading(path, _ProjectFile) as (file, blocks):
        points, labels, tickets = joined(blocks, len(file.features), len(file.classes))
        require(len(points) == file.count, f"it has {len(points):,} of its {file.count:,} points")
        require(_is_sound(file.view), "the view's bounds are not a rectangle")
        if file.recipe is not None:
            checked(file.recipe)
        tickets = draw_tickets(points) if tickets is None else tickets
        names = file.class_styles(), file.features, file.label
        data = Dataset(points, labels, tickets, *names, file.order_known)
        pins = tuple(Settings().changed(upgraded(pin, file.version)) for pin in file.pins)
        return Project(data, file.chosen_settings(), file.view, file.recipe, pins)


def _is_sound(view: View | None) -> bool:
    if view is None or view.bounds is None:
        return True
    return 0 < view.bounds.width < math.inf and 0 < view.bounds.height < math.inf
