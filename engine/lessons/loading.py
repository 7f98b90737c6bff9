"""From a file's fields to a lesson. Every mistake that shows without playing is refused here."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.core.wording import one_line
from engine.files.stored import require
from engine.insight.tab_choice import all_tabs
from engine.insight.tabs import POINTS
from engine.lessons import schema
from engine.lessons.expressions import Condition, Hint, names_in, parse_condition
from engine.lessons.lesson import CLASS_LIST, Lesson, LessonStep, Task, WrongAction
from engine.lessons.material import Material, make_material
from engine.lessons.measures import ANSWER, READING, Baseline, check_measure, known
from engine.lessons.progress import digest, outline
from engine.lessons.questions import (
    AnswerChoice,
    ChoiceQuestion,
    NumberQuestion,
    PlaceQuestion,
    StepQuestion,
)
from engine.lessons.states import (
    LAYERS,
    SCORE,
    after_action,
    merged,
    setup_state,
    view_of,
    with_options,
    without_layers,
)
from engine.lessons.text import RichText, as_typed, parse_text
from engine.lessons.work import StepState
from engine.settings.scope import Scope
from engine.settings.settings import SETTINGS

MAX_FORMULAS = 400
_TASK_FIELDS = "until", "keep", "hints", "done", "watch", "controls", "choices", "solution", "wrong"
_NOT_KEPT = {
    "points": "The points have changed, and this task needs them as they were.",
    "settings": "Another setting has changed, and this task needs it as it was.",
    "probe": "The probe has moved, and this task needs it where it was.",
}


class Venue(NamedTuple):
    """What the window offers."""

    tools: Collection[str]
    check_formula: Callable[[str], object]


@contextmanager
def _within(place: str) -> Iterator[None]:
    checkpoint()
    try:
        yield
    except (InputError, msgspec.ValidationError) as error:
        cause = str(error).replace("`$.", "`").removesuffix(".")[:700]
        raise InputError(f"{place} {cause}{'' if cause.endswith('?') else '.'}") from None


def load_lesson(path: Path, venue: Venue) -> Lesson:
    with _within(refusal := f"{path.name} cannot be played."):
        source = schema.read_source(path)
    return lesson_from(source, path, venue, refusal)


def lesson_from(source: str, path: Path, venue: Venue, refusal: str) -> Lesson:
    """Any mistake is told after the words of `refusal`."""
    with _within(refusal):
        file = schema.lesson_fields(table := schema.parsed(source))
        prose, materials, fields, steps = _Prose(file.version, venue), {}, [], []
        for name, data in file.data.items():
            with _within(f"Data “{name}”:"):
                materials[name] = make_material(name, data, file.version)
        for number, own in enumerate(file.steps, 1):
            with _within(f"Step {number}:"):
                fields.append(msgspec.convert(own, schema.StepFields))
        with _within("In `shows`:"):
            scope = Scope()
            if file.shows or any(each.shows for each in fields):
                # Points can be typed in that tab, and every model has it.
                start = schema.ShowsFields(controls=("algorithm",), tabs=(POINTS.key,))
                scope = _widened(_widened(Scope(frozenset(), frozenset()), start), file.shows)
        for number, (each, line) in enumerate(zip(fields, outline(table), strict=True), 1):
            with _within(f"Step {number}:"):
                reader = _StepReader(each, merged(file.setup, each.setup), materials, prose, venue)
                steps.append(reader.step(line.key, scope))
                scope = steps[-1].scope
        with _within("In `recap`:"):
            points = file.recap.points if file.recap else ()
            recap = prose.read("\n".join(f"- {one_line(each)}" for each in points))
    return Lesson(path, source, digest(table), file.title, materials, tuple(steps), recap)


def _widened(scope: Scope, shows: schema.ShowsFields | None) -> Scope:
    if shows is None or scope.controls is None or scope.tabs is None:
        return scope
    values = {
        name: scope.values.get(name, frozenset())
        | {known(each, SETTINGS[name].choices, name) for each in given}
        for name, given in (("solver", shows.solvers), ("algorithm", shows.algorithms))
    }
    controls = scope.controls | {known(name, SETTINGS, "control") for name in shows.controls}
    tabs = scope.tabs | {known(key, all_tabs(), "inspector") for key in shows.tabs}
    return Scope(controls, tabs, values)


class _Prose:
    def __init__(self, version: int, venue: Venue) -> None:
        self.version, self._venue, self._formulas = version, venue, 0

    def read(self, source: str, is_body: bool = False) -> RichText:
        has_marks = self.version > 1
        text = parse_text(source, has_marks) if has_marks or is_body else as_typed(source)
        for latex in text.pieces(formulas=True):
            self._formulas += 1
            require(self._formulas <= MAX_FORMULAS, f"There are more than {MAX_FORMULAS} formulas")
            checkpoint()
            self._venue.check_formula(latex)
        return text


class _StepReader:
    """It notes the measures that it meets, until `_measures` checks and takes them."""

    def __init__(
        self,
        fields: schema.StepFields,
        setup: schema.SetupFields,
        materials: Mapping[str, Material],
        prose: _Prose,
        venue: Venue,
    ) -> None:
        self._fields, self._setup, self._materials, self._prose = fields, setup, materials, prose
        self._names: set[str] = set()
        self._mistakes: list[str] = []
        if isinstance(fields.question, schema.PlaceQuestionFields) and setup.tool is None:
            setup = msgspec.structs.replace(setup, tool="probe")
        first = materials[known(setup.data or next(iter(materials)), materials, "data set")]
        state = setup_state(setup, first, venue.tools)
        with _within("In `options`:"):
            self._start = self._experiment = with_options(state, setup.options or {})
        self._states = [self._start]
        self._data_names = {first.name, *(known(n, materials, "data set") for n in fields.choices)}
        if fields.question and fields.question.experiment:
            self._experiment = self._after(fields.question.experiment, "experiment")
            self._states.append(self._experiment)

    def step(self, key: str, scope: Scope) -> LessonStep:
        fields, start, materials = self._fields, self._start, self._materials
        text, task, question = self._prose.read(fields.text, is_body=True), self._task(), None
        if fields.question is not None:
            with _within("In `question`:"):
                question = self._question(fields.question)
        with _within("In `claims`:"):
            given = msgspec.structs.asdict(fields.claims)
            claims = {moment: self._conditions(own) for moment, own in given.items()}
            require(fields.solution or not claims["solution"], "The step has no `solution`")
            self._measures()
        controls = frozenset(task.settings if task else ())
        used = schema.ShowsFields(
            tuple(controls),
            (start.inspector,) if start.inspector else (),
            tuple(s.settings.value("solver") for s in self._states if s.settings.applies("solver")),
            tuple(state.settings.algorithm for state in self._states),
        )
        with _within("In `shows`:"):
            scope = _widened(_widened(scope, fields.shows), used)
        scope = replace(scope, withheld=frozenset(self._setup.hide or ()) & {SCORE})
        free = controls.union(fields.solution.settings if fields.solution else ())
        return LessonStep(
            key,
            fields.title,
            text,
            Baseline(start, self._experiment, {n: m.data for n, m in materials.items()}, free),
            {n: view_of(self._setup, materials[n].data, start.settings) for n in self._data_names},
            replace(scope, is_exercise=bool(task or question)),
            question,
            task,
            claims,
            tuple(self._mistakes),
        )

    def _after(self, action: schema.ActionFields, field: str) -> StepState:
        with _within(f"In `{field}`:"):
            state = after_action(self._experiment, action, self._setup, self._materials)
        self._data_names.add(state.data_name)
        return state

    def _conditions(self, sources: Iterable[str]) -> tuple[Condition, ...]:
        conditions = tuple(map(parse_condition, sources))
        self._names.update(*(each.names for each in conditions))
        return conditions

    def _sentences(self, source: str) -> RichText:
        text = self._prose.read(source)
        self._names.update(*map(names_in, text.pieces(formulas=False)))
        return text

    def _hints(self, hints: Iterable[schema.HintFields]) -> tuple[Hint, ...]:
        return tuple(Hint(self._conditions(h.when), self._sentences(h.text)) for h in hints)

    def _measures(self) -> frozenset[str]:
        names, self._names = frozenset(self._names), set()
        classes = [c for name in self._data_names for c in self._materials[name].data.class_names]
        for name in sorted(names):
            try:
                check_measure(name, sorted(set(classes)), self._start.inspector)
            except InputError as error:
                # Version 1 took any reading, and a file that opened once must keep opening.
                if self._prose.version > 1 or not name.startswith(READING):
                    raise
                self._mistakes.append(str(error))
        return names

    def _task(self) -> Task | None:
        fields, first = self._fields, self._experiment.data_name
        if not fields.task.strip():
            extra = next((name for name in _TASK_FIELDS if getattr(fields, name)), None)
            require(extra is None, f"Without a `task`, a step takes no `{extra}`")
            return None
        require(fields.until, "A `task` needs `until`, to tell when it is done")
        require(not fields.choices or first in fields.choices, f"`choices` must include “{first}”")
        solution = None if fields.solution is None else self._after(fields.solution, "solution")
        self._states += [solution] if solution else []
        wrong = tuple(WrongAction(self._after(each, "wrong"), each.hint) for each in fields.wrong)
        reminders = [
            schema.HintFields((f"kept.{what} == false",), f"{_NOT_KEPT[what]} Press Reset.")
            for what in fields.keep
        ]
        self._names |= names_in(fields.watch)
        return Task(
            self._prose.read(fields.task),
            tuple(known(name, [*SETTINGS, CLASS_LIST], "control") for name in fields.controls),
            fields.choices,
            fields.watch.strip(),
            self._conditions([*fields.until, *(f"kept.{what} == true" for what in fields.keep)]),
            self._hints([*reminders, *fields.hints]),
            self._sentences(fields.done),
            self._measures(),
            solution,
            wrong,
        )

    def _question(self, fields: schema.QuestionFields) -> StepQuestion:
        kind: type[StepQuestion] = StepQuestion
        own: dict[str, Any] = {}
        hidden = {
            known(name, [*LAYERS, SCORE, "inspector"], "thing to hide") for name in fields.hide
        }
        asking, explanation = self._start, self._sentences(fields.explanation)
        require(fields.text.strip(), "`text` is empty")
        if isinstance(fields, schema.ChoiceQuestionFields):
            kind, own = ChoiceQuestion, {"choices": self._choices(fields.choices)}
        elif isinstance(fields, schema.NumberQuestionFields):
            kind, own = NumberQuestion, {"goal": fields.answer, "hints": self._hints(fields.hints)}
            own |= {"tolerance": fields.tolerance, "is_share": fields.percent}
            is_share = not fields.percent or fields.tolerance < 1
            require(is_share, "`tolerance` is a share here: write 0.05 for 5%")
            self._names -= {ANSWER}
            self._names |= {fields.answer} if isinstance(fields.answer, str) else set()
        elif isinstance(fields, schema.PlaceQuestionFields):
            kind, own = PlaceQuestion, {"example": fields.answer, "wrong": fields.wrong}
            own |= {"when": self._conditions(fields.when), "hints": self._hints(fields.hints)}
            # A tab would explain each click before the student commits to one.
            asking, hidden = replace(asking, probe=None), hidden | {"inspector"}
        if "regions" in hidden:
            hidden |= set(LAYERS) - {"legend"}
        asking = replace(asking, view=without_layers(asking.view, hidden & set(LAYERS)))
        measures, experiment = self._measures(), fields.experiment or schema.ActionFields()
        reads = any(name.startswith(READING) for name in measures)
        plays = self._experiment.options.get(self._start.inspector, {}).get("play")
        require(not (reads and plays), 'Readings change during `play`. Use step = "end" instead')
        return kind(
            text=self._prose.read(fields.text),
            explanation=explanation,
            asking=replace(asking, inspector="") if "inspector" in hidden else asking,
            withheld=frozenset(hidden).union(experiment.settings) - {"algorithm"},
            measures=measures,
            comes_first=bool(kind is not StepQuestion or hidden or fields.experiment),
            **own,
        )

    def _choices(self, choices: tuple[schema.ChoiceFields, ...]) -> tuple[AnswerChoice, ...]:
        marked, computed = sum(c.right for c in choices), any(c.when for c in choices)
        require(marked + computed == 1, "Give choices a `when`, or else one of them `right = true`")
        for number, choice in enumerate(choices, 1):
            require(choice.text.strip(), f"Choice {number} has no `text`")
            require(choice.why or choice.when or choice.right, f"Choice {number} needs a `why`")
        return tuple(
            AnswerChoice(
                self._prose.read(choice.text),
                self._sentences(choice.why),
                self._conditions(choice.when) if choice.when or choice.right else None,
            )
            for choice in choices
        )
