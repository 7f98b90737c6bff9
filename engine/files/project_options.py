"""The options for reading a table, applied to the columns and classes that a project keeps."""

from collections.abc import Sequence
from dataclasses import replace

from engine.core.errors import InputError
from engine.core.wording import listed
from engine.data.columns import ChangeColumns, column_roles
from engine.data.dataset import Dataset
from engine.data.edits import SetClasses
from engine.data.styles import styled
from engine.features.column_choice import following
from engine.files.project import Project
from engine.files.tables.options import TableOptions, resolve


def with_table_options(project: Project, options: TableOptions) -> Project:
    """The very same project, unless an option concerns it."""
    data, view = project.data, project.view
    if any((options.label, options.features, options.categorical, options.blanks, options.missing)):
        data, view = _column_changes(data, options).apply(data)[0], None
    if options.classes:
        data = _with_classes(data, options.classes)
    if data is project.data:
        return project
    settings = following(project.settings, project.data, data)
    return replace(project, data=data, settings=settings, view=view, recipe=None)


def _column_changes(data: Dataset, options: TableOptions) -> ChangeColumns:
    roles = column_roles(data)
    # A position counts among the project's features, and then among its other columns.
    names = [*dict.fromkeys([*data.encoding.names, data.label_name, *(r.name for r in roles)])]

    def named(references: Sequence[str], option: str) -> list[str]:
        return [names[resolve(each, names, option)] for each in references]

    (label,) = named([options.label or data.label_name], "label")
    features = named(options.features, "features") if options.features else None
    if features and len({*features, label}) <= len(features):
        raise InputError("Each feature must be listed once, and cannot be the label too.")
    others = [column for column in roles if column.name != label and options.blanks]
    return ChangeColumns(
        features=features,
        label=label,
        categorical=dict.fromkeys(named(options.categorical, "categorical"), True),
        blanks={column.name: (*column.blanks, *options.blanks) for column in others},
        fills=None if options.missing is None else options.missing == "fill",
    )


def _with_classes(data: Dataset, order: Sequence[str]) -> Dataset:
    names = data.class_names
    if dropped := [
        n for n, count in zip(names, data.counts, strict=True) if count and n not in order
    ]:
        raise InputError(
            f"The project has points in {listed(dropped)}, which --classes leaves out."
        )
    if len(set(order)) < len(order):
        raise InputError("Each class must be listed once.")
    kept = [style for style in data.classes if style.name in order]
    styles = {style.name: style for style in styled((n for n in order if n not in names), kept)}
    sources = tuple(names.index(name) if name in names else None for name in order)
    return SetClasses(tuple(styles[name] for name in order), sources, True).apply(data)[0]
