"""What `fit` trains and tests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.errors import InputError
from engine.core.wording import listed
from engine.data.blanks import blank_notices
from engine.data.columns import ChangeColumns, column_roles
from engine.data.dataset import Dataset
from engine.data.edits import SetClasses
from engine.data.notices import Notice
from engine.data.styles import styled
from engine.features.column_choice import following, for_table
from engine.files.kinds import file_kind
from engine.files.tables.cases import LabelledCases, read_labelled_cases
from engine.files.tables.options import TableOptions, resolve
from engine.files.tables.reading import read_table
from engine.settings.settings import Settings

if TYPE_CHECKING:
    from engine.charts.scene import View


@dataclass(frozen=True)
class Input:
    """`settings` are those saved with a project, or the defaults for a table."""

    data: Dataset
    settings: Settings
    view: "View | None" = None
    skipped_rows: int = 0
    notices: tuple[Notice, ...] = ()


def read_input(path: Path, options: TableOptions, given: Settings = Settings()) -> Input:
    """A table's defaults depend on the settings that were `given`."""
    kind = file_kind(path)
    if kind == "model":
        raise InputError(f"{path} is a model, which holds no data to fit. Use it with predict.")
    if kind == "saved lesson":
        raise InputError(f"{path} is a student's saved work in a lesson. Open it in the window.")
    if kind == "project":
        return _read_project(path, options)
    table = read_table(path, options)
    return Input(table.data, for_table(given, table.data), None, table.skipped_rows, table.notices)


def _read_project(path: Path, options: TableOptions) -> Input:
    from engine.files.project import load_project

    project = load_project(path)
    data, view = project.data, project.view
    if (
        options.label
        or options.features
        or options.categorical
        or options.blanks
        or options.missing
    ):
        data, view = _column_changes(data, options).apply(data)[0], None
    if options.classes:
        data = _with_classes(data, options.classes)
    skipped = len(data.table.aside) if data.table else 0
    settings = following(project.settings, project.data, data)
    return Input(data, settings, view, skipped, blank_notices(data))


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


def read_test(path: Path, like: Dataset, options: TableOptions) -> LabelledCases:
    try:
        if (kind := file_kind(path)) != "table":
            raise InputError(f"It is a {kind}, not a table.")
        return read_labelled_cases(path, like, options)
    except InputError as error:
        raise InputError(f"In the test table: {error}") from error
