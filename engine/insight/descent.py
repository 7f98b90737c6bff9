"""A solver's real iterations, recorded so that they can be replayed and raced."""

import copy
import math
from collections.abc import Container
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, without_residue
from engine.core.stopwatch import Stopwatch
from engine.data.notices import Notice
from engine.insight.subproblem import Subproblem, true_axes
from engine.model.classifier import Classifier
from engine.model.model import Model
from engine.optimise.likelihood import explain, maximise, steps
from engine.optimise.loss import Loss
from engine.optimise.settings import SOLVER
from engine.pipeline.outcome import Outcome
from engine.settings.settings import Settings

SOLVER_TITLES = SOLVER.choices
MEASURES = {"iterations": "iterations", "passes": "passes over the data", "time": "milliseconds"}
# The first steps are all kept. After them the gaps widen, so a million steps leave under 800.
_ALL_KEPT, _ALL_KEPT_OF_A_LARGE_MODEL, _LARGE_MODEL = 128, 16, 2_000
RIVAL_SECONDS = 1.5
LARGEST_SHOWN_HESSIAN = 120

Start = tuple[float, ...] | None


@dataclass(frozen=True, eq=False)
class Run:
    """One entry per kept step. `measures` holds how far each is along each of `MEASURES`.

    `status` is that of the last step: "running" if a rival ran out of time. `notices` say why the
    chosen solver did not converge.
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

    def index_at(self, measure: str, position: float) -> int:
        """The last kept step that is no further along than this."""
        return max(0, int(np.searchsorted(self.measures[measure], position, "right")) - 1)


def _gradient_sizes(loss: Loss) -> Floats:
    """Of each entry, beside which rounding is judged. A mean of many terms loses few digits."""
    return loss.units / 100


def record(loss: Loss, settings: Settings, start: Floats, seconds: float = math.inf) -> Run:
    """Run the solver for at most this long. A run that may take for ever is also explained."""
    density = _ALL_KEPT if loss.size <= _LARGE_MODEL else _ALL_KEPT_OF_A_LARGE_MODEL
    rows: list[tuple[float, ...]] = []
    thetas, due, reached, watch = [], 0, 0.0, Stopwatch()
    with watch.running():
        for step in steps(loss, settings, start):
            # A solver looks one step ahead, so a step is ready when the one before is yielded.
            ready, reached = reached, watch.seconds
            is_last = step.status != "running" or reached > seconds
            if is_last or step.iteration >= due:
                ready = reached if is_last and rows else ready
                rows.append(
                    (step.iteration, step.passes, 1e3 * ready, step.loss, step.gradient_norm)
                )
                thetas.append(step.theta)
                # Odd gaps still show a run that hops between two places.
                due = step.iteration + 1 + step.iteration // density * 2
            if is_last:
                break
    *measures, losses, norms = np.array(rows).T
    norms = without_residue(norms, np.minimum(losses, 1) * _gradient_sizes(loss).min())
    notices = explain(loss, settings, step) if math.isinf(seconds) else ()
    named = dict(zip(MEASURES, measures, strict=True))
    return Run(settings, named, np.array(thetas), losses, norms, step.status, notices)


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

    def runs(self, start: Start, race: bool, among: Container[str] | None = None) -> dict[str, Run]:
        """The chosen solver's run and, in a race, the others' from the same start, if `among`."""
        start = self.accepted(start)
        runs = dict(self._runs.get(start, {}))
        theta = self.loss.start() if start is None else np.array(start)
        rivals = (among or SOLVER_TITLES) if race else ()
        wanted = [each for each in SOLVER_TITLES if each in rivals or each == self.settings[SOLVER]]
        for solver in wanted:
            if solver not in runs:
                seconds = math.inf if solver == self.settings[SOLVER] else RIVAL_SECONDS
                runs[solver] = record(
                    self.loss, self.settings.changed({"solver": solver}), theta, seconds
                )
        if any(notice.kind == "separable" for notice in runs[self.settings[SOLVER]].notices):
            # Without a maximum there is nothing to converge to, however flat the loss has become.
            arrived = [solver for solver, run in runs.items() if run.status == "converged"]
            runs |= {solver: replace(runs[solver], status="stopped") for solver in arrived}
        self._runs.clear()
        self._runs[start] = runs
        return {solver: runs[solver] for solver in wanted}

    def optimum(self) -> tuple[Floats, bool]:
        """Where Newton's method with its line search ends, and whether that is a true optimum."""
        careful = self.settings.changed(
            {"solver": "newton", "line_search": True, "iterations": "auto"}
        )
        theta, notices = maximise(self.loss, replace(self.subproblem.problem, settings=careful))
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
