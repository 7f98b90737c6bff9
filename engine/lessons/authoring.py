"""Adds the window as a step to a lesson file. It appends, so all that is written there stays."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.core.atomic import atomic_write
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.data.dataset import Dataset
from engine.data.recipe import Recipe
from engine.files.project import data_to_json
from engine.files.samples import SAMPLES
from engine.files.stored import plain_number, require, stored_settings
from engine.insight.tab_choice import all_tabs
from engine.lessons import schema
from engine.lessons.loading import Venue, lesson_from, load_lesson
from engine.lessons.material import Material, check_rows, make_material
from engine.lessons.work import StepState
from engine.settings.settings import Settings

_MOST_LISTED_POINTS = 200
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
# Up to a comma that is outside any string.
_JSON_LINE = re.compile(
    r'(?:"(?:\\.|[^"\\])*+"|[^",])*+(?:,(?:"(?:\\.|[^"\\])*+"|[^",])*+){0,99},?'
)


class NewStep(NamedTuple):
    """The state's `data_name` is a suggestion. `recipe` drew its points, and `credit` is theirs."""

    title: str
    text: str
    state: StepState
    recipe: Recipe | None = None
    credit: str = ""


def add_step(path: Path, step: NewStep, venue: Venue) -> int:
    """The file is made if there is none. Returns the step's number."""
    check_rows(step.state.data)
    refusal = f"The step cannot be added to {path.name}."
    size_limit = f"{schema.MAX_LESSON_BYTES >> 20} MiB"
    is_small = 2 * step.state.data.cell_count <= schema.MAX_LESSON_BYTES
    require(is_small, f"{refusal} The table is past the limit of {size_limit} for a lesson")
    shared, version, materials = schema.SetupFields(), schema.VERSION, dict[str, Material]()
    if path.exists() and path.stat().st_size:
        lesson = load_lesson(path, venue)
        source, materials = lesson.source, dict(lesson.materials)
        fields = schema.lesson_fields(schema.parsed(source))
        shared, version = fields.setup, fields.version
        _check_room(refusal, source, len(lesson.steps))
    else:
        head = {"format": "separatrix-lesson", "version": version, "title": path.stem[:80]}
        source = "\n".join(_assignments(head))
    try:
        material, lines = _data(step, materials, version)
        is_new = material.name not in materials
        has_room = len(materials) + is_new <= schema.MAX_DATA_SETS
        require(has_room, f"{refusal} A lesson has at most {schema.MAX_DATA_SETS} data sets")
        lines += ["", "[[steps]]", *_assignments({"title": step.title, "text": step.text})]
        lines += _assignments(_setup(step.state, material, shared), "setup.")
        added = "\n" * (not source.endswith("\n")) + "\n".join(lines) + "\n"
        source += added.replace("\n", "\r\n") if "\r\n" in source else added
        content = source.encode()
    except UnicodeEncodeError:
        raise InputError(f"{refusal} A name or the text has a letter that is not valid.") from None
    steps = lesson_from(source, path, venue, refusal).steps
    with atomic_write(path) as file:
        file.write(content)
    return len(steps)


def _check_room(refusal: str, source: str, steps: int) -> None:
    require(steps < schema.MAX_STEPS, f"{refusal} A lesson has at most {schema.MAX_STEPS} steps")
    if re.search(r"^[ \t]*(steps\s*=\s*\[|data\s*=\s*\{)", source, re.MULTILINE):
        advice = "Write them as [[steps]] and [data.NAME], so that more can follow"
        raise InputError(f"{refusal} Its steps or data are inside one pair of brackets. {advice}.")


