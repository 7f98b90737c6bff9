"""What a student did in a step, as plain values that can be stored and drawn."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec

from engine.charts.scene import View
from engine.core.errors import InputError
from engine.data.dataset import Dataset, empty_dataset
from engine.features.plane import Position
from engine.files.project import Project, project_from_json, project_to_json
from engine.files.stored import Record, plain_number, require
from engine.insight.tab_choice import all_tabs
from engine.settings.settings import Settings

Value = float | str | bool | None
Values = Mapping[str, Value]
# A choice's position from 0, what was typed, or a place.
Answer = int | str | Position


@dataclass(frozen=True, eq=False)
class StepState:
    """The window. `data_name` is the lesson's data set that `data` began as, if it is one.

    No `inspector` means folded. `options` are by tab.
    """

    data_name: str
    data: Dataset
    settings: Settings
    view: View
    tool: str
    active_class: int
    probe: Position | None
    inspector: str
    options: Mapping[str, Mapping[str, Any]]

    def played_out(self) -> "StepState":
        """With any animation at its end."""
        end = {"play": False, "step": "end"}
        options = {k: {**own, **end} if own.get("play") else own for k, own in self.options.items()}
        return replace(self, options=options)


class Try(Record, frozen=True, omit_defaults=True):
    """`values` are the measures after the experiment, and None until it has run.

    A written answer is neither right nor wrong. One that `was_shown` came from Show Answer.
    """

    answer: Answer
    values: dict[str, Value] | None = None
    is_right: bool | None = None
    was_shown: bool = False


class StepResult(Record, frozen=True, omit_defaults=True):
    """`written` is the written answer as it stands. A task that `was_done` keeps its tick.

    `holds` says whether its conditions still held when the step was left, and `outcome` what was
    said when they last did. It `was_helped` if Show Me came before it was first done.
    """

    was_seen: bool = False
    tries: tuple[Try, ...] = ()
    written: str = ""
    was_done: bool = False
    was_helped: bool = False
    holds: bool = False
    outcome: str = ""

    @property
    def is_answered(self) -> bool:
        """Whether the question is over."""
        judged = (each for each in self.tries if each.values is not None)
        return any(each.was_shown or each.is_right is not False for each in judged)

    def is_complete(self, has_question: bool, has_task: bool) -> bool:
        has_answer = self.is_answered or bool(self.written.strip())
        return self.was_seen and has_answer >= has_question and self.was_done >= has_task

    def changed(self, **changes: Any) -> "StepResult":
        return msgspec.structs.replace(self, **changes)


@dataclass(frozen=True, eq=False)
class StepWork:
    """Without a `state`, the step is as it begins."""

    result: StepResult = StepResult()
    state: StepState | None = None


class _StoredState(Record, frozen=True):
    """Points that are `as_given` by the lesson are left out of the `project`."""

    project: msgspec.Raw
    as_given: bool
    data_name: str
    tool: str
    active_class: Annotated[int, msgspec.Meta(ge=0)]
    probe: Position | None
    inspector: str
    options: dict[str, dict[str, Any]]


class _StoredWork(Record, frozen=True):
    result: StepResult
    state: _StoredState | None = None


def work_to_json(work: StepWork, data_sets: Mapping[str, Dataset] = {}) -> bytes:
    """`data_sets` are the lesson's."""
    stored = None
    if (state := work.state) is not None:
        as_given = state.data is data_sets.get(state.data_name)
        data = empty_dataset() if as_given else state.data
        project = msgspec.Raw(project_to_json(Project(data, state.settings, state.view)))
        rest = {name: getattr(state, name) for name in _StoredState.__struct_fields__[2:]}
        stored = _StoredState(project, as_given, **rest)
    return msgspec.json.encode(_StoredWork(work.result, stored), enc_hook=plain_number)


def work_from_json(content: bytes, data_sets: Mapping[str, Dataset] = {}) -> StepWork:
    """Damage raises `msgspec.DecodeError` or `InputError`. Unknown options are dropped."""
    work = msgspec.json.decode(content, type=_StoredWork)
    if work.state is None:
        return StepWork(work.result)
    fields, options = msgspec.structs.asdict(work.state), {}
    project = project_from_json(bytes(fields.pop("project")))
    for key, given in fields.pop("options").items():
        with suppress(KeyError, msgspec.ValidationError, InputError):
            own = msgspec.structs.asdict(msgspec.convert(given, all_tabs()[key].options))
            for pin in own.get("pins", ()):
                Settings().changed(pin)
            options[key] = own
    data = data_sets.get(work.state.data_name) if fields.pop("as_given") else project.data
    require(data is not None, "a step's data set is not in the lesson")
    fields |= {"data": data, "settings": project.settings, "view": project.view or View()}
    return StepWork(work.result, StepState(**fields, options=options))
