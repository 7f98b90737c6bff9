"""A lesson file's fields, as they are written. docs/writing-lessons.md describes them."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from engine.core.errors import InputError
from engine.core.limits import MAX_CLASSES, MAX_FEATURES
from engine.files.kinds import opened
from engine.files.stored import Record, Stamp, upgraded
from engine.lessons.renamed import rename_inspectors

VERSION = 2
MAX_LESSON_BYTES = 8 << 20
# Without its tables, which are quick to read.
MAX_WRITTEN_BYTES = 256 << 10
MAX_STEPS = 40
MAX_DATA_SETS = 20
MAX_POINTS = 20_000
_TABLE = re.compile(r"^table = '''[^']*'''", re.MULTILINE)
_SCALE_TEST = re.compile(r"\s*settings\.scale\s*([=!]=)\s*(true|false|1|0)\s*")

Number = Annotated[float, Meta(ge=-1e12, le=1e12)]
Name = Annotated[str, Meta(min_length=1, max_length=80)]
Sentences = Annotated[str, Meta(max_length=600)]
Point = Annotated[tuple[Number, ...], Meta(min_length=1, max_length=MAX_FEATURES)]
Position = tuple[Number, Number]
Changes = dict[str, bool | int | float | str]
ByClass = Annotated[dict[Name, list[Point]], Meta(max_length=MAX_CLASSES)]
Few = Meta(max_length=20)
Names = Annotated[tuple[str, ...], Meta(max_length=60)]
Conditions = Annotated[tuple[Annotated[str, Meta(max_length=200)], ...], Few]


class DataFields(Record, frozen=True):
    generator: str | None = None
    size: Annotated[int, Meta(le=MAX_POINTS)] | None = None
    noise: float | None = None
    classes: int | None = None
    seed: int | None = None
    sample: str | None = None
    points: ByClass | None = None
    table: str | None = None
    credit: Sentences = ""
    features: Annotated[tuple[Name, ...], Meta(min_length=1)] | None = None
    names: tuple[Name, ...] | None = None
    stretch: Point | None = None
    repeat: Annotated[int, Meta(ge=1, le=MAX_POINTS)] = 1


class MoveFields(Record, frozen=True):
    near: Point
    to: Point


class SetupFields(Record, frozen=True):
    """None leaves a field to the lesson's own `setup`, and then to the default."""

    data: str | None = None
    settings: Changes = msgspec.field(default_factory=dict)
    view: tuple[Number, Number, Number, Number] | Literal["fit"] | None = None
    equal_axes: bool | None = None
    hide: tuple[str, ...] | None = None
    tool: str | None = None
    active_class: str | None = None
    probe: Position | Literal["none"] | None = None
    inspector: str | None = None
    options: dict[str, Any] | None = None


class ActionFields(Record, frozen=True):
    """A solution, an experiment or a wrong action."""

    data: str | None = None
    settings: Changes = msgspec.field(default_factory=dict)
    move: Annotated[tuple[MoveFields, ...], Few] = ()
    remove: Annotated[tuple[Point, ...], Few] = ()
    add: ByClass = msgspec.field(default_factory=dict)
    order: tuple[str, ...] = ()
    probe: Position | None = None
    options: dict[str, Any] = msgspec.field(default_factory=dict)


class WrongFields(ActionFields, frozen=True):
    hint: bool | Sentences = False


class HintFields(Record, frozen=True):
    when: Annotated[Conditions, Meta(min_length=1)]
    text: Sentences


class ChoiceFields(Record, frozen=True):
    text: Sentences
    why: Sentences = ""
    when: Conditions = ()
    right: bool = False


class _QuestionFields(Record, frozen=True, kw_only=True, tag_field="kind"):
    text: Sentences
    hide: Names = ()
    experiment: ActionFields | None = None
    explanation: Sentences = ""


class ChoiceQuestionFields(_QuestionFields, frozen=True, tag="choice"):
    choices: Annotated[tuple[ChoiceFields, ...], Meta(min_length=2, max_length=8)]


class NumberQuestionFields(_QuestionFields, frozen=True, tag="number"):
    answer: Number | str
    tolerance: Annotated[float, Meta(ge=0, le=1e12)] = 0.0
    percent: bool = False
    hints: Annotated[tuple[HintFields, ...], Few] = ()


class PlaceQuestionFields(_QuestionFields, frozen=True, tag="place"):
    when: Annotated[Conditions, Meta(min_length=1)]
    answer: Position
    wrong: Annotated[tuple[Position, ...], Few] = ()
    hints: Annotated[tuple[HintFields, ...], Few] = ()


