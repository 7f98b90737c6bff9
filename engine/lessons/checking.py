"""Plays a lesson's experiments, solutions and wrong actions, and says what does not hold."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache

from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.insight import panel
from engine.insight.tab_choice import all_tabs
from engine.lessons.expressions import unmet
from engine.lessons.lesson import Lesson, LessonStep, Task
from engine.lessons.measures import READING, Situation, measured
from engine.lessons.questions import ChoiceQuestion, NumberQuestion, PlaceQuestion, StepQuestion
from engine.lessons.text import RichText
from engine.lessons.work import StepState, Values

# For the tabs that only a window can fill: their readings, once it shows this state.
WindowReadings = Callable[[Lesson, LessonStep, StepState], Mapping[str, float]]


def lesson_faults(lesson: Lesson, in_window: WindowReadings) -> Iterator[str]:
    for number, step in enumerate(lesson.steps, 1):
        for fault in StepCheck(lesson, step, in_window).faults():
            yield step_fault(number, step, fault)


def step_fault(number: int, step: LessonStep, fault: str) -> str:
    return f"Step {number}, “{step.title}”: {fault}{'' if fault.endswith(('.', '?')) else '.'}"


class StepCheck:
    """An inspector is filled only if a reading of it is asked for."""

    def __init__(self, lesson: Lesson, step: LessonStep, in_window: WindowReadings) -> None:
        self._lesson, self._step, self._in_window = lesson, step, in_window
        self._situation = cache(step.baseline.situation)
        self.with_readings = cache(self._with_readings)

    def _with_readings(self, state: StepState) -> Situation:
        now = self._situation(state)
        if not state.inspector or now.outcome.fit is None:
            return now
        state = state.played_out()
        tab, options = all_tabs()[state.inspector], state.options[state.inspector]
        if not tab.show:
            return replace(now, readings=self._in_window(self._lesson, self._step, state))
        position = state.probe if tab.follows == "probe" else None
        bounds = state.view.bounds or now.outcome.bounds
        recipe = self._lesson.materials[state.data_name].recipe
        question = panel.Question(now.outcome, tab.options(**options), bounds, position, {}, recipe)
        try:
            while (shown := panel.panel_for(tab, question)).is_unfinished:
                checkpoint()
        except InputError:
            # The tab says what it needs, and has no readings.
            return now
        return replace(now, readings=shown.readings)

    def _values(self, state: StepState, names: Collection[str]) -> Values:
        reads = any(name.startswith(READING) for name in names)
        return measured(names, (self.with_readings if reads else self._situation)(state))

    def faults(self) -> Iterator[str]:
        step, baseline = self._step, self._step.baseline
        yield from step.mistakes
        states = {"start": baseline.setup, "experiment": baseline.experiment}
        if step.task and step.task.solution:
            states["solution"] = step.task.solution
        for moment, state in states.items():
            for claim in step.claims[moment]:
                if failure := unmet([claim], self._values(state, claim.names)):
                    yield f"a claim fails at the {moment}: {failure}"
        if step.question is not None:
            yield from self._question_faults(step.question)
        if step.task is not None:
            yield from self._task_faults(step.task)

    def _question_faults(self, question: StepQuestion) -> Iterator[str]:
        step = self._step
        right_place = question.example if isinstance(question, PlaceQuestion) else ""
        values = self._values(step.state_after(right_place), question.measures)
        yield from _without_value(values, "after the experiment")
        if isinstance(question, ChoiceQuestion):
            right = [n for n, choice in enumerate(question.choices, 1) if choice.is_right(values)]
            if len(right) != 1:
                yield f"the right choices are {right or 'none'}, and there must be exactly one"
            for number, choice in enumerate(question.choices, 1):
                if number not in right and not choice.why:
                    yield f"choice {number} is wrong, and has no `why`"
        elif isinstance(question, NumberQuestion):
            if question.right_answer(values) is None:
                yield f"the answer, {question.goal}, is not a number"
        elif isinstance(question, PlaceQuestion):
            if failure := unmet(question.when, values):
                yield f"the place in `answer` does not meet {failure}"
            for place in question.wrong:
                there = self._values(step.state_after(place), question.measures)
                is_right, feedback = question.judge(place, there)
                if is_right or not feedback:
                    fault = "is right" if is_right else "gets no hint"
                    yield f"the wrong place {list(place)} {fault}"

    def _task_faults(self, task: Task) -> Iterator[str]:
        def play(state: StepState) -> tuple[bool, RichText]:
            return task.status(self._situation(state), self._values(state, task.measures))

        if play(self._step.baseline.experiment)[0]:
            yield "the task is done before the student does anything"
        if task.solution is not None:
            values = self._values(task.solution, task.measures)
            if failure := unmet(task.until, values):
                yield f"the solution does not meet {failure}"
            else:
                yield from _without_value(values, "after the solution")
        for number, (state, wanted) in enumerate(task.wrong, 1):
            is_done, hint = play(state)
            if is_done:
                yield f"wrong action {number} completes the task"
            elif wanted and not hint:
                yield f"wrong action {number} gets no hint"
            elif isinstance(wanted, str) and wanted not in str(hint):
                yield f"wrong action {number} gets the hint “{hint}”, which lacks “{wanted}”"


def _without_value(values: Values, when: str) -> Iterator[str]:
    return (f"{name} has no value {when}" for name in sorted(values) if values[name] is None)
