"""Reading any file that can be opened into what the document should become. Runs on the worker."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from engine.charts.scene import View
from engine.core.errors import InputError
from engine.data.blanks import blank_notices
from engine.data.dataset import Dataset, make_dataset
from engine.features.column_choice import AXES, for_table, with_options
from engine.files.kinds import file_kind
from engine.files.tables.options import OptionError, TableOptions
from engine.files.tables.reading import read_table
from engine.settings.settings import Settings
from gui.state.work import Provenance


@dataclass(frozen=True)
class Contents:
    """`is_whole_project` says that saving may write back to the file without losing any of it."""

    data: Dataset
    settings: Settings
    view: View | None = None
    source: Provenance = Provenance()
    is_whole_project: bool = False
    needs_review: bool = False
    pins: tuple[Settings, ...] | None = None


def read_contents(
    path: Path, options: TableOptions, current: Settings, overrides: Mapping[str, object]
) -> Contents:
    contents = _READERS.get(file_kind(path), _project)(path, options, current.changed(overrides))
    if (model := contents.source.model) is not None:
        # It is not trained again, but it can be looked at along other columns.
        views = () if model.settings.reduce else (*AXES, "hold")
        overrides = {name: value for name, value in overrides.items() if name in views}
    return replace(contents, settings=with_options(contents.settings, overrides, contents.data))


def _table(path: Path, options: TableOptions, current: Settings) -> Contents:
    table = read_table(path, options, whole=True)
    settings = for_table(current, table.data)
    # The notices about blanks follow the data as they change.
    changing = blank_notices(table.data)
    source = Provenance(notices=tuple(n for n in table.notices if n not in changing))
    return Contents(table.data, settings, source=source, needs_review=table.needs_review)


def _project(path: Path, options: TableOptions, current: Settings) -> Contents:
    from engine.files.project import load_project
    from engine.files.project_options import with_table_options

    saved = load_project(path)
    try:
        project = with_table_options(saved, options)
    except OptionError as error:
        # The import dialog, which answers this kind of error, is only for tables.
        raise InputError(str(error)) from error
    source = Provenance(project.recipe, note=project.note)
    parts = project.data, project.settings, project.view, source
    return Contents(*parts, is_whole_project=project is saved, pins=project.pins)


def _model(path: Path, options: TableOptions, current: Settings) -> Contents:
    from engine.files.models.json_file import load_model

    model = load_model(path)
    data = make_dataset([], [], model.classes, model.features, model.label_name)
    data = replace(data, variables=model.variables, fills=model.scale.fill is not None)
    # Without its points, there is no Fisher or principal plane but the one that a model reduces to.
    settings = model.settings.changed({} if model.settings.reduce else {"plane": "columns"})
    return Contents(data, settings, source=Provenance(model=model))


_READERS = {"table": _table, "model": _model}