class WrittenQuestionFields(_QuestionFields, frozen=True, tag="written"):
    pass


QuestionFields = (
    ChoiceQuestionFields | NumberQuestionFields | PlaceQuestionFields | WrittenQuestionFields
)


class ClaimFields(Record, frozen=True):
    start: Conditions = ()
    experiment: Conditions = ()
    solution: Conditions = ()


class ShowsFields(Record, frozen=True):
    controls: Names = ()
    tabs: Names = ()
    solvers: Names = ()
    algorithms: Names = ()


class StepFields(Record, frozen=True):
    title: Name
    text: Annotated[str, Meta(max_length=4_000)]
    teaches: Annotated[tuple[Name, ...], Few] = ()
    question: QuestionFields | None = None
    task: Sentences = ""
    controls: Annotated[tuple[str, ...], Few] = ()
    choices: Annotated[tuple[str, ...], Few] = ()
    watch: Sentences = ""
    until: Conditions = ()
    keep: tuple[Literal["points", "settings", "probe"], ...] = ()
    hints: Annotated[tuple[HintFields, ...], Few] = ()
    done: Sentences = ""
    setup: SetupFields = SetupFields()
    shows: ShowsFields | None = None
    solution: ActionFields | None = None
    wrong: Annotated[tuple[WrongFields, ...], Few] = ()
    claims: ClaimFields = ClaimFields()


class RecapFields(Record, frozen=True):
    points: Annotated[tuple[Sentences, ...], Meta(min_length=1, max_length=12)]


class LessonFields(Record, frozen=True):
    format: str
    version: int
    title: Name
    data: Annotated[dict[Name, DataFields], Meta(min_length=1, max_length=MAX_DATA_SETS)]
    # Each is checked by itself, so that a refusal can name the step.
    steps: Annotated[list[dict[str, Any]], Meta(min_length=1, max_length=MAX_STEPS)]
    setup: SetupFields = msgspec.field(default_factory=SetupFields)
    part: Name | None = None
    shows: ShowsFields | None = None
    recap: RecapFields | None = None


def _check_size(size: int) -> None:
    if size > MAX_LESSON_BYTES:
        raise InputError(f"It is past the limit of {MAX_LESSON_BYTES >> 20} MiB for a lesson.")


def read_source(path: Path) -> str:
    with opened(path) as file:
        content = file.read(MAX_LESSON_BYTES + 1)
    _check_size(len(content))
    try:
        return content.decode()
    except UnicodeError:
        raise InputError("It is not UTF-8 text.") from None


def read_toml(path: Path) -> dict[str, Any]:
    return parsed(read_source(path))


def parsed(source: str) -> dict[str, Any]:
    _check_size(len(source.encode()))
    if len(_TABLE.sub("", source).encode()) > MAX_WRITTEN_BYTES:
        limit = f"{MAX_WRITTEN_BYTES >> 10} KiB"
        raise InputError(f"It is past the limit of {limit} for a lesson without its tables.")
    try:
        table = tomllib.loads(source.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not valid TOML: {error}.") from None
    if table.get("format") != "separatrix-lesson":
        raise InputError('It is not a lesson: it lacks the line format = "separatrix-lesson".')
    return table


def lesson_fields(table: dict[str, Any]) -> LessonFields:
    if (version := msgspec.convert(table, Stamp).version) > VERSION:
        raise InputError(
            f"It was written for a newer Separatrix (format {version}; this one reads up to "
            f"{VERSION}). Update Separatrix to open it."
        )
    rename_inspectors(table)
    if version > 1:
        return msgspec.convert(table, LessonFields)
    fields = msgspec.convert(_with_scale_as_choice(table), LessonFields)
    fields.setup.settings.setdefault("batch_size", 32)
    return fields


def _with_scale_as_choice(value: Any, key: str = "") -> Any:
    """In version 1, `scale` was on or off."""
    if isinstance(value, list):
        return [_with_scale_as_choice(item, key) for item in value]
    if isinstance(value, str) and key == "until" and (found := _SCALE_TEST.fullmatch(value)):
        is_on = (found[1] == "==") == (found[2] in ("true", "1"))
        return f"settings.scale {'==' if is_on else '!='} 'standard'"
    if not isinstance(value, dict) or key == "data":
        return value
    if key in ("settings", "pins"):
        return upgraded(value, 1)
    return {name: _with_scale_as_choice(item, name) for name, item in value.items()}
