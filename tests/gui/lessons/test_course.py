"""Every bundled lesson, checked from its own file. Only some inspectors need the window."""

import re

import pytest

from engine.lessons.catalogue import built_in_lessons
from engine.lessons.checking import StepCheck
from engine.lessons.questions import ChoiceQuestion
from gui.lessons.hidden_window import window_readings
from gui.lessons.reading import read_lesson

# A number of two digits or more, or with a fraction or a percent sign. Not `{test_0%}`.
NUMBER = re.compile(r"(?<!_)(?:\d[\d,]*\.\d+%?|\d[\d,]*\d%?|\d%)")


def statements(step):
    """All that the step states, and all its conditions. A choice's own text may well be false."""
    texts, conditions, hints = [step.text], [c for own in step.claims.values() for c in own], []
    if task := step.task:
        texts += [task.text, task.done]
        conditions += task.until
        hints += task.hints
    if question := step.question:
        texts += [question.text, question.explanation]
        conditions += getattr(question, "when", ())
        hints += getattr(question, "hints", ())
    for choice in question.choices if isinstance(question, ChoiceQuestion) else ():
        texts.append(choice.why)
        conditions += choice.when or ()
    return texts + [h.text for h in hints], conditions + [c for h in hints for c in h.when]


def unclaimed_numbers(texts, conditions):
    prose = " ".join(words for text in texts for words in text.pieces(formulas=False))
    known = [abs(c.constant) for c in conditions if isinstance(c.constant, float)]
    return [
        text
        for text in NUMBER.findall(prose)
        if pytest.approx(float(text.strip("%").replace(",", "")) / 100 ** ("%" in text))
        not in known
    ]


@pytest.mark.parametrize("path", built_in_lessons(), ids=lambda path: path.stem)
def test_a_lessons_tasks_questions_and_claims_hold(request, path):
    def in_window(*arguments):
        arranger = request.getfixturevalue("window").lessons_menu.player.arranger
        return window_readings(arranger, *arguments)

    lesson, faults = read_lesson(path), []
    for number, step in enumerate(lesson.steps, 1):
        found = list(StepCheck(lesson, step, in_window).faults())
        found += [f"no claim has {n}" for n in unclaimed_numbers(*statements(step))]
        if step.task and not step.task.solution:
            found.append("it has no solution")
        faults += [f"Step {number}: {fault}" for fault in found]
    assert not faults, "\n".join(faults)
