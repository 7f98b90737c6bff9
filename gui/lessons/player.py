"""Takes a student through a lesson: judges answers and tasks, and keeps the work of each step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine.lessons.checking import step_fault
from engine.lessons.expressions import unmet
from engine.lessons.lesson import Lesson, LessonStep, TaskStatus
from engine.lessons.measures import Situation, measured
from engine.lessons.questions import PlaceQuestion
from engine.lessons.work import Answer, StepResult, StepState, StepWork, Try, Value, Values
from gui.canvas.canvas import Canvas
from gui.canvas.tools import TOOLS
from gui.core.worker import Channel
from gui.inspectors.area import InspectorArea
from gui.lessons.arranger import Arranger
from gui.lessons.saved_progress import SavedProgress
from gui.state.workspace import Workspace

# An inspector's controls send no word of a change, so the player looks this often.
_LOOK_EVERY_MS = 80


class Player(QObject):
    """`works` has one for each step, and `keep_state` brings the open step's up to date.

    `page` is a step's index or, one further, the recap, under which the last step stays on show.
    `values` and `status` are the task's, just now. `edited` tells of a change to an answer, a
    task's result, or a step's points, settings, probe or options.
    """

    started = Signal()
    restarted = Signal()
    step_changed = Signal()
    progressed = Signal()
    edited = Signal()
    left = Signal()
    lesson: Lesson

    def __init__(
        self, workspace: Workspace, canvas: Canvas, area: InspectorArea, progress: SavedProgress
    ) -> None:
        super().__init__(canvas)
        self._document, self._canvas, self.progress = workspace.document, canvas, progress
        self.arranger = Arranger(workspace, canvas, area)
        self.page = 0
        self.works: list[StepWork] = []
        self.values: Values = {}
        self.status = TaskStatus()
        self._earlier_works: dict[tuple[Path, str], list[StepWork]] = {}
        # The options of each tab of this step, from when it had first settled.
        self._options: dict[str, Mapping[str, object]] = {}
        self._seen: Situation | None = None
        self._should_be_done = False
        self._channel = Channel(workspace.worker, self)
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self.look)
        self.arranger.left.connect(self._stop)
        self._document.glimpsed.connect(self._pause)
        canvas.tool_changed.connect(self._hold_probe_tool)

    @property
    def index(self) -> int:
        return min(self.page, len(self.lesson.steps) - 1)

    @property
    def pages(self) -> int:
        return len(self.lesson.steps) + bool(self.lesson.recap)

    @property
    def is_at_recap(self) -> bool:
        return self.page != self.index

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.index]

    @property
    def result(self) -> StepResult:
        return self.works[self.index].result

    @property
    def is_judging(self) -> bool:
        """Whether an answer waits for its experiment."""
        return any(each.values is None for each in self.result.tries[-1:])

    @property
    def is_settled(self) -> bool:
        """Whether `values`, `status` and `result` belong to the window as it is now."""
        is_seen = self.arranger.situation(self.step) == self._seen
        return self.arranger.is_at_rest and is_seen and self._channel.job is None

    def start(
        self,
        lesson: Lesson,
        index: int | None = None,
        works: Sequence[StepWork] | None = None,
        kept: Sequence[StepWork] = (),
    ) -> None:
        """Without an `index` or `works`, it goes on from the saved progress.

        Its steps are then as they were left in this run, or else as they were `kept` from another.
        """
        has_work = not self._document.is_scratch and len(self._document.data) > 0
        self.keep_state()
        self._timer.stop()
        self.arranger.begin(lesson)
        saved, keys = self.progress.of(lesson.path), [step.key for step in lesson.steps]
        edition = lesson.path, lesson.digest
        if works is None:
            works = [StepWork(saved.steps.get(key, StepResult())) for key in keys]
            for place, earlier in enumerate(self._earlier_works.get(edition, kept)):
                if _answers(earlier.result) == _answers(works[place].result):
                    works[place] = replace(works[place], state=earlier.state)
        self.lesson = lesson
        self.works = self._earlier_works[edition] = list(
            map(_without_unfit_tries, lesson.steps, works)
        )
        if index is None:
            is_over = all(map(LessonStep.is_complete, lesson.steps, (w.result for w in self.works)))
            index = keys.index(saved.at) if saved.at in keys and not is_over else 0
        self.started.emit()
        self.go_to(index)
        steps = enumerate(lesson.steps, 1)
        if mistakes := [step_fault(n, step, each) for n, step in steps for each in step.mistakes]:
            self._document.message.emit(f"This lesson has a mistake. {mistakes[0]}")
        elif has_work:
            self._document.message.emit(
                "Your own work is safe. It comes back when you leave the lesson."
            )

    def start_again(self) -> None:
        if not self.lesson.is_copy:
            self.progress.forget(self.lesson.path)
        self.start(self.lesson, 0, [StepWork() for _ in self.lesson.steps])
        self.edited.emit()

    def go_to(self, page: int) -> None:
        self.keep_state()
        self.page = max(0, min(page, self.pages - 1))
        kept = None if self.is_judging else self.works[self.index].state
        self._show(state := kept or self.step.first_state(self.result))
        self.works[self.index], self._options = StepWork(self.result, state), {}
        if not self.is_at_recap:
            self._record(was_seen=True)
            self._note_progress()
        self._timer.start()
        self._hold_probe_tool()
        self.step_changed.emit()
        self.progressed.emit()

    def keep_state(self) -> None:
        if not (self._timer.isActive() and self._document.is_scratch):
            return
        old, new = self.works[self.index].state, self.arranger.state()
        self.works[self.index] = StepWork(self.result, new)
        is_edited = old is not None and _choices(old) != _choices(new)
        if (key := new.inspector) and (key in self._options or self.arranger.is_at_rest):
            is_edited |= self._options.get(key, new.options[key]) != new.options[key]
            self._options[key] = new.options[key]
        if is_edited:
            self.edited.emit()

    def restart(self) -> None:
        """The answers stay."""
        self._show(self.step.first_state(self.result))
        self.progressed.emit()

    def solve(self) -> None:
        """From the task's beginning, so that it works whatever has been tried. It can be undone."""
        if self.step.task is None or (solution := self.step.task.solution) is None:
            return
        self._show(solution, "Show Me")
        self._record(was_helped=self.result.was_helped or not self.result.was_done)
        self._should_be_done = not solution.options.get(solution.inspector, {}).get("play")

    def write(self, text: str) -> None:
        self._record(written=text)

    def answer(self, answer: Answer, is_shown: bool = False) -> None:
        """Commit to it, and run the experiment. The same again is no new try.

        What is no answer at all raises an `InputError`.
        """
        if (question := self.step.question) is None or self.is_judging or self.result.is_answered:
            return
        question.check(answer)
        if not is_shown and any(answer == last.answer for last in self.result.tries[-1:]):
            return
        self._record(tries=(*self.result.tries, Try(answer, was_shown=is_shown)))
        if question.comes_first:
            self._show(self.step.state_after(answer))
        self._seen = None
        self.progressed.emit()

    def show_answer(self) -> None:
        question, last = self.step.question, self.result.tries[-1]
        if question is not None and last.values is not None:
            if (right := question.right_answer(last.values)) is None:
                self._document.message.emit("This question has no right answer: it has a mistake.")
            self.answer(last.answer if right is None else right, is_shown=True)

    def leave(self) -> None:
        self.keep_state()
        self._document.resume()

    def look(self) -> None:
        """What a drag passes through is shown, but only where it ends is judged."""
        self.keep_state()
        step, is_at_rest = self.step, self.arranger.is_at_rest
        is_dragging = self._document.in_gesture
        if not (is_at_rest or is_dragging) or (now := self.arranger.situation(step)) == self._seen:
            return
        self._seen = now if is_at_rest else None
        if step.question is not None and self.is_judging:
            if is_at_rest and step.question.comes_first and not self._shows_experiment(now):
                self.restart()
            elif is_at_rest:
                self._channel.request(partial(measured, step.question.measures, now), self._judge)
        elif step.task is not None and step.has_open_task(self.result) and not self.is_at_recap:
            work, show = partial(measured, step.task.measures, now), self._follow_task
            self._channel.request(work, partial(show, now, is_at_rest), interrupt=not is_dragging)

    def _shows_experiment(self, now: Situation) -> bool:
        """The student may have changed something while it ran."""
        state = self.step.first_state(self.result)
        is_arranged = (now.probe_position, now.inspector) == (state.probe, state.inspector)
        return is_arranged and now.outcome.is_of(state.data, state.settings)

    def _judge(self, values: dict[str, Value]) -> None:
        assert self.step.question is not None
        *earlier, last = self.result.tries
        is_right = self.step.question.judge(last.answer, values).is_right
        self._record(tries=(*earlier, Try(last.answer, values, is_right, last.was_shown)))
        self._seen = None
        self.progressed.emit()

    def _follow_task(self, now: Situation, is_at_rest: bool, values: Values) -> None:
        task = self.step.task
        assert task is not None
        self.values, status = values, task.status(now, values)
        if is_at_rest:
            self.status = status
            self._record(holds=status.holds)
            if status.holds:
                self._record(was_done=True, outcome=str(status.text))
            elif self._should_be_done:
                # For whoever is writing the lesson.
                self._document.message.emit(
                    f"This solution does not meet {unmet(task.until, values)}."
                )
            self._should_be_done = False
        elif self.status.holds or self.status.text:
            # What is on show must stay true, but nothing new appears before the drag ends.
            self.status = status if status.holds == self.status.holds else TaskStatus()
        self.progressed.emit()

    def _record(self, **changes: object) -> None:
        if (result := self.result.changed(**changes)) != (old := self.result):
            self.works[self.index] = replace(self.works[self.index], result=result)
            self._note_progress()
            if _edited_part(result) != _edited_part(old):
                self.edited.emit()

    def _note_progress(self) -> None:
        if not self.lesson.is_copy:
            self.progress.note(self.lesson.path, self.step.key, self.result)

    def _show(self, state: StepState, undo_text: str = "") -> None:
        self._forget()
        self.restarted.emit()
        self.arranger.show(state, self.step.scope_for(self.result), undo_text)

    def _hold_probe_tool(self) -> None:
        """While a place is asked for, a click must not add or move a point."""
        if self._timer.isActive() and isinstance(self.step.question, PlaceQuestion):
            is_asked = not (self.result.is_answered or self.is_at_recap)
            if is_asked and self._canvas.tool is not TOOLS["probe"]:
                self._canvas.set_tool("probe")

    def _forget(self) -> None:
        self._channel.cancel()
        self.values, self.status = {}, TaskStatus()
        self._seen, self._should_be_done = None, False

    def _pause(self, paused: bool) -> None:
        """While the user's own work is on show, it must not be judged."""
        (self._timer.stop if paused else self._timer.start)()

    def _stop(self) -> None:
        self._timer.stop()
        self._forget()
        self.progress.write()
        self.left.emit()


def _without_unfit_tries(step: LessonStep, work: StepWork) -> StepWork:
    return work if step.takes(work.result) else StepWork(work.result.changed(tries=()))


def _answers(result: StepResult) -> list[Answer]:
    return [each.answer for each in result.tries]


def _edited_part(result: StepResult) -> object:
    """Without what changes when a step is merely looked at."""
    return _answers(result), result.written, result.was_done, result.was_helped


def _choices(state: StepState) -> object:
    return state.data, state.settings, state.probe
