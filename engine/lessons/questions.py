"""The kinds of question, and how each judges an answer by the measures after the experiment."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from engine.core.errors import InputError
from engine.core.typed_numbers import typed_number
from engine.core.wording import quoted
from engine.features.plane import Position
from engine.insight.sheet import figure
from engine.lessons.expressions import (
    Condition,
    Hint,
    filled_text,
    first_hint,
    is_within,
    shown,
    unmet,
)
from engine.lessons.measures import ANSWER
from engine.lessons.text import RichText, as_typed
from engine.lessons.work import Answer, StepState, Try, Values


class Verdict(NamedTuple):
    """A written answer is neither right nor wrong."""

    is_right: bool | None
    feedback: RichText


@dataclass(frozen=True, eq=False, kw_only=True)
class StepQuestion:
    """By itself, one that takes a written answer. The other kinds derive from it.

    `asking` is the window until the first answer, with `withheld` out of sight. `measures` are all
    that the question refers to. Unless it `comes_first`, the step's task does not wait for it.
    """

    text: RichText
    explanation: RichText
    asking: StepState
    withheld: frozenset[str]
    measures: frozenset[str]
    comes_first: bool

    @property
    def is_marked(self) -> bool:
        return type(self) is not StepQuestion

    def fits(self, attempt: Try) -> bool:
        """Whether a stored try can be one at this question."""
        try:
            self.check(attempt.answer)
        except InputError:
            return False
        return attempt.values is None or self.measures <= attempt.values.keys()

    def check(self, answer: Answer) -> None:
        """Refuse what is no answer at all, so that it does not count as a try."""
        if answer == "":
            raise InputError("Type your answer first.")

    def judge(self, answer: Answer, values: Values) -> Verdict:
        return Verdict(None, filled_text(self.explanation, values))

    def right_answer(self, values: Values) -> Answer | None:
        return None

    def worded(self, answer: Answer) -> RichText:
        """The answer as the recap or a report shows it."""
        return as_typed(str(answer))


class AnswerChoice(NamedTuple):
    """It is right if `when` all hold. With None, it never is."""

    text: RichText
    why: RichText
    when: tuple[Condition, ...] | None

    def is_right(self, values: Values) -> bool:
        return self.when is not None and not unmet(self.when, values)


@dataclass(frozen=True, eq=False, kw_only=True)
class ChoiceQuestion(StepQuestion):
    choices: tuple[AnswerChoice, ...]

    def check(self, answer: Answer) -> None:
        if answer not in range(len(self.choices)):
            raise InputError("Choose an answer first.")

    def judge(self, answer: Answer, values: Values) -> Verdict:
        assert isinstance(answer, int)
        choice = self.choices[answer]
        is_right = choice.is_right(values)
        feedback = choice.why + self.explanation if is_right else choice.why
        return Verdict(is_right, filled_text(feedback, values))

    def right_answer(self, values: Values) -> Answer | None:
        return next((n for n, choice in enumerate(self.choices) if choice.is_right(values)), None)

    def worded(self, answer: Answer) -> RichText:
        assert isinstance(answer, int)
        return self.choices[answer].text


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberQuestion(StepQuestion):
    """`goal` is a number or a measure. If it `is_share`, it is asked for as a percentage."""

    goal: float | str
    tolerance: float
    is_share: bool
    hints: tuple[Hint, ...]

    def _meanings(self, answer: Answer) -> list[float]:
        """As a share, 84 means 84%, and 0.84 may mean 84% or 0.84%."""
        text = str(answer).strip().replace("％", "%").removesuffix("°").lstrip("<>")
        if text.startswith("%"):
            text = f"{text[1:]}%"
        above, is_fraction, below = text.partition("/")
        divisor = typed_number(below) if is_fraction else 1
        if not divisor or not math.isfinite(number := typed_number(above) / divisor):
            raise InputError(f"{quoted(text)} is not a number.")
        if not self.is_share or is_fraction or "%" in text:
            return [number]
        return [number / 100, *[number] * (abs(number) <= 1)]

    def _goal(self, values: Values) -> float | None:
        goal = values[self.goal] if isinstance(self.goal, str) else self.goal
        return None if goal is None or isinstance(goal, str) else float(goal)

    def check(self, answer: Answer) -> None:
        super().check(answer)
        self._meanings(answer)

    def judge(self, answer: Answer, values: Values) -> Verdict:
        if (goal := self._goal(values)) is None:
            return Verdict(False, as_typed("The experiment gave no number to compare with."))
        number = min(self._meanings(answer), key=lambda each: abs(each - goal))
        values = {**values, ANSWER: number}
        if is_within(number, goal, self.tolerance):
            return Verdict(True, filled_text(self.explanation, values))
        way = as_typed(
            f"{shown(number, self.is_share)} is too {'low' if number < goal else 'high'}."
        )
        return Verdict(False, way + first_hint(self.hints, values))

    def right_answer(self, values: Values) -> Answer | None:
        if (goal := self._goal(values)) is None or not math.isfinite(goal):
            return None
        scale, sign = (100, "%") if self.is_share else (1, "")
        whole = len(f"{abs(goal) * scale:.0f}")
        spellings = (f"{goal * scale:.{digits}g}" for digits in range(max(3, whole), whole + 18))
        return (
            next(s for s in spellings if is_within(float(s) / scale, goal, self.tolerance)) + sign
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class PlaceQuestion(StepQuestion):
    """A place is right if `when` all hold with the probe there, as at `example`."""

    when: tuple[Condition, ...]
    example: Position
    wrong: tuple[Position, ...]
    hints: tuple[Hint, ...]

    def check(self, answer: Answer) -> None:
        if not isinstance(answer, tuple):
            raise InputError("No place was marked. Click the canvas, and answer again.")

    def judge(self, answer: Answer, values: Values) -> Verdict:
        if unmet(self.when, values):
            return Verdict(False, first_hint(self.hints, values))
        return Verdict(True, filled_text(self.explanation, values))

    def right_answer(self, values: Values) -> Answer | None:
        return self.example

    def worded(self, answer: Answer) -> RichText:
        assert isinstance(answer, tuple)
        return as_typed(f"({figure(answer[0])}, {figure(answer[1])})")
