"""The solvers on a loss with many valleys, where there is no one optimum to measure a run against.

A run ends when the loss levels off. On noisy data that takes very long and only fits the noise, so
a solver's own limit is modest, and is stretched only while the loss falls steeply.
"""

import itertools
import math
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.core.algebra import solve_symmetric
from engine.core.arrays import Floats, sample_rows
from engine.core.jobs import progress
from engine.optimise.fast import Secants, bfgs_direction
from engine.optimise.loss import Loss
from engine.optimise.newton import ridged
from engine.optimise.settings import SOLVER
from engine.optimise.solvers import SOLVERS, Step, Tuning, falls_enough, is_runaway, tuning_for
from engine.settings.settings import Settings

_ITERATIONS = {"newton": 20, "batch": 2_000, "sgd": 4_000, "cg": 300}
_BFGS_ITERATIONS = 200
_LONGEST_STRETCH = 5
# Changes of the loss, as shares of it, over a fifth of the solver's own limit.
_LEVEL, _STEEP = 0.003, 0.2
# Beyond so many multiplications or parameters, a Hessian costs more than the steps that it saves.
_HESSIAN_WORK, _MOST_PARAMETERS = 4e8, 450
# Beyond so many multiplications, a sample with this many scores per parameter will do.
_QUICK_WORK, _SCORES_PER_PARAMETER = 5e7, 6
_QUIET_SECONDS = 0.3


def damped_newton(loss: Loss, theta: Floats, tuning: Tuning) -> Iterator[Step]:
    """Levenberg–Marquardt: θ ← θ − (H + μI)⁻¹∇J, where the loss's H never curves downwards.

    μ grows until the loss falls, and shrinks when it falls by as much as H predicts.
    """
    count = _hessian_rows(loss)
    rows = sample_rows(loss.count, count) if count < loss.count else None
    at, passes, damping = loss.evaluate(theta), 0.0, 0.1 * tuning.line_search
    for iteration in itertools.count():
        yield Step(iteration, passes, theta, at)
        hessian, passes = loss.evaluate(theta, True, rows).hessian, passes + count / loss.count
        assert hessian is not None
        for _ in range(40):
            damped = ridged(loss, hessian) if damping < 1e-9 else hessian.copy()
            damped.flat[:: loss.size + 1] += damping * loss.extents**2
            move = solve_symmetric(damped, -at.gradient)
            trial, passes = loss.evaluate(theta + move), passes + 1
            if trial.value < at.value or not tuning.line_search:
                break
            damping *= 4
        else:
            return
        promised = -float(at.gradient @ move + move @ hessian @ move / 2)
        if tuning.line_search and promised > 0:
            share_kept = min((at.value - trial.value) / promised, 1.0)
            damping *= max(1 / 3, 1 - (2 * share_kept - 1) ** 3)
        theta, at = theta + move, trial


def quasi_newton(loss: Loss, theta: Floats, tuning: Tuning) -> Iterator[Step]:
    """Limited-memory BFGS: Newton's step, with H estimated from how the gradient has changed."""
    at, passes = loss.evaluate(theta), 0
    secants: Secants = deque(maxlen=10)
    for iteration in itertools.count():
        yield Step(iteration, passes, theta, at)
        move = bfgs_direction(at.gradient, secants, partial(loss.rough_solve, value=at.value))
        for _ in range(60):
            trial, passes = loss.evaluate(theta + move), passes + 1
            if falls_enough(at, trial, -float(at.gradient @ move)) or not tuning.line_search:
                break
            move = move / 2
        else:
            return
        change = trial.gradient - at.gradient
        if (product := float(move @ change)) > 0:
            secants.append((move, change, product))
        else:
            # The loss curves downwards here, so what was learnt elsewhere misleads.
            secants.clear()
        theta, at = theta + move, trial


def _hessian_rows(loss: Loss) -> int:
    """How many points a Hessian is made from, or 0 if it can afford too few to tell."""
    free_scores = loss.classes - 1
    wanted = max(_QUICK_WORK / loss.size**2, _SCORES_PER_PARAMETER * loss.size)
    count = min(int(min(wanted, _HESSIAN_WORK / loss.size**2) / free_scores), loss.count)
    is_enough = count == loss.count or count * free_scores >= 3 * loss.size
    return count if is_enough and loss.size <= _MOST_PARAMETERS else 0


def newton_variant(loss: Loss) -> str:
    """What stands in for Newton's method, in words."""
    count = _hessian_rows(loss)
    if count == 0:
        return "L-BFGS, as a Hessian would take too long"
    return "Gauss–Newton" + f", on the curvature of {count:,} points" * (count < loss.count)


def steps(loss: Loss, settings: Settings, start: Floats) -> Iterator[Step]:
    """The last step has "converged" if the loss has levelled off."""
    name, tuning = settings[SOLVER], tuning_for(settings, loss.count)
    solver, usual = SOLVERS[name].walk, _ITERATIONS[name]
    if name == "newton" and _hessian_rows(loss):
        solver = damped_newton
    elif name == "newton":
        solver, usual = quasi_newton, _BFGS_ITERATIONS
    least = tuning.iterations or usual
    # A stochastic run's steps shrink to nothing at its limit, so that cannot be stretched.
    most = least if tuning.iterations or name == "sgd" else _LONGEST_STRETCH * usual
    walk, began = solver(loss, start, tuning), time.monotonic()
    step = next(walk)
    first, recent = step.loss, deque([(0, step.loss)])
    while True:
        while len(recent) > 1 and recent[1][0] <= step.iteration - usual // 5:
            recent.popleft()
        losses = [value for _, value in recent]
        is_level = step.iteration >= usual // 5 and max(losses) <= (1 + _LEVEL) * min(losses)
        is_steep = step.loss < (1 - _STEEP) * losses[0] and step.at.least_likely < 0.5
        is_flat = math.hypot(*step.at.gradient / loss.extents) < 1e-9
        has_settled = is_flat or (is_level and name != "sgd")
        is_over = step.iteration >= (most if is_steep else least)
        following = None if has_settled or is_over else next(walk, None)
        if following is None or is_runaway(following):
            break
        yield step
        step = following
        recent.append((step.iteration, step.loss))
        if time.monotonic() > began + _QUIET_SECONDS:
            progress(f"Training, step {step.iteration:,}", min(step.iteration / least, 1.0))
    if following is not None or step.loss > 1.05 * first:
        yield replace(step, status="diverged")
    else:
        is_cut_off = is_over and not has_settled
        yield replace(step, status="stopped" if is_cut_off else "converged", is_steep=is_steep)