def _data(
    step: NewStep, materials: Mapping[str, Material], version: int
) -> tuple[Material, list[str]]:
    """One of the lesson's data sets if it is the same, or else a new one and its lines."""
    data = step.state.data
    stored = data_to_json(data)

    def is_same(other: Dataset) -> bool:
        checkpoint()
        other = replace(other, order_known=data.order_known)
        return other.points.shape == data.points.shape and data_to_json(other) == stored

    if found := next((each for each in materials.values() if is_same(each.data)), None):
        return found, []
    stem = "-".join(re.findall(r"\w+", step.state.data_name.lower()))[:60] or "points"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    name = next(each for each in names if each not in materials)
    lines = ["", f"[data.{_key(name)}]"]
    for fields in _short_forms(data, step.recipe):
        try:
            material = make_material(name, msgspec.convert(fields, schema.DataFields), version)
        except (InputError, msgspec.ValidationError):
            continue
        if is_same(material.data):
            return material, [*lines, *_assignments(fields)]
    # A literal string can hold neither of these, and JSON has them only inside its own strings.
    text = (
        data_to_json(data, step.recipe).decode().replace("'", r"\u0027").replace("\x7f", r"\u007f")
    )
    lines += _assignments({"credit": step.credit} if step.credit else {})
    lines += ["table = '''", *filter(None, _JSON_LINE.findall(text)), "'''"]
    return Material(name, data), lines


def _short_forms(data: Dataset, recipe: Recipe | None) -> Iterator[dict[str, Any]]:
    """Ways to write the data that a teacher can read and edit, and that may give just these."""
    if recipe is not None:
        own = asdict(recipe)
        yield {"generator": own.pop("name"), **own}
    elif len(data.features) > 2:
        yield from ({"sample": name} for name in SAMPLES)
    if recipe is None and len(data) <= _MOST_LISTED_POINTS and len(data.features) <= 2:
        by_class = {
            n: data.points[data.labels == c].tolist() for c, n in enumerate(data.class_names)
        }
        yield {"features": data.features, "points": by_class}


def _changes(wanted: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in wanted.items() if value != given[name]}


def _setup(state: StepState, material: Material, shared: schema.SetupFields) -> dict[str, Any]:
    """What differs from the defaults, or must undo the lesson's own `shared` setup."""
    view, given = state.view, material.settings.changed(shared.settings).as_dict()
    options = {}
    if state.inspector:
        defaults = msgspec.structs.asdict(all_tabs()[state.inspector].options())
        options = _changes(state.options[state.inspector], defaults)
    if "pins" in options:
        pins = (stored_settings(Settings().changed(pin)) for pin in options["pins"])
        options["pins"] = [_changes(pin, stored_settings(state.settings)) for pin in pins]
    always = {
        "data": material.name,
        "view": list(view.bounds) if view.bounds else "fit",
        "equal_axes": view.equal_axes,
    }
    classes = state.data.class_names or ("",)
    wanted_and_default = {
        "settings": (_changes(stored_settings(state.settings), given), {}),
        "hide": ([name for name, is_on in asdict(view.display).items() if not is_on], []),
        "tool": (state.tool, "point"),
        "active_class": (classes[state.active_class], classes[0]),
        "probe": (state.probe or "none", "none"),
        "inspector": (state.inspector, ""),
        "options": (options, {}),
    }
    return always | {
        name: wanted
        for name, (wanted, default) in wanted_and_default.items()
        if wanted != default or (name != "settings" and getattr(shared, name) is not None)
    }


def _assignments(fields: Mapping[str, Any], prefix: str = "") -> list[str]:
    plain = msgspec.to_builtins(fields, enc_hook=plain_number)
    return [f"{prefix}{_key(name)} = {_value(value)}" for name, value in plain.items()]


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else _quoted(name)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")


def _value(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(_assignments({k: v for k, v in value.items() if v is not None}))
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if not isinstance(value, str):
        return repr(value).lower()
    # So that lines and LaTeX stay as they were typed.
    is_literal = "'''" not in value and value.replace("\n", "").isprintable()
    return f"'''\n{value}'''" if is_literal and re.search(r"[\n\\]", value) else _quoted(value)
