"""A lesson's data sets, and the edits that its solutions and experiments make to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.errors import InputError
from engine.data.dataset import Dataset, make_dataset
from engine.data.edits import (
    Append,
    Batch,
    Edit,
    Move,
    Remove,
    RenameColumns,
    SetClasses,
    reorder_classes,
)
from engine.data.generators import GENERATORS, generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.files.project import project_from_json
from engine.files.samples import SAMPLES, load_sample
from engine.files.stored import matrix, require
from engine.lessons.measures import known
from engine.lessons.schema import MAX_POINTS, ActionFields, DataFields, Point
from engine.settings.settings import Settings


@dataclass(frozen=True, eq=False)
class Material:
    """`recipe` is what drew the points. `settings` are those that a setup adds to."""

    name: str
    data: Dataset
    recipe: Recipe | None = None
    credit: str = ""
    settings: Settings = Settings()


def make_material(name: str, fields: DataFields, version: int) -> Material:
    sources = fields.generator, fields.sample, fields.points, fields.table
    kinds = "`generator`, `sample`, `points` and `table`"
    require(sources.count(None) == 3, f"Give exactly one of {kinds}")
    if fields.table is not None:
        is_alone = fields == DataFields(table=fields.table, credit=fields.credit)
        require(is_alone, "A `table` takes no other field than `credit`")
        return _table(name, fields.table, fields.credit)
    varied = {key: getattr(fields, key) for key in ("size", "noise", "classes", "seed")}
    varied = {key: value for key, value in varied.items() if value is not None}
    require(fields.generator or not varied, f"Only a generator takes `{min(varied, default='')}`")
    recipe, credit, settings = None, fields.credit, Settings()
    if fields.generator is not None:
        generator = GENERATORS[known(fields.generator, GENERATORS, "generator")]
        # A lesson of version 1 quotes scores on the folds that unrounded points are dealt.
        data = generate(recipe := replace(generator.defaults, **varied), rounded=version > 1)
    elif fields.sample is not None:
        sample = SAMPLES[known(fields.sample, SAMPLES, "sample")]
        data = _columns(load_sample(fields.sample), fields)
        credit, settings = f"{sample.credit} {sample.licence}.", settings.for_new_table()
    else:
        data = _listed(fields.points or {})
    is_as_generated = fields.stretch is None and fields.repeat == 1
    data = _named(data if is_as_generated else _reshaped(data, fields), fields)
    return Material(name, data, recipe if is_as_generated else None, credit, settings)


def check_rows(data: Dataset) -> None:
    rows = len(data) + (len(data.table.aside) if data.table else 0)
    limit = f"a lesson's limit is {MAX_POINTS:,}"
    require(rows <= MAX_POINTS, f"The table has {rows:,} rows, and {limit}")


def _table(name: str, stored: str, credit: str) -> Material:
    try:
        project = project_from_json(stored.encode())
    except (msgspec.DecodeError, InputError, RecursionError) as error:
        raise InputError(f"Its `table` is damaged: {error}") from None
    check_rows(project.data)
    return Material(name, project.data, project.recipe, credit)


def _with_points(data: Dataset, points: Floats, labels: Ints, features: Sequence[str]) -> Dataset:
    return make_dataset(points, labels, data.classes, features, data.label_name)


def _columns(data: Dataset, fields: DataFields) -> Dataset:
    names = fields.features or data.features
    columns = [data.features.index(known(name, data.features, "feature")) for name in names]
    return _with_points(data, data.points[:, columns], data.labels, names)


def _listed(by_class: dict[str, list[Point]]) -> Dataset:
    require(by_class, "`points` needs at least one class")
    points = [list(point) for own in by_class.values() for point in own]
    require(len(points) <= MAX_POINTS, f"It has more than {MAX_POINTS:,} points")
    width = len(points[0]) if points else 2
    features = "xy"[:width] if width <= 2 else [f"x{n + 1}" for n in range(width)]
    labels = np.repeat(np.arange(len(by_class)), [len(own) for own in by_class.values()])
    return make_dataset(matrix(points, width, "`points`"), labels, styled(by_class), features)


def _reshaped(data: Dataset, fields: DataFields) -> Dataset:
    width, count = len(data.features), len(data) * fields.repeat
    stretch = fields.stretch or (1.0,) * width
    require(len(stretch) == width, f"`stretch` needs {width} numbers, one per feature")
    require(count <= MAX_POINTS, f"Repeated, it has more than {MAX_POINTS:,} points")
    points = np.tile(data.points * stretch, (fields.repeat, 1))
    return _with_points(data, points, np.tile(data.labels, fields.repeat), data.features)


def _named(data: Dataset, fields: DataFields) -> Dataset:
    features, names = fields.features or data.features, fields.names or data.class_names
    require(len(features) == len(data.features), f"`features` needs {len(data.features)} names")
    require(len(names) == len(data.classes), f"`names` needs {len(data.classes)} names")
    classes = tuple(replace(c, name=name) for c, name in zip(data.classes, names, strict=True))
    return Batch((RenameColumns(features, data.label_name), SetClasses(classes))).apply(data)[0]


def class_index(data: Dataset, name: str) -> int:
    return data.class_names.index(known(name, data.class_names, "class"))


def action_edits(data: Dataset, action: ActionFields) -> Iterator[Edit]:
    """In order. `move` and `remove` each take the point of `data` that is nearest."""

    def rows_of(points: Sequence[Point]) -> Floats:
        return matrix([list(point) for point in points], len(data.features), "the points")

    def nearest(points: Sequence[Point]) -> Ints:
        require(len(data), "There is no point to move or remove")
        return np.array([((data.points - to) ** 2).sum(1).argmin() for to in rows_of(points)])

    if moves := action.move:
        yield Move(nearest([move.near for move in moves]), rows_of([move.to for move in moves]))
    if action.remove:
        yield Remove(np.unique(nearest(action.remove)))
    for name, points in action.add.items():
        yield Append(rows_of(points), class_index(data, name))
    if action.order:
        order = [class_index(data, name) for name in action.order]
        require(sorted(order) == [*range(len(data.classes))], "`order` must name each class once")
        yield reorder_classes(data, order)
