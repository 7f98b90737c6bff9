"""A solver's real iterations, recorded so that they can be replayed and raced."""

import copy
import math
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from engine.core.arrays import Floats, without_residue
from engine.core.stopwatch import Stopwatch
from engine.data.notices import Notice
from engine.insight.subproblem import Subproblem
from engine.insight.true_axes import true_axes
from engine.model.classifier import Classifier
from engine.model.model import Model
from engine.optimise.likelihood import explain, maximise, steps
from engine.optimise.loss import Loss
from engine.optimise.settings import SOLVER
from engine.optimise.solvers import Step
from engine.pipeline.outcome import Outcome
from engine.settings.settings import Settings

SOLVER_TITLES = SOLVER.choices
MEASURES = {"iterations": "iterations", "passes": "passes over the data", "time": "milliseconds"}
# The first steps are all kept. After them the gaps widen, so a million steps leave under 800.
_ALL_KEPT, _ALL_KEPT_OF_A_LARGE_MODEL, _LARGE_MODEL = 128, 16, 2_000
RIVAL_SECONDS = 1.5
_STRETCH_SECONDS = 0.15
# Points times parameters, beyond which a whole run is slow, and beyond which one step is.
_SLOW_RUN, _SLOW_STEP = 100_000, 2_000_000
_SHORT_OF_THE_OPTIMUM = {"separable", "diverged", "unconverged"}
LARGEST_SHOWN_HESSIAN = 120

Start = tuple[float, ...] | None
Portion = Literal["whole", "first", "more"]
# A step's θ, then its `MEASURES`, its loss and its gradient norm.
_Kept = tuple[Floats, tuple[float, ...]]


@dataclass(frozen=True, eq=False)
class Run:
    """One entry per kept step. `measures` holds how far each is along each of `MEASURES`.

    `status` is that of the last step: "running" if a rival ran out of time, and "unfinished" if
    more is to come. `notices` say why the chosen solver did not converge.
    """

    settings: Settings
    measures: dict[str, Floats]
    thetas: Floats
    losses: Floats
    gradient_norms: Floats
    status: str
    notices: tuple[Notice, ...]

    @property
    def iterations(self) -> Floats:
        return self.measures["iterations"]

    @property
    def is_unfinished(self) -> bool:
        return self.status == "unfinished"

    def index_at(self, measure: str, position: float) -> int:
        """The last kept step that is no further along than this."""
        return max(0, int(np.searchsorted(self.measures[measure], position, "right")) - 1)


def _gradient_sizes(loss: Loss) -> Floats:
    """Of each entry, beside which rounding is judged. A mean of many terms loses few digits."""
    return loss.units / 100


def record(
    loss: Loss, settings: Settings, start: Floats, seconds: float = math.inf
) -> Iterator[Run]:
    """The run so far after each stretch of work, which goes on for at most `seconds` in all.

    A run that may take for ever is also explained.
    """
    density = _ALL_KEPT if loss.size <= _LARGE_MODEL else _ALL_KEPT_OF_A_LARGE_MODEL
    kept: list[_Kept] = []
    walk, due, reached, is_last = steps(loss, settings, start), 0, 0.0, False
    while not is_last:
        # Each stretch may belong to another job.
        before, watch = reached, Stopwatch()
        with watch.running():
            for step in walk:
                # A solver looks one step ahead, so a step is ready when the one before is yielded.
                ready, reached = reached, before + watch.seconds
                is_last = step.status != "running" or reached > seconds
                if is_last or step.iteration >= due:
                    kept.append(_kept(step, reached if is_last and kept else ready))
                    # Odd gaps still show a run that hops between two places.
                    due = step.iteration + 1 + step.iteration // density * 2
                if is_last or reached > before + _STRETCH_SECONDS:
                    break
        notices = explain(loss, settings, step) if is_last and math.isinf(seconds) else ()
        yield _run(loss, settings, kept, step.status if is_last else "unfinished", notices)


def _kept(step: Step, seconds: float) -> _Kept:
    return step.theta, (step.iteration, step.passes, 1e3 * seconds, step.loss, step.gradient_norm)


def _run(
    loss: Loss, settings: Settings, kept: list[_Kept], status: str, notices: tuple[Notice, ...] = ()
) -> Run:
    thetas, rows = map(np.array, zip(*kept, strict=True))
    *measures, losses, norms = rows.T
    norms = without_residue(norms, np.minimum(losses, 1) * _gradient_sizes(loss).min())
    named = dict(zip(MEASURES, measures, strict=True))
    return Run(settings, named, thetas, losses, norms, status, notices)


