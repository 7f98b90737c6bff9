"""What `fit` trains and tests on."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.errors import InputError
from engine.data.blanks import blank_notices
from engine.data.dataset import Dataset
from engine.data.notices import Notice
from engine.features.column_choice import for_table
from engine.files.kinds import file_kind
from engine.files.tables.cases import LabelledCases, read_labelled_cases
from engine.files.tables.options import TableOptions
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


def read_input(path: Path, options: TableOptions, given: Settings) -> Input:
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
    from engine.files.project_options import with_table_options

    project = with_table_options(load_project(path), options)
    data = project.data
    skipped = len(data.table.aside) if data.table else 0
    return Input(data, project.settings, project.view, skipped, blank_notices(data))


def read_test(path: Path, like: Dataset, options: TableOptions) -> LabelledCases:
    try:
        if (kind := file_kind(path)) != "table":
            raise InputError(f"It is a {kind}, not a table.")
        return read_labelled_cases(path, like, options)
    except InputError as error:
        raise InputError(f"In the test table: {error}") from error
