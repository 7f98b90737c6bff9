"""A lesson that is ready to play: every name in it is checked, and its data are made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from engine.charts.scene import View
from engine.core.wording import quoted
from engine.data.dataset import Dataset
from engine.insight.tab_choice import all_tabs
from engine.lessons.expressions import Condition, Hint, filled_text, first_hint, unmet
from engine.lessons.material import Material
from engine.lessons.measures import READING, Baseline, Situation
from engine.lessons.questions import StepQuestion
from engine.lessons.text import RichText, as_typed
from engine.lessons.work import Answer, StepResult, StepState, Values
from engine.settings.scope import Scope

CLASS_LIST = "classes"


class WrongAction(NamedTuple):
    """It must not complete the task. `hint` asks for some hint, or for one with these words."""

    state: StepState
    hint: bool | str


class TaskStatus(NamedTuple):
    """Whether a task's conditions hold just now. `text` is what came of it, or else a hint."""

    holds: bool = False
    text: RichText = RichText()


@dataclass(frozen=True, eq=False)
class Task:
    """It is done when all of `until` hold. `measures` are all that it refers to."""

    text: RichText
    controls: tuple[str, ...]
    choices: tuple[str, ...]
    watch: str
    until: tuple[Condition, ...]
    hints: tuple[Hint, ...]
    done: RichText
    measures: frozenset[str]
    solution: StepState | None
    wrong: tuple[WrongAction, ...]

    @property
    def settings(self) -> list[str]:
        return [name for name in self.controls if name != CLASS_LIST]

    def status(self, now: Situation, values: Values) -> TaskStatus:
        if not unmet(self.until, values):
            return TaskStatus(True, filled_text(self.done, values))
        return TaskStatus(False, as_typed(self._obstacle(now)) or first_hint(self.hints, values))

    def _obstacle(self, now: Situation) -> str:
        """What would leave the student with no way to go on."""
        given, settings = now.baseline.experiment, now.outcome.settings
        needed = list(filter(given.settings.applies, self.settings))
        if needed and not any(map(settings.applies, needed)):
            return "These settings do not use this task's control. Press Reset to get it back."
        reads = any(name.startswith(READING) for each in self.until for name in each.names)
        if reads and given.inspector and now.inspector != given.inspector:
            title = quoted(all_tabs()[given.inspector].title)
            return f"This task needs the tab {title}. Open it, or press Reset."
        return ""


@dataclass(frozen=True, eq=False)
class LessonStep:
    """`key` stays the same for as long as the step asks the same thing.

    `views` has one for each data set that the step can show. `claims` are by when they hold:
    "start", "experiment" or "solution". `mistakes` are those that version 1 let through.
    """

    key: str
    title: str
    text: RichText
    baseline: Baseline
    views: Mapping[str, View]
    scope: Scope
    question: StepQuestion | None
    task: Task | None
    claims: Mapping[str, tuple[Condition, ...]]
    mistakes: tuple[str, ...]

    @property
    def asks_first(self) -> bool:
        """Whether it has a question that comes before any task."""
        return self.question is not None and self.question.comes_first

    def has_open_task(self, result: StepResult) -> bool:
        return self.task is not None and (result.is_answered or not self.asks_first)

    def takes(self, result: StepResult) -> bool:
        """Stored answers come from a file, which anything may have changed."""
        return all(self.question and self.question.fits(each) for each in result.tries)

    def is_complete(self, result: StepResult) -> bool:
        return result.is_complete(self.question is not None, self.task is not None)

    def state_after(self, answer: Answer) -> StepState:
        state = self.baseline.experiment
        return replace(state, probe=answer) if isinstance(answer, tuple) else state

    def first_state(self, result: StepResult) -> StepState:
        """The window before the student changes anything, with the question as far as it is."""
        if self.question is None:
            return self.baseline.setup
        return self.state_after(result.tries[-1].answer) if result.tries else self.question.asking

    def scope_for(self, result: StepResult) -> Scope:
        if self.question is not None and not result.tries:
            return replace(self.scope, withheld=self.scope.withheld | self.question.withheld)
        return self.scope

    def summary(self, result: StepResult) -> str:
        """How the student did, in a few words."""
        parts = []
        if self.question is not None:
            parts.append(_question_summary(result))
        if self.task is not None:
            how = "Task done with Show Me." if result.was_helped else "Task done."
            parts.append(how if result.was_done else "Task not done yet.")
        return " ".join(parts) or ("Read." if result.was_seen else "Not read yet.")


def _question_summary(result: StepResult) -> str:
    if result.written.strip():
        return "Answer written."
    if not result.is_answered:
        return "No right answer yet." if result.tries else "Not answered yet."
    place, last = len(result.tries), result.tries[-1]
    if last.was_shown:
        return "The answer was shown."
    if last.is_right is None:
        return "Answer written."
    return "Right at the first try." if place == 1 else f"Right at try {place}."


@dataclass(frozen=True, eq=False)
class Lesson:
    """`recap` is a list of its key points, if it ends with one. `source` is its TOML.

    One that `is_copy` came from a student's saved work at `path`, and has no part in the progress.
    """

    path: Path
    source: str
    digest: str
    title: str
    materials: Mapping[str, Material]
    steps: tuple[LessonStep, ...]
    recap: RichText
    is_copy: bool = False

    @property
    def data_sets(self) -> Mapping[str, Dataset]:
        return self.steps[0].baseline.data_sets

    def credits(self, *steps: LessonStep) -> list[str]:
        """A line for each source of these steps' data."""
        sources = {self.materials[name].credit for step in steps for name in step.views}
        return [f"Data: {source}" for source in sorted(sources - {""})]

    def score(self, results: Sequence[StepResult]) -> str:
        """How the student did in all, in a line or two."""
        pairs = list(zip(self.steps, results, strict=True))
        firsts = [r.tries[:1] for step, r in pairs if step.question and step.question.is_marked]
        right = sum(bool(first and first[0].is_right) for first in firsts)
        tasks = [result.was_done for step, result in pairs if step.task]
        parts = [f"Right at the first try: {right} of {len(firsts)}."] * bool(firsts)
        return "\n".join(parts + [f"Tasks done: {sum(tasks)} of {len(tasks)}."] * bool(tasks))