class Descent:
    """A problem for a solver, with the runs from the latest start. Only the worker makes runs.

    The family's `fit.py` gives `loss_for` and `classifier_at`. `own` is its `parameters.py`.
    """

    def __init__(self, subproblem: Subproblem) -> None:
        self.subproblem, self.settings = subproblem, subproblem.problem.settings
        self.axes = true_axes(subproblem)
        self._module = self.settings.family.module("fit")
        self.loss: Loss = self._module.loss_for(subproblem.problem)
        self.own = self.settings.family.module("parameters")
        self._runs: dict[Start, dict[str, Run]] = {}
        self._paused: dict[tuple[Start, str], Iterator[Run]] = {}

    def for_outcome(self, outcome: Outcome) -> "Descent":
        """The same runs, for an outcome that differs only in its threshold."""
        assert outcome.fit is not None
        if outcome is self.subproblem.outcome:
            return self
        moved, model = copy.copy(self), outcome.fit.model
        moved.settings = model.settings_in_use
        problem = replace(self.subproblem.problem, settings=moved.settings)
        moved.subproblem = replace(self.subproblem, outcome=outcome, model=model, problem=problem)
        return moved

    def classifier_at(self, theta: Floats) -> Classifier:
        classifier: Classifier = self._module.classifier_at(self.loss, theta)
        return classifier

    def model_at(self, theta: Floats) -> Model:
        return self.subproblem.model_with(self.classifier_at(theta))

    def accepted(self, start: Start) -> Start:
        """The start, unless it was chosen for a model of another shape."""
        fits = start is not None and len(start) == self.loss.size
        return start if fits and self.loss.allows(np.array(start)) else None

    @property
    def is_slow(self) -> bool:
        """Whether even a solver's first step may keep the user waiting."""
        return self.loss.count * self.loss.size > _SLOW_STEP

    def runs(
        self,
        start: Start,
        race: bool,
        among: Container[str] | None = None,
        portion: Portion = "whole",
    ) -> dict[str, Run]:
        """The chosen solver's run and, in a race, the others' from the same start, if `among`.

        On large data, the "first" portion is what can be had at once, and "more" adds a stretch.
        """
        start, loss = self.accepted(start), self.loss
        runs = dict(self._runs.get(start, {}))
        theta = loss.start() if start is None else np.array(start)
        rivals = (among or SOLVER_TITLES) if race else ()
        wanted = [each for each in SOLVER_TITLES if each in rivals or each == self.settings[SOLVER]]
        settings = {solver: self.settings.changed({"solver": solver}) for solver in wanted}
        due = [solver for solver in wanted if solver not in runs or runs[solver].is_unfinished]
        gradually = portion != "whole" and loss.count * loss.size > _SLOW_RUN
        if portion == "first" and self.is_slow:
            due, new = [], set(wanted) - set(runs)
            first = [_kept(Step(0, 0, theta, loss.evaluate(theta)), 0)] if new else []
            runs |= {solver: _run(loss, settings[solver], first, "unfinished") for solver in new}
        for solver in due:
            seconds = math.inf if solver == self.settings[SOLVER] else RIVAL_SECONDS
            # A recording is put back only if no cancel has ended it.
            recording = self._paused.pop((start, solver), None)
            recording = recording or record(loss, settings[solver], theta, seconds)
            runs[solver] = next(run for run in recording if gradually or not run.is_unfinished)
            if runs[solver].is_unfinished:
                self._paused[start, solver] = recording
        if any(notice.kind == "separable" for notice in runs[self.settings[SOLVER]].notices):
            # Without a maximum there is nothing to converge to, however flat the loss has become.
            arrived = [solver for solver, run in runs.items() if run.status == "converged"]
            runs |= {solver: replace(runs[solver], status="stopped") for solver in arrived}
        self._runs.clear()
        for key in [key for key in list(self._paused) if key[0] != start]:
            self._paused.pop(key, None)
        self._runs[start] = runs
        return {solver: runs[solver] for solver in wanted}

    def optimum(self) -> tuple[Floats, bool]:
        """Where Newton's method with its line search ends, and whether that is a true optimum."""
        fit, problem = self.subproblem.outcome.fit, self.subproblem.problem
        assert fit is not None
        fitted = fit.warm_start[self.subproblem.part or 0]
        is_short = any(notice.kind in _SHORT_OF_THE_OPTIMUM for notice in fit.notices)
        if fitted is not None and self.settings[SOLVER] == "newton" and not is_short:
            return fitted, True
        careful = self.settings.changed(
            {"solver": "newton", "line_search": True, "iterations": "auto"}
        )
        theta, notices = maximise(self.loss, replace(problem, settings=careful))
        return theta, not notices

    @property
    def parameter_names(self) -> list[str]:
        """A name for each entry of θ."""
        names: list[str] = self.own.names(self.subproblem)
        return names

    @property
    def symbol(self) -> str:
        """For θ. Where that differs from the equation's numbers, it says so."""
        return "θ" if self.settings.scale == "none" else "scaled θ"

    @property
    def coordinates(self) -> str:
        """What θ multiplies, in words."""
        if self.settings.scale != "none":
            return "centred, scaled features"
        is_own = not (self.subproblem.model.scale.centre.any() or self.subproblem.model.projection)
        return "the data's own coordinates" if is_own else "unscaled features, from near their mean"

    @property
    def first_weights(self) -> tuple[int, int]:
        """The first two weights or, if there is only one, that and the first parameter."""
        first, *others = np.flatnonzero(self.loss.is_weight).tolist()
        return first, first + 1 if first + 1 in others else 0


class Derivatives(NamedTuple):
    """Of the mean penalised loss, as the solver sees it. A large Hessian is left out.

    What is only rounding is 0.
    """

    theta: Floats
    loss: float
    gradient: Floats
    hessian: Floats | None


def derivatives(descent: Descent, theta: Floats) -> Derivatives:
    at = descent.loss.evaluate(theta, descent.loss.size <= LARGEST_SHOWN_HESSIAN)
    gradient = without_residue(at.gradient, min(at.value, 1) * _gradient_sizes(descent.loss))
    if (hessian := at.hessian) is not None:
        sizes = np.sqrt(np.abs(hessian.diagonal()))
        hessian = without_residue(hessian, np.outer(sizes, sizes))
    return Derivatives(without_residue(theta, 1 / descent.loss.units), at.value, gradient, hessian)
