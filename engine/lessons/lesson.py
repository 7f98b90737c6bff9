"""A lesson that is ready to play: every name in it is checked, and its data are made."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.charts.chart import Display
from engine.charts.scene import View, view_around
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.data.edits import Edit
from engine.features.plane import Bounds
from engine.files.stored import require
from engine.insight.tab_choice import all_tabs, tabs_for
from engine.lessons.expressions import Condition, names_in, parse_condition
from engine.lessons.material import Material, class_index, make_material, solution_edits
from engine.lessons.measures import known
from engine.lessons.schema import Position, SetupFields, SolutionFields, StepFields, read_fields
from engine.pipeline.outcome import untrained
from engine.settings.settings import SETTINGS, Settings
from engine.settings.tab import Options

CLASS_LIST = "classes"
MAX_FORMULAS = 200
_FORMULA = re.compile(r"\$\$(.*?)\$\$", re.DOTALL)


class Venue(NamedTuple):
    """What the window offers."""

    tools: Collection[str]
    check_formula: Callable[[str], object]


class Passage(NamedTuple):
    """A paragraph of plain text, or a line of LaTeX."""

    text: str
    is_formula: bool


@dataclass(frozen=True, eq=False)
class Setup:
    """`views` has one for each data set that the step can show. No `inspector` means folded."""

    material: Material
    settings: Settings
    views: Mapping[Material, View]
    tool: str
    active_class: int
    probe: Position | None
    inspector: str
    options: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Solution:
    """What "Show Me" does, starting from the step's setup."""

    material: Material
    settings: Mapping[str, object]
    edits: tuple[Edit, ...]
    probe: Position | None
    options: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class LessonStep:
    """The task is done when all of `until` hold. `measures` are all that the step refers to."""

    title: str
    passages: tuple[Passage, ...]
    task: str
    controls: tuple[str, ...]
    choices: tuple[Material, ...]
    watch: str
    until: tuple[Condition, ...]
    done: str
    measures: frozenset[str]
    setup: Setup
    solution: Solution | None


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path
    title: str
    steps: tuple[LessonStep, ...]


@contextmanager
def _within(place: str) -> Iterator[None]:
    checkpoint()
    try:
        yield
    except (InputError, msgspec.ValidationError) as error:
        cause = str(error).replace("`$.", "`").removesuffix(".")[:700]
        raise InputError(f"{place} {cause}{'' if cause.endswith('?') else '.'}") from None


def load_lesson(path: Path, venue: Venue) -> Lesson:
    with _within(f"{path.name} cannot be played."):
        file, materials, steps = read_fields(path), {}, []
        for name, data in file.data.items():
            with _within(f"Data “{name}”:"):
                materials[name] = make_material(name, data, file.version)
        for number, table in enumerate(file.steps, 1):
            with _within(f"Step {number}:"):
                fields = msgspec.convert(table, StepFields)
                steps.append(_step(fields, _merged(file.setup, fields.setup), materials, venue))
        formulas = [
            (number, passage.text)
            for number, step in enumerate(steps, 1)
            for passage in step.passages
            if passage.is_formula
        ]
        require(len(formulas) <= MAX_FORMULAS, f"It has more than {MAX_FORMULAS} formulas")
        for number, latex in formulas:
            with _within(f"Step {number}:"):
                venue.check_formula(latex)
    return Lesson(path, file.title, tuple(steps))


def _merged(shared: SetupFields, own: SetupFields) -> SetupFields:
    given = {k: value for k, value in msgspec.structs.asdict(own).items() if value is not None}
    given["settings"] = shared.settings | own.settings
    if own.inspector not in (None, shared.inspector):
        given["options"] = own.options
    return msgspec.structs.replace(shared, **given)


def _passages(text: str) -> Iterator[Passage]:
    for index, part in enumerate(_FORMULA.split(text)):
        require("$$" not in part, "A formula begins with $$ and does not end")
        for piece in [part] if index % 2 else re.split(r"\n\s*\n", part):
            if piece.strip():
                yield Passage(" ".join(piece.split()), bool(index % 2))


def _step(
    fields: StepFields, setup: SetupFields, materials: Mapping[str, Material], venue: Venue
) -> LessonStep:
    def material(name: str) -> Material:
        return materials[known(name, materials, "data set")]

    needs_task = fields.until or fields.done or fields.solution or fields.watch
    needs_task = needs_task or fields.controls or fields.choices
    require(fields.task or not needs_task, "Without a `task`, a step takes only text and a setup")
    require(fields.until or not fields.task, "A `task` needs `until`, to tell when it is done")
    first = material(setup.data or next(iter(materials)))
    choices = tuple(map(material, fields.choices))
    require(not choices or first in choices, f"`choices` must include “{first.name}”")
    last = material(fields.solution.data) if fields.solution and fields.solution.data else first
    ready = _setup(setup, first, {first, last, *choices}, venue)
    until = tuple(map(parse_condition, fields.until))
    measures = (names_in(fields.watch) | names_in(fields.done)).union(*(c.names for c in until))
    return LessonStep(
        fields.title,
        tuple(_passages(fields.text)),
        " ".join(fields.task.split()),
        tuple(known(name, [*SETTINGS, CLASS_LIST], "control") for name in fields.controls),
        choices,
        fields.watch.strip(),
        until,
        " ".join(fields.done.split()),
        frozenset(measures),
        ready,
        None if fields.solution is None else _solution(fields.solution, last, ready),
    )


def _setup(fields: SetupFields, first: Material, shown: set[Material], venue: Venue) -> Setup:
    settings = (Settings().for_new_table() if first.credit else Settings()).changed(fields.settings)
    if inspector := fields.inspector or "":
        tab = all_tabs()[known(inspector, all_tabs(), "inspector")]
        require(
            tab in tabs_for(settings), f"The inspector “{inspector}” is not for {settings.title}"
        )
    with _within("In `options`:"):
        options = all_options(inspector, fields.options or {})
    return Setup(
        first,
        settings,
        {material: _view(fields, material, settings) for material in shown},
        known(fields.tool or "point", venue.tools, "tool"),
        class_index(first.data, fields.active_class) if fields.active_class else 0,
        fields.probe,
        inspector,
        options,
    )


def all_options(inspector: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given options, checked, with the defaults of the others."""
    kind = all_tabs()[inspector].options if inspector else Options
    options = msgspec.structs.asdict(msgspec.convert(given, kind))
    for pin in options.get("pins", ()):
        Settings(**pin)
    return options


def _view(fields: SetupFields, material: Material, settings: Settings) -> View:
    hidden = {known(name, asdict(Display()), "layer"): False for name in fields.hide or ()}
    view = view_around(untrained(material.data, settings).scene(), settings)
    bounds = Bounds(*fields.view) if isinstance(fields.view, tuple) else view.bounds
    is_sound = bounds and bounds.width > 0 and bounds.height > 0
    require(is_sound, "`view` must be [left, right, bottom, top]")
    equal_axes = view.equal_axes if fields.equal_axes is None else fields.equal_axes
    return View(bounds, equal_axes, Display(**hidden))


def _solution(fields: SolutionFields, material: Material, setup: Setup) -> Solution:
    with _within("In `solution`:"):
        setup.settings.changed(fields.settings)
        options = all_options(setup.inspector, fields.options)
        edits = tuple(solution_edits(material.data, fields))
    given = {name: options[name] for name in fields.options}
    return Solution(material, fields.settings, edits, fields.probe, given)
