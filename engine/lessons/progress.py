"""The file that keeps a student's progress between runs."""

import hashlib
from collections.abc import Mapping
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from engine.core.atomic import atomic_write
from engine.core.errors import InputError
from engine.files.kinds import opened
from engine.files.stored import Record, Stamp, plain_number
from engine.lessons.schema import read_toml
from engine.lessons.work import StepResult

VERSION = 1
_ASKS = "question", "task", "until", "keep", "choices", "setup"


class StepOutline(NamedTuple):
    key: str
    has_question: bool
    has_task: bool


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]


def outline(table: Mapping[str, Any]) -> list[StepOutline]:
    """From a sound lesson's TOML. A key covers what the step asks, and of which data and model.

    So a result stays with a step that is moved or reworded, but not with one that asks otherwise.
    """
    found: list[StepOutline] = []
    shared, data = table.get("setup", {}), table["data"]
    for step in table["steps"]:
        asks = [step.get(name) for name in _ASKS]
        first = step.get("setup", {}).get("data") or shared.get("data") or next(iter(data))
        later = step.get("question", {}).get("experiment", {}).get("data")
        used = [data.get(name) for name in (first, later, *step.get("choices", ()))]
        has_question, has_task = "question" in step, bool(step.get("task"))
        identity = [asks, shared, used] if has_question or has_task else step["title"]
        key = digest(identity)
        while any(key == each.key for each in found):
            key += "+"
        found.append(StepOutline(key, has_question, has_task))
    return found


@cache
def _built_in_outline(lesson: Path) -> list[StepOutline]:
    return outline(read_toml(lesson))


class LessonProgress(Record, frozen=True):
    """`steps` are by key, and `at` is the key of the one that was open last."""

    at: str = ""
    steps: dict[str, StepResult] = msgspec.field(default_factory=dict)

    def count_in(self, lesson: Path) -> tuple[int, int]:
        """A built-in lesson's complete steps, and all its steps."""
        steps = _built_in_outline(lesson)
        done = (self.steps.get(key, StepResult()).is_complete(*has) for key, *has in steps)
        return sum(done), len(steps)


class _ProgressFile(Record, frozen=True):
    format: Literal["separatrix-progress"]
    version: int
    # The one that was open last comes last.
    lessons: dict[str, LessonProgress]


class DamagedProgress(InputError):
    pass


def read_progress(path: Path) -> dict[str, LessonProgress]:
    if not path.exists():
        return {}
    with opened(path) as file:
        content = file.read()
    try:
        if msgspec.json.decode(content, type=Stamp).version > VERSION:
            raise InputError(f"{path.name} was saved by a newer Separatrix, and is left as it is.")
        return msgspec.json.decode(content, type=_ProgressFile).lessons
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise DamagedProgress(f"{path.name} is damaged.") from None


def _joined(stored: StepResult, new: StepResult) -> StepResult:
    """Another window may have been in the same step. The try that was stored first stays first."""
    judged = tuple(each for each in stored.tries if each.values is not None)
    is_ahead = [t.answer for t in new.tries[: len(judged)]] == [t.answer for t in judged]
    tries = new.tries if is_ahead else judged
    if not is_ahead and not stored.is_answered:
        tries += tuple(each for each in new.tries if each not in judged)
    task = stored if stored.was_done and not new.was_done else new
    return task.changed(was_seen=True, tries=tries, written=new.written or stored.written)


def record_progress(path: Path, lesson: str, changes: LessonProgress | None) -> Path | None:
    """Add to what the file holds now or, with None, forget the lesson. Hold a lock around this.

    A damaged file is moved aside, and its new path is returned.
    """
    aside = None
    try:
        lessons = read_progress(path)
    except DamagedProgress:
        names = (path.with_stem(f"{path.stem}-damaged-{number}") for number in count(1))
        lessons, aside = {}, path.rename(next(name for name in names if not name.exists()))
    stored = lessons.pop(lesson, LessonProgress()).steps
    if changes is not None:
        steps = {k: _joined(stored.get(k, StepResult()), new) for k, new in changes.steps.items()}
        lessons[lesson] = LessonProgress(changes.at, stored | steps)
    with atomic_write(path) as file:
        content = msgspec.json.encode(
            _ProgressFile("separatrix-progress", VERSION, lessons), enc_hook=plain_number
        )
        file.write(msgspec.json.format(content) + b"\n")
    return aside
