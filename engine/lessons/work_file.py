"""A student's work in a lesson, with the lesson itself. docs/file-formats.md describes the file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from engine.core.atomic import atomic_write
from engine.core.errors import InputError
from engine.core.jobs import progress
from engine.files.kinds import opened
from engine.files.stored import Record, Stamp, refuse_newer, reporting_damage, require
from engine.lessons.lesson import Lesson
from engine.lessons.loading import Venue, lesson_from
from engine.lessons.work import StepWork, work_from_json, work_to_json

VERSION = 1
MAX_WORK_BYTES = 64 << 20
MAX_NAME_LETTERS = 200
_LIMIT = f"the limit of {MAX_WORK_BYTES >> 20} MiB for a saved lesson"
_KIND = "saved lesson"


@dataclass(frozen=True, eq=False)
class LessonWork:
    """`works` has one for each step, and `page` was open. `student` is a name, if one was given."""

    lesson: Lesson
    works: Sequence[StepWork]
    page: int = 0
    student: str = ""


class _WorkFile(Record, frozen=True):
    format: Literal["separatrix-work"]
    version: int
    student: Annotated[str, Meta(max_length=MAX_NAME_LETTERS)]
    page: Annotated[int, Meta(ge=0)]
    lesson: str
    steps: list[msgspec.Raw]


def save_work(work: LessonWork, path: Path) -> None:
    lesson, steps = work.lesson, list[msgspec.Raw]()
    try:
        for each in work.works:
            progress("Saving the lesson", len(steps) / len(work.works))
            cells = each.state.data.cell_count if each.state else 0
            # A cell takes two bytes at least, and a huge table would take long to find too large.
            require(2 * cells <= MAX_WORK_BYTES, f"The points are past {_LIMIT}")
            steps.append(msgspec.Raw(work_to_json(each, lesson.data_sets)))
        fields = _WorkFile(
            "separatrix-work", VERSION, work.student, work.page, lesson.source, steps
        )
        content = msgspec.json.encode(fields) + b"\n"
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object[:80]!r} is not valid text. Change it.") from None
    require(len(content) <= MAX_WORK_BYTES, f"The work is past {_LIMIT}")
    with atomic_write(path) as file:
        file.write(content)


def load_work(path: Path, venue: Venue) -> LessonWork:
    fields = _read(path)
    refusal = f"The lesson in {path.name} cannot be played."
    lesson = lesson_from(fields.lesson, path, venue, refusal)
    return _work(path, fields, replace(lesson, is_copy=True), venue)


def load_work_in(lesson: Lesson, path: Path, venue: Venue) -> LessonWork | None:
    """None if the work was done in another edition of the lesson."""
    fields = _read(path)
    return _work(path, fields, lesson, venue) if fields.lesson == lesson.source else None


def _read(path: Path) -> _WorkFile:
    with opened(path) as file:
        content = file.read(MAX_WORK_BYTES + 1)
    require(len(content) <= MAX_WORK_BYTES, f"{path.name} is past {_LIMIT}")
    content = content.removeprefix(b"\xef\xbb\xbf")
    with reporting_damage(path, _KIND):
        stamp = msgspec.json.decode(content, type=Stamp)
    refuse_newer(path, stamp.version, VERSION)
    with reporting_damage(path, _KIND):
        return msgspec.json.decode(content, type=_WorkFile)


def _work(path: Path, fields: _WorkFile, lesson: Lesson, venue: Venue) -> LessonWork:
    works = list[StepWork]()
    with reporting_damage(path, _KIND):
        require(len(fields.steps) == len(lesson.steps), "its steps are not those of its lesson")
        for step, stored in zip(lesson.steps, fields.steps, strict=True):
            progress("Reading the lesson", len(works) / len(lesson.steps))
            works.append(work := work_from_json(bytes(stored), lesson.data_sets))
            require(step.takes(work.result), f"step {len(works)} has an answer that does not fit")
            require(not work.state or work.state.tool in venue.tools, "a tool is unknown")
    return LessonWork(lesson, works, fields.page, fields.student)
