"""Maximising a likelihood with the chosen solver, and saying honestly how that went."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from engine.core.algebra import solve_symmetric
from engine.core.arrays import Floats, gather
from engine.core.wording import counted
from engine.data.notices import Notice, Remedy
from engine.features.problem import Problem
from engine.optimise.loss import Loss
from engine.optimise.objective import Evaluation
from engine.optimise.quasi_newton import approach
from engine.optimise.settings import (
    BATCH_SIZE,
    ITERATIONS,
    L2,
    LINE_SEARCH,
    LOSS_TOTAL,
    SOLVER,
    STEP,
)
from engine.optimise.solvers import (
    LARGEST_HESSIAN,
    SOLVERS,
    Step,
    Tuning,
    distance_left,
    newton_direction,
    solve,
)
from engine.settings.settings import Settings

_SAMPLE_FIRST_ABOVE = 4_000
# A Hessian that costs this many gradients is worth using for more than one step.
_DEAR_HESSIAN = 2.0
AnyLoss = TypeVar("AnyLoss", bound=Loss)
_PENALISE = Remedy("Add a small penalty", {"l2": 0.01})


def loss_of(kind: type[AnyLoss], problem: Problem) -> AnyLoss:
    settings = problem.settings
    raw = settings.scale == "none"
    # The power of a wild value would pull the mean so far that the others lose their digits.
    centred = not (raw or problem.has_wild_values)
    return kind(problem.features, problem.labels, problem.classes, settings[L2], raw, centred)


def points_per_step(settings: Settings, count: int) -> int:
    if settings[SOLVER] != "sgd":
        return count
    size = settings[BATCH_SIZE]
    return max(1, min(32, count // 4)) if size == "auto" else min(size, count)


def steps(loss: Loss, settings: Settings, start: Floats | None = None) -> Iterator[Step]:
    """The chosen solver's steps."""
    step, most = settings[STEP], settings[ITERATIONS]
    step_size = None if step == "auto" else step
    if step_size and settings[LOSS_TOTAL] == "sum":
        step_size *= points_per_step(settings, loss.count)
    iterations = None if most == "auto" else most
    batch = points_per_step(settings, loss.count)
    tuning = Tuning(step_size, iterations, batch, settings[LINE_SEARCH], settings.seed)
    return solve(settings[SOLVER], loss, loss.start() if start is None else start, tuning)


def maximise(loss: Loss, problem: Problem) -> tuple[Floats, tuple[Notice, ...]]:
    last = _quickest_run(loss, problem)
    return last.theta, explain(loss, problem.settings, last)


def _run(loss: Loss, settings: Settings, start: Floats | None) -> Step:
    """The step at which the solver ends."""
    for step in steps(loss, settings, start):
        if step.iteration == 0 and start is not None and _is_poor(loss, step.at):
            return _run(loss, settings, None)
        if step.optimum is not None and step.status == "running":
            return Step(step.iteration + 1, step.passes, step.optimum, step.at, "converged")
    return step


def _quickest_run(loss: Loss, problem: Problem) -> Step:
    """Take short cuts where they cannot change the answer: Newton's unique optimum."""
    settings = problem.settings
    runs_to_the_end = settings[LINE_SEARCH] and settings[ITERATIONS] == "auto"
    if not (settings[SOLVER] == "newton" and runs_to_the_end and loss.l2 > 0):
        return _run(loss, settings, None)
    start = _head_start(loss, problem)
    # The powers of a wild value change the curvature too quickly for any estimate of it.
    is_erratic = problem.has_wild_values and settings.degree > 1
    if is_erratic or loss.hessian_cost(loss.count) < _DEAR_HESSIAN:
        return _run(loss, settings, start)
    if start is None or _is_poor(loss, at := loss.evaluate(start)):
        start = loss.start()
        at = loss.evaluate(start)
    near = approach(loss, start, at, loss.l2 / loss.count)
    return near if near.status == "converged" else _run(loss, settings, near.theta)


def _is_poor(loss: Loss, at: Evaluation) -> bool:
    """After a big change, such as other data, the old answer is a worse start than none."""
    return at.value > math.log(loss.classes)


def _head_start(loss: Loss, problem: Problem) -> Floats | None:
    """The last fit, a sample's fit or a guess."""
    known = problem.warm_start[0] if problem.warm_start else None
    if known is None or len(known) != loss.size:
        rows = np.arange(0, loss.count, 13)
        is_large = loss.count > max(_SAMPLE_FIRST_ABOVE, 100 * loss.size)
        if not (is_large and np.bincount(loss.labels[rows], minlength=loss.classes).all()):
            return loss.guess() if loss.count > 4 * loss.width else None
        features, labels = gather(problem.features.T, rows).T, problem.labels[rows]
        smaller = replace(problem, features=features, labels=labels)
        return _quickest_run(loss_of(type(loss), smaller), smaller).theta
    return known


def lacks_maximum(loss: Loss, settings: Settings, last: Step) -> bool:
    """Whether the weights can grow for ever in some way that helps some points and harms none."""
    if last.at.least_likely > 0.5 + 1e-9:
        return True
    if not (last.status == "converged" and settings[SOLVER] == "newton"):
        last = _run(loss, Settings(l2=0), None)
    theta, at = last.theta, loss.evaluate(last.theta, loss.size <= LARGEST_HESSIAN)
    if at.least_likely > 0.5 + 1e-9:
        return True
    if at.hessian is None:
        way = newton_direction(loss, theta, at)[0]
    else:
        # The part of θ along which the loss has all but lost the curvature that it began with.
        flat = 1e-7 * loss.sample_hessian(loss.start(), loss.count).diagonal() + 1e-25
        way = theta
        for _ in range(2):
            way = solve_symmetric(at.hessian + np.diag(flat), flat * way)
    onwards, back = (loss.evaluate(theta + times * way).value - at.value for times in (100, -40))
    return onwards < 1e-10 and back > 1e-7


def explain(loss: Loss, settings: Settings, last: Step) -> tuple[Notice, ...]:
    """What the user should know about a run that ended at `last`."""
    solver = SOLVER.choices[settings[SOLVER]]
    if last.status == "diverged":
        if settings[SOLVER] == "newton":
            cause = "without a line search its full step overshoots"
            remedy = Remedy("Use the line search", {"line_search": True})
        else:
            cause = "the step is too long, so it overshoots and the loss rises"
            remedy = Remedy("Use a safe step", {"step": "auto"})
        return (Notice("diverged", f"{solver} diverged: {cause}.", remedy),)
    if loss.l2 == 0 and lacks_maximum(loss, settings, last):
        text = (
            "The classes are separable, wholly or in part, so without a penalty the likelihood "
            "has no maximum. The weights grew until training stopped, so their size means nothing."
        )
        return (Notice("separable", text, _PENALISE),)
    if last.status == "converged":
        return ()
    text = f"{solver} did not converge: it stopped after {counted(last.iteration, 'iteration')}"
    left = distance_left(loss, last.theta)
    if left > 1:
        text += ", far from the best weights."
    elif left > 0.01:
        text += f", with some weights about {left:.0%} from their best."
    else:
        text += ", though within 1% of the best weights."
    if settings[SOLVER] != "newton":
        remedy = Remedy("Use Newton's method", {"solver": "newton", "iterations": "auto"})
    elif last.iteration < SOLVERS["newton"].iterations and settings[ITERATIONS] != "auto":
        remedy = Remedy("Allow more iterations", {"iterations": "auto"})
    else:
        remedy = Remedy("Raise the penalty", {"l2": min(max(10 * settings[L2], 0.01), 1e9)})
    return (Notice("unconverged", text, remedy),)
