"""Maximising a likelihood with the chosen solver, and saying honestly how that went."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from engine.core.algebra import solve_symmetric
from engine.core.arrays import Floats
from engine.core.wording import counted
from engine.data.notices import Notice, Remedy
from engine.features.problem import Problem
from engine.optimise import nonconvex, solvers
from engine.optimise.fast import find_optimum
from engine.optimise.loss import Loss
from engine.optimise.newton import distance_left, newton_direction
from engine.optimise.settings import ITERATIONS, L2, LINE_SEARCH, SOLVER
from engine.optimise.solvers import SOLVERS, Step
from engine.settings.settings import Settings


def steps(loss: Loss, settings: Settings, start: Floats | None = None) -> Iterator[Step]:
    """The chosen solver's steps. All are finite, and the last one's status says how it ended."""
    run = solvers.steps if loss.is_convex else nonconvex.steps
    return run(loss, settings, loss.start() if start is None else start)


def maximise(loss: Loss, problem: Problem) -> tuple[Floats, tuple[Notice, ...]]:
    """Where the chosen solver ends on a convex loss, and what the user should know about that."""
    settings = problem.settings
    runs_to_the_end = settings[LINE_SEARCH] and settings[ITERATIONS] == "auto"
    # With a penalty a convex optimum is unique, so the way to it cannot change the answer.
    is_unique = settings[SOLVER] == "newton" and runs_to_the_end and loss.l2 > 0
    if is_unique and (theta := find_optimum(loss, problem)) is not None:
        return theta, ()
    last = last_step(loss, settings)
    return last.theta, explain(loss, settings, last)


def last_step(loss: Loss, settings: Settings) -> Step:
    return deque(steps(loss, settings), maxlen=1).pop()


def lacks_maximum(loss: Loss, settings: Settings, last: Step) -> bool:
    """Whether the weights can grow for ever in some way that helps some points and harms none."""
    if last.at.least_likely > 0.5 + 1e-9:
        return True
    if not (last.status == "converged" and settings[SOLVER] == "newton"):
        last = last_step(loss, Settings(l2=0))
    theta = last.theta
    at = loss.evaluate(theta, hessian=True) if last.at.hessian is None else last.at
    if at.least_likely > 0.5 + 1e-9:
        return True
    first = loss.evaluate(loss.start(), hessian=True).hessian
    if at.hessian is None or first is None:
        way = newton_direction(loss, theta, at)[0]
    else:
        # The part of θ along which the loss has all but lost the curvature that it began with.
        flat = 1e-7 * first.diagonal() + 1e-25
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
    if not loss.is_convex:
        return _cut_short(solver, last)
    if loss.l2 == 0 and lacks_maximum(loss, settings, last):
        text = (
            "The classes are separable, wholly or in part, so without a penalty the likelihood "
            "has no maximum. The weights grew until training stopped, so their size means nothing."
        )
        return (Notice("separable", text, Remedy("Add a small penalty", {"l2": 0.01})),)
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


def _cut_short(solver: str, last: Step) -> tuple[Notice, ...]:
    """Where the loss is not convex, stopping early is usual. Only far too early is news."""
    if not (last.status == "stopped" and last.is_steep):
        return ()
    taken = counted(last.iteration, "iteration")
    text = f"{solver} stopped after {taken}, with the loss still falling fast."
    more = min(max(10 * last.iteration, 100), int(ITERATIONS.bounds[1]))
    return (Notice("unconverged", text, Remedy("Allow more iterations", {"iterations": more})),)
